#include "io/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>

#include "base/files.hpp"
#include "base/present.hpp"
#include "case/spacetime.hpp"

namespace hugoniot {
namespace {

using Json = nlohmann::ordered_json;

void add_flows(Json& json, const Case& spec, const Summary& summary) {
  const auto volume = [&](int number) {
    return summary.entered[number] * spec.unit_of_flow(number);
  };
  Json& entered = json["totals"][spec.equation.variables.unknowns[0].name]["entered"];
  entered["since"] = summary.entered_since;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) entered[side_names[side]] = volume(side);
  if (spec.equation.has_rain() || summary.entered[flow::rain] != 0 ||
      summary.entered[flow::infiltration] != 0) {
    entered["rain"] = volume(flow::rain);
    entered["infiltration"] = volume(flow::infiltration);
  }
  for (int number = flow::first_section; const CrossSection& section : spec.output.sections) {
    json["sections"][section.name] = volume(number++);
  }
}

Json of_hazard(const HazardReport& report) {
  Json json{{"run_up", nullptr}, {"run_up_at", nullptr}, {"flooded_area", report.flooded_area}};
  if (report.run_up) json.update({{"run_up", *report.run_up}, {"run_up_at", report.at}});
  return json;
}

void add_statistics(Json& json, const Case& spec, const Summary& summary, const Statistics& final) {
  const Variables& variables = spec.equation.variables;
  json["checksum"] = format_checksum(final.checksum);
  for (int k = 0; k < variables.unknown_count(); ++k) {
    json["totals"][variables.unknowns[k].name] = {{"initial", summary.initial_totals[k]},
                                                  {"final", final.variables[k].total}};
    if (!summary.regrid_gains.empty()) {
      json["totals"][variables.unknowns[k].name]["by_regrids"] = summary.regrid_gains[k];
    }
  }
  if (spec.counts_water()) add_flows(json, spec, summary);
  for (const auto& [name, column] : variables.shown()) {
    json["extrema"][name] = {{"min", final.variables[column].min},
                             {"max", final.variables[column].max}};
  }
  for (const ExactSolution& exact : spec.exact) {
    const VariableStatistics& found = final.variables[exact.variable.column];
    json["errors"][exact.variable.name] = {
        {"l1", found.l1}, {"l2", found.l2}, {"linf", found.linf}};
  }
}

Json of_offload(const Summary& summary, const OffloadReport& offload) {
  return {{"batch", offload.batch},
          {"queues", offload.queues},
          {"patches_on_device", offload.kept_patches},
          {"patches_computed_on_host", offload.host_patches},
          {"bytes_to_device", offload.bytes_to_device},
          {"bytes_to_host", offload.bytes_to_host},
          {"allocations_in_steps", summary.allocations_in_steps}};
}

Json of_stream(const StreamReport& stream) {
  return {{"steps_per_pass", stream.steps_per_pass},
          {"slab_thickness", stream.slab_thickness},
          {"tiles", stream.tiles},
          {"on_disk", stream.is_on_disk},
          {"predicted_updates_per_second", stream.predicted_updates_per_second},
          {"passes", stream.passes},
          {"repeated_passes", stream.passes - stream.kept_passes},
          {"bytes_to_device", stream.bytes.to_device},
          {"bytes_to_host", stream.bytes.to_host},
          {"bytes_from_disk", stream.bytes.from_disk},
          {"bytes_to_disk", stream.bytes.to_disk}};
}

Json of_packing(const Case& spec, const Summary& summary, Index cells) {
  const CellFormat format = stencil_of(spec).format;
  const PoolSize size{cells / spec.domain.patch_cells(), 0};
  const Index saved = ArrayList(spec, format.unpacked()).bytes(size) - ArrayList(spec).bytes(size);
  Json json{{"mantissa_bits", format.mantissa_bits},
            {"bytes_per_cell", format.bytes()},
            {"bytes_saved", saved},
            {"updates_rounded_away", summary.lost_share}};
  for (std::size_t k = 0; summary.final && k < summary.initial_totals.size(); ++k) {
    json["drift"][spec.equation.variables.unknowns[k].name] =
        summary.final->variables[k].total - summary.initial_totals[k];
  }
  return json;
}

Json of_tetrahedra(const TetrahedraReport& report) {
  return {{"clusters", report.clusters},
          {"shortest_step", report.shortest_step},
          {"gain", report.gain},
          {"ideal_gain", report.ideal_gain},
          {"fault_faces", report.fault_faces},
          {"fault_probes", report.fault_probes},
          {"nonzero_flops", report.nonzero_flops},
          {"executed_flops", report.executed_flops}};
}

/// Gives each probe's longitude and latitude, and the bearing of the y axis there in degrees.
nlohmann::json of_probes_on_map(const Case& spec, const Projection& projection) {
  auto json = nlohmann::json::object();
  for (const auto& [name, at, burial] : spec.output.probes) {
    const auto [longitude, latitude] = projection.geographic({at[0], at[1], 0});
    const Vector3 north = projection.north_at(longitude, latitude);
    json[name] = {{"longitude", longitude},
                  {"latitude", latitude},
                  {"bearing_of_y", std::atan2(-north[0], north[1]) * 180 / std::numbers::pi}};
  }
  return json;
}

Json of_geography(const Case& spec) {
  const Geography& geography = *spec.geography;
  Json json{{"north", geography.compass().north[0] > 0 ? "x" : "y"}};
  if (geography.up != 0) json["z_axis"] = geography.up > 0 ? "up" : "down";
  if (geography.projection) json["probes"] = of_probes_on_map(spec, *geography.projection);
  return json;
}

void add_spacetime(Json& json, const Spacetime& spec, const SpacetimeReport& report) {
  if (!spec.punctures.empty()) {
    json["adm_mass"] = spec.adm_mass;
    json["puncture_masses"] = spec.masses;
    json["horizons"] = report.horizons;
  }
  for (std::size_t n = 0; n < report.radiated_energy.size(); ++n) {
    json["radiated_energy"][fmt::format("{}", spec.wave_radii[n])] = report.radiated_energy[n];
  }
}

Json of_seconds(const Seconds& seconds) {
  return {{"compile", seconds.compile},   {"setup", seconds.setup},
          {"stepping", seconds.stepping}, {"regrid", seconds.regrid},
          {"messages", seconds.messages}, {"reductions", seconds.reductions},
          {"output", seconds.output},     {"checkpoints", seconds.checkpoints},
          {"total", seconds.total}};
}

void add_storage(Json& json, const Case& spec, const Summary& summary, Index cells) {
  if (summary.offload) json["offload"] = of_offload(summary, *summary.offload);
  if (summary.stream) json["stream"] = of_stream(*summary.stream);
  if (spec.compute.is_packed()) json["packing"] = of_packing(spec, summary, cells);
}

}  // namespace

