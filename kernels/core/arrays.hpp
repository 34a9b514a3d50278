// The arrays that hold the state, as kernels are given them. `src/state/arrays.hpp` declares them.
//
// Every array is a row of blocks, one for each patch, and a block holds its cells component by
// component. The ghost cells lie in further blocks.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// The number of a missing row or block.
inline constexpr int none = -1;

/// Where a cell lies in any array.
struct alignas(8) Address {
  int block;
  /// The offset within the block. It is in range for a real cell, but need not be for an address
  /// that only serves as the origin of a patch's coordinates.
  int cell;

  constexpr Address operator+(int shift) const { return {block, cell + shift}; }
  constexpr Address operator-(int shift) const { return {block, cell - shift}; }
  constexpr bool operator==(const Address& other) const {
    return block == other.block && cell == other.cell;
  }
  constexpr bool operator<(const Address& other) const {
    return block != other.block ? block < other.block : cell < other.cell;
  }

  /// Returns the index of the cell's first word in an array with `block_words` words in a block.
  constexpr Index word(int block_words) const { return Index{block} * block_words + cell; }
};

/// For the host only, since an OpenMP device has no copy of it. Kernels test `block == none`.
inline constexpr Address no_address{none, 0};

/// One copy of the unknowns, with the fields.
struct StateArrays {
  void* unknowns = nullptr;
  /// The fields of the patches, which all copies share.
  void* fields = nullptr;
  /// The fields of the ghost cells. Each copy has its own, since they may depend on the state and
  /// the time. The pointer is offset to where block 0 would lie.
  void* ghost_fields = nullptr;
  /// The blocks from this one on hold ghost cells.
  int patch_blocks = 0;

  constexpr void* fields_of(int block) const {
    return block < patch_blocks ? fields : ghost_fields;
  }
};

/// The largest number of carried arrays, which pass from step to step and have no ghost cells. The
/// running maxima come first, and then the method's own arrays.
inline constexpr int max_carried = 4;

/// The number of components of each carried array.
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
