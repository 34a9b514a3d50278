#pragma once

#include "case/evaluator.hpp"
#include "case/features.hpp"
#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {

/// Computes the L2 projection of [initial] onto the elements' polynomials. An element that a jump
/// or a narrow peak cuts is bisected around that feature for the quadrature.
class Projector {
 public:
  /// Collective.
  explicit Projector(const Model& model);

  /// Appends the element's coefficients to `all`.
  void append(int element, std::vector<double>& all);

 private:
  /// The corners of a part of an element, in the element's reference coordinates.
  using Corners = std::array<Vector3, 4>;
  using Rule = std::vector<tetrahedra::WeightedPoint>;

  bool is_rough(const tetrahedra::Geometry& element, const Corners& part);
  int choose_effort();
  Rule rule_around_features(const tetrahedra::Geometry& element);
  void append_points(const Corners& part, Rule& rule) const;
  /// Returns the initial values at a point. The span is valid until the next call.
  std::span<const double> values_at(int element, const Vector3& x);

  const Model& model_;
  Evaluator initial_;
  Features features_;
  /// Bisection stops once features cut about this many parts of an element. 0 means no bisection.
  int effort_;
  Rule rule_;
  Rule small_rule_ = tetrahedra::tetrahedron_rule(2);
  /// The values of the basis polynomials at each point of `rule_`.
  std::vector<std::vector<double>> bases_;
};

}  // namespace hugoniot::seismic
