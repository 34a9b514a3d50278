#pragma once

#include "case/case.hpp"

namespace hugoniot::analysis {

/// What the values that the sides give do in the course of a run.
struct Inflow {
  /// Describes the first jump that a side sends in, or is "". A jump is a value that differs from
  /// the initial one at the side, or steps to another level within a brief time.
  std::string jump;
  /// The first time at which a value has a tenth of its greatest size; infinite if all are 0.
  double onset = HUGE_VAL;
};

/// Samples the sides at intervals of `brief`. Collective.
Inflow survey_inflow(const Case& spec, double duration, double brief);

}  // namespace hugoniot::analysis
