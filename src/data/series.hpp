#pragma once

#include "data/lattice.hpp"
#include "data/text_table.hpp"

namespace hugoniot {

struct SeriesRequest {
  std::optional<Column> column;
  std::optional<Column> time;
  /// Factors for the values and the times.
  std::optional<double> scale;
  std::optional<double> time_scale;
  /// The date of t = 0, in seconds since 1970.
  std::optional<double> start;
  std::optional<double> gap_mark;
  /// Whether the case is known to be in metres and seconds.
  bool is_metric = false;
};

struct TimeSeries {
  Lattice lattice;
  /// The date of t = 0 in seconds since 1970, if the file has dates.
  std::optional<double> start;
};

/// Reads one column of a table as a function of its times. Throws InputError.
TimeSeries read_series(const TextTable& table, const SeriesRequest& request);

}  // namespace hugoniot
