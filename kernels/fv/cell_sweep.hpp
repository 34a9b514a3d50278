// The traversal for devices without local memory: a thread takes a cell, and computes all its faces
// itself.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

/// Updates the cells of a patch. `with_inputs` supplies each cell's sample and flux differences.
template <class Stage>
void update_cells(const StageArguments& arguments, const Patch& patch, const auto& threads,
                  const auto& with_inputs) {
  using Layout = typename Stage::Layout;
  constexpr bool alone = dialect::cell_items.threads == 1;
  const Stage stage(arguments, patch.level);
  const auto base = Layout::view(arguments.base) + patch.start;
  const auto output = Layout::view(arguments.output) + patch.start;
  const Grid grid = arguments.context.grid;
  const Clip<Layout> clip(arguments.context, patch);
  const auto report = [&](double rate) {
    if (!Stage::is_last || !Layout::checks(arguments, patch) || !clip.reports()) return;
    dialect::atomic_max(&arguments.context.clock->findings.rate, rate_on_level(rate, patch.level));
  };
  Vector<typename Stage::Real, alone ? Layout::edge : 1> rates{};
  threads.template each<Layout::edge, Layout::face_cells>([&](int x, int row) {
    const Coordinates at{x, row % Layout::rows, row / Layout::rows};
    if (!clip.has(at)) return;
    const int cell = x + Layout::edge * row;
    const auto geometry = Layout::geometry(grid, patch, at);
    const auto q =
        with_inputs(stage, at, geometry, [&](const auto& centre, const auto& differences) {
          return stage.update(stage.start(centre, base, cell), centre, differences, geometry,
                              Layout::centre(grid, patch, at));
        });
    output.store_unknowns(cell, q);
    if constexpr (Stage::is_last && alone) rates[x] = max(rates[x], stage.rate(q, geometry));
    if constexpr (Stage::is_last && !alone) report(stage.rate(q, geometry));
  });
  for (int x = 0; alone && x < rates.size; ++x) report(rates[x]);
}

template <class Stage>
class CellSweep {
  using Layout = typename Stage::Layout;
  using Threads = Spread<Layout::cells>;
  static constexpr int reach = Stage::reach;

 public:
  using Arguments = StageArguments;
  static constexpr Shape shape{.threads = Threads::threads, .groups_per_item = Threads::groups};

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.context.clock->running()) return;
    const Threads threads{group};
    const Patch& patch = arguments.context.patches[threads.item()];
    const auto input = Layout::view(arguments.input);
    update_cells<Stage>(
        arguments, patch, threads,
        [&](const Stage& stage, const Coordinates& at, const auto& geometry, const auto& update) {
          Vector<typename Stage::Sample, 2 * reach + 1> line{};
          line[reach] = stage.sample(input.load(patch.start + Layout::offset(at)), geometry.cell);
          typename Stage::Differences differences{};
          HUGONIOT_UNROLL
          for (int axis = 0; axis < Stage::dim; ++axis) {
            HUGONIOT_UNROLL
            for (int i = -reach; i <= reach; ++i) {
              if (i != 0) {
                line[reach + i] = stage.sample(input.load(Layout::locate(patch, at, axis, i)),
                                               moved(geometry.cell, axis, i));
              }
            }
            differences[axis] = Stage::difference(
                geometry, axis,
                leaving(stage.face_flux([&](int i) { return line[reach + i + 1]; }, axis)),
                entering(stage.face_flux([&](int i) { return line[reach + i]; }, axis)));
          }
          return update(line[reach], differences);
        });
  }
};

}  // namespace hugoniot::fv
