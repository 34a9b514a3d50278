// What the code that is generated from a case's expressions takes and gives.
//
// That code is a class with these static members:
//     Given<N> initial(const Place&);
//     int added_unknown(int addition);  // for each of the `additions`
//     double shape(int addition, const Place&);
//     Condition<N> boundary(int side, const Place&);
//     constexpr bool boundary_varies;  // with time
//     Vector<double, Variables> exact(const Place&);
// and, with refinement:
//     constexpr int refinement_slot;  // of the variable, or `none`
//     constexpr bool refines_by_positive, has_region, region_moves;
//     double region(const Place&);
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/arguments.hpp"
#include "kernels/functions.hpp"

namespace hugoniot {

struct Place {
  Point<3> x;
  double t;
  const double* constants;

  template <int Dim>
  static Place at(const Point<Dim>& point, double time, const double* constants) {
    Place place{{}, time, constants};
    for (int axis = 0; axis < Dim; ++axis) place.x[axis] = point[axis];
    return place;
  }
};

/// A state as the case states it.
template <int Unknowns>
struct Given {
  Vector<double, Unknowns> values;
  bool are_primitives;
};

enum class BoundaryKind : unsigned char { outflow, wall, prescribed };

template <int Unknowns>
struct Condition {
  BoundaryKind kind;
  Given<Unknowns> prescribed;
};

template <class Physics>
auto unknowns_in_double(const Given<Physics::unknowns>& given, const Parameters& parameters) {
  const typename Physics::InDouble physics(parameters);
  return given.are_primitives ? physics.from_primitives(given.values) : given.values;
}

template <class Real, int Size>
Vector<Real, Size> rounded(const Vector<double, Size>& values) {
  Vector<Real, Size> result{};
  for (int k = 0; k < Size; ++k) result[k] = static_cast<Real>(values[k]);
  return result;
}

template <class Physics>
auto state_from(const Given<Physics::unknowns>& given, const Parameters& parameters) {
  return rounded<typename Physics::Real>(unknowns_in_double<Physics>(given, parameters));
}

}  // namespace hugoniot
