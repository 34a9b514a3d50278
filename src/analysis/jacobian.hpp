// The Jacobians of an equation's terms, by differences.
#pragma once

#include "analysis/host_equation.hpp"
#include "analysis/matrix.hpp"

namespace hugoniot::analysis {

/// It has a row for each unknown, and a column for each unknown and field.
struct Jacobian {
  Matrix value;
  /// A bound for each entry.
  Matrix error;
  /// False where the terms jump or are not finite.
  bool is_reliable = true;
};

/// Of flux and product together. Its eigenvalues are the speeds of the waves along the axis.
Jacobian wave_matrix(const HostEquation& equation, const State& q, int axis);

Jacobian source_matrix(const HostEquation& equation, const State& q, const Position& x, double t);

/// The D for which the gradient flux along the axis is -D dq/dx.
Jacobian diffusion_matrix(const HostEquation& equation, const State& q, int axis);

}  // namespace hugoniot::analysis
