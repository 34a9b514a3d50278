#pragma once

#include <filesystem>
#include <optional>

#include "base/text.hpp"

namespace hugoniot {

/// The stations of a table, in which the headings say what each column holds.
struct StationTable {
  struct Station {
    std::string name;
    /// The file and the line, as a message begins.
    std::string origin;
    /// The values of x and y, or of the longitude and the latitude.
    double first;
    double second;
    // A station has any of these, or none.
    std::optional<double> z;
    std::optional<double> elevation;
    std::optional<double> depth;
  };

  bool is_geographic = false;
  std::vector<Station> stations;
};

/// Lengths are converted to metres if `is_metric`, and else may have no other unit. Throws
/// InputError.
StationTable read_station_table(const std::filesystem::path& file, bool is_metric);

}  // namespace hugoniot
