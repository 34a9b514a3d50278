// Reads which way z points and the domain's map, and the points that are given by them.
#include <numeric>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/exact_sum.hpp"
#include "base/log.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "data/station_table.hpp"

namespace hugoniot {
namespace {

/// Returns 1 if only the upper side of a box along z is a free surface, and -1 if only the lower
/// is.
int up_of_box(const Case& spec) {
  const auto is_free = [&](int side) {
    if (!spec.tetrahedra) {
      return !spec.boundaries[side].empty() &&
             spec.own_kind_of(spec.boundaries[side].back()) == "free_surface";
    }
    const std::vector<Surface>& surfaces = spec.tetrahedra->surfaces;
    const auto named = std::ranges::find(surfaces, side_names[side], &Surface::name);
    return (named == surfaces.end() ? spec.tetrahedra->all : named->kind) == FaceKind::free_surface;
  };
  return is_free(4) == is_free(5) ? 0 : is_free(5) ? 1 : -1;
}

/// The top of a mesh is where its free faces lie, and where its absorbing faces do not. Each named
/// face counts with its area seen along z, times its distance from the middle.
int up_of_mesh(const Tetrahedra& spec, const Domain& domain) {
  if (spec.all != FaceKind::free_surface &&
      std::ranges::count(spec.surfaces, FaceKind::free_surface, &Surface::kind) == 0) {
    return 0;
  }
  const RawMesh& mesh = *spec.file;
  std::vector<int> votes(mesh.surfaces.size());
  for (const Surface& surface : spec.surfaces) {
    votes[find_name(mesh.surfaces, surface.name)] = surface.kind == FaceKind::free_surface ? 1
                                                    : surface.kind == FaceKind::absorbing  ? -1
                                                                                           : 0;
  }
  ExactSum sum;
  for (const auto& triangle : mesh.triangles) {
    if (triangle.name < 0) continue;
    const auto [a, b, c] = mesh.corners_of(triangle);
    const Vector3 area = 0.5 * cross(b.at - a.at, c.at - a.at);
    const double height =
        (a.at + b.at + c.at)[2] / 3 - std::midpoint(domain.lower[2], domain.upper[2]);
    sum.add(votes[triangle.name] * std::abs(area[2]) * height);
  }
  const double total = sum.of_all_ranks();
  const double decisive = 0.1 * domain.cell_count() * domain.cell_volume();
  return total > decisive ? 1 : total < -decisive ? -1 : 0;
}

/// A station with a depth lies that far below the ground. One without a height lies on the ground,
/// and so does one whose elevation is above it, since a mesh smooths the summits.
Vector3 with_height(const StationTable::Station& station, Vector3 at, const Geography& geography) {
  if (station.z) return {at[0], at[1], *station.z};
  geography.require_vertical("a station without z");
  if (station.depth || !station.elevation) {
    return geography.below_ground(at, station.depth.value_or(0));
  }
  at[2] = geography.up * *station.elevation;
  return geography.below_ground(at, geography.depth_of(at));
}

Probe probe_at(const StationTable::Station& station, bool is_geographic, const Case& spec) {
  const Geography& geography = *spec.geography;
  Vector3 at = is_geographic ? place_on_earth(spec, station.first, station.second).at
                             : Vector3{station.first, station.second, 0};
  if (spec.domain.dim == 3) at = with_height(station, at, geography);
  check_inside(std::to_array(at.values), spec.domain);
  return {station.name, std::to_array(at.values),
          station.z ? std::nullopt : std::optional(station.depth.value_or(0))};
}

/// Names all stations that have no place, so that one correction of the table is enough.
std::vector<Probe> probes_at(const StationTable& table, const Case& spec) {
  std::vector<Probe> probes;
  std::string first;
  Names others;
  for (const StationTable::Station& station : table.stations) {
    try {
      probes.push_back(probe_at(station, table.is_geographic, spec));
    } catch (const InputError& error) {
      if (!first.empty()) others.push_back(station.name);
      if (!first.empty()) continue;
      first =
          fmt::format("{}: the station {}: {}", station.origin, quote(station.name), error.what());
    }
  }
  if (first.empty()) return probes;
  // If no station has a place, their names would not help.
  if (others.empty() || probes.empty()) throw InputError(first);
  fail<InputError>("{}; these have no place either: {}", first, join(others));
}

void note_burials(const StationTable& table, const std::vector<Probe>& probes, const Case& spec) {
  int count = 0;
  double deepest = 0;
  for (std::size_t n = 0; n < probes.size() && spec.domain.dim == 3; ++n) {
    if (table.stations[n].z || table.stations[n].depth) continue;
    const auto [x, y, z] = probes[n].at;
    const double depth = spec.geography->depth_of({x, y, z});
    count += depth > 1e-6 * (spec.domain.upper[2] - spec.domain.lower[2]) ? 1 : 0;
    deepest = std::max(deepest, depth);
  }
  if (count == 0) return;
  inform(fmt::format(
      "their elevations put {} of the stations below the top of the mesh, by up to {:.4g}; without "
      "that column they would stand on the ground",
      count, deepest));
}

}  // namespace

std::shared_ptr<const Geography> read_geography(const Entry& table, const Case& so_far) {
  auto geography = std::make_shared<Geography>();
  geography->z_range = {so_far.domain.lower[2], so_far.domain.upper[2]};
  const RawMesh* mesh = so_far.tetrahedra ? so_far.tetrahedra->file.get() : nullptr;
  if (const auto direction = table.find("z_axis")) {
    if (so_far.domain.dim < 3) direction->reject("the domain has no z");
    geography->up = choose(*direction, {"up", "down"}) == 0 ? 1 : -1;
  } else if (mesh != nullptr) {
    mpi::collectively([&] { geography->up = up_of_mesh(*so_far.tetrahedra, so_far.domain); });
  } else if (so_far.domain.dim == 3) {
    geography->up = up_of_box(so_far);
  }
  if (mesh != nullptr && geography->up != 0) {
    mpi::collectively([&] { geography->ground.emplace(*mesh, geography->up); });
  }
  if (const auto system = table.find("crs")) {
    if (so_far.domain.dim < 2) system->reject("a map needs a 2D or 3D domain");
    const std::string text = system->text();
    geography->projection = at_entry(*system, [&] { return Projection(text); });
  }
  return geography;
}

Geography::Place read_place(const Entry& table, Scope& scope, const Case& so_far) {
  const Geography& geography = *so_far.geography;
  const auto depth = table.find("depth");
  if (!depth && !table.find("longitude") && !table.find("latitude")) {
    const auto [x, y, z] = read_point(table.require("at"), scope, so_far.domain);
    return {{x, y, z}, geography.compass()};
  }
  if (so_far.domain.dim < 3) table.reject("in 1D and 2D, only 'at' gives its place");
  geography.require_vertical(table.require("depth").origin());
  Geography::Place place{{}, geography.compass()};
  if (const auto at = table.find("at")) {
    const std::vector<Entry> two = at->elements(limits::list_entries);
    if (table.find("longitude") || table.find("latitude")) at->reject("repeats the place");
    if (two.size() != 2) at->reject("with a 'depth', this has only x and y");
    place.at = {scope.number(two[0]), scope.number(two[1]), 0};
  } else {
    const double longitude = scope.number(table.require("longitude"));
    const double latitude = scope.number(table.require("latitude"));
    place = at_entry(table, [&] { return geography.place(longitude, latitude); });
  }
  const double below = scope.number(table.require("depth"));
  at_entry(table, [&] {
    place.at = geography.below_ground(place.at, below);
    check_inside(std::to_array(place.at.values), so_far.domain);
  });
  return place;
}

Geography::Place place_on_earth(const Case& so_far, double longitude, double latitude) {
  const Geography& geography = *so_far.geography;
  if (so_far.domain.chart.system != System::geographic) return geography.place(longitude, latitude);
  return {{in_turn_of(so_far.domain, {longitude})[0], latitude, 0}, geography.compass()};
}

std::vector<Probe> read_stations(const Entry& output, const std::filesystem::path& folder,
                                 Case& so_far) {
  const std::filesystem::path file = read_path(output, "stations", folder);
  const Entry entry = output.require("stations");
  if (so_far.domain.dim < 2) entry.reject("a table of stations needs a 2D or 3D domain");
  so_far.inputs.insert(file);
  return at_entry(entry, [&] {
    const StationTable table =
        read_station_table(file, so_far.geography->projection || is_metric(so_far));
    if (table.stations.size() > limits::stations) {
      fail<InputError>("{} has {} stations, over the limit of {}", file.string(),
                       table.stations.size(), limits::stations);
    }
    std::vector<Probe> probes = probes_at(table, so_far);
    note_burials(table, probes, so_far);
    return probes;
  });
}

}  // namespace hugoniot
