#pragma once

#include "schemes/lane.hpp"
#include "schemes/workspace.hpp"

namespace hugoniot {

/// The steps of finite volumes. Order 1 is a forward Euler step. Order 2 is a first-order half
/// step, and then a full step with the limited slopes of that half state. Order 5 has the three
/// stages of Shu and Osher.
///
/// Whoever writes a pool also makes its ghost cells, which is collective. A step never overwrites
/// its input, so it can be repaired or taken again. Launches take the step from the device's clock.
class FiniteVolume {
 public:
  explicit FiniteVolume(const Workspace& workspace)
      : workspace_(workspace), order_(workspace.spec().scheme.order) {}

  /// The pools that the step after `steps` writes, in the order of their times.
  std::vector<Pool> written_by_step(Index steps) const;

  /// Completes a state that no step has written: its slabs, the other pools' fields, and the part
  /// of its rate that waves do not give.
  void adopt(Index steps) const;

  /// Begins the running maxima with the first state.
  void start_maxima() const;

  /// From the state after `steps` steps to the next, with its running maxima.
  void step(Index steps) const;
  /// Its stages, for a residency that orders them itself. They must not outlive this.
  std::vector<Residency::Update> updates(Index steps) const;

  /// Puts the largest rate of a state, and its first bad cell, into the clock's findings.
  void survey(Pool state, double bad_rate = inadmissible_rate) const;

  /// Starts the repair of the step after `steps`, by marking the inadmissible cells of its result.
  void mark_afresh(Index steps) const;
  /// Redoes the step around the marked cells, then surveys the result and marks more.
  void repair(Index steps) const;

  /// For each unknown, on all ranks: what a first-order step of that length would do to the state.
  /// Only for a shortened mantissa. Collective.
  std::vector<Changes> try_step(Pool state, double length) const;

 private:
  struct Stage {
    Sweeper::Role role;
    Pool base;
    Pool input;
    Pool output;
    /// As fractions of the step.
    double input_time;
    double length;
    double output_time;
    /// The ghost cells of its output that are read.
    int ghost_width;
    /// Whether its fluxes are part of the step's, so that they need correction and repair.
    bool counts = true;
    bool checks = false;
    bool is_last = false;

    /// For those rows of the part.
    StageArguments arguments(const Part& part, std::span<const Patch> rows) const;
  };

  std::vector<Stage> stages(Index steps) const;
  int state_ghost_width() const;
  Residency::Update update(const Stage& stage) const;
  void redo(const Stage& stage, const Residency::Work& then) const;
  void mark(Pool state) const;
  void limit_step(const Part& part, Pool state) const;
  void track_maxima(const Part& part, const Stage& last) const;

  const Workspace& workspace_;
  int order_;
};

}  // namespace hugoniot
