// What kernels are told of the neighbouring levels when each level takes its own time steps.
#pragma once

#include "kernels/core/arrays.hpp"
#include "kernels/core/clock.hpp"

namespace hugoniot {

inline constexpr int most_blended = 4;
inline constexpr int most_registers = 6;

/// A state that is interpolated in time: base + sum over n of weights[n] (others[n] - base).
/// Without terms, `others[0]` is the base.
struct Blend {
  StateArrays base{};
  int terms = 0;
  StateArrays others[most_blended] = {};
  double weights[most_blended] = {};
};

/// The flux registers (Berger and Colella 1989) that a stage uses. A register holds a mean of the
/// fine fluxes over one fine step, for each coarse cell at a level jump.
struct Registers {
  /// At jumps to the finer level, the stage takes the flux sum over n of shares[n] read[n].
  int terms = 0;
  const void* read[most_registers] = {};
  double shares[most_registers] = {};

  /// At jumps to the coarser level, it stores `weight` times its flux here, or adds that.
  void* written = nullptr;
  double weight = 1;
  bool adds = false;

  /// The states at the start of this level's step and of the coarser level's. A register holds the
  /// non-conservative product up to the coarse side's start, so that the paths of all stages join.
  StateArrays own_start{};
  StateArrays coarser_start{};
};

struct LevelVerdictArguments {
  /// The clocks of all levels.
  Clock* clocks;
  int count;
  int level;
  /// The length and the end of the level's next step.
  double next_step;
  double next_time;
  /// The rate for which that step is planned, and the Courant number that it may reach.
  double planned_rate;
  double most_courant;
};

}  // namespace hugoniot
