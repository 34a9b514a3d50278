// The slip law with strong rate weakening, as by flash heating (Dunham and others 2011). Above the
// weakening rate Vw, the steady friction coefficient f falls towards the weak one, fw:
//
//     f_steady = fw + (f - fw) / (1 + (V / Vw)^8)^(1/8)
#pragma once

#include "equations/shared/rate_and_state.hpp"

struct Law : RateAndState {
  double weak_friction = hugoniot::no_default;
  double weakening_rate = hugoniot::no_default;

  void parameters(auto& declare) {
    RateAndState::parameters(declare);
    declare("weak_friction", weak_friction, hugoniot::AtLeast{0});
    declare("weakening_rate", weakening_rate, hugoniot::Above{0});
  }

  double initial_state(double shear, double pressure) const {
    return psi_for(initial_rate, shear / pressure);
  }

  double evolve(double psi, double rate, double step) const {
    const double square = (rate / weakening_rate) * (rate / weakening_rate);
    const double fall = sqrt(sqrt(sqrt(1 + (square * square) * (square * square))));
    return relaxed(psi, rate, step, weak_friction + (steady_friction(rate) - weak_friction) / fall);
  }

  double strength(const hugoniot::Contact& contact) const {
    return friction(contact.rate, contact.state) * contact.pressure;
  }
};
