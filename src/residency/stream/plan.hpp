// How a rank streams its state, what that takes, and the model that chooses it.
#pragma once

#include "residency/memory_budget.hpp"
#include "residency/stream/ring.hpp"
#include "schemes/streamer.hpp"

namespace hugoniot::stream {

struct StreamPlan {
  /// The pools of a repair are those of the half state and of the marks.
  enum class OnDisk : unsigned char { nothing, repair_pools, all };

  int steps = 1;
  Cuts cuts{};
  bool is_tiled = false;
  /// How many slabs are on the device at once: one computes while another comes and a third goes.
  int in_flight = 1;
  OnDisk on_disk = OnDisk::nothing;
  /// Of a pass, by the model.
  double seconds = HUGE_VAL;
};

/// What follows from a plan.
class Footprint {
 public:
  /// Host threads fill one set of tables while the device reads the others.
  static constexpr int table_sets = 3;
  static constexpr Index table_alignment = 128;

  Footprint(const Case& spec, const PatchBox& own, const StreamPlan& plan);

  const Bounds& bounds() const { return bounds_; }
  const Ring& ring() const { return ring_; }
  /// The most layers that a slab has on the device.
  int live_layers() const { return live_layers_; }
  /// The rows that two tiles have in common.
  int overlap() const;
  int tiles() const;
  /// Of each state pool, between two tiles.
  Index parked_blocks() const;
  /// Of one set.
  Index table_bytes() const;
  /// For the watched cells of one step.
  Index watched_blocks() const;
  /// On the device.
  double device_bytes() const;

 private:
  const Case& spec_;
  StreamPlan plan_;
  Bounds bounds_;
  int live_layers_;
  Ring ring_;
};

/// The cells by which a step's result trails its input.
int lag_of_step(const Scheme& scheme);

class StreamPlanner {
 public:
  /// `besides` is what the device needs whatever the plan.
  StreamPlanner(const Case& spec, const Mesh& mesh, const MemoryBudget& budget, double besides);

  /// Of the conveyor, if anything is on a disk; and of any other copy by way of the host.
  Index parcel_bytes() const;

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
  double patches_in(const PatchBox& box) const;
  MemoryBudget::Need need(const StreamPlan& plan) const;
  double predict(const StreamPlan& plan, const StreamRates& rates) const;
  double steps_in_a_row() const;

  const Case& spec_;
  const Mesh& mesh_;
  const MemoryBudget& budget_;
  double besides_;
  PatchBox own_;
};

}  // namespace hugoniot::stream
