// One measurement of the tuner. It runs in its own process, since the ranks are among the settings.
#pragma once

#include "tuned/settings.hpp"

namespace hugoniot::tune {

/// What a trial tells the tuner.
struct Report {
  Measurement measurement;
  std::int64_t steps = 0;
  std::int64_t patches = 0;
  int dim = 0;
  std::vector<int> patch_sizes;
  /// The flavours to try.
  Names kernels;
  /// The keys among "batch" and "queues" that the case sets itself.
  Names given;
  bool is_on_host = false;
  std::string device;
  std::string file;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, measurement, steps, patches, dim, patch_sizes, kernels,
                                   given, is_on_host, device, file)

/// Times a case's first steps, and writes no output. It ends after `steps` or `seconds`, whichever
/// comes first, but not between two regrids. Collective.
Report run_trial(const Case& spec, std::int64_t steps, double seconds);

}  // namespace hugoniot::tune
