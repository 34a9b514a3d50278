#pragma once

#include "stepping/stepper.hpp"

namespace hugoniot {

/// Repairs a step for which `Stepper::begin_repair` has succeeded, and returns whether it is now
/// accepted. `resume()` gives the device the changed `clock`. `judge()` has the device accept or
/// reject the step again, and updates `clock`. Collective.
bool repair_in_rounds(const Stepper& stepper, const Step& step, Clock& clock, const auto& resume,
                      const auto& judge) {
  // Each round also marks the cells that the last one made inadmissible.
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds; ++round) {
    clock.findings = {.inflow_rate = clock.findings.inflow_rate};
    clock.status = Clock::Status::running;
    resume();
    stepper.repair(step, round);
    judge();
    if (clock.status != Clock::Status::rejected) return true;
    if (clock.findings.newly_marked == 0) break;
  }
  return false;
}

}  // namespace hugoniot
