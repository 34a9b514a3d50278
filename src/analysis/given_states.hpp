// The states that a case gives: at the start, and where a boundary prescribes them.
#pragma once

#include "analysis/host_equation.hpp"
#include "case/range.hpp"

namespace hugoniot::analysis {

/// Points that are spread evenly from 0 to 1 along up to four axes, by Weyl's sequences.
double spread(int point, int axis);

/// One of a case's tables of values, and the box and times in which it holds.
struct GivenTable {
  const StateSpec* state;
  /// Null if it holds in all of that.
  Expression where;
  Position lower;
  Position upper;
  double end;
};

std::vector<GivenTable> given_tables(const Case& spec);

/// The expressions' values at points that are spread evenly over where the table holds.
std::vector<State> sample(const Case& spec, const GivenTable& table,
                          std::vector<Expression> expressions);

/// Of an expression, wherever the table may hold. It may be wider than the values are.
Range range_in(const Case& spec, const GivenTable& table, const Expression& expression);

struct PlacedState {
  Position x;
  State q;
};

/// Samples of one table, as unknowns and fields.
std::vector<PlacedState> placed_states(const HostEquation& equation, const GivenTable& table);

/// Samples of all tables, without repeats and without what is inadmissible.
std::vector<State> given_states(const HostEquation& equation);

/// At most so many of them, those with the extremes of each component first.
std::vector<State> most_telling(const std::vector<State>& states, int count);

}  // namespace hugoniot::analysis
