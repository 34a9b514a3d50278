// Flux correction: at a level jump, a coarse cell gives up its own flux for the mean of the fine
// ones, so that both sides agree on what passed.
//
// The fluxes are computed again from the stage's input. That costs less than a sweep that stores
// them, and a rank needs no message for those of its neighbours.
#pragma once

#include "kernels/each_item.hpp"
#include "kernels/fv/single_face.hpp"

namespace hugoniot::fv {

/// An item is a cell on a coarse side. The sides are those of the table's first jumps.
template <class Stage>
struct Reflux : EachItem<Reflux<Stage>, RefluxArguments> {
  using Layout = typename Stage::Layout;
  using Real = typename Stage::Real;
  using State = typename Stage::State;
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Layout::edge;
  static constexpr int fine_faces = Layout::children / 2;

  static void apply(const RefluxArguments& arguments, Index item) {
    const Context& context = arguments.repair.stage.context;
    if (!context.clock->running()) return;
    const Jump& jump = arguments.jumps[item / Layout::face_cells * fine_faces];
    Coordinates at = SlabShape{dim, edge, 1}.cell(opposite(jump.side),
                                                  static_cast<int>(item % Layout::face_cells));
    const Patch& patch = context.patches[jump.coarse_patch];
    for (int axis = 0; axis < dim; ++axis) at[axis] = min(max(at[axis], 0), edge - 1);
    // A cell on several such sides is corrected once, for all of them, so their order is no matter.
    for (int axis = 0; axis < dim; ++axis) {
      if (axis < jump.side / 2 && Layout::jump_at(patch, at, axis) != none) return;
    }
    Reflux{{}, arguments, patch, at}.correct();
  }

  const RefluxArguments& arguments;
  const Patch& patch;
  Coordinates at;

  void correct() const {
    typename Stage::Differences differences{};
    differences[0] = correction<0>();
    differences[1] = correction<1>();
    if constexpr (dim > 2) differences[2] = correction<2>();
    const StageArguments& of_stage = arguments.repair.stage;
    const Stage stage(of_stage, patch.level);
    const auto output = Layout::view(of_stage.output) + (patch.start + Layout::offset(at));
    const State q = output.load(0) - stage.outflow(differences);
    output.store(0, q);
    dialect::atomic_max(&of_stage.context.clock->findings.rate,
                        rate_on_level(stage.rate(q), patch.level));
  }

  /// What the flux difference along the axis lacks.
  template <int Axis>
  State correction() const {
    const int first = Layout::jump_at(patch, at, Axis);
    if (first == none) return {};
    const int face = at[Axis] == 0 ? 0 : 1;
    const State own = single_face_flux<Stage>(
        arguments.repair, Axis, [&](int i) { return Layout::locate(patch, at, Axis, face + i); });
    int which = 0;
    for (int axis = dim - 1; axis >= 0; --axis) {
      if (axis != Axis) which = 2 * which + at[axis] / (edge / 2);
    }
    const State fine = mean_fine_flux<Axis>(arguments.jumps[first + which]);
    return face == 0 ? own - fine : fine - own;
  }

  template <int Axis>
  State mean_fine_flux(const Jump& jump) const {
    const bool upper = jump.side % 2 != 0;
    Coordinates corner{};
    for (int axis = 0; axis < dim; ++axis) corner[axis] = 2 * (at[axis] - jump.shift[axis]);
    corner[Axis] = upper ? edge : 0;
    const Index below = (upper ? jump.fine.start : jump.fine.beyond) + Layout::offset(corner);
    const Index above = (upper ? jump.fine.beyond : jump.fine.start) + Layout::offset(corner);
    const int across = Layout::stride(Axis == 0 ? 1 : 0);
    const int up = Layout::stride(Axis == 2 ? 1 : 2);
    // The diagonals are summed first, so that neither mirroring nor swapping axes changes a bit.
    State sum{};
    State diagonal{};
    HUGONIOT_ROLLED
    for (int n = 0; n < fine_faces; ++n) {
      const int shift = n % 2 * across + (dim > 2 ? (n % 2 ^ n / 2) * up : 0);
      diagonal = diagonal + single_face_flux<Stage>(arguments.repair, Axis, [&](int i) {
                   return (i < 0 ? below : above) + shift + i * Layout::stride(Axis);
                 });
      if (n % 2 == 0) continue;
      sum = sum + diagonal;
      diagonal = {};
    }
    return Real(1.0 / fine_faces) * sum;
  }
};

}  // namespace hugoniot::fv
