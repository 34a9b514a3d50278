#include "case/sides.hpp"

#include "base/error.hpp"

namespace hugoniot {
namespace {

/// Returns whether `where` may hold on any side that uses it, as the rules of `all` serve several.
/// All times count, since a run may be extended.
bool may_hold_on_a_side(const Case& spec, const Expression& where) {
  Bounds condition(spec, {where});
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    if (std::ranges::count(spec.boundaries[side], where, &BoundaryRule::where) == 0) continue;
    for (int level = 0; level <= spec.domain.levels; ++level) {
      const Region region{side_region(spec.domain, side, level).x, {0, HUGE_VAL}};
      if (holds_somewhere(condition, region).value_or(true)) return true;
    }
  }
  return false;
}

/// A kind of the equation's own lets nothing cross only if it sets the normal velocity to 0.
bool lets_flow_cross(const Case& spec, const BoundaryRule& rule, int axis) {
  if (rule.kind != BoundaryRule::Kind::own) return false;
  const std::vector<Component>& names = spec.equation.boundary_kinds[rule.own_kind].values;
  const auto normal =
      std::ranges::find(names, std::string("velocity_") + "xyz"[axis], &Component::name);
  if (normal == names.end()) return true;
  const Node& velocity = *rule.state.values[normal - names.begin()];
  return velocity.uses.anything() || velocity.value != 0;
}

}  // namespace

Region side_region(const Domain& domain, int side, int level) {
  const int axis = side / 2;
  Region region = Region::of(domain);
  region.x[axis] = Range::of(domain.beyond(side, domain.nodes > 1 ? 0 : 0.5, level));
  return region;
}

std::vector<Expression> where_rules_apply(const std::vector<BoundaryRule>& rules) {
  std::vector<Expression> conditions;
  Expression is_open = make_number(1);
  for (const BoundaryRule& rule : rules) {
    conditions.push_back(rule.where ? make_operation("&&", {is_open, rule.where}) : is_open);
    if (rule.where) is_open = make_operation("&&", {is_open, make_operation("!", {rule.where})});
  }
  return conditions;
}

bool boundary_varies(const Case& spec) {
  const auto uses_time = [](const Expression& value) { return value && value->uses.time; };
  const auto varies = [&](const BoundaryRule& rule) {
    return uses_time(rule.where) || std::ranges::any_of(rule.state.values, uses_time);
  };
  return std::ranges::any_of(spec.boundaries,
                             [&](const auto& rules) { return std::ranges::any_of(rules, varies); });
}

SideKinds side_kinds(const Case& spec) {
  SideKinds kinds;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    using enum BoundaryRule::Kind;
    const BoundaryRule::Kind kind = spec.boundaries[side][0].kind;
    if (kind == wall) kinds.walls |= 1U << side;
    if (kind == outflow) kinds.radiative |= 1U << side;
    if (kind == prescribed) kinds.prescribed |= 1U << side;
  }
  return kinds;
}

std::vector<int> open_water_sides(const Case& spec) {
  const auto is_open = [](const BoundaryRule& rule) {
    using enum BoundaryRule::Kind;
    return rule.kind != wall && rule.kind != periodic && rule.kind != axis;
  };
  std::vector<int> sides;
  for (int side = 0; spec.counts_water() && side < 2 * spec.domain.dim; ++side) {
    if (std::ranges::any_of(spec.boundaries[side], is_open)) sides.push_back(side);
  }
  return sides;
}

void check_rules_hold_somewhere(const Case& spec) {
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    for (const BoundaryRule& rule : spec.boundaries[side]) {
      if (!rule.where || !rule.where->uses.space || may_hold_on_a_side(spec, rule.where)) continue;
      fail<InputError>(
          "{}: holds nowhere on {}, where it is read at {} = {:.6g}; mend it, or leave the rule "
          "out",
          rule.where_origin, side_names[side], axis_names[side / 2],
          side_region(spec.domain, side, 0).x[side / 2].lower);
    }
  }
}

bool is_wall(const Case& spec, const BoundaryRule& rule) {
  using enum BoundaryRule::Kind;
  return rule.kind == wall ||
         (rule.kind == own && spec.equation.boundary_kinds[rule.own_kind].mirrors);
}

unsigned curved_walls(const Case& spec) {
  const EquationSpec& equation = spec.equation;
  if (equation.traits.has_gravity || equation.has("nonconservative_product") ||
      equation.has("reflect") ||
      std::ranges::none_of(equation.variables.unknowns, &Component::has_direction)) {
    return 0;
  }
  unsigned sides = 0;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    const auto is_closed = [&](const BoundaryRule& rule) {
      return is_wall(spec, rule) && !lets_flow_cross(spec, rule, side / 2);
    };
    const bool is_curved = spec.domain.chart.angles_scaled_by(side / 2) > 0;
    if (is_curved && std::ranges::all_of(spec.boundaries[side], is_closed)) sides |= 1U << side;
  }
  return sides;
}

bool is_fed_from_outside(const Case& spec) {
  using enum BoundaryRule::Kind;
  const auto feeds = [&](const BoundaryRule& rule) {
    return rule.kind == prescribed || (rule.kind == own && !is_wall(spec, rule));
  };
  return std::ranges::any_of(spec.boundaries,
                             [&](const auto& rules) { return std::ranges::any_of(rules, feeds); });
}

}  // namespace hugoniot
