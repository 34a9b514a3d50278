#include "analysis/invariants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ranges>

#include "analysis/given_states.hpp"
#include "analysis/jacobian.hpp"
#include "case/features.hpp"

namespace hugoniot::analysis {
namespace {

std::vector<int> tracers_of(const Case& spec) {
  std::vector<int> places;
  for (int k = 0; const Component& primitive : spec.equation.variables.primitives) {
    if (primitive.kind == Variable::Kind::tracers) places.push_back(k);
    ++k;
  }
  return places;
}

/// Returns primitive k of a state. A tracer that is given as an unknown is divided by the first
/// one.
Expression primitive_in(const StateSpec& state, int k) {
  if (state.are_primitives || k == 0) return state.values[k];
  return make_operation("/", {state.values[k], state.values[0]});
}

/// Returns whether the equation is built in, or has no part that could break a maximum principle.
bool is_only_transport(const Case& spec) {
  const EquationSpec& equation = spec.equation;
  const Names others{
      "source",         "implicit_source", "gradient_flux",   "nonconservative_product",
      "boundary_kinds", "reflect",         "to_reconstructed"};
  return equation.is_built_in ||
         std::ranges::none_of(others, [&](const std::string& part) { return equation.has(part); });
}

bool is_added_to(const Case& spec, int k) {
  const std::vector<Expression>& terms = spec.equation.added_source;
  const bool has_term =
      k < std::ssize(terms) && (terms[k]->uses.anything() || terms[k]->value != 0);
  return has_term || std::ranges::count(spec.additions, k, &Addition::unknown) > 0 ||
         std::ranges::any_of(spec.point_sources,
                             [k](const PointSource& source) { return source.amplitudes[k] != 0; });
}

std::vector<int> bounded_primitives(const Case& spec) {
  const Variables& variables = spec.equation.variables;
  const bool is_exact = !spec.compute.is_packed() && !spec.compute.skeleton_on_host;
  if (!spec.scheme.keeps_bounds || !is_exact || !is_only_transport(spec) || is_added_to(spec, 0)) {
    return {};
  }
  if (variables.state_size() == 1 && variables.primitives.empty()) return {0};
  std::vector<int> tracers = tracers_of(spec);
  std::erase_if(tracers, [&](int k) { return is_added_to(spec, k); });
  return tracers;
}

struct Variation {
  /// The range of the values, relative to their largest magnitude.
  double share;
  bool jumps;
};

/// Returns the variation of initial value k, together with what the boundaries prescribe for it.
Variation variation_of(const Case& spec, int k) {
  const Domain& domain = spec.domain;
  const std::vector<GivenTable> tables = given_tables(spec);
  const Region whole = Region::of(domain);
  const Position spacing{domain.spacing(0), domain.spacing(1), domain.spacing(2)};
  const Expression& value = spec.initial.values[k];
  bool jumps = Features(spec, {value}, whole, spacing, spec.equation.fields).over(whole).jumps;
  const Range initial = range_in(spec, tables.front(), value);
  Range all = initial;
  for (const GivenTable& table : tables | std::views::drop(1)) {
    if (table.state->are_primitives != spec.initial.are_primitives) continue;
    const Range brought = range_in(spec, table, table.state->values[k]);
    jumps |= brought.lower > initial.upper || brought.upper < initial.lower;
    all = all.joined(brought);
  }
  return {all.width() > 0 ? all.width() / std::max(all.upper, -all.lower) : 0, jumps};
}

bool has_wall(const Case& spec) {
  return std::ranges::count(spec.boundaries | std::views::join, BoundaryRule::Kind::wall,
                            &BoundaryRule::kind) > 0;
}

bool has_constant_sum(const std::vector<State>& samples, Bits group) {
  const auto sum = [group](const State& values) {
    double all = 0;
    for (int n = 0; n < std::ssize(values); ++n) all += (group >> n & 1U) != 0 ? values[n] : 0;
    return all;
  };
  const double first = sum(samples[0]);
  return std::ranges::all_of(samples, [&](const State& values) {
    return std::abs(sum(values) - first) <= 1e-9 * std::abs(first);
  });
}

/// Returns r if column `field` is r times column `k` in all the Jacobians, and else zero.
double common_ratio(const std::vector<Jacobian>& jacobians, int k, int field) {
  double ratio = 0;
  for (const Jacobian& jacobian : jacobians) {
    for (int row = 0; row < jacobian.value.rows; ++row) {
      const double of_field = jacobian.value(row, field);
      const double own = jacobian.value(row, k);
      const double noise = jacobian.error(row, field);
      if (ratio == 0 && std::abs(of_field) > 1e3 * noise && own != 0) ratio = of_field / own;
    }
  }
  for (const Jacobian& jacobian : jacobians) {
    for (int row = 0; row < jacobian.value.rows; ++row) {
      const double of_field = jacobian.value(row, field);
      const double noise = jacobian.error(row, field) + std::abs(ratio) * jacobian.error(row, k);
      const double miss = of_field - ratio * jacobian.value(row, k);
      if (std::abs(miss) > 1e-6 * std::abs(of_field) + 10 * noise) return 0;
    }
  }
  // Rounding removes the noise of the finite differences from a ratio that is most often 1.
  return std::stod(fmt::format("{:.8g}", ratio));
}

}  // namespace

void widen_bounds(Ranges& ranges, int k, double least, double most) {
  if (least >= ranges.lowest[k] && most <= ranges.highest[k]) return;
  least = std::min(least, ranges.lowest[k]);
  most = std::max(most, ranges.highest[k]);
  // Without a margin, smooth extrema and rounding errors would trigger the repair.
  const double margin = 5e-3 * (most - least) + 1e-4 * std::max(std::abs(least), std::abs(most));
  ranges.lowest[k] = least - margin;
  ranges.highest[k] = most + margin;
}

void find_bounds(const Case& spec, EquationTraits& traits) {
  for (const int k : bounded_primitives(spec)) {
    Range given{HUGE_VAL, -HUGE_VAL};
    for (const GivenTable& table : given_tables(spec)) {
      given = given.joined(range_in(spec, table, primitive_in(*table.state, k)));
    }
    // A wall reverses a vector.
    if (spec.equation.variables.unknowns[k].has_direction() && has_wall(spec)) {
      given = given.joined({-given.upper, -given.lower});
    }
    // This is finite in single precision too.
    constexpr double endless = 1e37;
    traits.bounded |= Bits{1} << k;
    traits.ranges.lowest[k] = endless;
    traits.ranges.highest[k] = -endless;
    widen_bounds(traits.ranges, k, std::max(-endless, given.lower), std::min(endless, given.upper));
  }
}

double find_front_scale(const Case& spec) {
  if (!spec.scheme.has_point_values) return 1;
  const Variables& variables = spec.equation.variables;
  const std::vector<Component>& given =
      spec.initial.are_primitives ? variables.primitives : variables.unknowns;
  double largest = 0;
  double largest_jump = 0;
  for (int k = 0; k < std::ssize(given); ++k) {
    if (given[k].has_direction() || given[k].kind == Variable::Kind::tracers) continue;
    const auto [share, jumps] = variation_of(spec, k);
    largest = std::max(largest, share);
    if (jumps) largest_jump = std::max(largest_jump, share);
  }
  // A smooth wave may steepen, but a jump that is there already counts first.
  const double size = largest_jump > 0 ? largest_jump : largest;
  return size > 0 && size < 0.25 ? std::max(4 * size, 1e-4) : 1;
}

std::vector<Bits> find_fractions(const Case& spec) {
  const std::vector<int> tracers = tracers_of(spec);
  if (tracers.size() < 2) return {};
  std::vector<State> samples;
  for (const GivenTable& table : given_tables(spec)) {
    std::vector<Expression> values;
    values.reserve(tracers.size());
    for (const int k : tracers) values.push_back(primitive_in(*table.state, k));
    std::ranges::move(sample(spec, table, values), std::back_inserter(samples));
  }
  // With more than 12 tracers, only groups of consecutive ones are tried.
  const Bits all = (Bits{1} << tracers.size()) - 1;
  std::vector<Bits> candidates;
  for (Bits group = 1; tracers.size() <= 12 && group < all; ++group) candidates.push_back(group);
  for (Bits row = 1; tracers.size() > 12 && row < all; row = 2 * row + 1) {
    for (Bits group = row; group <= all; group *= 2) candidates.push_back(group);
  }
  std::vector<Bits> groups;
  Bits taken = 0;
  for (const Bits group : candidates) {
    if ((group & taken) != 0 || !has_constant_sum(samples, group)) continue;
    taken |= group;
    if (std::popcount(group) > 1) groups.push_back(group << tracers[0]);
  }
  // The samples may have missed a small region, so the kernels test the sum of all tracers locally.
  if (groups.empty()) groups.push_back(all << tracers[0]);
  return groups;
}

std::vector<EquationTraits::LevelShare> find_level_shares(const HostEquation& equation,
                                                          const std::vector<State>& states) {
  const EquationSpec& spec = equation.spec().equation;
  const Variables& variables = spec.variables;
  std::vector<Jacobian> at_rest;
  for (State q : states) {
    for (int k = 0; k < equation.unknowns(); ++k) {
      q[k] *= variables.unknowns[k].has_direction() ? 0 : 1;
    }
    for (int axis = 0; axis < equation.dim(); ++axis) {
      at_rest.push_back(wave_matrix(equation, q, axis));
    }
  }
  std::erase_if(at_rest, [](const Jacobian& jacobian) { return !jacobian.is_reliable; });
  std::vector<EquationTraits::LevelShare> shares;
  for (int field = equation.unknowns(); field < variables.state_size(); ++field) {
    if (!spec.fields[field - equation.unknowns()]->uses.space) continue;
    for (int k = 0; k < equation.unknowns(); ++k) {
      const bool is_reconstructed = variables.primitives.empty() ||
                                    variables.primitives[k].name == variables.unknowns[k].name;
      const double share = is_reconstructed ? common_ratio(at_rest, k, field) : 0;
      if (share == 0) continue;
      shares.push_back({k, field, share});
      break;
    }
  }
  return shares;
}

}  // namespace hugoniot::analysis
