// An equation's terms as plain functions, which the library calls on the host to analyse them.
#pragma once

#include "kernels/padding/arguments.hpp"

namespace hugoniot {

enum class Term : unsigned char {
  flux,
  /// These two take a change along the axis: of the state, and of the primitives, respectively.
  product,
  gradient_flux,
  /// The flux between the primitives of the state, and other primitives in `change`.
  two_point_flux,
  source,
  /// The time derivative of an equation of second order, with its advection. It takes `jets`.
  time_derivative,
  project,
  /// Six values: `max_speed`, the slowest and fastest wave speeds, the diffusivity, the source's
  /// rate, and 1 if the state is admissible and not empty.
  bounds,
  to_primitives,
  from_primitives,
  reflect
};

/// The arrays hold a state with its fields. A term that the equation lacks is zero.
struct TermCall {
  const Parameters* parameters = nullptr;
  Term term = Term::flux;
  int axis = 0;
  const double* state = nullptr;
  const double* change = nullptr;
  const Jet* jets = nullptr;
  Point<3> x{};
  double t = 0;
  /// The output, which needs room for at least six values.
  double* result = nullptr;
};

using TermFunction = void (*)(const TermCall&);

}  // namespace hugoniot
