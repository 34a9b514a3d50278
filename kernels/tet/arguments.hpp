// What the library and the kernels for tetrahedra share, apart from the chains of products.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::seismic {

/// Six stresses and three velocities, as `equations/elastic.hpp` orders them.
inline constexpr int quantities = 9;

/// What holds for good at a point of a fault.
struct Friction {
  double static_coefficient;
  double dynamic_coefficient;
  double critical_slip;
  double cohesion;
  double initial_traction[3];
  /// Towards the positive side.
  double normal[3];
  /// The traction that is lost for each unit of slip rate.
  double impedance;
  int cluster;
};

/// Rates and tractions are means over the last step. This order is that of the output's columns and
/// of checkpoints.
struct Slip {
  double slip[3];
  double rate[3];
  double traction[3];
  double path;
  double peak_rate;
  /// NaN until then.
  double rupture_time;
};

/// The run's step under way.
struct StepTimes {
  double start;
  double tick;
};

/// Of `FrictionArguments::values`.
inline constexpr int fault_columns = 4;

struct FrictionArguments {
  const Friction* friction;
  Slip* slips;
  /// For each face, a matrix with a row for each point. It comes with the integral over the step of
  /// the traction that waves would add if the point stuck, and gets its slip and its path.
  void* values;
  int points_in_face;
  const StepTimes* times;
  int tick;
};

struct MaximaArguments {
  /// The quantities at each point.
  const void* samples;
  /// For each maximum, a bit for each quantity in it. Several bits mean the magnitude of a vector.
  const unsigned* tracked;
  int count;
  void* maxima;
};

struct SpeedArguments {
  const void* state;
  int basis_size;
  /// The first element that is not finite.
  Bits* first_bad;
};

}  // namespace hugoniot::seismic
