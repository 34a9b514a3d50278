#include <fmt/format.h>

#include <algorithm>

#include "case/layers.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {
namespace {

using Rules = std::vector<BoundaryRule>;

void read_kind(const Entry& entry, const EquationSpec& equation, BoundaryRule& rule) {
  Names names = common_boundary_kinds();
  for (const OwnBoundary& own : equation.boundary_kinds) names.push_back(own.name);
  // What leaves an equation of second order is radiation, so that is another name for outflow.
  if (equation.is_second_order()) names.emplace_back("radiative");
  int chosen = choose(entry, names);
  if (equation.is_second_order() && names[chosen] == "radiative") {
    chosen = find_name(names, "outflow");
  }
  rule.kind = std::min(static_cast<BoundaryRule::Kind>(chosen), BoundaryRule::Kind::own);
  rule.own_kind = chosen - static_cast<int>(rule.kind);
  const bool has_vector =
      std::ranges::any_of(equation.variables.unknowns, &Component::has_direction);
  if (rule.kind == BoundaryRule::Kind::wall && !has_vector && !equation.has("reflect") &&
      !equation.is_second_order()) {
    entry.reject(
        "a wall reverses the normal component of a vector, and this equation has none, so it would "
        "let everything through; use 'outflow', name a vector's components v_x, v_y, ..., or give "
        "the header a reflect()");
  }
}

BoundaryRule read_bare_kind(const Entry& entry, const EquationSpec& equation) {
  BoundaryRule rule;
  read_kind(entry, equation, rule);
  if (rule.kind == BoundaryRule::Kind::prescribed) {
    entry.reject("a prescribed boundary is a table of the state's values");
  }
  if (rule.kind != BoundaryRule::Kind::own) return rule;
  const OwnBoundary& own = equation.boundary_kinds[rule.own_kind];
  for (const Component& value : own.values) {
    if (value.defaults_to_zero()) continue;
    entry.reject(
        fmt::format(R"(needs a value: write {{ kind = "{}", {} = ... }})", own.name, value.name));
  }
  return rule;
}

/// Picks a mirroring kind for a table that gives a linear wave only its stress or only its
/// velocity. That value should hold at the side, and a prescribed ghost state would impose only
/// half of it.
void infer_kind(const Entry& table, const EquationSpec& equation, BoundaryRule& rule) {
  Names keys = table.keys();
  std::erase(keys, "where");
  if (!equation.is_built_in || !equation.has("is_linear") || keys.empty()) return;
  for (int number = 0; const OwnBoundary& own : equation.boundary_kinds) {
    const auto is_value = [&](const std::string& key) {
      return find_name(names_of(own.values), key) >= 0;
    };
    if (own.mirrors && std::ranges::all_of(keys, is_value)) {
      rule.kind = BoundaryRule::Kind::own;
      rule.own_kind = number;
      table.assign("kind", own.name);
    }
    ++number;
  }
}

BoundaryRule read_rule(const Entry& entry, Scope& scope, const EquationSpec& equation) {
  if (!entry.is_table()) return read_bare_kind(entry, equation);
  BoundaryRule rule;
  rule.kind = BoundaryRule::Kind::prescribed;
  if (const auto where = entry.find("where")) {
    rule.where = scope.expression(*where);
    rule.where_origin = where->origin();
  }
  if (const auto kind = entry.find("kind")) {
    read_kind(*kind, equation, rule);
  } else {
    infer_kind(entry, equation, rule);
  }
  if (rule.kind == BoundaryRule::Kind::prescribed) {
    rule.state = read_state(entry, scope, equation.variables, {"where", "kind"});
    return rule;
  }
  std::vector<Component> values;
  if (rule.kind == BoundaryRule::Kind::own) values = equation.boundary_kinds[rule.own_kind].values;
  Names keys = names_of(values);
  if (const auto layer = entry.find("layer"); layer && find_name(keys, "layer") < 0) {
    rule.layer = read_layer(*layer, scope, equation, rule);
  }
  keys.insert(keys.end(), {"where", "kind", "layer"});
  allow_keys(entry, keys);
  rule.state.values = read_components(entry, scope, values);
  for (std::size_t n = 0; n < values.size(); ++n) {
    check_sign(entry, values[n], rule.state.values[n]);
  }
  return rule;
}

/// Reads the rules of a side. The rules of `all` apply wherever none of these does.
Rules read_rules(const Entry& entry, Scope& scope, const EquationSpec& equation, const Rules& all) {
  Rules rules;
  for (const Entry& element : entry.elements(limits::list_entries)) {
    if (!rules.empty() && !rules.back().where) {
      element.reject("can never apply, since the rule before it has no 'where'");
    }
    rules.push_back(read_rule(element, scope, equation));
    rules.back().origin = element.origin();
    if (rules.back().kind == BoundaryRule::Kind::periodic &&
        (rules.size() > 1 || rules.back().where)) {
      element.reject("a side is periodic as a whole or not at all");
    }
  }
  if (rules.empty()) entry.reject("needs at least one rule");
  if (!rules.back().where) return rules;
  if (all.empty() || all[0].kind == BoundaryRule::Kind::periodic) {
    entry.reject("needs a last rule without 'where', for the rest of the side");
  }
  rules.insert(rules.end(), all.begin(), all.end());
  return rules;
}

/// Other codes call the axis a reflecting side, so "wall" is taken to mean it too.
BoundaryRule read_axis(const Entry& entry) {
  if (find_name({"axis", "wall"}, lower_case(entry.as_text().value_or(""))) < 0) {
    entry.reject(
        "this side is the axis, the origin or a pole, and has no area for anything to pass; leave "
        "it "
        "out, or let the domain end short of it");
  }
  BoundaryRule rule;
  rule.kind = BoundaryRule::Kind::axis;
  rule.origin = entry.origin();
  return rule;
}

bool is_periodic(const Entry& table, const Case& result, int axis) {
  const int lower = side_of(axis, false);
  const int upper = side_of(axis, true);
  const bool periodic = result.boundaries[lower][0].kind == BoundaryRule::Kind::periodic;
  if (periodic != (result.boundaries[upper][0].kind == BoundaryRule::Kind::periodic)) {
    table.require(side_names[table.find(side_names[lower]) ? lower : upper])
        .reject(fmt::format("{} is periodic, so {} must be too",
                            side_names[periodic ? lower : upper],
                            side_names[periodic ? upper : lower]));
  }
  return periodic;
}

}  // namespace

