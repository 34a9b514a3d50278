// What the looks at a medium and at a solution's fronts are given, and what they find.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot::lines {

struct MediumFindings {
  /// The largest rate with the coupling of nodes; zero if the medium is smooth everywhere.
  double rate = 0;
  /// Nonzero if the medium is rough anywhere, whether or not waves move there yet.
  Bits is_rough = 0;
  /// The first cells where the medium is too rough and too abrupt for the method, numbered as in
  /// `Findings`, times `max_unknowns`, plus the field that varies most there.
  Bits unresolved = nowhere;
  Bits abrupt = nowhere;
};

struct MediumArguments {
  Context context;
  StateArrays state;
  MediumFindings* findings;
  /// How long the run lasts.
  double duration = 0;
  /// Whether the findings are those of an earlier state on the same mesh.
  bool is_in_step = false;
};

/// Its members are `ordered` bits, which only grow.
struct Roughness {
  Bits highest;
  Bits minus_lowest;
  /// The largest fifth difference; and minus the least that any stretch of cells has as its
  /// largest.
  Bits roughest;
  Bits minus_quietest;

  /// Bits that compare as the numbers do.
  static Bits ordered(double value) {
    const auto bits = __builtin_bit_cast(Bits, value);
    return bits >> 63U != 0 ? ~bits : bits | Bits{1} << 63U;
  }
  static double value_of(Bits bits) {
    return __builtin_bit_cast(double, bits >> 63U != 0 ? bits ^ Bits{1} << 63U : ~bits);
  }
};

/// A front has at least that fifth difference, and that step between the levels on its two sides.
struct FrontThreshold {
  double roughness;
  double step;
};

struct FrontArguments {
  Context context;
  StateArrays state;
  // For each unknown.
  Roughness* roughness;
  const FrontThreshold* thresholds;

  const Point<3>* point_sources;
  Index point_source_count;
  /// The first cell at a front, times `max_unknowns`, plus the unknown.
  Bits* front;
};

/// The cells along x that a look for fronts takes together.
constexpr int stretch_of(int patch_edge) {
  int length = min(patch_edge, 8);
  while (patch_edge % length != 0) ++length;
  return length;
}

}  // namespace hugoniot::lines
