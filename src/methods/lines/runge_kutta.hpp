#pragma once

#include <vector>

namespace hugoniot {

/// One stage of an explicit Runge-Kutta method, in a form that stores states and no rates. With U_0
/// the state before the step and U_i the result of the previous stage, the stage's result is
///     U_0 + sum over j from 1 to i of shares[j - 1] (U_j - U_0) + length dt L(U_i).
struct RungeKuttaStage {
  std::vector<double> shares;
  double length;
  /// The times of the input and the output, as fractions of the step.
  double input_time;
  double output_time;
  /// The weight of dt L(U_i) in the whole step, which is Butcher's b.
  double weight;
};

/// Returns the stages of the method of that order, from 1 to 6.
std::vector<RungeKuttaStage> runge_kutta(int order);

}  // namespace hugoniot