std::string format_checksum(Bits checksum) { return fmt::format("{:016x}", checksum); }

void write_summary(const std::filesystem::path& path, const Case& spec, const Summary& summary) {
  constexpr std::array statuses{"finished", "stopped", "failed"};
  const Index patches =
      std::reduce(summary.patches_by_level.begin(), summary.patches_by_level.end());
  Json json{
      {"format_version", 1},
      {"hugoniot_version", HUGONIOT_VERSION},
      {"status", statuses[static_cast<int>(summary.status)]},
      {"message", summary.message},
      {"constants", Json::object()},
      {"time", summary.time},
      {"steps", summary.steps},
      {"stepping", summary.steps_locally ? "local" : "global"},
      {"cells", patches > 0 ? patches * spec.domain.patch_elements() : 0},
      {"patches_by_level", summary.patches_by_level},
      {"regrids", summary.regrids},
      {"ranks", summary.ranks},
      {"messages",
       {{"count", summary.messages},
        {"bytes", summary.message_bytes},
        {"staged", summary.messages_staged}}},
      {"device", summary.device},
      {"hardware", summary.hardware},
      {"residency", summary.residency},
      {"memory_bytes", summary.memory_bytes},
      {"cell_updates_per_second", summary.cell_updates_per_second},
      {"largest_courant", summary.largest_courant},
      {"repairs",
       {{"first_order", summary.repairs.first_order}, {"shortened", summary.repairs.shortened}}}};
  if (const auto& report = summary.tetrahedra) {
    json["cells"] = std::reduce(report->clusters.begin(), report->clusters.end());
    json["tetrahedra"] = of_tetrahedra(*report);
    json["earthquake"] = report->earthquake;
  } else if (spec.domain.nodes > 1) {
    json["nodes"] = patches * spec.domain.patch_cells();
  }
  if (spec.geography->up != 0 || spec.geography->projection) json["geography"] = of_geography(spec);
  if (spec.spacetime) add_spacetime(json, *spec.spacetime, summary.spacetime);
  for (const Constant& constant : spec.constants) json["constants"][constant.name] = constant.value;
  if (!summary.initial_totals.empty() && summary.final) {
    add_statistics(json, spec, summary, *summary.final);
  }
  if (summary.hazard) json["hazard"] = of_hazard(*summary.hazard);
  add_storage(json, spec, summary, patches * spec.domain.patch_cells());
  json["seconds"] = of_seconds(summary.seconds);
  // A message may quote a path that is not UTF-8.
  replace_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace hugoniot