Rules read_wall_rules(const Entry& entry, Scope& scope, const EquationSpec& equation) {
  Rules rules = read_rules(entry, scope, equation, {});
  for (const BoundaryRule& rule : rules) {
    const bool is_own = rule.kind == BoundaryRule::Kind::own;
    if (is_own ? equation.boundary_kinds[rule.own_kind].mirrors
               : rule.kind == BoundaryRule::Kind::wall) {
      continue;
    }
    Names walls{"wall"};
    for (const OwnBoundary& own : equation.boundary_kinds) {
      if (own.mirrors) walls.push_back(own.name);
    }
    entry.reject(
        fmt::format("nothing passes through a solid, so its kind is {}", join(walls, " or ")));
  }
  return rules;
}

void read_boundaries(const Entry& root, Scope& scope, Case& result) {
  const Domain& domain = result.domain;
  const Entry table =
      domain.chart.is_curved() ? root.get_or_table("boundary") : root.require("boundary");
  const auto all_entry = table.find("all");
  const Rules all = all_entry ? read_rules(*all_entry, scope, result.equation, {}) : Rules{};
  for (int side = 0; side < 6; ++side) {
    if (domain.is_full_circle(side / 2)) table.get_or(side_names[side], "periodic");
    const auto entry = table.find(side_names[side]);
    if (side >= 2 * scope.dim()) {
      if (entry) entry->reject(fmt::format("a {}D domain has no such side", scope.dim()));
    } else if (domain.is_on_axis(side)) {
      result.boundaries[side] = {read_axis(table.get_or(side_names[side], "axis"))};
    } else if (entry) {
      if (lower_case(entry->as_text().value_or("")) == "axis") {
        entry->reject("only a side at r = 0 or at a pole is an axis");
      }
      result.boundaries[side] = read_rules(*entry, scope, result.equation, all);
    } else if (all_entry) {
      result.boundaries[side] = all;
    } else {
      table.reject(fmt::format("needs '{}', or 'all'", side_names[side]));
    }
  }
  for (int axis = 0; axis < scope.dim(); ++axis) {
    result.domain.periodic[axis] = is_periodic(table, result, axis);
  }
  add_layers(result);
}

}  // namespace hugoniot
