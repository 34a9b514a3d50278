// The arguments of the benchmarks' kernels.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot::bench {

/// The STREAM triad, a = b + factor * c.
struct TriadArguments {
  double* a;
  const double* b;
  const double* c;
  double factor;
};

/// Each item takes `chains` independent values through `multiply_adds` steps of x = one * x + one.
inline constexpr int chains = 48;
inline constexpr int multiply_adds = 1024;

struct ChainArguments {
  /// For each item, the sum of its chains, which begin at 0, 1, 2 and so on.
  double* sums;
  double one;
};

/// The side of the square tile of c that one item computes.
inline constexpr int tile = 4;

/// The matrix product c = a b, where a is square and b and c have fewer columns. All are row-major,
/// and padded to whole tiles.
struct ProductArguments {
  const double* a;
  const double* b;
  double* c;
  Index rows;
  Index columns;
};

/// A Jacobi sweep for 4 x[i] - x[i - 1] - x[i + 1] = b[i]. `x` and `next` have a ghost at each end.
struct JacobiArguments {
  const double* b;
  const double* x;
  double* next;
};

/// The number of values in a cell of a packed array, and of cells in a block.
inline constexpr int packed_cell = 8;
inline constexpr int packed_block = 32;

/// A conversion between plain doubles and a packed array. An item is a cell.
struct CodingArguments {
  double* plain;
  Bits* packed;
};

/// An operation on packed arrays: z = factor * x + y, or the product z = x y of row-major matrices
/// with `size` columns. An item is a cell of z.
struct PackedArguments {
  const Bits* x;
  const Bits* y;
  Bits* z;
  double factor;
  Index size;
};

}  // namespace hugoniot::bench
