// The structs that the library shares with the kernels for faults.
#pragma once

#include "kernels/core/fixed_point.hpp"
#include "kernels/tet/arguments.hpp"

namespace hugoniot::seismic {

/// The constants of one face of a fault.
struct FaultSide {
  /// The unit normal, which points to the fault's positive side.
  Vector<double, 3> normal;
  /// The tractions on the positive side that drive slip along the strike and up the dip.
  Vector<double, 3> strike;
  Vector<double, 3> up_dip;
  /// The traction that is lost for each unit of slip rate.
  double impedance;
  /// The traction that resists a unit of slip in the face's highest polynomials.
  double stiffness;
  /// The face's rigidity times its area, as a share of that of all faults.
  double weight;
  int cluster;
  /// The number of the program with the face's law.
  int program;
  /// Where the fault's values begin in a row of `FrictionArguments::common`.
  int first_common;
  bool is_own;
};

/// The state of one point of a fault. Rates and tractions are means over the last step. Checkpoints
/// use the order of these members.
struct Slip {
  Vector<double, 3> slip;
  Vector<double, 3> rate;
  Vector<double, 3> traction;
  double path;
  double peak_rate;
  /// The time at which the point ruptured, or NaN if it has not.
  double rupture_time;
  /// The law's state variable.
  double state;
  /// The work against friction, the work on the elements, and the part of that which is static.
  double frictional_work;
  double released_energy;
  double static_energy;
};

/// What is wrong with a point's initial values.
struct Objection {
  static constexpr int none = -1;
  /// The law gives no finite state for the shear `value` and the pressure `bound`.
  static constexpr int state = -2;

  /// One of the above, or the index of a value that is not finite or breaks its bound.
  int what;
  bool bound_is_allowed;
  double value;
  double bound;
};

/// The number of columns in `FrictionArguments::values`.
inline constexpr int fault_columns = 4;

struct FrictionArguments {
  const FaultSide* sides;
  Slip* slips;
  /// For each face, a matrix with a row for each point. On entry it holds the integral over the
  /// step of the traction that waves would add to a locked fault. On exit it holds the step's slip
  /// and path.
  void* values;
  int points_in_face;
  /// The parts of the faults' expressions that vary in space, in a row for each point.
  const double* local;
  int local_width;
  /// The parts that do not, in a row for each half tick of the run's step.
  const double* common;
  int common_width;
  const StepTimes* times;
  int tick;
  int program;
  /// The output of the kernel that sets the initial state.
  Objection* objections;
};

struct MomentRateArguments {
  const FaultSide* sides;
  const Slip* slips;
  const double* weights;
  int points_in_face;
  /// The output: for each cluster, the sum of its faces' weighted slip rates.
  FixedPoint* sums;
};

}  // namespace hugoniot::seismic
