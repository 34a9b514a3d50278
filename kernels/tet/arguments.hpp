// The structs that the library shares with the pointwise kernels for tetrahedra.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::seismic {

/// The number of unknowns: six stresses and three velocities, ordered as in
/// `equations/elastic.hpp`.
inline constexpr int quantities = 9;

/// The constant parameters of the friction law at one point of a fault.
struct Friction {
  double static_coefficient;
  double dynamic_coefficient;
  double critical_slip;
  double cohesion;
  double initial_traction[3];
  /// The unit normal, which points to the fault's positive side.
  double normal[3];
  /// The traction that is lost for each unit of slip rate.
  double impedance;
  int cluster;
};

/// The state of one point of a fault. Rates and tractions are means over the last step. The
/// output's columns and checkpoints use the order of these members.
struct Slip {
  double slip[3];
  double rate[3];
  double traction[3];
  double path;
  double peak_rate;
  /// The time at which the point ruptured, or NaN if it has not.
  double rupture_time;
};

/// The start of the run's current step, and the length of a tick, which is the shortest local step.
struct StepTimes {
  double start;
  double tick;
};

/// The number of columns in `FrictionArguments::values`.
inline constexpr int fault_columns = 4;

struct FrictionArguments {
  const Friction* friction;
  Slip* slips;
  /// For each face, a matrix with a row for each point. On entry it holds the integral over the
  /// step of the traction that waves would add to a locked fault. On exit it holds the step's slip
  /// and path.
  void* values;
  int points_in_face;
  const StepTimes* times;
  int tick;
};

struct MaximaArguments {
  /// The sampled unknowns at each point.
  const void* samples;
  /// For each maximum, the mask of its quantities. Several bits mean the magnitude of a vector.
  const unsigned* tracked;
  int count;
  void* maxima;
};

struct NonFiniteArguments {
  const void* state;
  int basis_size;
  /// The output: the first element whose state is not finite.
  Bits* first_bad;
};

}  // namespace hugoniot::seismic
