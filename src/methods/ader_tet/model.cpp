#include "methods/ader_tet/model.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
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
  const double shortest = std::ranges::min(limits);
  const double tick = spec.time.step ? *spec.time.step
                                     : tetrahedra::best_tick(limits, most_clusters(spec, shortest));
  const double longest_tick = spec.time.step ? std::max(tick, shortest) : tick;
  tetrahedra::Clusters clusters =
      make_clusters(mesh, limits, longest_tick, most_clusters(spec, tick));
  clusters.tick = tick;
  return clusters;
}

void for_fault_faces(const Tetrahedra& spec, const Mesh& mesh, const auto& visit) {
  for (int face = 0; face < 4 * mesh.size(); ++face) {
    if (mesh.face(face).kind != FaceKind::fault || mesh.face(face).twin < face) continue;
    const tetrahedra::Geometry geometry = mesh.geometry(face / 4);
    visit(face, spec.surfaces[mesh.face(face).surface].fault,
          geometry.volume() * geometry.scaled_normal(face % 4));
  }
}

/// Returns a direction that points to the positive side of each fault.
std::vector<Vector3> find_directions(const Tetrahedra& spec, const Mesh& mesh) {
  std::vector<std::array<double, 3>> shadows(spec.faults.size());
  for_fault_faces(spec, mesh, [&](int /*face*/, int fault, const Vector3& area) {
    for (int axis = 0; axis < 3; ++axis) shadows[fault][axis] += std::abs(area[axis]);
  });
  std::vector<Vector3> directions;
  for (const std::array<double, 3>& shadow : shadows) {
    Vector3 facing{};
    facing[static_cast<int>(std::ranges::max_element(shadow) - shadow.begin())] = 1;
    directions.push_back(spec.faults[directions.size()].towards.value_or(facing));
  }
  return directions;
}

std::vector<int> find_fault_faces(const Tetrahedra& spec, const Mesh& mesh) {
  const std::vector<Vector3> directions = find_directions(spec, mesh);
  std::vector<int> faces;
  for_fault_faces(spec, mesh, [&](int face, int fault, const Vector3& area) {
    const Vector3& towards = directions[fault];
    const double cosine = dot(area, towards) / (norm(area) * norm(towards));
    if (std::abs(cosine) < 1e-6) {
      fail<InputError>(
          "{}: the direction [{}, {}, {}] lies in the fault at {}; give one as 'towards' that "
          "points to one side of all its faces",
          spec.faults[fault].origin, towards[0], towards[1], towards[2], mesh.in_words(face / 4));
    }
    faces.push_back(cosine > 0 ? face : mesh.face(face).twin);
  });
  return faces;
}

std::vector<int> boundary_faces(const Mesh& mesh) {
  std::vector<int> faces;
  for (int face = 0; face < 4 * mesh.size(); ++face) {
    if (mesh.face(face).twin < 0) faces.push_back(face);
  }
  return faces;
}

}  // namespace

Model::Model(const Case& given)
    : spec(given),
      basis(spec.scheme.order),
      mesh(tetrahedra::make_mesh(spec)),
      locator(mesh),
      media(spec, mesh),
      limits(find_limits(spec.scheme, mesh, media)),
      clusters(find_clusters(spec, mesh, limits)),
      ranks(partition(mesh, clusters)),
      rank(mpi::rank()),
      fault_faces(find_fault_faces(*spec.tetrahedra, mesh)) {
  refuse_unstable_run(*this);
  for (const Probe& probe : spec.output.probes) {
    probes.push_back(locate(probe.at, "the probe " + quote(probe.name))[0]);
  }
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

std::vector<Spot> Model::locate(const Position& point, std::string_view what) const {
  const Vector3 x{point[0], point[1], point[2]};
  std::vector<Spot> spots = locator.find(x);
  if (!spots.empty()) return spots;
  if (!boundary_) boundary_.emplace(mesh, boundary_faces(mesh));
  const auto [distance, nearest, face] = boundary_->nearest_to(x);
  const int element = face / 4;
  const std::string outside = fmt::format("{} at {} lies {:.3g} outside the mesh", what,
                                          tetrahedra::place_in_words(x), distance);
  // Flat faces miss a curved surface by less.
  if (distance > mesh.geometry(element).longest_edge() / 4) {
    fail<InputError>("{}, whose nearest point is {}", outside, tetrahedra::place_in_words(nearest));
  }
  inform(fmt::format("{}, and is moved to {}", outside, tetrahedra::place_in_words(nearest)));
  return {{element, mesh.geometry(element).reference_of(nearest)}};
}

std::string Model::in_words() const {
  const Tetrahedra& given = *spec.tetrahedra;
  Names parts;
  for (int axis = 0; axis < 3; ++axis) {
    parts.push_back(fmt::format("{} from {:.6g} to {:.6g}", axis_names[axis],
                                spec.domain.lower[axis], spec.domain.upper[axis]));
  }
  for (int medium = 1; medium < std::ssize(given.media); ++medium) {
    parts.push_back(
        fmt::format("{} elements in {}",
                    std::ranges::count(mesh.elements, medium, &tetrahedra::Element::medium),
                    quote(given.media[medium].name)));
  }
  for (int fault = 0; fault < std::ssize(given.faults); ++fault) {
    const auto fault_of = [&](int face) { return given.surfaces[mesh.face(face).surface].fault; };
    parts.push_back(fmt::format("{} faces on the fault {}",
                                std::ranges::count(fault_faces, fault, fault_of),
                                quote(given.faults[fault].name)));
  }
  if (spec.geography->up != 0) parts.emplace_back(spec.geography->up > 0 ? "z up" : "z down");
  return join(parts);
}

}  // namespace hugoniot::seismic
