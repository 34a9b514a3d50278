// The kernels of the benchmarks that need no equation.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/bench/arguments.hpp"
#include "kernels/core/each_item.hpp"

namespace hugoniot::bench {

/// A base for a kernel that stores one value for each item. A thread computes several values before
/// it stores any, which keeps more loads in flight.
template <class Derived, class ArgumentsType>
struct Streaming {
  using Arguments = ArgumentsType;
  static constexpr int threads = dialect::cell_items.threads;
  static constexpr int depth = 4;
  static constexpr Shape shape{.threads = threads,
                               .items_per_group = depth * dialect::cell_items.items_per_group};

  static void run(const Arguments& given, const Group& group) {
    const Arguments arguments = given;
    const Index end = min(group.items, (group.index + 1) * shape.items_per_group);
    Index item = group.index * shape.items_per_group + group.thread;
    for (; item + (depth - 1) * threads < end; item += depth * threads) {
      Vector<double, depth> values{};
      for (int i = 0; i < depth; ++i) values[i] = Derived::value(arguments, item + i * threads);
      for (int i = 0; i < depth; ++i) Derived::output(arguments)[item + i * threads] = values[i];
    }
    for (; item < end; item += threads) {
      Derived::output(arguments)[item] = Derived::value(arguments, item);
    }
  }
};

struct Triad : Streaming<Triad, TriadArguments> {
  static double* output(const Arguments& of) { return of.a; }
  static double value(const Arguments& of, Index i) { return of.b[i] + of.factor * of.c[i]; }
};

struct Jacobi : Streaming<Jacobi, JacobiArguments> {
  static double* output(const Arguments& of) { return of.next + 1; }
  static double value(const Arguments& of, Index i) {
    return 0.25 * (of.b[i] + of.x[i] + of.x[i + 2]);
  }
};

struct Chains : EachItem<Chains, ChainArguments> {
  static void apply(const ChainArguments& arguments, Index item) {
    const double one = arguments.one;
    Vector<double, chains> x{};
    for (int i = 0; i < chains; ++i) x[i] = i * one;
    HUGONIOT_ROLLED
    for (int step = 0; step < multiply_adds; ++step) {
      for (int i = 0; i < chains; ++i) x[i] = fma(one, x[i], one);
    }
    double sum = 0;
    for (int i = 0; i < chains; ++i) sum += x[i];
    arguments.sums[item] = sum;
  }
};

struct Product : EachItem<Product, ProductArguments> {
  static void apply(const ProductArguments& of, Index item) {
    const Index row = item / (of.columns / tile) * tile;
    const Index column = item % (of.columns / tile) * tile;
    Vector<Vector<double, tile>, tile> sums{};
    for (Index k = 0; k < of.rows; ++k) {
      for (int i = 0; i < tile; ++i) {
        for (int j = 0; j < tile; ++j) {
          sums[i][j] =
              fma(of.a[(row + i) * of.rows + k], of.b[k * of.columns + column + j], sums[i][j]);
        }
      }
    }
    for (int i = 0; i < tile; ++i) {
      for (int j = 0; j < tile; ++j) of.c[(row + i) * of.columns + column + j] = sums[i][j];
    }
  }
};

// NOLINTBEGIN(misc-definitions-in-headers): this is all of its program
HUGONIOT_KERNEL(triad, Triad)
HUGONIOT_KERNEL(jacobi, Jacobi)
HUGONIOT_KERNEL(run_chains, Chains)
HUGONIOT_KERNEL(product, Product)
// NOLINTEND(misc-definitions-in-headers)

}  // namespace hugoniot::bench
