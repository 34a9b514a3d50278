// The Jacobians of an equation's terms, by central differences with Richardson extrapolation.
#pragma once

#include "analysis/host_equation.hpp"
#include "analysis/matrix.hpp"

namespace hugoniot::analysis {

/// A Jacobian, with a row for each unknown and a column for each unknown and field.
struct Jacobian {
  Matrix value;
  /// An estimate of each entry's error.
  Matrix error;
  /// False where the terms jump or are not finite.
  bool is_reliable = true;
};

/// Returns df/dq + B(q), of the flux and the non-conservative product along the axis. Its
/// eigenvalues are the wave speeds.
Jacobian wave_matrix(const HostEquation& equation, const State& q, int axis);

Jacobian source_matrix(const HostEquation& equation, const State& q, const Position& x, double t);

/// Returns the matrix D for which the gradient flux along the axis is -D dq/dx.
Jacobian diffusion_matrix(const HostEquation& equation, const State& q, int axis);

/// Returns the derivatives of any term by the values of the state.
Jacobian differentiate(const HostEquation& equation, const State& q,
                       const std::function<State(const State& moved)>& term);
/// Estimates how far the errors of a Jacobian's entries may move its eigenvalues.
double noise_of(const Jacobian& jacobian);

}  // namespace hugoniot::analysis
