// What the rate-and-state laws share (Dieterich 1979; Ruina 1983). With the slip rate V and the
// state psi, the friction coefficient in its regularised form (Rice and Ben-Zion 1996) is
//
//     f = a asinh(V / (2 V0) exp(psi / a))
//
// In steady sliding it is f0 - (b - a) ln(V / V0). The laws differ in how the state evolves.
#pragma once

#include <hugoniot/friction.hpp>

struct RateAndState {
  double a = hugoniot::no_default;
  double b = hugoniot::no_default;
  double critical_slip = hugoniot::no_default;
  double reference_friction = 0.6;
  double reference_rate = 1e-6;
  double initial_rate = 1e-12;

  void parameters(auto& declare) {
    declare("a", a, hugoniot::Above{0});
    declare("b", b, hugoniot::AtLeast{0});
    declare("critical_slip", critical_slip, hugoniot::Above{0});
    declare("reference_friction", reference_friction, hugoniot::Above{0});
    declare("reference_rate", reference_rate, hugoniot::Above{0});
    declare("initial_rate", initial_rate, hugoniot::Above{0});
  }

  // These two work with logarithms, since exp(psi / a) may overflow.

  double friction(double rate, double psi) const {
    const double exponent = log(rate / (2 * reference_rate)) + psi / a;
    return a * (exponent > 20 ? exponent + M_LN2 : asinh(exp(exponent)));
  }

  /// Returns the psi that gives this friction coefficient at this rate.
  double psi_for(double rate, double coefficient) const {
    return coefficient + a * log(-expm1(-2 * coefficient / a) * reference_rate / rate);
  }

  double steady_friction(double rate) const {
    return reference_friction - (b - a) * log(rate / reference_rate);
  }

  /// Solves d(psi)/dt = -V / L (psi - psi_steady) for a step at a constant rate.
  double relaxed(double psi, double rate, double step, double steady_coefficient) const {
    const double steady = psi_for(rate, hugoniot::max(steady_coefficient, 1e-9));
    return psi + (psi - steady) * expm1(-rate * step / critical_slip);
  }
};
