// What the header of a friction law may use. docs/faults.md describes the interface.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot {

/// The initial value of a parameter that the case must give.
inline constexpr double no_default = -1e308;

/// The conditions at a point of a fault, in the middle of a time step.
struct Contact {
  /// The compressive normal stress, or 0 under tension.
  double pressure;
  /// The slip rate, which is always positive.
  double rate;
  /// The distance that the point has slipped.
  double path;
  /// The law's state variable, if it has one.
  double state;
  double time;
};

}  // namespace hugoniot
