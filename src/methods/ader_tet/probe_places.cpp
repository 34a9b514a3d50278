#include "methods/ader_tet/probe_places.hpp"

#include <fmt/format.h>

#include "base/log.hpp"
#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {
namespace {

/// Returns the top of the solid, if the model has a fluid on it.
std::optional<Ground> solid_ground(const Model& model, int up) {
  const tetrahedra::Mesh& mesh = model.mesh;
  const auto is_solid = [&](int element) { return model.media[element].s_speed > 0; };
  const auto is_uncovered = [&](const tetrahedra::Face& face) {
    return face.twin < 0 || !is_solid(face.neighbour());
  };
  std::vector<Ground::Triangle> triangles;
  bool has_sea = false;
  for (const int face : mesh.own_faces(is_uncovered)) {
    if (!is_solid(face / 4) || up * mesh.geometry(face / 4).normal(face % 4)[2] <= 1e-6) continue;
    const auto [a, b, c] = mesh.corners_of_face(face);
    triangles.push_back({a.at, b.at, c.at});
    has_sea |= mesh.face(face).twin >= 0;
  }
  if (!mpi::any(has_sea)) return std::nullopt;
  return Ground(mpi::all_gather(triangles), up);
}

void lower_stations(const Model& model, std::vector<Vector3>& points) {
  const std::vector<Probe>& probes = model.spec.output.probes;
  const int up = model.spec.geography->up;
  const auto is_station = [](const Probe& probe) { return probe.burial.has_value(); };
  const auto ground =
      std::ranges::any_of(probes, is_station) ? solid_ground(model, up) : std::nullopt;
  if (!ground) return;
  const double rounding = 1e-9 * (model.spec.domain.upper[2] - model.spec.domain.lower[2]);
  int count = 0;
  for (auto probe = probes.begin(); Vector3 & x : points) {
    const std::optional<double> burial = probe++->burial;
    const std::optional<double> floor = ground->z_at(x[0], x[1]);
    if (!burial || !floor || up * (x[2] - *floor) + *burial <= rounding) continue;
    x[2] = *floor - up * *burial;
    ++count;
  }
  if (count == 0) return;
  inform(fmt::format(
      "{} of the stations are at sea, and are put on its floor; a column z keeps them in the water",
      count));
}

}  // namespace

std::vector<Touch> place_probes(const Model& model) {
  const std::vector<Probe>& probes = model.spec.output.probes;
  std::vector<Vector3> points;
  points.reserve(probes.size());
  for (const Probe& probe : probes) points.push_back({probe.at[0], probe.at[1], probe.at[2]});
  lower_stations(model, points);
  const auto what = [&](std::size_t n) { return "the probe " + quote(probes[n].name); };
  std::vector<Touch> chosen;
  for (const std::vector<Touch>& touches : find_touches(model, points, what)) {
    chosen.push_back(std::ranges::max(
        touches, {}, [](const Touch& touch) { return touch.material.s_speed > 0; }));
  }
  return chosen;
}

}  // namespace hugoniot::seismic
