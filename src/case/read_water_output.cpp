// What a run of shallow water measures: hazard maps, and the flows through sides and lines.
#include <fmt/format.h>

#include "base/present.hpp"
#include "case/limits.hpp"
#include "case/read_water.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/core/clock.hpp"
#include "kernels/sampling/hazard.hpp"

namespace hugoniot {
namespace {

std::vector<CrossSection> read_cross_sections(const Entry& list, Scope& scope,
                                              const std::filesystem::path& folder,
                                              const Case& so_far) {
  require_water(list, so_far, 2);
  std::set<std::string> taken(side_names.begin(), side_names.end());
  taken.insert({"t", "rain", "infiltration"});
  std::vector<CrossSection> sections;
  for (const Entry& table : list.elements(flow::count - flow::first_section)) {
    allow_keys(table, {"name", "line", "file"});
    const Entry name = table.require("name");
    if (!is_identifier(name.text())) {
      name.reject("a column's name is made of letters, digits and _");
    }
    take_name(name, name.text(), taken);
    const std::vector<Polyline> lines = read_polylines(table, scope, folder, so_far, false);
    if (lines.size() > 1) table.reject(fmt::format("needs one line, and has {}", lines.size()));
    sections.push_back({name.text(), lines[0]});
  }
  return sections;
}

std::optional<Hazard> read_hazard(const Entry& entry, Scope& scope, const Case& so_far) {
  if (!entry.is_table() && !entry.truth()) return std::nullopt;
  require_water(entry, so_far, 2);
  const Chart& chart = so_far.domain.chart;
  if (!chart.is_uniform() && chart.system != System::geographic) {
    entry.reject("a map needs equal Cartesian cells, or geographic ones");
  }
  Hazard hazard{.wet = 0.01, .arrival = 0.01};
  if (!entry.is_table()) return hazard;
  allow_keys(entry, {"wet", "arrival"});
  hazard.wet = scope.positive_number(entry.get_or("wet", hazard.wet));
  hazard.arrival = scope.positive_number(entry.get_or("arrival", hazard.arrival));
  return hazard;
}

}  // namespace

void read_output_of_water(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                          Case& so_far, Output& output) {
  if (const auto list = table.find("section")) {
    output.sections = read_cross_sections(*list, scope, folder, so_far);
  }
  if (so_far.counts_water() && (!output.sections.empty() || so_far.equation.has_rain())) {
    table.get_or("flows", true);
  }
  if (const auto entry = table.find("flows")) {
    output.flows = entry->truth();
    if (output.flows) require_water(*entry, so_far);
  }
  if (const auto entry = table.find("hazard")) output.hazard = read_hazard(*entry, scope, so_far);
  if (!output.hazard) return;
  // They have no names, so that frames and probes leave them out.
  std::vector<Component>& maxima = so_far.equation.variables.maxima;
  maxima.resize(maxima.size() + hazard::count);
}

}  // namespace hugoniot
