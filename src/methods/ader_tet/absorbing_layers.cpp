#include "methods/ader_tet/absorbing_layers.hpp"

#include <set>
#include <unordered_map>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "kernels/problem/absorbing_layers.hpp"
#include "mesh/tetrahedra/boundary_distance.hpp"

namespace hugoniot::seismic {
namespace {

/// The rate of decay at each point of the mesh, for a wave speed of 1.
class Profiles {
 public:
  /// Collective. Every rank gets all faces that have a layer.
  explicit Profiles(const Model& model) : model_(model) {
    using tetrahedra::BoundaryDistance;
    const Tetrahedra& spec = *model.spec.tetrahedra;
    std::set<double> layers{spec.layer_of_all};
    for (const Surface& surface : spec.surfaces) layers.insert(surface.layer);
    layers.erase(0);
    for (const double layer : layers) {
      const std::vector<int> faces = model.mesh.own_faces([&](const tetrahedra::Face& face) {
        return face.kind == FaceKind::absorbing &&
               layer == (face.surface < 0 ? spec.layer_of_all : spec.surfaces[face.surface].layer);
      });
      layers_.try_emplace(layer,
                          mpi::all_gather(BoundaryDistance::triangles_of(model.mesh, faces)));
    }
  }

  double rate_at(const Vertex& vertex) {
    const auto [entry, is_new] = rates_.try_emplace(vertex.id, 0);
    double& rate = entry->second;
    if (!is_new) return rate;
    for (const auto& [layer, boundary] : layers_) {
      const double inside = 1 - boundary.nearest_to(vertex.at, layer).distance / layer;
      if (inside > 1e-6) rate = std::max(rate, rate_in_layer(inside, 1 / layer));
    }
    return rate;
  }

  /// Returns whether a wave at the point loses over 1% in crossing its element. The rate is linear
  /// in an element, so it reaches beyond a layer that is thinner than its elements.
  bool damps(const Vector3& x) {
    return std::ranges::any_of(model_.locator.find(x), [this](const Spot& spot) {
      const auto& [first, a, b, c] = model_.mesh[spot.element].corners;
      const Vector3 others{rate_at(a), rate_at(b), rate_at(c)};
      const double rate =
          rate_at(first) * (1 - dot(spot.reference, {1, 1, 1})) + dot(spot.reference, others);
      return rate * model_.mesh.geometry(spot.element).size() > 0.01;
    });
  }

 private:
  const Model& model_;
  std::map<double, tetrahedra::BoundaryDistance> layers_;
  /// The rates that have been needed, by the id of their vertex.
  std::unordered_map<Index, double> rates_;
};

void refuse_contents(const Model& model, Profiles& profiles) {
  const auto check = [&](const Vector3& x, const std::string& what) {
    if (!profiles.damps(x)) return;
    fail<InputError>(
        "{}: an absorbing layer reaches {} at {}, whose waves it would damp; make the layer "
        "thinner, its elements smaller or the mesh larger",
        model.spec.tetrahedra->boundary_origin, what, tetrahedra::place_in_words(x));
  };
  for (std::size_t n = 0; const Touch& probe : model.probes) {
    check(probe.at, "the probe " + quote(model.spec.output.probes[n++].name));
  }
  for (const PointSource& source : model.spec.point_sources) {
    check({source.at[0], source.at[1], source.at[2]}, "a point source");
  }
  for (const int face : model.faults.faces) {
    check(model.mesh.geometry(face / 4).point_at(tetrahedra::on_face(face % 4, 1.0 / 3, 1.0 / 3)),
          "a fault");
  }
  const Geography& geography = *model.spec.geography;
  for (const FiniteSource& source : model.spec.tetrahedra->finite_sources) {
    for (const Rupture::Point& point : source.rupture.points) {
      check(geography.place(point).at, "a finite source");
    }
  }
}

}  // namespace

AbsorbingLayers::AbsorbingLayers(const Workspace& workspace)
    : workspace_(workspace), places_(workspace.device), shares_(workspace.reals(0)) {
  const Model& model = workspace.model;
  Profiles profiles(model);
  mpi::together([&] { refuse_contents(model, profiles); });
  for (int place = 0; const int element : workspace.tables.elements) {
    Damped damped{model.clusters.of[element], place++, {}};
    for (int corner = 0; const Vertex& vertex : model.mesh[element].corners) {
      damped.rates[corner++] = profiles.rate_at(vertex) * model.media[element].p_speed;
    }
    if (std::ranges::max(damped.rates) > 0) elements_.push_back(damped);
  }
  ends_ = {elements_, &Damped::cluster};
  places_.assign(*workspace.queue, column_of(elements_, &Damped::place));
  shares_ = workspace.reals(4 * std::ssize(elements_));
}

void AbsorbingLayers::set_tick(double length) {
  std::vector<double> shares;
  for (const Damped& element : elements_) {
    for (const double rate : element.rates) {
      shares.push_back(-std::expm1(-rate * std::ldexp(length, element.cluster)));
    }
  }
  shares_.upload(0, shares);
}

void AbsorbingLayers::after_tick(int /*tick*/, int last) {
  if (ends_.up_to(last) == 0) return;
  const Profile::Span span = workspace_.span("absorbing layers");
  products::Operands operands{{"Q", workspace_.state.operand(0, 0, places_.data())}};
  for (int corner = 0; corner < 4; ++corner) {
    operands[numbered('d', corner)] = shares_.operand(corner, 4);
  }
  workspace_.launch(Formula::damp, ends_.up_to(last), operands);
}

}  // namespace hugoniot::seismic
