// A table from a file, which an equation's header may look up. See docs/sources.md.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot {
namespace lookup {

/// The node below a coordinate, and the coordinate's fraction of the way to the next node.
struct Bracket {
  long long node;
  double fraction;
};

inline Bracket bracket(const double* nodes, long long count, double x) {
  if (count == 1 || x <= nodes[0]) return {0, 0};
  if (x >= nodes[count - 1]) return {count - 1, 0};
  const double share = (x - nodes[0]) / (nodes[count - 1] - nodes[0]);
  long long low = min(static_cast<long long>(share * static_cast<double>(count - 1)), count - 2);
  // The guess above assumes even spacing. If it is wrong, bisect.
  if (x < nodes[low] || x >= nodes[low + 1]) {
    low = 0;
    for (long long high = count - 1; high - low > 1;) {
      const long long middle = (low + high) / 2;
      (nodes[middle] <= x ? low : high) = middle;
    }
  }
  return {low, (x - nodes[low]) / (nodes[low + 1] - nodes[low])};
}

template <int Axis>
double interpolate(const double* values, const Bracket* at, const long long* strides) {
  if constexpr (Axis < 0) {
    return *values;
  } else {
    values += at[Axis].node * strides[Axis];
    const double low = interpolate<Axis - 1>(values, at, strides);
    if (at[Axis].fraction == 0) return low;
    const double high = interpolate<Axis - 1>(values + strides[Axis], at, strides);
    return low + at[Axis].fraction * (high - low);
  }
}

/// What a table gives beyond its first and its last node.
enum class Outside : unsigned char { fail, nearest, zero, extend };

/// The entries of a table begin with a bit for each logarithmic column, and with its `Outside`. The
/// numbers of nodes along three axes follow, then the nodes, and then the values with the first
/// axis running fastest. A logarithmic column holds the logarithms.
inline constexpr int table_heading = 2;

}  // namespace lookup

/// A function of one to three variables, which interpolates a table linearly. An equation declares
/// it like a parameter, with the name that it has in the case's [tables].
template <int Inputs>
struct Table {
  static_assert(Inputs >= 1 && Inputs <= 3, "a table has one to three variables");

  const double* entries = nullptr;

  template <class Real, class... Others>
  Real operator()(Real first, Others... others) const {
    static_assert(1 + sizeof...(others) == Inputs, "a table takes a value for each variable");
    const auto value = at({static_cast<double>(first), static_cast<double>(others)...});
    return static_cast<Real>(value);
  }

  double at(const Point<Inputs>& x) const {
    using lookup::Outside;
    const auto logarithmic = static_cast<unsigned>(entries[0]);
    const auto outside = static_cast<Outside>(static_cast<int>(entries[1]));
    const double* counts = entries + lookup::table_heading;
    const double* nodes = counts + 3;
    lookup::Bracket brackets[Inputs];
    long long strides[Inputs + 1] = {1};
    bool is_beyond = false;
    for (int axis = 0; axis < Inputs; ++axis) {
      if (x[axis] != x[axis]) return x[axis];  // NOLINT(misc-redundant-expression): NaN stays
      const auto count = static_cast<long long>(counts[axis]);
      const double along = (logarithmic >> axis & 1U) != 0 ? log(max(x[axis], 0.0)) : x[axis];
      const double slack = 1e-12 * (nodes[count - 1] - nodes[0]);
      const bool is_above = along > nodes[count - 1] + slack;
      const bool lacks = is_above || along < nodes[0] - slack;
      brackets[axis] = lookup::bracket(nodes, count, along);
      if (lacks && outside == Outside::extend) {
        const long long node = is_above ? count - 2 : 0;
        brackets[axis] = {node, (along - nodes[node]) / (nodes[node + 1] - nodes[node])};
      }
      is_beyond |= lacks;
      strides[axis + 1] = strides[axis] * count;
      nodes += count;
    }
    if (is_beyond && outside == Outside::zero) return 0;
    if (is_beyond && outside == Outside::fail) return __builtin_bit_cast(double, 0x7ff8ULL << 48U);
    // An axis that the table lacks has one node.
    const double value = lookup::interpolate<Inputs - 1>(nodes + (3 - Inputs), brackets, strides);
    return (logarithmic >> Inputs & 1U) != 0 ? exp(value) : value;
  }
};

}  // namespace hugoniot
