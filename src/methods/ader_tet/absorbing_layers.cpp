#include "methods/ader_tet/absorbing_layers.hpp"

#include "base/error.hpp"

namespace hugoniot::seismic {
namespace {

/// The rate of decay at each point of the mesh, for a wave speed of 1.
class Profiles {
 public:
  explicit Profiles(const Model& model) : model_(model), rates_(model.mesh.points.size(), -1) {
    const Tetrahedra& spec = *model.spec.tetrahedra;
    std::map<double, std::vector<int>> faces;
    for (int number = 0; number < 4 * model.mesh.size(); ++number) {
      const tetrahedra::Face& face = model.mesh.face(number);
      if (face.kind != FaceKind::absorbing) continue;
      const double layer = face.surface < 0 ? spec.layer_of_all : spec.surfaces[face.surface].layer;
      if (layer > 0) faces[layer].push_back(number);
    }
    for (const auto& [layer, own] : faces) layers_.try_emplace(layer, model.mesh, own);
  }

  double rate_at(int vertex) {
    // A weaker layer lets waves return from the boundary, and a stronger one reflects them itself.
    constexpr double strength = 2;
    double& rate = rates_[vertex];
    if (rate >= 0) return rate;
    rate = 0;
    for (const auto& [layer, boundary] : layers_) {
      const double inside =
          1 - boundary.nearest_to(model_.mesh.points[vertex], layer).distance / layer;
      if (inside > 1e-6) rate = std::max(rate, strength / layer * inside * inside);
    }
    return rate;
  }

  /// Returns whether a wave at the point loses over 1% in crossing its element. The rate is linear
  /// in an element, so it reaches beyond a layer that is thinner than its elements.
  bool damps(const Vector3& x) {
    return std::ranges::any_of(model_.locator.find(x), [this](const Spot& spot) {
      const auto [first, a, b, c] = model_.mesh.elements[spot.element].vertices;
      const Vector3 others{rate_at(a), rate_at(b), rate_at(c)};
      const double rate =
          rate_at(first) * (1 - dot(spot.reference, {1, 1, 1})) + dot(spot.reference, others);
      return rate * std::cbrt(6 * model_.mesh.geometry(spot.element).volume()) > 0.01;
    });
  }

 private:
  const Model& model_;
  std::map<double, tetrahedra::BoundaryDistance> layers_;
  /// The rate at each vertex, or -1 until it is needed.
  std::vector<double> rates_;
};

void refuse_contents(const Model& model, Profiles& profiles) {
  const auto check = [&](const Vector3& x, const std::string& what) {
    if (!profiles.damps(x)) return;
    fail<InputError>(
        "{}: an absorbing layer reaches {} at {}, whose waves it would damp; make the layer "
        "thinner, its elements smaller or the mesh larger",
        model.spec.tetrahedra->boundary_origin, what, tetrahedra::place_in_words(x));
  };
  for (std::size_t n = 0; const auto& [element, reference] : model.probes) {
    check(model.mesh.geometry(element).point_at(reference),
          "the probe " + quote(model.spec.output.probes[n++].name));
  }
  for (const PointSource& source : model.spec.point_sources) {
    check({source.at[0], source.at[1], source.at[2]}, "a point source");
  }
  for (const int face : model.fault_faces) {
    check(model.mesh.geometry(face / 4).point_at(tetrahedra::on_face(face % 4, 1.0 / 3, 1.0 / 3)),
          "a fault");
  }
  const Geography& geography = *model.spec.geography;
  for (const FiniteSource& source : model.spec.tetrahedra->finite_sources) {
    for (const Rupture::Point& point : source.rupture.points) {
      check(
          geography.below_ground(geography.place(point.longitude, point.latitude).at, point.depth),
          "a finite source");
    }
  }
}

}  // namespace

AbsorbingLayers::AbsorbingLayers(const Workspace& workspace)
    : workspace_(workspace), places_(workspace.device), shares_(workspace.reals(0)) {
  const Model& model = workspace.model;
  Profiles profiles(model);
  refuse_contents(model, profiles);
  for (int place = 0; const int element : workspace.tables.elements) {
    Damped damped{model.clusters.of[element], place++, {}};
    for (int corner = 0; const int vertex : model.mesh.elements[element].vertices) {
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
