#include "analysis/given_states.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "case/bounds.hpp"
#include "case/evaluator.hpp"

namespace hugoniot::analysis {
namespace {

constexpr int sample_points = 2048;

std::vector<PlacedState> sample_with_places(const Case& spec, const GivenTable& table,
                                            std::vector<Expression> expressions) {
  expressions.push_back(table.where ? table.where : make_number(1));
  Evaluator evaluator(spec, expressions);
  std::vector<PlacedState> found;
  for (int point = 0; point < sample_points; ++point) {
    Position x{};
    for (int axis = 0; axis < spec.domain.dim; ++axis) {
      x[axis] = std::lerp(table.lower[axis], table.upper[axis], spread(point, axis));
    }
    const std::span<const double> values =
        evaluator.at({x[0], x[1], x[2]}, spec.time.at_share(spread(point, 3)));
    if (values.back() != 0) found.push_back({x, {values.begin(), values.end() - 1}});
  }
  return found;
}

}  // namespace

double spread(int point, int axis) {
  constexpr std::array primes{2.0, 3.0, 5.0, 7.0};
  return std::fmod(0.5 + point * std::sqrt(primes[axis]), 1.0);
}

std::vector<GivenTable> given_tables(const Case& spec) {
  const Domain& domain = spec.domain;
  std::vector<GivenTable> tables{{&spec.initial, nullptr, domain.lower, domain.upper}};
  for (int side = 0; side < 2 * domain.dim; ++side) {
    for (const BoundaryRule& rule : spec.boundaries[side]) {
      if (rule.kind != BoundaryRule::Kind::prescribed) continue;
      GivenTable table{&rule.state, rule.where, domain.lower, domain.upper};
      // A prescribed state holds in the ghost cells.
      const int axis = side / 2;
      const double far = domain.beyond(side, spec.scheme.ghost_width);
      table.lower[axis] = std::min(domain.plane_of(side), far);
      table.upper[axis] = std::max(domain.plane_of(side), far);
      tables.push_back(table);
    }
  }
  return tables;
}

std::vector<State> sample(const Case& spec, const GivenTable& table,
                          std::vector<Expression> expressions) {
  std::vector<State> found;
  for (PlacedState& each : sample_with_places(spec, table, std::move(expressions))) {
    found.push_back(std::move(each.q));
  }
  return found;
}

Range range_in(const Case& spec, const GivenTable& table, const Expression& expression) {
  Bounds bounds(spec, {expression, table.where ? table.where : make_number(1)});
  bounds.read_rasters();
  const int dim = spec.domain.dim;
  const bool lasts = table.state != &spec.initial;
  const Range times{spec.time.start, spec.time.end.value_or(1e30)};
  // Small boxes keep the bounds tight.
  const int pieces = 1 << 12 / (dim + (lasts ? 1 : 0));
  const auto piece = [pieces](const Range& whole, int& number) {
    const int place = std::exchange(number, number / pieces) % pieces;
    return Range{whole.at(1.0 * place / pieces), whole.at((place + 1.0) / pieces)};
  };
  Range found{HUGE_VAL, -HUGE_VAL};
  for (int box = 0; box < 1 << 12; ++box) {
    Region region;
    int number = box;
    for (int axis = 0; axis < dim; ++axis) {
      region.x[axis] = piece({table.lower[axis], table.upper[axis]}, number);
    }
    if (lasts) region.t = spec.time.end ? piece(times, number) : times;
    const Range range = bounds.over(region);
    if (truth_of(bounds.range(bounds.tape().results()[1])).upper > 0) found = found.joined(range);
  }
  return found;
}

std::vector<PlacedState> placed_states(const HostEquation& equation, const GivenTable& table) {
  const Case& spec = equation.spec();
  const Domain& domain = spec.domain;
  Evaluator fields(spec, spec.equation.fields);
  std::vector<PlacedState> found = sample_with_places(spec, table, table.state->values);
  for (PlacedState& each : found) {
    // A ghost cell has the fields of the cell inside.
    Vector3 inside{};
    for (int axis = 0; axis < domain.dim; ++axis) {
      const auto centre = [&](bool upper) {
        return domain.beyond(side_of(axis, upper), -0.5, domain.levels);
      };
      inside[axis] = std::min(std::max(each.x[axis], centre(false)), centre(true));
    }
    std::ranges::copy(fields.at(inside), std::back_inserter(each.q));
    if (table.state->are_primitives) each.q = equation.term(Term::from_primitives, each.q);
  }
  return found;
}

std::vector<State> given_states(const HostEquation& equation) {
  std::set<State> states;
  for (const GivenTable& table : given_tables(equation.spec())) {
    for (PlacedState& each : placed_states(equation, table)) {
      if (equation.bounds(each.q, 0).is_ordinary) states.insert(std::move(each.q));
    }
  }
  return {states.begin(), states.end()};
}

std::vector<State> representative(const std::vector<State>& states, int count) {
  std::set<State> chosen;
  const auto choose = [&](const State& q) {
    if (std::ssize(chosen) < count) chosen.insert(q);
  };
  for (std::size_t k = 0; !states.empty() && k < states[0].size(); ++k) {
    const auto [least, most] =
        std::ranges::minmax(states, {}, [k](const State& q) { return q[k]; });
    choose(least);
    choose(most);
  }
  for (int n = 0; !states.empty() && n < count; ++n) {
    choose(states[static_cast<std::size_t>(spread(n, 0) * static_cast<double>(states.size()))]);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace hugoniot::analysis
