// How a rank streams its state, and what that takes.
#pragma once

#include "out_of_core/stream/ring.hpp"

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
  /// The host fills one set of tables while the device reads the others.
  static constexpr int table_sets = 3;
  static constexpr Index table_alignment = 128;

  Footprint(const Case& spec, const PatchBox& own, const StreamPlan& plan);

  const Bounds& bounds() const { return bounds_; }
  const Ring& ring() const { return ring_; }
  /// The most layers that a slab has on the device.
  int live_layers() const { return live_layers_; }
  /// The rows that two tiles have in common.
  int overlap() const;
  /// That a tile may have.
  int fewest_rows() const;
  int tiles() const;
  /// That arrive with a slab, at most.
  Index fresh_blocks() const;
  /// Of each lasting pool, between two tiles.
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

}  // namespace hugoniot::stream
