#pragma once

#include <map>

#include "out_of_core/stream/footprint.hpp"
#include "stepping/memory_budget.hpp"
#include "stepping/residency_report.hpp"

namespace hugoniot::stream {

/// Finds the plans that fit the budgets, and the fastest of them by a model.
class StreamPlanner {
 public:
  /// `besides` is what the device needs whatever the plan.
  StreamPlanner(const Case& spec, const Mesh& mesh, const MemoryBudget& budget, double besides);

  /// Of a copy by way of the host, such as a message.
  Index least_parcel_bytes() const;
  /// Of the transfer pipeline's; 0 if nothing is on a disk.
  Index parcel_bytes(const StreamPlan& plan) const;

  /// As little as lets the leanest plan fit; nothing if even that does not.
  std::optional<StreamPlan::OnDisk> least_on_disk() const;
  /// Why that is.
  std::string shortage() const;

  /// The steps that a pass may have, in ascending order.
  std::vector<int> choices_of_steps() const;
  /// The fastest that fits; else one that takes for ever.
  StreamPlan best(int steps, StreamPlan::OnDisk on_disk, const StreamRates& rates) const;
  /// Of the run or between its frames, with a short last pass counted as a whole one.
  double seconds_per_step(const StreamPlan& plan) const;

 private:
  int depth_for(int steps) const;
  StreamPlan leanest(StreamPlan::OnDisk on_disk) const;
  bool widen(StreamPlan& plan) const;
  double patches_near(const Footprint& footprint, int depth) const;
  Index parked_bytes(const Footprint& footprint) const;
  MemoryBudget::Need need(const StreamPlan& plan) const;
  double predict(const StreamPlan& plan, const StreamRates& rates) const;
  double steps_in_a_row() const;

  const Case& spec_;
  const Mesh& mesh_;
  ArrayList arrays_;
  const MemoryBudget& budget_;
  double besides_;
  PatchBox own_;
  /// By the depth of the halo: the share of its box that the rank streams.
  mutable std::map<int, double> near_shares_;
};

}  // namespace hugoniot::stream
