#include "methods/ader_tet/model.hpp"

#include <fmt/format.h>

#include "mesh/tetrahedra/make_mesh.hpp"
#include "mesh/tetrahedra/partition.hpp"
#include "methods/ader_tet/probe_places.hpp"
#include "methods/ader_tet/stability.hpp"

namespace hugoniot::seismic {
namespace {

using tetrahedra::Mesh;

/// Returns an element's longest stable step. The scheme's limit holds for a flat element, in which
/// P waves cross all faces at once. The gain for other shapes is a fit; see docs/tetrahedra.md.
double stable_step(const Scheme& scheme, const tetrahedra::Geometry& geometry,
                   const Material& material) {
  // The orientation of the faces does not matter in a fluid, or if P and S waves are about as fast.
  const double ratio = std::pow(material.s_speed / material.p_speed, 2);
  const double alike =
      std::lerp(geometry.flatness(), 1, std::pow(std::max(ratio, 1 - 2 * ratio), 2));
  return scheme.stable_courant * geometry.inner_radius() / material.p_speed * 1.4 / (0.4 + alike);
}

std::vector<double> find_limits(const Scheme& scheme, const Mesh& mesh, const Media& media) {
  std::vector<double> limits(mesh.size());
  for (int element = 0; element < mesh.size(); ++element) {
    limits[element] =
        scheme.cfl * stable_step(scheme, mesh.geometry(element), media.unrelaxed(element));
  }
  return limits;
}

double least_of(const std::vector<double>& limits) {
  return mpi::reduced(limits.empty() ? HUGE_VAL : std::ranges::min(limits), MPI_MIN);
}

/// Returns the largest useful number of clusters. Every frame ends a step of all clusters, so a
/// step longer than the interval between frames would only shorten the ticks.
int most_clusters(const Case& spec, double tick) {
  if (!spec.tetrahedra->steps_locally) return 1;
  const double ticks = spec.output.every.value_or(HUGE_VAL) / tick;
  return 1 + std::ilogb(std::clamp(ticks, 1.0, std::ldexp(1, tetrahedra::Clusters::most - 1)));
}

/// Assigns the clusters. A fixed step below the limits shortens all elements' steps by one factor.
tetrahedra::Clusters find_clusters(const Case& spec, const Mesh& mesh,
                                   const std::vector<double>& limits) {
  const double shortest = least_of(limits);
  const double tick =
      spec.time.step ? *spec.time.step
                     : tetrahedra::best_tick(mesh, limits, shortest, most_clusters(spec, shortest));
  const double longest_tick = spec.time.step ? std::max(tick, shortest) : tick;
  tetrahedra::Clusters clusters =
      make_clusters(mesh, limits, longest_tick, most_clusters(spec, tick));
  clusters.tick = tick;
  return clusters;
}

/// The work in an element follows from its material and its neighbours, so the ranks find that on
/// a first partition.
Mesh balanced_mesh(const Case& spec) {
  Mesh mesh = tetrahedra::make_mesh(spec);
  if (mpi::size() == 1) return mesh;
  std::vector<int> ranks =
      partition(mesh, find_clusters(spec, mesh, find_limits(spec.scheme, mesh, Media(spec, mesh))));
  return std::move(mesh).moved_to(std::move(ranks));
}

}  // namespace

Model::Model(const Case& given)
    : spec(given),
      basis(spec.scheme.order),
      mesh(balanced_mesh(spec)),
      locator(mesh),
      media(spec, mesh),
      limits(find_limits(spec.scheme, mesh, media)),
      least_limit(least_of(limits)),
      clusters(find_clusters(spec, mesh, limits)),
      faults(*spec.tetrahedra, mesh) {
  refuse_unstable_run(*this);
  probes = place_probes(*this);
}

Impedance Model::impedance_beyond(int face) const {
  const tetrahedra::Face& link = mesh.face(face);
  if (link.kind == FaceKind::free_surface) return {};
  return media.unrelaxed(link.twin >= 0 ? link.neighbour() : face / 4).impedance();
}

double Model::area(int face) const {
  const tetrahedra::Geometry geometry = mesh.geometry(face / 4);
  return geometry.volume() * norm(geometry.scaled_normal(face % 4));
}

std::string Model::in_words() const {
  const Tetrahedra& given = *spec.tetrahedra;
  Names parts;
  for (int axis = 0; axis < 3; ++axis) {
    parts.push_back(fmt::format("{} from {:.6g} to {:.6g}", axis_names[axis],
                                spec.domain.lower[axis], spec.domain.upper[axis]));
  }
  for (int medium = 1; medium < std::ssize(given.media); ++medium) {
    const Index own = std::ranges::count(mesh.own(), medium, [&](int n) { return mesh[n].medium; });
    parts.push_back(fmt::format("{} elements in {}", mpi::reduced(own, MPI_SUM),
                                quote(given.media[medium].name)));
  }
  const auto fault_of = [&](int n) {
    return given.surfaces[mesh.face(faults.faces[n]).surface].fault;
  };
  for (int fault = 0; fault < std::ssize(given.faults); ++fault) {
    const Index own = std::ranges::count(faults.own.members, fault, fault_of);
    parts.push_back(fmt::format("{} faces on the fault {}", mpi::reduced(own, MPI_SUM),
                                quote(given.faults[fault].name)));
  }
  if (spec.geography->up != 0) parts.emplace_back(spec.geography->up > 0 ? "z up" : "z down");
  return join(parts);
}

}  // namespace hugoniot::seismic
