// `hugoniot bench`.
#pragma once

#include "case/case.hpp"
#include "kernels/core/launch.hpp"

namespace hugoniot::bench {

struct Options {
  std::string name;
  /// The compute settings, of which only the device and the order of the temporaries are used.
  Compute compute{.device_origin = "--device"};
  /// The number of devices that each rank drives.
  int devices = 1;
  /// The problem size; 0 for one that suits the device.
  Index size = 0;
  int repeats = 5;
  std::string json;
  std::string picture = "roofline.png";
  // An empty list stands for a few values that suit the benchmark and the device.
  std::vector<int> patch;
  std::vector<int> patches;
  Names kernel = Compute::flavours();
  std::vector<int> launchers{1};
  Names equation{"euler"};
  std::vector<int> dimension{2};
  std::vector<int> steps{1};
  Names problem{"heat_7"};
  /// The sizes of the state, in MiB.
  std::vector<int> state;
  Names mode{"single", "overlapped", "wavefront"};
  // The budgets and the scratch folder, written as in a case; empty for the defaults.
  std::string device_memory;
  std::string host_memory;
  std::string scratch;
  /// The options that the command line names.
  Names given;
};

Names names();

/// Runs a benchmark and prints its table. Collective; throws NumericalError if a result is wrong.
void run(const Options& options);

}  // namespace hugoniot::bench
