#include "io/checkpoint_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "case/coordinates.hpp"
#include "case/limits.hpp"

namespace hugoniot {

// These names are the stored format. JSON's numbers read back with the same bits.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clock, time, steps, rate, fixed_step, longest, largest_courant,
                                   start_time, start_steps, stop_time, entered, entering,
                                   entering_time, steps_locally, global_until, since_regrid,
                                   regrid_interval, regrid_time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repairs, first_order, shortened)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, leg, clock, repairs, regrids, frames, has_frame,
                                   initial_totals, regrid_gains, entered_since, has_edited_fields,
                                   greatest_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckpointHeader, history, layout, levels, probes, settings)

namespace {

constexpr const char* fields_key = "equation: the list of fields";
constexpr const char* maxima_key = "output.maxima";

std::string hash_of(const std::vector<SourceFile>& files) {
  XXH64_hash_t hash = 0;
  for (const SourceFile& file : files) {
    hash = XXH3_64bits_withSeed(file.text.data(), file.text.size(), hash);
  }
  return fmt::format("{:016x}", hash);
}

void add_hashes(const Tetrahedra& spec, Settings& settings) {
  if (spec.file) {
    settings["the hash of the mesh's physical groups"] =
        fmt::format("{:016x}", spec.file->hash_of_groups);
  }
  for (const Fault& fault : spec.faults) {
    if (fault.law[0].origin.empty()) continue;
    settings[fmt::format("the hash of the text of fault.{}.file", fault.name)] = hash_of(fault.law);
  }
  for (int number = 0; const FiniteSource& source : spec.finite_sources) {
    settings[fmt::format("the hash of the data of finite_source[{}]", number++)] =
        fmt::format("{:016x}", source.rupture.hash());
  }
}

/// Returns the case's settings, with hashes of the user's header and data so that edits show.
Settings settings_of(const Case& spec) {
  Settings settings = spec.settings;
  if (!spec.lookups.empty()) {
    settings["the hash of the series and rasters"] = fmt::format(
        "{:016x}", XXH3_64bits(spec.lookups.data(), spec.lookups.size() * sizeof(double)));
  }
  if (settings.contains("equation.file")) {
    settings["the hash of the text of equation.file"] = hash_of(spec.equation.files);
  }
  for (const auto& [name, value, text] : spec.output.derived) {
    if (!name.empty()) settings["output.derived." + name] = text;
  }
  for (const auto& [name, value, text] : spec.output.history) {
    settings["output.history." + name] = text;
  }
  if (spec.tetrahedra) add_hashes(*spec.tetrahedra, settings);
  return settings;
}

std::string coordinates_in_words(const Domain& domain) {
  std::string text = system_names()[static_cast<int>(domain.chart.system)];
  for (int axis = 0; axis < domain.dim; ++axis) {
    if (domain.chart.is_logarithmic(axis)) {
      text += fmt::format(", logarithmic in {}", axis_names[axis]);
    }
  }
  if (domain.chart.system == System::geographic) {
    text += fmt::format(", of radius {}", domain.radius);
  }
  return text;
}

/// A table of stations is too long for a message, and stands for itself by its hash.
std::string list_in_words(const Names& probes) {
  std::string all = probes.empty() ? "none" : join(probes);
  if (probes.size() <= 2 * limits::list_entries) return all;
  return fmt::format("{} probes with the hash {:016x}", probes.size(),
                     XXH3_64bits(all.data(), all.size()));
}

/// The cells that another surface would uncover have no state. Single precision hides the round-off
/// of another machine.
std::string wall_in_words(const std::vector<WallFace>& wall, const Domain& domain) {
  std::vector<float> centres;
  for (const WallFace& face : wall) {
    for (int axis = 0; axis < domain.dim; ++axis) {
      centres.push_back(static_cast<float>(face.centre[axis] - domain.lower[axis]));
    }
  }
  return fmt::format("{} faces with the hash {:016x}", wall.size(),
                     XXH3_64bits(centres.data(), centres.size() * sizeof(float)));
}

}  // namespace

