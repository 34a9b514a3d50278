// The kernels of `bench packing`, which decode on load and encode on store.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/bench/arguments.hpp"
#include "kernels/core/each_cell.hpp"
#include "kernels/core/packing.hpp"

namespace hugoniot::bench {

using Values = Vector<double, packed_cell>;

/// A block of a packed array. At the widths measured, a cell fills whole 64-bit words.
template <int Mantissa, class Word>
struct Block {
  using Coding = PackedValues<packed_cell, Mantissa, Bits, packed_block>;

  Word* data;

  Values load(Index cell) const {
    Values values;
    Coding::load(data + cell, values.values);
    return values;
  }

  void store(Index cell, const Values& values) const { Coding::store(data + cell, values.values); }
};

template <int Mantissa, class Word>
Block<Mantissa, Word> block_at(Word* array, Index block) {
  return {array + block * packed_block * Block<Mantissa, Word>::Coding::words()};
}

/// A base for a kernel with `static void apply(const Arguments&, Index block, int cell)`. The items
/// must fill whole blocks.
template <class Derived, class ArgumentsType>
struct EachBlock {
  using Arguments = ArgumentsType;
  static constexpr int threads = dialect::cell_items.threads;
  static constexpr int blocks = divide_up(threads, packed_block);
  static constexpr Shape shape{.threads = threads, .items_per_group = blocks * packed_block};

  static void run(const Arguments& given, const Group& group) {
    const Arguments arguments = given;
    for_rectangle<packed_block, blocks, threads>(group.thread, [&](int cell, int row) {
      const Index block = group.index * blocks + row;
      if (blocks == 1 || block * packed_block < group.items) Derived::apply(arguments, block, cell);
    });
  }
};

template <int Mantissa, bool Encodes>
struct Code : EachBlock<Code<Mantissa, Encodes>, CodingArguments> {
  static void apply(const CodingArguments& of, Index block, int cell) {
    double* plain = of.plain + (block * packed_block + cell) * packed_cell;
    Values values = block_at<Mantissa>(of.packed, block).load(cell);
    for (int k = 0; k < packed_cell; ++k) {
      if constexpr (Encodes) {
        values[k] = plain[k];
      } else {
        plain[k] = values[k];
      }
    }
    if constexpr (Encodes) block_at<Mantissa>(of.packed, block).store(cell, values);
  }
};

template <int Mantissa>
struct Saxpy : EachBlock<Saxpy<Mantissa>, PackedArguments> {
  static void apply(const PackedArguments& of, Index block, int cell) {
    const Values x = block_at<Mantissa>(of.x, block).load(cell);
    const Values y = block_at<Mantissa>(of.y, block).load(cell);
    block_at<Mantissa>(of.z, block).store(cell, of.factor * x + y);
  }
};

/// The product of packed matrices, each of whose rows is a whole number of blocks.
template <int Mantissa>
struct PackedProduct : EachBlock<PackedProduct<Mantissa>, PackedArguments> {
  static void apply(const PackedArguments& of, Index block, int cell) {
    const Index in_row = of.size / packed_cell / packed_block;
    Values sum{};
    for (Index k = 0; k < of.size / packed_cell; ++k) {
      const Values x = block_at<Mantissa>(of.x, block / in_row * in_row + k / packed_block)
                           .load(k % packed_block);
      HUGONIOT_UNROLL
      for (int n = 0; n < packed_cell; ++n) {
        const Values y =
            block_at<Mantissa>(of.y, (k * packed_cell + n) * in_row + block % in_row).load(cell);
        for (int j = 0; j < packed_cell; ++j) sum[j] = fma(x[n], y[j], sum[j]);
      }
    }
    block_at<Mantissa>(of.z, block).store(cell, sum);
  }
};

}  // namespace hugoniot::bench
