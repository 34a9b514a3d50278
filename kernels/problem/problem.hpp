// The interface of the code that is generated from a case's expressions.
//
// That code is the class `Problem`, with these static members:
//     Given<N> initial(const Place&);
//     int added_unknown(int addition);  // for each of the `additions`
//     double shape(int addition, const Place&);
//     Condition<N> boundary(int side, const Place&);
//     constexpr bool boundary_varies;  // with time
//     int inlet_row(int side, int number);  // of a `discharge` rule, or 0 after the last
//     double source_rate(int point_source, const Place&);
//     constexpr int quadrature;  // points along each axis of a cell
// and, with refinement:
//     struct Criterion;  // the variable, as `Measures`; see `kernels/sampling/derived.hpp`
//     constexpr bool has_variable, refines_by_positive, has_region, region_moves;
//     double region(const Place&);
// The class `Results` has `quadrature` too, and:
//     constexpr int own_diagnostics;  // how many of the equation's the output has
//     Vector<double, Columns> exact(const Place&);
//     struct Maxima, Derived, History;  // as `Measures`
// The class `Fields` has:
//     Vector<double, Size> at(const Place&);  // a state whose unknowns are zero
//     constexpr bool uniform;
// and `initial` too, for an equation with `refine_cell`.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/arguments.hpp"
#include "kernels/core/functions.hpp"
#include "kernels/problem/lookup.hpp"

namespace hugoniot {

struct Place {
  Point<3> x;
  double t;
  const double* constants;
  /// A state with the cell's fields. If it is null, expressions evaluate the fields at `x`.
  const double* cell = nullptr;

  template <int Dim>
  static Place at(const Point<Dim>& point, double time, const double* constants) {
    Place place{{}, time, constants};
    for (int axis = 0; axis < Dim; ++axis) place.x[axis] = point[axis];
    return place;
  }
};

/// A state as the case gives it, in unknowns or in primitives.
template <int Unknowns>
struct Given {
  Vector<double, Unknowns> values;
  bool are_primitives;
};

enum class Rule : unsigned char { outflow, wall, prescribed, own, axis };

template <int Unknowns>
struct Condition {
  Rule rule;
  Given<Unknowns> prescribed;
  /// The index among the equation's `boundary_kinds`, for `Rule::own`.
  int kind;
  BoundaryKind::From from;
  Vector<double, BoundaryKind::most_values> values;
  /// For shallow water: the offset among the constants of the rule's row, as in
  /// `kernels/problem/water_tables.hpp`, and whether a prescribed inflow must be met exactly.
  int row;
  bool fixes_inflow;
  /// On a solid, the mask of the first component of each vector among the values.
  Bits vectors = 0;
};

template <class Real, class From, int Size>
Vector<Real, Size> rounded(const Vector<From, Size>& values) {
  Vector<Real, Size> result{};
  for (int k = 0; k < Size; ++k) result[k] = static_cast<Real>(values[k]);
  return result;
}

/// Converts a given state to unknowns in double precision, with the fields of `cell`.
template <class Physics>
auto state_in_double(const Given<Physics::unknowns>& given, const Parameters& parameters,
                     typename Physics::InDouble::State cell) {
  for (int k = 0; k < Physics::unknowns; ++k) cell[k] = given.values[k];
  if (!given.are_primitives) return cell;
  const auto q = typename Physics::InDouble(parameters).from_primitives(cell);
  for (int k = 0; k < Physics::unknowns; ++k) cell[k] = q[k];
  return cell;
}

}  // namespace hugoniot
