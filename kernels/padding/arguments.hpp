// The tables and arguments of the kernels that pad patches.
//
// A *padded patch* is a temporary copy of a patch with a halo on all its sides, edges and corners.
// Mixed derivatives and interpolation then find every neighbour at a constant offset.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot {

/// The cells around a patch. Each direction leads to a box of the patch's own size, and an address
/// is that of the box's first cell. Its block is `none` if there are no such cells.
struct Surroundings {
  /// The boxes on the patch's level: a neighbour, or the restricted copies of finer ones.
  Address own_level[directions];
  /// The boxes on the next coarser level, as far as the prolongation reads them: a part of a
  /// coarser neighbour, or a restricted copy.
  Address coarse_level[directions];
  /// A bit for each direction with a coarser neighbour, and for each that leaves the domain.
  unsigned coarser;
  unsigned outside;

  static constexpr bool has(unsigned bits, int direction) { return (bits >> direction & 1U) != 0; }
  constexpr bool ends_at(int side) const { return has(outside, Diagonals::number(side)); }
};

/// A patch, and the place of its restricted copy. The copies of siblings share a block of slabs.
struct Restriction {
  Address from;
  Address to;
  int level;
};

/// The kinds of the domain's sides, with a bit for each side.
struct SideKinds {
  unsigned walls = 0;
  unsigned radiative = 0;
  unsigned prescribed = 0;
};

struct RestrictionArguments {
  const Clock* clock;
  const Restriction* restrictions;
  /// The pool that gets the copies, as a blend of no terms. Patches above `level` are read in
  /// `finer` instead.
  Blend own;
  int level;
  Blend finer;
};

/// Some padded patches, one for each of the context's first rows.
struct Padded {
  Context context;
  const Surroundings* surroundings;
  SideKinds sides;
  void* values;
  /// Whether the work is part of a step, and so does nothing once the clock has halted. `time` is
  /// then a fraction of the step.
  bool is_queued;
  double time;

  bool is_idle() const { return is_queued && !context.clock->running(); }
  double now() const { return is_queued ? context.clock->time_at(time) : time; }
  const Surroundings& around(const Patch& patch) const { return surroundings[patch.start.block]; }
};

struct PadArguments {
  Padded padded;
  /// The state, as a blend of no terms, and the coarser level at its time.
  Blend own;
  Blend coarser;
};

struct PaddedStageArguments {
  /// The stage's input.
  Padded padded;
  StateArrays base;
  StateArrays output;
  /// The output is base + sum over n of shares[n] (earlier[n] - base) + length dt L(input).
  int terms;
  StateArrays earlier[most_blended];
  double shares[most_blended];
  double length;
  double dissipation;
};

struct PaddedTransferArguments {
  Padded padded;
  /// The transfers are sorted by their sources.
  TransferArguments all;
  Index transfers;
};

struct DiagnosisArguments {
  Padded padded;
  /// A block of reals for each patch, with its cells diagnostic by diagnostic.
  void* diagnostics;
};

struct SquareSumArguments {
  DiagnosisArguments found;
  /// Only the cells in which this unknown is above `least` count.
  int unknown;
  double least;
  /// For each plane of each patch, the sum of each diagnostic's squares, by relative volumes.
  double* sums;
};

/// A value with its first and second derivatives. The second are in the order of `tensor_index`.
struct Jet {
  double value;
  Vector<double, 3> first;
  Vector<double, 6> second;
};

/// A point at which a padded patch is interpolated.
struct PointInPatch {
  Point<3> x;
  /// The place of the point, or of its mirror image behind walls, in cells from the first centre.
  Point<3> within;
  /// A bit for each axis along which it is mirrored.
  unsigned mirrored;
  /// The number of its patch among all that are padded.
  int row;
};

struct PointArguments {
  Padded padded;
  int first_row;
  const PointInPatch* points;
  /// The output, point by point: a jet for each value of the state, and the diagnostics.
  Jet* jets;
  double* diagnostics;
};

}  // namespace hugoniot