CheckpointHeader header_for(const Case& spec, const History& history) {
  const Domain& domain = spec.domain;
  const auto per_axis = [&](const auto& values) {
    return fmt::format("[{}]", fmt::join(values.begin(), values.begin() + domain.dim, ", "));
  };
  const Variables& variables = spec.equation.variables;
  CellCoordinates cells = domain.cells;
  for (int& count : cells) count /= domain.nodes;
  Names maxima = names_of(variables.maxima);
  std::ranges::replace(maxima, "", "for hazard maps");
  Settings layout{
      {"domain.lower", per_axis(domain.lower)},
      {"domain.upper", per_axis(domain.upper)},
      {"domain.cells", per_axis(cells)},
      {"domain.patch", std::to_string(domain.patch / domain.nodes)},
      {"the list of periodic axes", per_axis(domain.periodic)},
      {"equation: the list of unknowns", "[" + join(names_of(variables.unknowns)) + "]"},
      {"equation: the list of primitives", "[" + join(names_of(variables.primitives)) + "]"},
      {fields_key, "[" + join(names_of(variables.fields)) + "]"},
      {maxima_key, "[" + join(maxima) + "]"},
      {"scheme.method", spec.scheme.stored_kind},
      {"compute.precision", spec.compute.single_precision ? "f32" : "f64"}};
  if (!domain.chart.is_uniform()) layout[coordinates_key] = coordinates_in_words(domain);
  if (spec.solid) layout[solid_key] = wall_in_words(spec.solid->wall, domain);
  if (const auto& hazard = spec.output.hazard) {
    layout["output.hazard"] =
        fmt::format("{{ wet = {}, arrival = {} }}", hazard->wet, hazard->arrival);
  }
  for (int number = 0; const CrossSection& section : spec.output.sections) {
    layout[fmt::format("output.section[{}]", number++)] =
        fmt::format("'{}', with the hash {:016x}", section.name,
                    XXH3_64bits(section.line.data(), section.line.size() * sizeof(Position)));
  }
  Names probes;
  for (const Probe& probe : spec.output.probes) {
    probes.push_back(fmt::format("'{}' at {}", probe.name, per_axis(probe.at)));
  }
  for (const Probe& probe : spec.output.fault_probes) {
    probes.push_back(fmt::format("'{}' on a fault at {}", probe.name, per_axis(probe.at)));
  }
  for (const NamedExpression& derived : spec.output.derived) {
    if (!probes.empty() && !derived.name.empty()) probes.push_back("each with " + derived.name);
  }
  std::ranges::sort(probes);
  return {history, std::move(layout), domain.levels, list_in_words(probes), settings_of(spec)};
}

std::string to_text(const CheckpointHeader& header) {
  // A path in the settings need not be UTF-8.
  return nlohmann::json(header).dump(1, ' ', true, nlohmann::json::error_handler_t::replace);
}

CheckpointHeader header_from_text(const std::string& text, std::int64_t version) {
  auto json = nlohmann::json::parse(text);
  if (version == 1) {
    json["history"]["regrid_gains"] = nlohmann::json::array();
    json["layout"][fields_key] = json["layout"][maxima_key] = "[]";
  }
  if (version <= 2) {
    json["history"]["clock"]["entered"] = Clock{}.entered;
    json["history"]["entered_since"] = json["history"]["clock"]["time"];
  }
  if (version <= 3) {
    // The last regrid is not stored, so one is due at once.
    json["history"]["clock"].update({{"steps_locally", false},
                                     {"global_until", 0},
                                     {"since_regrid", 1},
                                     {"regrid_interval", 1},
                                     {"regrid_time", Clock::never}});
  }
  if (version <= 4) {
    auto& clock = json["history"]["clock"];
    while (clock["entered"].size() < flow::count) clock["entered"].push_back(0);
    clock["entering"] = Clock{}.entering;
    clock["entering_time"] = clock["time"];
  }
  json["history"].emplace("has_frame", true);
  json["history"].emplace("has_edited_fields", false);
  json["history"].emplace("greatest_size", 0);
  json["settings"].emplace("compute.mantissa_bits", std::to_string(full_mantissa));
  return json.get<CheckpointHeader>();
}

}  // namespace hugoniot
