// The structs that the library shares with the pointwise kernels for tetrahedra.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::seismic {

/// The number of unknowns: six stresses and three velocities, ordered as in
/// `equations/elastic.hpp`.
inline constexpr int quantities = 9;

inline constexpr int stresses = 6;

/// The start of the run's current step, and the length of a tick, which is the shortest local step.
struct StepTimes {
  double start;
  double tick;

  double step_of(int cluster) const { return tick * (1 << cluster); }
};

/// The running values at a point of the ground, in the order of their storage.
struct Motion {
  enum Column : unsigned char { pgv, pga, pgd, displacement, last_velocity = 6, columns = 9 };
};

struct MaximaArguments {
  /// The sampled unknowns at each point.
  const void* samples;
  /// For each maximum, the mask of its quantities. Several bits mean the magnitude of a vector.
  const unsigned* tracked;
  int count;
  /// For each point, the maxima and then, if the width has room for it, the `Motion`.
  void* kept;
  int width;
  const int* clusters;
  /// Null if no step has passed since the last sample.
  const StepTimes* times;
  /// Over a shorter tick, the change of the velocity would be mostly rounding.
  double least_tick;
};

/// The rows of `YieldArguments::rock`, of which the last six are the initial stress.
struct Rock {
  enum Row : unsigned char { cohesion, friction, stress, rows = stress + stresses };
};

/// Each array has an entry for each element. The first three have a row of nodes for each value.
struct YieldArguments {
  /// On entry the change of the stress since the start, and on exit what plastic flow adds to it.
  void* stress;
  /// c cos(phi), sin(phi) and the initial stress.
  const void* rock;
  void* plastic_strain;
  const double* compliances;
  const int* clusters;
  /// For each cluster, the share of the excess stress that flows away in a step.
  const double* flowing;
  int nodes;
};

/// One direction of slip at a point of a finite source, within one element.
struct Subfault {
  /// The final stress glut, per volume of the element.
  double glut[stresses];
  double start;
  double interval;
  /// The range of the history in `FiniteSourceArguments::shares`.
  Index first;
  int count;
  int cluster;
};

/// An element's range of subfaults, and the times between which any of them slips.
struct SourceElement {
  Index first;
  Index end;
  double start;
  double stop;
  int cluster;
};

struct FiniteSourceArguments {
  const Subfault* subfaults;
  const float* shares;
  /// For each subfault, the share of its glut that is added now.
  void* amounts;
  /// For each subfault, the values of the basis functions at its place.
  const void* bases;
  const SourceElement* elements;
  /// The output: for each source element, the change of its state.
  void* changes;
  int basis_size;
  const StepTimes* times;
  /// The tick at which the step begins, or for `is_after` that with which it ends.
  int tick;
  bool is_after;
};

struct NonFiniteArguments {
  const void* state;
  int basis_size;
  /// The output: the first element whose state is not finite.
  Bits* first_bad;
};

}  // namespace hugoniot::seismic
