#pragma once

#include <map>

#include "out_of_core/stream/footprint.hpp"
#include "stepping/memory_budget.hpp"
#include "stepping/residency_report.hpp"

namespace hugoniot::stream {

/// Finds the plans that fit the memory budgets, and picks the fastest by a performance model.
class StreamPlanner {
 public:
  /// `besides` is the device memory that is needed whatever the plan.
  StreamPlanner(const Case& spec, const Mesh& mesh, const MemoryBudget& budget, double besides);

  /// Returns the size of a staging buffer on the host, such as that of a message.
  Index least_chunk_bytes() const;
  /// Returns the size of the transfer pipeline's chunks, or 0 if nothing is on a disk.
  Index chunk_bytes(const StreamPlan& plan) const;

  /// Returns the least use of the disk with which the smallest plan fits, or nothing if none does.
  std::optional<StreamPlan::OnDisk> least_on_disk() const;
  /// Returns the message that explains why no plan fits.
  std::string shortage() const;

  /// Returns the numbers of steps that a pass may have, in ascending order.
  std::vector<int> choices_of_steps() const;
  /// Returns the fastest plan that fits, or else a plan with infinite `seconds`.
  StreamPlan best(int steps, StreamPlan::OnDisk on_disk, const StreamRates& rates) const;
  /// Returns the mean time of a step between two outputs. A short last pass counts as a whole one.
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
  /// For each halo depth, the fraction of its box that the rank streams.
  mutable std::map<int, double> near_shares_;
};

}  // namespace hugoniot::stream
