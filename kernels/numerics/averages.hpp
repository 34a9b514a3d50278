// The averages of a case's expressions over a cell.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot {

/// A cell of any level, which need not be part of the mesh.
struct Box {
  Coordinates cell;
  int level;
  /// The node's offset from the cell's centre, in cells.
  Point<3> node{};

  template <class Layout>
  static Box at(const Coordinates& cell, int level) {
    return {
        cell,
        level,
        {Layout::node_shift(cell[0]), Layout::node_shift(cell[1]), Layout::node_shift(cell[2])}};
  }

  template <class Layout>
  static Box of(const Patch& patch, const Coordinates& within) {
    const Coordinates first{patch.first_cell[0], patch.first_cell[1], patch.first_cell[2]};
    return at<Layout>(first + within, patch.level);
  }

  Box child(int number) const { return {child_of(cell, number), level + 1}; }

  Box ancestor(int of_level) const {
    const int up = level - of_level;
    return {{cell[0] >> up, cell[1] >> up, cell[2] >> up}, of_level};
  }
  int child_number() const { return cell[0] % 2 + cell[1] % 2 * 2 + cell[2] % 2 * 4; }

  /// Returns the place that lies `shift` cells from the node.
  template <class Physics>
  Place place(const Context& context, double time, const Point<3>& shift = {}) const {
    using Geometry = typename Physics::Geometry;
    Place result{{}, time, context.parameters.constants};
    for (int axis = 0; axis < Physics::dim; ++axis) {
      const double from_centre = node[axis] + shift[axis];
      result.x[axis] =
          Geometry::coordinate(context.grid, axis, cell[axis] + 0.5 + from_centre, level);
    }
    return result;
  }
};

/// Averages `value(shift)` by the midpoint rule, or by three Gauss points along each axis. A
/// constant is exact, and mirroring the function or swapping x and y changes no bit.
template <int Dim, int Points>
auto cell_average(const auto& value) {
  using Value = decltype(value(Point<3>{}));
  if constexpr (Points == 1) {
    return value(Point<3>{});
  } else {
    constexpr int count = Dim == 1 ? 3 : Dim == 2 ? 9 : 27;
    constexpr double distance = 0.3872983346207417;
    constexpr double outer = 5.0 / 18;
    Value at[count];
    HUGONIOT_ROLLED
    for (int n = 0; n < count; ++n) {
      const Coordinates way{n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
      at[n] = value({distance * way[0], distance * way[1], distance * way[2]});
    }
    const auto line = [&](const Value& low, const Value& middle, const Value& high) {
      return middle + outer * ((low - middle) + (high - middle));
    };
    const auto plane = [&](const Value* of) {
      const auto pair = [&](int n) { return (of[n] - of[4]) + (of[8 - n] - of[4]); };
      return of[4] + outer * (8.0 / 18 * (pair(1) + pair(3)) + outer * (pair(0) + pair(2)));
    };
    if constexpr (Dim == 1) return line(at[0], at[1], at[2]);
    if constexpr (Dim == 2) return plane(at);
    if constexpr (Dim == 3) return line(plane(at), plane(at + 9), plane(at + 18));
  }
}

/// Returns the state that [initial] gives at a point, without additions, with the fields of `cell`.
template <class Physics, class Problem>
auto initial_at(const Context& context, const Box& box, const typename Physics::State& cell,
                const Point<3>& shift = {}) {
  const auto fields = rounded<double>(cell);
  Place place = box.place<Physics>(context, 0, shift);
  place.cell = fields.values;
  return state_in_double<Physics>(Problem::initial(place), context.parameters, fields);
}

}  // namespace hugoniot
