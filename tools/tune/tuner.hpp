// `hugoniot tune`.
#pragma once

#include <cstdint>
#include <optional>

#include "base/text.hpp"

namespace hugoniot::tune {

struct Options {
  /// The time budget. The tuner starts no trial that is likely to end after it.
  double seconds = 60;
  /// The MPI launcher's command, split at blanks, to which the number of ranks is appended.
  std::string launcher = "mpirun --bind-to none -np";
  /// The most ranks to try; 0 for as many as there are cores, but up to 4 on a GPU.
  int most_ranks = 0;
  /// The steps of a single trial. Only the tuner sets this, and gets the result as a line of JSON.
  std::optional<std::int64_t> trial_steps;
};

/// Runs trials with this same program, prints them, and stores them for the case and its device.
void run(const std::string& case_file, const Names& settings, const Options& options);

}  // namespace hugoniot::tune
