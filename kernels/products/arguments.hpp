// The launch arguments of a chain of products, and the compile-time descriptions of its steps.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot::products {

/// This many operands fit the kilobyte of arguments that every SYCL device accepts.
inline constexpr int most_operands = 30;
inline constexpr int most_scalars = 3;

struct ChainArguments {
  struct Operand {
    void* data = nullptr;
    Index stride = 0;
    const int* index = nullptr;
    double number = 0;
  };

  Operand operands[most_operands];
};

/// A matrix as a step sees it.
struct Place {
  /// A `local` matrix belongs to one batch. A `constant` or a `number` serves all batches.
  enum Kind : unsigned char { absent, local, constant, number };

  Kind kind = absent;
  int operand = 0;
  int offset = 0;
  int row_step = 0;
  int column_step = 0;
};

/// One step's operation: `to` = or += factor * scalars * `left`, or the same with `left` * `right`.
struct Term {
  int rows;
  int columns;
  /// The inner dimension of a product, which is the number of columns of `left`.
  int depth;
  Place to;
  Place left;
  Place right;
  double factor;
  Place scalars[most_scalars];
  bool adds;
  /// Whether the next step must wait for this one.
  bool waits;
};

/// A rectangle of an operand, and its place in the work-group's memory.
struct Transfer {
  int operand;
  bool is_indexed;
  int rows;
  int columns;
  /// The first entry and the distance between columns: in the operand, and then in local memory.
  int first;
  int leading;
  int offset;
  int pitch;
};

}  // namespace hugoniot::products
