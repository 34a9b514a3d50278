#pragma once

#include <array>

#include "schemes/added_terms.hpp"
#include "schemes/ghost_fill.hpp"
#include "schemes/sweeper.hpp"

namespace hugoniot {

/// The pools and launches of finite volumes. Order 1 is a forward Euler step. Order 2 is a
/// first-order half step, and then a full step with the limited slopes of that half state. Order 5
/// has the three stages of Shu and Osher.
///
/// Whoever writes a pool also fills its ghost slabs. A step never overwrites its input, so it can
/// be repaired or taken again. All launches are queued, and take the step from the device's clock.
/// Those that fill slabs are collective.
class FiniteVolume {
 public:
  explicit FiniteVolume(const Workspace& workspace);

  static int pool_count(const Scheme& scheme) { return scheme.order > 1 ? 3 : 2; }

  /// The pool of the state after that many steps; only the last two exist.
  void* state(Index steps) const { return pools_[steps % 2].data(); }
  /// The pools that the step after `steps` writes, in the order of their times.
  std::vector<const void*> written_by_step(Index steps) const;

  /// Sizes the pools for the workspace's mesh. Only one that already fits keeps its contents.
  void fit_pools();
  /// A pool for the next mesh, which takes the place of the state after `steps`; the old state is
  /// then that after one step more.
  void* replace_state(Index steps, const Mesh& next);

  /// Completes a state that no step has written: its slabs, the other pools' fields, and the part
  /// of its rate that waves do not give.
  void adopt(Index steps) const;

  /// Begins the running maxima with the first state.
  void start_maxima() const;
  /// Carries them on to the state after one step more.
  void track_maxima(Index steps) const;

  /// From the state after `steps` steps to the next.
  void step(Index steps) const;

  /// Puts the largest rate of a state, and its first bad cell, into the clock's findings.
  void survey(const void* pool, unsigned char* marks, double bad_rate = inadmissible_rate) const;

  /// Starts the repair of the step after `steps`, by marking the inadmissible cells of its result.
  void mark_afresh(Index steps);
  /// Redoes the step around the marked cells, then surveys the result and marks more.
  void repair(Index steps) const;

 private:
  void fit(Buffer& pool, const Mesh& mesh) const;
  struct Stage {
    Sweeper::Role role;
    StageArguments arguments;
    /// Of its output: the time as a fraction of the step, and the ghost cells that are read.
    double time;
    int ghost_width;
    /// Whether its fluxes are part of the step's, so that they need correction and repair.
    bool counts = true;
  };

  std::vector<Stage> stages(Index steps) const;
  int state_ghost_width() const;
  void run(const Stage& stage) const;
  StageArguments from_row(const Stage& stage, Index first) const;
  void sweep(const Stage& stage, Index first, Index end) const;
  void add_terms(const Stage& stage, Index first, Index end) const;
  void reflux(const RepairArguments& arguments) const;
  void limit_step(const void* pool) const;

  const Workspace& workspace_;
  GhostFill ghosts_;
  int order_;
  AddedTerms added_;
  Sweeper sweeper_;
  Kernel<RepairArguments> repair_;
  Kernel<RefluxArguments> reflux_;
  Kernel<SurveyArguments> survey_;
  Kernel<MaximaArguments> track_maxima_;
  std::array<Buffer, 2> pools_;
  Buffer half_state_;
  /// A byte a cell, from the first repair on.
  Buffer marks_;
};

}  // namespace hugoniot
