// `hugoniot bench`.
#pragma once

#include <optional>

#include "base/text.hpp"
#include "kernels/launch.hpp"

namespace hugoniot::bench {

struct Options {
  std::string name;
  std::string device = "auto";
  std::string device_type = "any";
  std::optional<int> device_number;
  /// That each rank drives.
  int devices = 1;
  /// 0 for one that suits the device.
  Index size = 0;
  int repeats = 5;
  std::string json;
  std::string picture = "roofline.png";
  std::vector<int> patch{8, 16};
  /// Empty for a few that suit the device.
  std::vector<int> patches;
  Names kernel{"fused", "patchwise", "batched", "graph"};
  std::string temporaries = "aosoa";
  std::vector<int> launchers{1};
};

Names names();

/// Prints a table. Collective; throws NumericalError if a result is wrong.
void run(const Options& options);

}  // namespace hugoniot::bench
