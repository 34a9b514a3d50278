// The arguments and results of the kernels that survey the medium and that search for fronts.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot::lines {

struct MediumFindings {
  /// The largest rate of each level, allowing for the coupling of nodes. It is zero if the medium
  /// is smooth.
  double rates[max_level + 1] = {};
  /// Nonzero if the medium is rough anywhere, whether or not waves move there yet.
  Bits is_rough = 0;
  /// The first cells where the medium is under-resolved, and where it jumps too abruptly. Each is
  /// the cell's number, as in `Findings`, times `max_unknowns`, plus the field that varies most.
  Bits unresolved = nowhere;
  Bits abrupt = nowhere;
};

struct MediumArguments {
  Context context;
  StateArrays state;
  MediumFindings* findings;
  /// How long the run lasts.
  double duration = 0;
  /// Whether the launch is part of a time step, and reuses the findings of this mesh's survey.
  bool is_in_step = false;
};

/// The range and roughness of one unknown. The members are `ordered` bits, for atomic maxima.
struct Roughness {
  Bits highest;
  Bits minus_lowest;
  /// The largest fifth difference, and minus the smallest of the stretches' largest differences.
  Bits roughest;
  Bits minus_quietest;

  /// Returns an unsigned integer that sorts in the same order as the value.
  static Bits ordered(double value) {
    const auto bits = __builtin_bit_cast(Bits, value);
    return bits >> 63U != 0 ? ~bits : bits | Bits{1} << 63U;
  }
  static double value_of(Bits bits) {
    return __builtin_bit_cast(double, bits >> 63U != 0 ? bits ^ Bits{1} << 63U : ~bits);
  }
};

/// A front has a fifth difference above `roughness`, and its two sides differ by more than `step`.
struct FrontThreshold {
  double roughness;
  double step;
  /// Whether a sawtooth as high as the step counts too.
  bool counts_sawtooth = false;
};

struct FrontArguments {
  Context context;
  StateArrays state;
  // These two arrays have an entry for each unknown.
  Roughness* roughness;
  const FrontThreshold* thresholds;

  const Point<3>* point_sources;
  Index point_source_count;
  /// The first cell at a front, times `max_unknowns`, plus the unknown.
  Bits* front;
};

/// Returns how many cells along x form a *stretch*, which is one item of the search for fronts.
constexpr int stretch_of(int patch_edge) {
  int length = min(patch_edge, 8);
  while (patch_edge % length != 0) ++length;
  return length;
}

}  // namespace hugoniot::lines
