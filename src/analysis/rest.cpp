#include "analysis/rest.hpp"

#include <algorithm>

#include "analysis/given_states.hpp"
#include "analysis/low_waves.hpp"
#include "base/error.hpp"

namespace hugoniot::analysis {
namespace {

double median_of(const Case& spec, const Expression& initial) {
  std::vector<State> samples = sample(spec, given_tables(spec).front(), {initial});
  const auto middle = samples.begin() + std::ssize(samples) / 2;
  std::ranges::nth_element(samples, middle);
  return middle->front();
}

/// A wave may cover most of a small sea, so `sea_level` holds if it lies within the wave's range.
double still_level(const Case& spec, double sea_level) {
  const InitialSea sea = initial_sea(spec);
  const double tolerance = spec.refinement ? spec.refinement->tolerance.value_or(0) : 0;
  const bool is_near =
      sea.surface.lower - tolerance <= sea_level && sea_level <= sea.surface.upper + tolerance;
  return is_near || sea.depth == 0 ? sea_level : sea.median_surface;
}

}  // namespace

void find_value_at_rest(Case& spec) {
  if (!spec.refinement || !spec.refinement->tolerance || !spec.refinement->variable) return;
  Refinement& rule = *spec.refinement;
  NamedVariable& variable = *spec.refinement->variable;
  if (rule.rest) return;
  const Variables& variables = spec.equation.variables;
  if (spec.equation.water && (variable.name == "surface" || variable.name == "depth")) {
    // Both differ from their values at rest by the same amount.
    variable = {"surface", variables.unknown_count()};
    rule.rest = make_number(still_level(spec, spec.equation.water->sea_level));
    return;
  }
  const Names given =
      names_of(spec.initial.are_primitives ? variables.primitives : variables.unknowns);
  if (const int place = find_name(given, variable.name); place >= 0) {
    rule.rest = make_number(median_of(spec, spec.initial.values[place]));
  } else if (rule.derived ? rule.derived->uses.derivatives != 0
                          : variables.at(variable.column).kind == Variable::Kind::vector) {
    rule.rest = make_number(0);
  } else {
    fail<InputError>(
        "{}: [initial] does not give '{}', so its value at rest is unknown; set refinement.rest",
        rule.tolerance_origin, variable.name);
  }
}

}  // namespace hugoniot::analysis
