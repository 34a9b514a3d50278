#include "data/station_table.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "data/headed_table.hpp"

namespace hugoniot {
namespace {

class StationReader : HeadedTable {
 public:
  using HeadedTable::HeadedTable;

  StationTable read() const {
    const Places where = places();
    const Names names = station_names();
    const auto zs = optional(column({"z"}));
    const auto elevations =
        optional(column({"elevation", "elev", "height", "alt", "altitude", "stel"}));
    const auto depths = optional(column({"depth", "burial", "stdp"}));
    StationTable result{where.are_geographic, {}};
    // A network's table has a row for each period of a station.
    const bool has_periods = column({"starttime", "startdate", "start"}).has_value();
    std::map<std::string, std::size_t> first_rows;
    for (std::size_t row = 0; row < table().rows(); ++row) {
      const std::string origin = fmt::format("{}:{}", table().file, table().lines[row]);
      const std::size_t first_row = first_rows.try_emplace(names[row], row).first->second;
      const auto place = [&](std::size_t n) {
        return std::tuple(where.firsts[n], where.seconds[n], depths[n]);
      };
      if (first_row == row) {
        result.stations.push_back({names[row], origin, where.firsts[row], where.seconds[row],
                                   zs[row], elevations[row], depths[row]});
      } else if (!has_periods || place(row) != place(first_row)) {
        fail<InputError>("{}: {} is used twice, also on line {}{}; keep one row, or rename it",
                         origin, quote(names[row]), table().lines[first_row],
                         has_periods ? " for another place or depth" : "");
      }
    }
    return result;
  }

 private:
  /// Returns names such as "CI.PAS", or else the numbers of the rows.
  Names station_names() const {
    const auto network = column({"network", "networkcode", "net"});
    const auto name = name_column();
    Names names;
    for (std::size_t row = 0; row < table().rows(); ++row) {
      const auto text = [&](std::size_t n) { return table().texts[row * table().columns + n]; };
      const bool has_network = network && network != name && !text(*network).empty();
      names.push_back((has_network ? text(*network) + "." : "") +
                      (name ? text(*name) : std::to_string(row + 1)));
    }
    return names;
  }

  std::optional<std::size_t> name_column() const {
    if (const auto headed =
            column({"station", "sta", "code", "stationcode", "stationid", "stationname", "name",
                    "id", "site", "receiver", "gauge", "probe", "label"})) {
      return headed;
    }
    // A first column of words has the names, whatever its heading.
    return table().faults[0].empty() ? std::nullopt : std::optional<std::size_t>(0);
  }
};

}  // namespace

StationTable read_station_table(const std::filesystem::path& file, bool is_metric) {
  return StationReader(file, is_metric).read();
}

}  // namespace hugoniot
