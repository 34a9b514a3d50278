// Counts the water that passes through the case's cross-sections.
//
// A section lies on the faces whose two cells have their centres on its two sides. The count takes
// the scheme's own fluxes there, so the balance of the water behind a section closes to round-off.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/count_flow.hpp"
#include "kernels/fv/single_cell.hpp"
#include "kernels/problem/water_tables.hpp"

namespace hugoniot::fv {

/// A section's line, in units of the coarsest cells.
struct SectionLine {
  const water::SectionHeading* heading;

  int points() const { return static_cast<int>(heading->points); }
  const Point<2>* line() const { return reinterpret_cast<const Point<2>*>(heading + 1); }
  SectionLine next() const {
    return {reinterpret_cast<const water::SectionHeading*>(line() + points())};
  }

  bool may_reach(const Point<2>& lower, const Point<2>& upper) const {
    return lower[0] <= heading->upper[0] && upper[0] >= heading->lower[0] &&
           lower[1] <= heading->upper[1] && upper[1] >= heading->lower[1];
  }

  /// Returns how often a straight way passes from the line's left to its right, less the reverse.
  int crossings(const Point<2>& from, const Point<2>& to) const {
    int sum = 0;
    HUGONIOT_ROLLED
    for (int n = 0; n + 1 < points(); ++n) {
      const Point<2> a = line()[n];
      const Point<2> b = line()[n + 1];
      if (is_left(from, to, a) == is_left(from, to, b)) continue;
      sum += int{is_left(a, b, from)} - int{is_left(a, b, to)};
    }
    return sum;
  }

 private:
  static bool is_left(const Point<2>& a, const Point<2>& b, const Point<2>& point) {
    return (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0]);
  }
};

/// An item is a row of a patch's cells.
template <class Stage>
struct CountSections : EachItem<CountSections<Stage>, FlowArguments> {
  using Layout = typename Stage::Layout;

  static void apply(const FlowArguments& arguments, Index item) {
    const Context& context = arguments.repair.stage.context;
    const Patch& patch = context.patches[item / Layout::edge];
    const Clip<Layout> clip(context, patch);
    if (!context.clock->running() || !clip.reports()) return;
    const int row = static_cast<int>(item % Layout::edge);
    const double* table = context.parameters.constants + context.parameters.section_table;
    SectionLine section{reinterpret_cast<const water::SectionHeading*>(table + 1)};
    const Point<2> lower = centre(Layout::indices(patch, {-2, row - 2, 0}), patch.level);
    const Point<2> upper =
        centre(Layout::indices(patch, {Layout::edge + 1, row + 2, 0}), patch.level);
    for (int number = 0; number < static_cast<int>(table[0]); ++number, section = section.next()) {
      if (!section.may_reach(lower, upper)) continue;
      double sum = 0;
      HUGONIOT_ROLLED
      for (int face = 0; face < 4 * Layout::edge; ++face) {
        const Coordinates at{face / 4, row, 0};
        if (clip.has(at)) sum += through({arguments.repair, patch, at}, face % 4, section);
      }
      count_flow(context.clock->findings,
                 flow::first_section + static_cast<int>(section.heading->section),
                 sum * arguments.weight * context.clock->step * power_of_two(-patch.level));
    }
  }

 private:
  static Point<2> centre(const Coordinates& cell, int level) {
    return power_of_two(-level) * Point<2>{cell[0] + 0.5, cell[1] + 0.5};
  }

  /// Returns what a cell's face passes through the section. A face belongs to its lower cell,
  /// unless the upper one is finer or the only one.
  static double through(const SingleCell<Stage>& cell, int side, const SectionLine& section) {
    const Patch& patch = cell.patch;
    const Grid& grid = cell.arguments.stage.context.grid;
    const int axis = side / 2;
    const bool is_at_end =
        cell.at[axis] == (side % 2 == 0 ? 0 : Layout::edge - 1) && (patch.ends >> side & 1U) != 0;
    if (is_at_end ? patch.first_jump[side] >= 0 : side % 2 == 0) return 0;
    const Coordinates next = cell.indices(axis, outwards(side));
    const bool is_outside = next[axis] < 0 || next[axis] >= grid.cells[axis] << patch.level;
    const Point<2> beyond = is_at_end && (!is_outside || grid.is_periodic[axis])
                                ? centre({next[0] >> 1, next[1] >> 1, 0}, patch.level - 1)
                                : centre(next, patch.level);
    const int crossings = section.crossings(centre(cell.indices(), patch.level), beyond);
    if (crossings == 0) return 0;
    const auto geometry = cell.geometry();
    return crossings * outwards(side) * double{cell.flux(axis, side % 2)[0]} *
           grid.inverse_spacing[axis] * geometry.area_factor(axis, side % 2) *
           geometry.volume_factor();
  }
};

}  // namespace hugoniot::fv
