// The host's tables for shallow water: its open sides (see `src/analysis/waters.hpp`), its levees
// and its cross-sections (see `src/case/line_tables.hpp`).
//
// Each open rule has a row of numbers among the constants: these entries, and then a table as in
// `kernels/problem/lookup.hpp`, whose first axis runs along the side.
#pragma once

#include "kernels/core/launch.hpp"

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

/// The Earth's angular velocity, in radians per second.
inline constexpr double earth_rotation = 7.292115e-5;

/// The crest of a face without a levee.
inline constexpr double no_crest = -1e30;
/// The cells along each axis of a block of crests.
inline constexpr int crest_block = 16;

/// The heading of the table of crests. The offset of each block follows, and then the blocks. They
/// hold the crests of the two upper faces of each of the finest cells.
struct CrestTable {
  double first[2];
  double blocks[2];

  struct Found {
    /// The place of the block's offset in the table, or 0 for a cell beyond all blocks.
    Index block;
    int entry;
  };

  Found find(int x, int y) const {
    const int i = x - static_cast<int>(first[0]);
    const int j = y - static_cast<int>(first[1]);
    const auto columns = static_cast<int>(blocks[0]);
    const bool is_within = (i >= 0) & (j >= 0) & (i < columns * crest_block) &
                           (j < static_cast<int>(blocks[1]) * crest_block);
    constexpr Index heading = sizeof(CrestTable) / sizeof(double);
    return {is_within ? heading + Index{j / crest_block} * columns + i / crest_block : 0,
            2 * (j % crest_block * crest_block + i % crest_block)};
  }
};

/// The table of cross-sections has the number of lines, and then this for each. Its points follow,
/// as x and y in the coarsest cells.
struct SectionHeading {
  double lower[2];
  double upper[2];
  double section;
  double points;
};

}  // namespace hugoniot::water
