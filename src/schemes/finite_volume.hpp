#pragma once

#include <array>
#include <optional>

#include "schemes/workspace.hpp"

namespace hugoniot {

/// The pools and launches of finite volumes. Order 1 is a forward Euler step. Order 2 is a
/// first-order half step, and then a full step with the limited slopes of that half state.
///
/// Whoever writes a pool also fills its ghost slabs. A step never overwrites its input, so it can
/// be repaired or taken again. All launches are queued, and take the step from the device's clock.
class FiniteVolume {
 public:
  FiniteVolume(const Workspace& workspace, const std::string& scheme_binary);

  static int pool_count(const Scheme& scheme) { return scheme.order + 1; }

  /// The pool of the state after that many steps; only the last two exist.
  void* state(Index steps) const { return pools_[steps % 2].get(); }
  /// The pools that the step after `steps` writes, in the order of their times.
  std::vector<const void*> written_by_step(Index steps) const;

  /// Fills state 0 and surveys it.
  void begin();

  /// From the state after `steps` steps to the next.
  void step(Index steps);

  /// Puts the largest rate of a state, and its first bad cell, into the clock's findings.
  void survey(const void* pool, unsigned char* marks, double bad_rate = inadmissible_rate);

  /// Starts the repair of the step after `steps`, by marking the inadmissible cells of its result.
  void mark_afresh(Index steps);
  /// Redoes the step around the marked cells, then surveys the result and marks more.
  void repair(Index steps);

 private:
  StageArguments stage(Index steps, const void* input, void* output, double input_time,
                       double length) const;
  StageArguments last_stage(Index steps) const;
  void fill_slabs(void* pool, double time);

  const Workspace& workspace_;
  std::unique_ptr<Module> module_;
  std::optional<Kernel<StageArguments>> predictor_;
  Kernel<StageArguments> last_stage_;
  Kernel<RepairArguments> repair_;
  Kernel<BoundaryArguments> fill_boundary_;
  Kernel<SurveyArguments> survey_;
  DeviceArray<BoundarySlab> slabs_;
  std::array<Memory, 2> pools_;
  Memory half_state_;
  /// A byte a cell, from the first repair on.
  Memory marks_;
};

}  // namespace hugoniot
