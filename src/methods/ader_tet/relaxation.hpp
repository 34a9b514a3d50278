// Attenuation by memory variables, staggered in time with the elastic steps.
//
// A step strains the unrelaxed material. Mechanism l then holds the excess stress H_l, which gains
// the share Y_l of every change of the elastic stress, and decays at the rate w_l:
//
//   dH_l/dt = Y_l (C dstrain/dt) - w_l H_l,   dstress/dt = C dstrain/dt - sum_l w_l H_l
//
// Y_l is one number for a deviator and another for a pressure. The memory variable is
// W_l = H_l - Y_l stress, which an elastic step leaves alone. So the predictor and the corrector
// are those of an elastic material. The decay follows each step, by the Crank-Nicolson rule, as in
// staggered finite differences (Robertsson, Blanch and Symes 1994). The whole is of second order.
#pragma once

#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

class Relaxation : public StepHook {
 public:
  explicit Relaxation(const Workspace& workspace);

  void set_tick(double length) override;
  void after_tick(int tick, int last) override;

 private:
  const Workspace& workspace_;
  /// For each cluster and mechanism, the share of H that decays in a step.
  Reals shares_;
};

}  // namespace hugoniot::seismic
