#include "methods/ader_tet/projector.hpp"

#include <utility>

#include "base/error.hpp"

namespace hugoniot::seismic {
namespace {

using tetrahedra::Geometry;

constexpr std::array<Vector3, 4> whole_element{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr Vector3 element_centre{0.25, 0.25, 0.25};

/// Returns a part's bounding box, shrunk a little so that a jump on a face does not cut it.
Region box_around(const Geometry& element, const std::array<Vector3, 4>& part) {
  Region box{{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}}};
  for (const Vector3& corner : part) {
    const Vector3 x = element.point_at(corner);
    for (int axis = 0; axis < 3; ++axis) box.x[axis] = box.x[axis].joined(Range::of(x[axis]));
  }
  for (Range& along : box.x) along = {along.at(1e-6), along.at(1 - 1e-6)};
  return box;
}

/// Bisects a part of an element across its longest edge.
std::array<std::array<Vector3, 4>, 2> halves_of(const Geometry& element,
                                                const std::array<Vector3, 4>& part) {
  constexpr std::array<std::array<int, 2>, 6> edges{
      {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};
  const auto [a, b] = std::ranges::max(edges, {}, [&](const std::array<int, 2>& edge) {
    return norm(element.point_at(part[edge[0]]) - element.point_at(part[edge[1]]));
  });
  std::array halves{part, part};
  halves[0][a] = halves[1][b] = 0.5 * (part[a] + part[b]);
  return halves;
}

Position typical_spacing(const Model& model) {
  const tetrahedra::Mesh& mesh = model.mesh;
  const double first = mesh.size() > 0 && mesh[0].index == 0 ? mesh.geometry(0).longest_edge() : 0;
  const double edge = mpi::reduced(first, MPI_MAX) / model.basis.order();
  return {edge, edge, edge};
}

}  // namespace

Projector::Projector(const Model& model)
    : model_(model),
      initial_(model.spec, model.spec.initial.values, true),
      features_(model.spec, model.spec.initial.values, Region::of(model.spec.domain),
                typical_spacing(model), {}),
      effort_(choose_effort()) {
  const auto varies = [](const Expression& value) { return value->uses.space; };
  if (std::ranges::none_of(model.spec.initial.values, varies)) {
    rule_ = {{element_centre, 1}};
    bases_ = {{1.0}};
    return;
  }
  rule_ = tetrahedra::tetrahedron_rule(model.basis.order() + 1);
  for (const auto& [at, weight] : rule_) bases_.push_back(model.basis.values(at));
}

bool Projector::is_rough(const Geometry& element, const Corners& part) {
  return features_.over(box_around(element, part)).exceeds(1e-3);
}

/// Returns the value for `effort_`. A feature that cuts many elements needs no bisection, since
/// their own quadrature points resolve it.
int Projector::choose_effort() {
  if (features_.axes() == 0) return 0;
  const tetrahedra::Mesh& mesh = model_.mesh;
  for (const int element : mesh.own()) {
    features_.finds_peak(box_around(mesh.geometry(element), whole_element), true);
  }
  features_.share_peaks();
  const auto is_cut = [&](int element) { return is_rough(mesh.geometry(element), whole_element); };
  const auto cuts = mpi::reduced<Index>(std::ranges::count_if(mesh.own(), is_cut), MPI_SUM);
  constexpr int in_all = 1 << 14;
  return cuts == 0 || cuts > in_all / 16 ? 0 : std::min(in_all / static_cast<int>(cuts), 2048);
}

Projector::Rule Projector::rule_around_features(const Geometry& element) {
  constexpr int most_bisections = 45;
  Rule rule;
  std::vector<Corners> open{whole_element};
  for (int round = 0; round < most_bisections && std::ssize(open) < effort_; ++round) {
    for (const Corners& part : std::exchange(open, {})) {
      for (const Corners& half : halves_of(element, part)) {
        if (is_rough(element, half)) {
          open.push_back(half);
        } else {
          append_points(half, rule);
        }
      }
    }
  }
  for (const Corners& part : open) append_points(part, rule);
  return rule;
}

void Projector::append_points(const Corners& part, Rule& rule) const {
  const Geometry within(part);
  const double share = 6 * within.volume();
  for (const auto& [at, weight] : share > 0.02 ? rule_ : small_rule_) {
    rule.push_back({within.point_at(at), share * weight});
  }
}

std::span<const double> Projector::values_at(int element, const Vector3& x) {
  const std::span<const double> values = initial_.at(x, 0, model_.media[element].fields());
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (std::isfinite(values[k])) continue;
    fail<NumericalError>("the initial {} is {} at {}",
                         model_.spec.equation.variables.unknowns[k].name, values[k],
                         tetrahedra::place_in_words(x));
  }
  return values;
}

void Projector::append(int element, std::vector<double>& all) {
  const std::size_t size = model_.basis.size();
  const std::size_t first = all.size();
  all.resize(first + quantities * size);
  const auto add = [&](double weight, std::span<const double> values,
                       std::span<const double> basis) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      for (std::size_t i = 0; i < basis.size(); ++i) {
        all[first + k * size + i] += weight * values[k] * basis[i];
      }
    }
  };
  const Geometry geometry = model_.mesh.geometry(element);
  if (effort_ == 0 || !is_rough(geometry, whole_element)) {
    for (std::size_t n = 0; n < rule_.size(); ++n) {
      add(rule_[n].weight, values_at(element, geometry.point_at(rule_[n].at)), bases_[n]);
    }
    return;
  }
  // The small parts' rule is not exact, so a constant background is subtracted and added exactly.
  std::array<double, quantities> background{};
  std::ranges::copy(values_at(element, geometry.point_at(rule_[0].at)), background.begin());
  add(1, background, std::array{1.0});
  for (const auto& [at, weight] : rule_around_features(geometry)) {
    std::array<double, quantities> values{};
    std::ranges::transform(values_at(element, geometry.point_at(at)), background, values.begin(),
                           std::minus{});
    if (std::ranges::count(values, 0) < quantities) add(weight, values, model_.basis.values(at));
  }
}

}  // namespace hugoniot::seismic
