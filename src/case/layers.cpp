#include "case/layers.hpp"

#include "base/error.hpp"
#include "case/schema.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {
namespace {

/// Returns the coordinate at which a side's layer begins.
double start_of_layer(const Case& spec, int side) {
  return spec.domain.plane_of(side) - outwards(side) * spec.boundaries[side][0].layer;
}

void check_layer(const Case& spec, int side) {
  const std::vector<BoundaryRule>& rules = spec.boundaries[side];
  const BoundaryRule& rule = *std::ranges::max_element(rules, {}, &BoundaryRule::layer);
  if (rule.layer == 0) return;
  if (rules.size() > 1) {
    fail<InputError>("{}: a layer lies along a whole side, so {} can have no rule with 'where'",
                     rule.origin, side_names[side]);
  }
  // In a thinner layer, the decay would be too fast for the step.
  constexpr int fewest_cells = 4;
  const Domain& domain = spec.domain;
  const double least = fewest_cells * domain.spacing(side / 2);
  if (rule.layer < least * (1 - 1e-9)) {
    fail<InputError>(
        "{}: the layer at {} must be at least {:.6g} thick, which is {} of the coarsest {}; "
        "it is a length, and should be about one wavelength",
        rule.origin, side_names[side], least, fewest_cells, domain.nodes > 1 ? "nodes" : "cells");
  }
  const int opposite = side ^ 1;
  if ((start_of_layer(spec, opposite) - start_of_layer(spec, side)) * (opposite - side) <= 0) {
    fail<InputError>("{}: the layers along {} leave nothing of the domain", rule.origin,
                     axis_names[side / 2]);
  }
}

}  // namespace

double read_layer(const Entry& entry, Scope& scope, const EquationSpec& equation,
                  const BoundaryRule& rule) {
  if (rule.kind != BoundaryRule::Kind::own ||
      equation.boundary_kinds[rule.own_kind].name != "absorbing") {
    entry.reject(R"(is for kind = "absorbing")");
  }
  if (!equation.is_built_in || !equation.has("is_linear")) {
    entry.reject("is for the equations acoustic and elastic");
  }
  return scope.positive_number(entry);
}

void add_layers(Case& spec) {
  std::vector<double> starts;
  std::vector<double> inverses;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    check_layer(spec, side);
    const double layer = spec.boundaries[side][0].layer;
    starts.push_back(start_of_layer(spec, side));
    inverses.push_back(layer > 0 ? 1 / layer : 0);
  }
  EquationSpec& equation = spec.equation;
  equation.has_layers = std::ranges::max(inverses) > 0;
  if (!equation.has_layers) return;
  equation.parts.insert(equation.parts.end(), {"source", "source_is_mild"});
  equation.parameters.insert(equation.parameters.end(), starts.begin(), starts.end());
  equation.parameters.insert(equation.parameters.end(), inverses.begin(), inverses.end());
}

void check_layers_are_empty(const Case& spec) {
  const auto check = [&](const Position& x, const std::string& what) {
    for (int side = 0; spec.equation.has_layers && side < 2 * spec.domain.dim; ++side) {
      const BoundaryRule& rule = spec.boundaries[side][0];
      const double beyond = (x[side / 2] - start_of_layer(spec, side)) * (side % 2 == 0 ? -1 : 1);
      if (rule.layer == 0 || beyond <= 1e-9 * rule.layer) continue;
      fail<InputError>(
          "{}: the absorbing layer at {} reaches {}, whose waves it would damp; make the layer "
          "thinner or the domain larger",
          rule.origin, side_names[side], what);
    }
  };
  for (const Probe& probe : spec.output.probes) check(probe.at, "the probe " + quote(probe.name));
  for (const PointSource& source : spec.point_sources) check(source.at, "a point source");
}

}  // namespace hugoniot
