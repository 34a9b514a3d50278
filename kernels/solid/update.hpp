// The kernels for a solid. The sweeps know nothing of it: these redo the cells at its surface, and
// undo what has happened within it.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/solid/fluxes.hpp"

namespace hugoniot::solid {

/// A base for the kernels that visit the fitted cells. An item is a patch.
template <class Layout>
struct EachFittedCell {
  static constexpr int threads = dialect::cell_items.threads == 1 ? 1 : 64;
  /// Few patches have such cells, so several groups share those of one.
  static constexpr int groups = threads == 1 ? 1 : divide_up(2 * Layout::face_cells, threads);
  static constexpr Shape shape{.threads = threads, .groups_per_item = groups};

  /// Calls `body(patch, fitted cell)`.
  static void for_cells(const Context& context, const Group& group, const auto& body) {
    const Patch& patch = context.patches[group.index / groups];
    const Table& table = table_of(context.grid);
    const int block = table.node(Layout::indices(patch, {}), patch.level);
    if (block < 0 || patch.level < context.grid.levels) return;
    const int first = static_cast<int>(table.entries()[block] + group.index % groups * threads);
    const auto end = static_cast<int>(table.entries()[block + 1]);
    for (int n = first + group.thread; n < end; n += groups * threads) body(patch, table.fitted(n));
  }
};

template <class Stage, class Wall, bool Limits>
struct UpdateFitted : EachFittedCell<typename Stage::Layout> {
  using Arguments = RepairArguments;
  using Real = typename Stage::Real;

  static void run(const Arguments& arguments, const Group& group) {
    const Context& context = arguments.stage.context;
    if (!context.clock->running()) return;
    UpdateFitted::for_cells(context, group, [&](const Patch& patch, const FittedCell& fitted) {
      const Fluxes<Stage, Wall, Limits> fluxes(arguments, patch, fitted);
      // The stage divides the difference along x by the cell's width.
      const double scale = context.grid.spacing[0] * power_of_two(-patch.level) / fitted.volume;
      typename Stage::Differences differences{};
      HUGONIOT_ROLLED
      for (int side = 0; side < 2 * Stage::dim; ++side) {
        const FittedFace& face = fitted.faces[side];
        if (face.is() == Kind::closed) continue;
        differences[0] = differences[0] + Real(scale * face.area) * fluxes.through(side);
      }
      fluxes.cell.store(fluxes.cell.updated(differences));
    });
  }
};

/// Gives the cells within the solid their old state again. An item is a patch.
template <class Layout>
struct HoldSolid : EachCell<Layout> {
  using Arguments = StageArguments;

  static void run(const Arguments& arguments, const Group& group) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[group.index];
    const Table& table = table_of(context.grid);
    const int node = table.node(Layout::indices(patch, {}), patch.level);
    if (!context.clock->running() || node == regular) return;
    const bool has_block = node > 0 && patch.level == context.grid.levels;
    HoldSolid::for_cells(group, [&](int x, int row) {
      const int cell = x + Layout::edge * row;
      const bool is_inside =
          has_block ? table.entries()[node + Table::block_heading() + cell] == inside
                    : Layout::status(context.grid, patch, Layout::coordinates(cell)) == inside;
      if (!is_inside) return;
      Layout::view(arguments.output)
          .store_unknowns(patch.start + cell,
                          Layout::view(arguments.base).load(patch.start + cell));
    });
  }
};

/// Writes a row for each face on the wall: the primitives there, and the flux into it.
template <class Stage, class Wall, bool Limits>
struct SampleWall : EachFittedCell<typename Stage::Layout> {
  using Arguments = WallArguments;
  static constexpr int unknowns = Stage::Physics::unknowns;

  static void run(const Arguments& arguments, const Group& group) {
    const RepairArguments unmarked{arguments.stage, nullptr};
    SampleWall::for_cells(
        arguments.stage.context, group, [&](const Patch& patch, const FittedCell& fitted) {
          HUGONIOT_ROLLED
          for (int side = 0; side < 2 * Stage::dim; ++side) {
            const FittedFace& face = fitted.faces[side];
            if (face.is() != Kind::wall) continue;
            const Fluxes<Stage, Wall, Limits> fluxes(unmarked, patch, fitted);
            const auto w = fluxes.on_wall(face);
            const auto flux = fluxes.through(side);
            double* row = arguments.rows + 2 * unknowns * static_cast<Index>(face.number);
            for (int k = 0; k < unknowns; ++k) {
              row[k] = w[k];
              row[unknowns + k] = flux[k];
            }
          }
        });
  }
};

}  // namespace hugoniot::solid
