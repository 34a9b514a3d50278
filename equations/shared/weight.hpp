// The source of uniform gravity, for a gas whose unknowns begin with its density and momentum.
#pragma once

#include <hugoniot/equation.hpp>

template <class State, class Real, int Dim>
State weight(const State& q, const hugoniot::Vector<Real, Dim>& acceleration) {
  State s{};
  for (int axis = 0; axis < Dim; ++axis) s[1 + axis] = q[0] * acceleration[axis];
  return s;
}

/// `energy` is the energy's index.
template <class State, class Real, int Dim>
State weight_and_work(const State& q, const hugoniot::Vector<Real, Dim>& acceleration, int energy) {
  State s = weight(q, acceleration);
  s[energy] = q[1] * acceleration[0];
  for (int axis = 1; axis < Dim; ++axis) s[energy] += q[1 + axis] * acceleration[axis];
  return s;
}
