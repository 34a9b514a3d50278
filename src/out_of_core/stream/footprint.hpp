// A rank's plan for streaming its state, and the memory that the plan takes.
#pragma once

#include "out_of_core/stream/ring.hpp"

namespace hugoniot::stream {

struct StreamPlan {
  /// Which pools are on the disk. The repair pools are the spare pools and the marks.
  enum class OnDisk : unsigned char { nothing, repair_pools, all };

  int steps = 1;
  Cuts cuts{};
  bool is_tiled = false;
  /// The number of slabs on the device at once. With three, upload, work and download overlap.
  int in_flight = 1;
  OnDisk on_disk = OnDisk::nothing;
  /// The predicted duration of a pass.
  double seconds = HUGE_VAL;
};

/// The sizes that follow from a plan.
class Footprint {
 public:
  /// The host fills one set of tables while the device reads the others.
  static constexpr int table_sets = 3;
  static constexpr Index table_alignment = 128;

  Footprint(const Case& spec, const PatchBox& own, const StreamPlan& plan);

  const Bounds& bounds() const { return bounds_; }
  const Ring& ring() const { return ring_; }
  /// Returns the most layers that a slab has on the device.
  int live_layers() const { return live_layers_; }
  /// Returns the number of rows that two adjacent tiles share.
  int overlap() const;
  /// Returns the fewest rows that a tile may have.
  int fewest_rows() const;
  int tiles() const;
  /// Returns the most blocks that arrive with one slab.
  Index fresh_blocks() const;
  /// Returns the blocks of each lasting pool that wait on the host between two tiles.
  Index parked_blocks() const;
  /// Returns the size of one set of tables.
  Index table_bytes() const;
  /// Returns the blocks that hold the probes' cells for one step.
  Index watched_blocks() const;
  double device_bytes() const;

 private:
  const Case& spec_;
  StreamPlan plan_;
  Bounds bounds_;
  int live_layers_;
  Ring ring_;
};

/// Returns the number of cells by which a step's result trails its input.
int lag_of_step(const Scheme& scheme);

}  // namespace hugoniot::stream
