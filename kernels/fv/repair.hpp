// The a posteriori fallback, in the manner of MOOD (Clain, Diot and Loubère 2011). It redoes a
// stage around marked cells, with first-order Rusanov fluxes on their faces.
//
// Both cells at a face take the same flux, and the other faces get the same bits as in the sweep,
// so the repair conserves what the scheme conserves.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/single_cell.hpp"

namespace hugoniot::fv {

template <class Stage>
struct Repair : EachItem<Repair<Stage>, RepairArguments> {
  using Layout = typename Stage::Layout;
  using Cell = SingleCell<Stage>;

  static void apply(const RepairArguments& arguments, Index item) {
    const Cell cell{arguments, arguments.stage.context.patches[item / Layout::cells],
                    Layout::coordinates(static_cast<int>(item % Layout::cells))};
    if (!is_touched(cell)) return;
    if (cell.marked() && !has_finite_source(cell)) {
      dialect::atomic_min(&arguments.stage.context.clock->findings.bad_source,
                          Index{cell.patch.number} * Layout::cells + item % Layout::cells);
      return;
    }
    typename Stage::Differences differences{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      differences[axis] =
          Stage::difference(cell.geometry(), axis, cell.flux(axis, 1), cell.flux(axis, 0));
    }
    cell.store(cell.updated(differences));
  }

  /// Returns whether the cell must be recomputed: if it or a neighbour is marked, or if it borders
  /// on a finer patch, since refluxing is about to be redone.
  static bool is_touched(const Cell& cell) {
    bool any = cell.marked();
    for (int axis = 0; axis < Layout::dim; ++axis) {
      any |= cell.marked(axis, -1) || cell.marked(axis, 1) ||
             Layout::jump_at(cell.patch, cell.at, axis) != none;
    }
    return any;
  }

  /// Returns whether the source of the old state is finite, at the step's start and at this stage's
  /// time. That state is admissible, so no repair may hide a failure, which is stored in the cell.
  static bool has_finite_source(const Cell& cell) {
    if constexpr (HasSource<typename Stage::Physics::Equation>) {
      const StageArguments& stage = cell.arguments.stage;
      const typename Stage::Physics physics(stage.context.parameters);
      const auto retained = Layout::view(stage.base).load(cell.position());
      for (const double time : Vector<double, 2>{0, stage.input_time}.values) {
        const auto driven = physics.with_unknowns(
            retained,
            retained + physics.source(physics.derive(retained),
                                      Layout::centre(stage.context.grid, cell.patch, cell.at),
                                      stage.context.clock->time_at(time)));
        if (physics.is_finite(driven)) continue;
        cell.store(driven);
        return false;
      }
    }
    return true;
  }
};

}  // namespace hugoniot::fv
