#pragma once

#include <optional>
#include <string>
#include "kernels/core/launch.hpp"

namespace hugoniot {

/// The statistics of an offloaded run.
struct OffloadReport {
  Index batch = 0;
  Index queues = 0;
  Index kept_patches = 0;
  Index host_patches = 0;
  Index bytes_to_device = 0;
  Index bytes_to_host = 0;
};

/// The inputs of the performance model for streaming. Bandwidths are in bytes per second.
struct StreamRates {
  double link_one_way = 0;
  /// The bandwidth in each direction while both are in use.
  double link_both_ways = 0;
  /// The disk's bandwidth in each direction, or 0 if the state is not on a disk.
  double disk = 0;
  /// A step on a slab takes `seconds_per_patch` for each patch, plus `seconds_per_slab`.
  double seconds_per_patch = 0;
  double seconds_per_slab = 0;
};

struct StreamTraffic {
  Index to_device = 0;
  Index to_host = 0;
  Index from_disk = 0;
  Index to_disk = 0;
};

/// The plan and the statistics of a streamed run.
struct StreamReport {
  int steps_per_pass = 0;
  /// The thickness of a slab, in cells along the last axis.
  int slab_thickness = 0;
  /// The number of tiles along the last axis but one.
  int tiles = 0;
  bool is_on_disk = false;
  StreamRates rates;
  /// The predicted throughput of all ranks together.
  double predicted_updates_per_second = 0;
  Index passes = 0;
  Index kept_passes = 0;
  /// The bytes that the passes have moved.
  StreamTraffic bytes;
};

/// Where the state lives, for the summary. The figures are those of all ranks.
struct ResidencyReport {
  /// The residency's name, as in `compute.residency`.
  std::string name;
  /// Whether messages start in the device's memory rather than the host's.
  bool sends_from_device = false;
  std::optional<OffloadReport> offload{};
  std::optional<StreamReport> stream{};
};

}  // namespace hugoniot
