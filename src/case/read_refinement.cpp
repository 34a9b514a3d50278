#include <fmt/format.h>

#include <algorithm>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

/// Searches all columns, since a name may be both an unknown and a primitive.
bool is_positive(const Variables& variables, const std::string& name) {
  for (int column = 0; column < variables.columns(); ++column) {
    const Component& component = variables.at(column);
    if (component.name == name && component.kind == Variable::Kind::positive) return true;
  }
  return false;
}

void read_thresholds(const Entry& table, Scope& scope, Refinement& refinement) {
  const Entry above = table.get_or("refine_above", 0.1);
  refinement.refine_above = scope.positive_number(above);
  if (refinement.variable && refinement.refine_above >= 1) {
    above.reject("the indicator of a variable is below 1, so this would never refine");
  }
  // Halving the cells quarters a smooth indicator; with less of a gap, patches would flicker.
  const Entry below = table.get_or("coarsen_below", refinement.refine_above / 5);
  refinement.coarsen_below = scope.number(below);
  if (refinement.coarsen_below < 0 || refinement.coarsen_below > refinement.refine_above) {
    below.reject(fmt::format("must be from 0 to refine_above, which is {}, but is {}",
                             refinement.refine_above, refinement.coarsen_below));
  }
}

int read_regrid_interval(const Entry& entry, Scope& scope, const Domain& domain) {
  if (domain.levels > 0 && scope.number(entry) > domain.patch) {
    entry.reject(fmt::format(
        "in {} steps a front could cross a whole patch and leave the fine mesh; the most is "
        "domain.patch{}, which is {}",
        scope.number(entry), domain.nodes > 1 ? " times scheme.order" : "", domain.patch));
  }
  if (scope.number(entry) < 1) {
    entry.reject("counts the steps between regrids, so it is at least 1");
  }
  return static_cast<int>(scope.integer(entry, 1, limits::largest_patch(2)));
}

}  // namespace

std::optional<Refinement> read_refinement(const Entry& table, Scope& scope, const Case& so_far) {
  const Variables& variables = so_far.equation.variables;
  Refinement refinement;
  refinement.levels_origin = table.require("levels").origin();
  if (const auto name = table.find("variable")) {
    refinement.variable = variables.shown()[choose(*name, variables.shown_names())];
    refinement.variable_is_positive = is_positive(variables, refinement.variable->name);
  }
  if (const auto region = table.find("region")) refinement.region = scope.expression(*region);
  refinement.every = read_regrid_interval(table.get_or("every", 4), scope, so_far.domain);
  read_thresholds(table, scope, refinement);
  const bool has_edges = so_far.equation.has("holds_nothing");
  if (has_edges) {
    refinement.follows_edges = choose(table.get_or("edges", "finest"), {"finest", "any"}) == 0;
  } else if (const auto edges = table.find("edges")) {
    edges->reject(
        "is about the edges of empty regions, such as shores, and this equation has none");
  }
  refinement.moves = refinement.variable || so_far.equation.has("refinement_indicator") ||
                     (has_edges && refinement.follows_edges) ||
                     (refinement.region && refinement.region->uses.time);
  if (so_far.domain.levels == 0) return std::nullopt;
  if (!refinement.variable && !refinement.region && !(has_edges && refinement.follows_edges) &&
      !so_far.equation.has("refinement_indicator")) {
    table.reject("says nothing of where to refine; give a 'variable' or a 'region'");
  }
  return refinement;
}

}  // namespace hugoniot
