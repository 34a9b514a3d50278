// Rate-and-state friction with Dieterich's ageing law. The state is the age theta of the contacts:
//
//     d(theta)/dt = 1 - V theta / L,   psi = f0 + b ln(V0 theta / L)
#pragma once

#include "equations/shared/rate_and_state.hpp"

struct Law : RateAndState {
  double initial_state(double shear, double pressure) const {
    const double psi = psi_for(initial_rate, shear / pressure);
    return critical_slip / reference_rate * exp((psi - reference_friction) / b);
  }

  double evolve(double age, double rate, double step) const {
    const double slipped = rate * step / critical_slip;
    return age * exp(-slipped) - step * expm1(-slipped) / slipped;
  }

  double strength(const hugoniot::Contact& contact) const {
    const double psi = reference_friction + b * log(reference_rate * contact.state / critical_slip);
    return friction(contact.rate, psi) * contact.pressure;
  }
};
