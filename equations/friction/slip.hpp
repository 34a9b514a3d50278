// Rate-and-state friction with Ruina's slip law. The state is psi, which only changes with slip:
//
//     d(psi)/dt = -V / L (psi - psi_steady(V))
#pragma once

#include "equations/shared/rate_and_state.hpp"

struct Law : RateAndState {
  double initial_state(double shear, double pressure) const {
    return psi_for(initial_rate, shear / pressure);
  }

  double evolve(double psi, double rate, double step) const {
    return relaxed(psi, rate, step, steady_friction(rate));
  }

  double strength(const hugoniot::Contact& contact) const {
    return friction(contact.rate, contact.state) * contact.pressure;
  }
};
