// What the host has found out about the open sides of shallow water; see `src/analysis/waters.hpp`.
//
// Each open rule has a row of numbers among the constants: these entries, and then a table as in
// `kernels/problem/lookup.hpp`, whose first axis runs along the side.
#pragma once

namespace hugoniot::water {

enum Entry : unsigned char {
  /// The slope of the bed in the direction of the flow.
  slope,
  /// A coordinate along the side at which the rule holds.
  place,
  table
};

/// What lies beyond a stretch of an absorbing side.
enum class Outside : unsigned char {
  /// Level water with its initial velocity. The table has its surface.
  lake,
  /// Level water, though the initial state has a wave there. The table has its velocity too.
  sea,
  /// Water that flows down a slope, in its initial state.
  river,
  nothing
};

/// The second axis of an absorbing side's table. An inlet's table has the total discharge on that
/// axis instead, and its values are the cumulative share of the inflow along the side.
enum Column : unsigned char { outside, surface, velocity, columns = velocity + 2 };

}  // namespace hugoniot::water
