// The arrays that hold the state, as kernels are given them. `src/state/arrays.hpp` declares them.
//
// Every array is a row of blocks, one for each patch, and a block holds its cells component by
// component. The ghost cells lie in further blocks.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// In place of the number of a row or of a block.
inline constexpr int none = -1;

/// Where a cell lies in any array.
struct alignas(8) Address {
  int block;
  /// Its offset within the block. That of a real cell is in range; one that only stands for a
  /// patch's first cell need not be.
  int cell;

  constexpr Address operator+(int shift) const { return {block, cell + shift}; }
  constexpr Address operator-(int shift) const { return {block, cell - shift}; }
  constexpr bool operator==(const Address& other) const {
    return block == other.block && cell == other.cell;
  }
  constexpr bool operator<(const Address& other) const {
    return block != other.block ? block < other.block : cell < other.cell;
  }

  /// In an array whose blocks have that many words.
  constexpr Index word(int block_words) const { return Index{block} * block_words + cell; }
};

inline constexpr Address no_address{none, 0};

/// One copy of the unknowns, with the fields.
struct StateArrays {
  void* unknowns = nullptr;
  /// All copies share those of the patches.
  void* fields = nullptr;
  /// Each copy has its own for the ghost cells, since they may depend on the state and the time.
  /// This is where block 0 of those would lie.
  void* ghost_fields = nullptr;
  /// The blocks from this one on hold ghost cells.
  int patch_blocks = 0;

  constexpr void* fields_of(int block) const {
    return block < patch_blocks ? fields : ghost_fields;
  }
};

/// Of the arrays that a step carries on without ghost cells: the running maxima, and then the
/// method's own.
inline constexpr int max_carried = 4;

/// How many components each of them has.
struct CarriedSizes {
  int of[max_carried] = {};

  constexpr int before(int array) const {
    int sum = 0;
    for (int n = 0; n < array; ++n) sum += of[n];
    return sum;
  }
  constexpr int total() const { return before(max_carried); }
};

/// All that output, a checkpoint and a regrid need of a state.
///
/// A patch's blocks of these arrays, one after another, are its *record*. Patches travel as
/// records.
struct WholeState {
  StateArrays state;
  void* carried[max_carried] = {};
};

}  // namespace hugoniot
