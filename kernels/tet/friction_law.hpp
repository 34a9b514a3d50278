// Solves any friction law for the slip rate V. A locked fault would carry the shear traction
// `load`, and sliding radiates part of it away, so that
//
//   impedance V + strength(V) = load
//
// The strength is that at the middle of the step, with the path and the state advanced at the rate
// V. This is the implicit midpoint rule, which is of second order.
#pragma once

#include <hugoniot/friction.hpp>

#include "kernels/core/launch.hpp"

namespace hugoniot::seismic {

template <class Law>
concept HasState = requires(const Law law) { law.evolve(1.0, 1.0, 1.0); };

template <class Law>
struct Sliding {
  const Law& law;
  /// The conditions at the start of the step, but with the time of its middle.
  Contact start;
  double step;
  double impedance;

  /// A fault that is slower than this is locked.
  static constexpr double least_rate() { return 1e-30; }

  double state_after(double rate, double duration) const {
    if constexpr (HasState<Law>) return law.evolve(start.state, max(rate, least_rate()), duration);
    return start.state;
  }

  double resistance(double rate) const {
    const double strength = law.strength({start.pressure, rate, start.path + rate * step / 2,
                                          state_after(rate, step / 2), start.time});
    return impedance * rate + (strength < 0 ? 0 : strength);
  }

  /// A NaN from the law reaches the result.
  double rate_under(double load, double last_rate) const {
    const double excess = load - resistance(least_rate());
    if (!(excess > 0)) return excess <= 0 ? 0 : excess;
    // Without a state, the resistance is often linear in the rate.
    double rate = excess / impedance;
    for (int round = 0; round < 2 && !HasState<Law> && rate > 0; ++round) {
      const double misfit = resistance(rate) - load;
      if (fabs(misfit) <= 1e-14 * load) return rate;
      rate *= excess / (excess + misfit);
    }
    return searched_rate(load, last_rate > 0 ? last_rate : excess / impedance);
  }

  /// The secant method runs on the logarithms of both sides, which are nearly linear for any law.
  /// It bisects whenever it would leave its bracket.
  double searched_rate(double load, double guess) const {
    double low = log(least_rate());
    double high = log(load / impedance) + 1e-3;
    double x = min(log(guess), high);
    double before = x;
    double misfit_before = 0;
    for (int round = 0; round < 80; ++round) {
      const double misfit = log(resistance(exp(x)) / load);
      if (!(fabs(misfit) > 1e-11)) return exp(x) + 0 * misfit;
      (misfit > 0 ? high : low) = x;
      const double next = round == 0 ? x - copysign(0.01, misfit)
                                     : x - misfit * (x - before) / (misfit - misfit_before);
      before = x;
      misfit_before = misfit;
      x = next > low && next < high ? next : (low + high) / 2;
      if (x == before) break;
    }
    return exp(x);
  }
};

}  // namespace hugoniot::seismic
