#pragma once

#include "kernels/core/clock.hpp"

namespace hugoniot::fv {

/// Adds to a counted flow, in a way that does not depend on the order of the threads.
inline void count_flow(Findings& findings, int number, double volume) {
  if (volume == 0) return;
  const FixedPoint term = FixedPoint::of(volume);
  dialect::atomic_add(&findings.entered[number].high, term.high);
  dialect::atomic_add(&findings.entered[number].low, term.low);
}

}  // namespace hugoniot::fv
