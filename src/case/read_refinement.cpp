#include <fmt/format.h>

#include <algorithm>

#include "base/present.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "case/spacetime.hpp"
#include "case/zones.hpp"
#include "kernels/core/mesh.hpp"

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

void read_variable(const Entry& entry, const Case& so_far, Refinement& refinement) {
  const Variables& variables = so_far.equation.variables;
  std::vector<NamedVariable> all = variables.shown();
  const auto own = static_cast<int>(all.size());
  for (const NamedExpression& derived : so_far.output.derived) all.push_back({derived.name, none});
  const int chosen = choose(entry, names_of(all));
  refinement.variable = all[chosen];
  refinement.variable_is_positive = is_positive(variables, all[chosen].name);
  if (chosen >= own) refinement.derived = so_far.output.derived[chosen - own].value;
}

void read_tolerance(const Entry& table, Scope& scope, const EquationSpec& equation,
                    Refinement& refinement) {
  const auto tolerance = table.find("tolerance");
  const auto rest = table.find("rest");
  if (!tolerance) {
    if (rest) rest->reject("is the value from which 'tolerance' is measured, so it needs that key");
    return;
  }
  if (!refinement.variable) tolerance->reject("needs a 'variable', such as \"surface\"");
  // The uplift of the sea floor sets an automatic tolerance, once it is known.
  const bool is_automatic =
      equation.seafloor() != nullptr && lower_case(tolerance->as_text().value_or("")) == "auto";
  refinement.tolerance = is_automatic ? 0 : scope.positive_number(*tolerance);
  refinement.tolerance_origin = tolerance->origin();
  if (rest) refinement.rest = scope.expression(*rest);
}

void read_thresholds(const Entry& table, Scope& scope, Refinement& refinement) {
  if (refinement.tolerance && !table.find("refine_above") && !table.find("coarsen_below")) return;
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

Zone read_zone(const Entry& table, Scope& scope, int levels) {
  allow_keys(table, {"where", "min_level", "max_level"});
  const auto where = table.find("where");
  Zone zone{where ? scope.expression(*where) : make_number(1), 0, {}};
  const auto lowest = table.find("min_level");
  const auto highest = table.find("max_level");
  if (!lowest && !highest) table.reject("needs a 'min_level', a 'max_level' or both");
  if (lowest) zone.min_level = static_cast<int>(scope.integer(*lowest, 0, max_level));
  if (highest) zone.max_level = static_cast<int>(scope.integer(*highest, 0, max_level));
  if (highest && zone.max_level < zone.min_level) {
    highest->reject(fmt::format("is below min_level, which is {}", zone.min_level));
  }
  if (lowest && levels > 0 && zone.min_level > levels) {
    lowest->reject(fmt::format("is above refinement.levels, which is {}", levels));
  }
  return zone;
}

int read_fixed_interval(const Entry& entry, Scope& scope, const Domain& domain) {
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

/// Wider margins cost more in cells than they save in regrids.
constexpr int widest_margin = 16;

void read_interval(const Entry& table, Scope& scope, const Domain& domain, Refinement& refinement) {
  // No wave speed tells how fast a region moves.
  const bool region_moves = refinement.region && refinement.region->uses.time;
  const Entry entry = region_moves ? table.get_or("every", 4) : table.get_or("every", "auto");
  if (region_moves || lower_case(entry.as_text().value_or("")) != "auto") {
    refinement.every = read_fixed_interval(entry, scope, domain);
  }
  refinement.margin = refinement.every.value_or(std::min(domain.patch, widest_margin));
}

void read_edges(const Entry& table, const EquationSpec& equation, Refinement& refinement) {
  if (!equation.has("holds_nothing")) {
    if (const auto edges = table.find("edges")) {
      edges->reject(
          "is about the edges of empty regions, such as shores, and this equation has none");
    }
    return;
  }
  // Zones say where the fine cells belong, so they do not come with every coast.
  const char* usual = refinement.zones.empty() ? "finest" : "any";
  refinement.follows_edges = choose(table.get_or("edges", usual), {"finest", "any"}) == 0;
  refinement.conserves =
      refinement.follows_edges && std::ranges::none_of(refinement.zones, [](const Zone& zone) {
        return zone.max_level.has_value();
      });
}

/// The mesh follows a tsunami by default, unless the case places its levels itself.
void follow_tsunami(const Entry& table, Refinement& refinement) {
  const bool has_cap = std::ranges::any_of(
      refinement.zones, [](const Zone& zone) { return zone.max_level.has_value(); });
  const bool is_placed = refinement.region || (!refinement.zones.empty() && !has_cap);
  if (table.find("variable") || (is_placed && !table.find("tolerance"))) return;
  table.assign("variable", "surface");
  table.get_or("tolerance", "auto");
}

}  // namespace

std::optional<Refinement> read_refinement(const Entry& table, Scope& scope, const Case& so_far) {
  Refinement refinement;
  refinement.levels_origin = table.require("levels").origin();
  if (const auto region = table.find("region")) refinement.region = scope.expression(*region);
  if (const auto list = table.find("zone")) {
    for (const Entry& zone : list->elements(limits::list_entries)) {
      refinement.zones.push_back(read_zone(zone, scope, so_far.domain.levels));
    }
  }
  const EquationSpec& equation = so_far.equation;
  if (equation.seafloor() != nullptr) follow_tsunami(table, refinement);
  if (const auto name = table.find("variable")) read_variable(*name, so_far, refinement);
  refinement.has_walls = so_far.solid || (equation.water && !equation.water->levees.empty());
  read_interval(table, scope, so_far.domain, refinement);
  read_tolerance(table, scope, equation, refinement);
  read_thresholds(table, scope, refinement);
  read_edges(table, so_far.equation, refinement);
  if (so_far.domain.levels == 0) return std::nullopt;
  if (so_far.spacetime) refinement.balls = so_far.spacetime->first_balls(so_far.domain);
  refinement.follows_solution = refinement.variable ||
                                so_far.equation.has("refinement_indicator") ||
                                (so_far.equation.has("holds_nothing") && refinement.follows_edges);
  const auto has_minimum = [](const Zone& zone) { return zone.min_level > 0; };
  if (!refinement.follows_solution && !refinement.region && refinement.balls.empty() &&
      !refinement.has_walls && std::ranges::none_of(refinement.zones, has_minimum)) {
    table.reject(
        "says nothing of where to refine; give a 'variable', a 'region', or a 'zone' with a "
        "'min_level'");
  }
  refinement.moves =
      refinement.follows_solution || (refinement.region && refinement.region->uses.time) ||
      std::ranges::any_of(refinement.zones, [](const Zone& zone) { return zone.where->uses.time; });
  return refinement;
}

void check_zones_hold_somewhere(const Entry& refinement, const Case& spec) {
  const Domain& domain = spec.domain;
  const auto list = refinement.find("zone");
  if (!list) return;
  const std::vector<Entry> tables = list->elements(limits::list_entries);
  for (std::size_t n = 0; const Zone& zone : present(spec.refinement).zones) {
    const Entry& table = tables[n++];
    if (zone.min_level == 0 || !zone.where->uses.space) continue;
    Bounds bounds(spec, {zone.where});
    if (truth_of(bounds.over({Region::of(domain).x, all_times})).upper != 0) continue;
    table.require("where").reject(fmt::format(
        "holds nowhere in the domain, where x is from {} to {}", domain.lower[0], domain.upper[0]));
  }
}

}  // namespace hugoniot
