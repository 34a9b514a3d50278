// The states that a case gives: at the start, and where a boundary prescribes them.
#pragma once

#include "analysis/host_equation.hpp"
#include "case/range.hpp"

namespace hugoniot::analysis {

/// Returns a coordinate in [0, 1) of a point of a Weyl sequence in up to four dimensions.
double spread(int point, int axis);

/// One of a case's tables of values, and the box in which it holds.
struct GivenTable {
  const StateSpec* state;
  /// The condition under which the table holds; null for the whole box.
  Expression where;
  Position lower;
  Position upper;
};

std::vector<GivenTable> given_tables(const Case& spec);

/// Evaluates the expressions at points that are spread evenly over where the table holds.
std::vector<State> sample(const Case& spec, const GivenTable& table,
                          std::vector<Expression> expressions);

/// Returns bounds on an expression wherever the table may hold. They need not be tight.
Range range_in(const Case& spec, const GivenTable& table, const Expression& expression);

struct PlacedState {
  Position x;
  State q;
};

/// Returns samples of one table, as unknowns and fields.
std::vector<PlacedState> placed_states(const HostEquation& equation, const GivenTable& table);

/// Returns the distinct samples of all tables that are admissible and not empty.
std::vector<State> given_states(const HostEquation& equation);

/// Selects at most `count` states, and prefers those with the extremes of each component.
std::vector<State> representative(const std::vector<State>& states, int count);

}  // namespace hugoniot::analysis
