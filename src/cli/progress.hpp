#pragma once

#include <hugoniot/simulation.hpp>
#include <optional>
#include <string>

#include "base/stopwatch.hpp"

namespace hugoniot {

/// Formats a count, such as "41.2 M".
std::string format_count(double count);

/// Formats a duration, such as "3 min 20 s".
std::string format_duration(double seconds);

/// Shows progress on standard output: one line that is redrawn on a terminal, else a plain line
/// now and then.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  /// Clears the line on a terminal.
  ~ProgressLine();

  void show(const Progress& progress);

 private:
  bool on_terminal_;
  /// The time since the first step.
  std::optional<Stopwatch> watch_;
  /// The progress at the first call, which is not zero after a restart.
  Progress first_;
  double next_due_ = 0;
};

}  // namespace hugoniot
