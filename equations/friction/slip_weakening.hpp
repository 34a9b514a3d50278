// Linear slip-weakening friction (Ida 1972), which may also be forced to weaken at a given time:
//
//     weakening = max(path / critical_slip, (t - forced_time) / forced_duration), from 0 to 1
//     strength  = cohesion + (static - (static - dynamic) weakening) pressure
#pragma once

#include <hugoniot/friction.hpp>

struct Law {
  double dynamic_friction = hugoniot::no_default;
  double static_friction = hugoniot::no_default;
  double critical_slip = hugoniot::no_default;
  double cohesion = 0;
  double forced_time = 1e30;
  double forced_duration = 0;

  void parameters(auto& declare) {
    declare("dynamic_friction", dynamic_friction, hugoniot::AtLeast{0});
    declare("static_friction", static_friction, hugoniot::AtLeast{dynamic_friction});
    declare("critical_slip", critical_slip, hugoniot::Above{0});
    declare("cohesion", cohesion, hugoniot::AtLeast{0});
    declare("forced_time", forced_time);
    declare("forced_duration", forced_duration, hugoniot::AtLeast{0});
  }

  double strength(const hugoniot::Contact& contact) const {
    const double late = contact.time - forced_time;
    const double forced = late <= 0 ? 0 : late < forced_duration ? late / forced_duration : 1;
    const double weakening =
        hugoniot::max(hugoniot::min(contact.path / critical_slip, 1.0), forced);
    return cohesion +
           (static_friction - (static_friction - dynamic_friction) * weakening) * contact.pressure;
  }
};
