#pragma once

#include <complex>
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

/// Returns the factor by which a step multiplies a mode, where z is the mode's rate times the step.
double amplification(int order, std::complex<double> z);

/// Returns the largest product of the step and a rate of decay that the method keeps stable.
double stable_decay(int order);

/// A value that one step needs of another step's solution.
struct StageValue {
  /// The stage whose input is wanted, from 0 on.
  int stage;
  /// The start and the length of the step that needs it, in units of the other step.
  double start;
  double length;
};

/// Returns the weights w_j for which U_0 + sum over j of w_j (U_j - U_0) is that value, where U_1
/// to U_known are the results of the other step's stages. This is dense output with the stages' own
/// errors, which keeps the order (McCorquodale and Colella 2011). For orders up
/// to 4.
std::vector<double> dense_output(int order, int known, StageValue wanted);

}  // namespace hugoniot
