// `hugoniot bench`.
#pragma once

#include "case/case.hpp"
#include "kernels/launch.hpp"

namespace hugoniot::bench {

struct Options {
  std::string name;
  /// Of this, the device and the order of the temporaries count.
  Compute compute{.device_origin = "--device"};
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
  Names kernel = Compute::flavours();
  std::vector<int> launchers{1};
};

Names names();

/// Prints a table. Collective; throws NumericalError if a result is wrong.
void run(const Options& options);

}  // namespace hugoniot::bench
