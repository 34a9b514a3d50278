// Redoes the last stage around marked cells, with first-order Rusanov fluxes on their faces.
//
// Both cells at a face take the same flux, and the faces that keep theirs get the same bits as in
// the sweep, so the repair conserves what the scheme conserves.
#pragma once

#include "kernels/each_item.hpp"
#include "kernels/fv/single_face.hpp"

namespace hugoniot::fv {

template <class Stage>
struct Repair : EachItem<Repair<Stage>, RepairArguments> {
  using Layout = typename Stage::Layout;
  using State = typename Stage::State;
  using Differences = typename Stage::Differences;
  using Safe = SafeStage<Stage>;

  static void apply(const RepairArguments& arguments, Index item) {
    const Repair repair{{},
                        arguments,
                        arguments.stage.context.patches[item / Layout::cells],
                        Layout::coordinates(static_cast<int>(item % Layout::cells))};
    if (repair.touched()) repair.redo(item);
  }

  const RepairArguments& arguments;
  const Patch& patch;
  Coordinates at;

  Index position(int axis, int distance) const { return Layout::locate(patch, at, axis, distance); }

  bool marked(int axis, int distance) const {
    return is_marked<Layout>(arguments, position(axis, distance));
  }

  /// The cells at a finer patch count too, since their flux correction is about to be redone.
  bool touched() const {
    bool any = marked(0, 0);
    for (int axis = 0; axis < Layout::dim; ++axis) {
      any |= marked(axis, -1) || marked(axis, 1) || Layout::jump_at(patch, at, axis) != none;
    }
    return any;
  }

  /// At the cell's lower (0) or upper (1) face.
  State flux(int axis, int face) const {
    return single_face_flux<Stage>(arguments, axis,
                                   [&](int i) { return position(axis, face + i); });
  }

  void redo(Index item) const {
    Differences differences{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      differences[axis] = flux(axis, 1) - flux(axis, 0);
    }
    const StageArguments& of_stage = arguments.stage;
    const State q = marked(0, 0)
                        ? update_marked(differences, item)
                        : update(Stage(of_stage, patch.level), of_stage.input, differences);
    Layout::view(of_stage.output).store(position(0, 0), q);
  }

  template <class AnyStage>
  State update(const AnyStage& stage, const void* pool, const Differences& differences) const {
    const State base = Layout::view(arguments.stage.base).load(position(0, 0));
    const auto x = Layout::centre(arguments.stage.context.grid, patch, at);
    return stage.update(base, stage.sample(Layout::view(pool).load(position(0, 0))), differences,
                        x);
  }

  /// The source comes from the retained state too. That is admissible, so a source that is not
  /// finite there, at the time of either stage, is a fault that no repair may hide.
  State update_marked(const Differences& differences, Index item) const {
    StageArguments at_start = arguments.stage;
    at_start.input_time = 0;
    for (int stage = 0; stage < 2; ++stage) {
      const State driven =
          update(Safe(stage == 0 ? at_start : arguments.stage, patch.level), at_start.base, {});
      if (Stage::Physics::is_finite(driven)) continue;
      dialect::atomic_min(&at_start.context.clock->findings.bad_source, item);
      return driven;
    }
    return update(Safe(at_start, patch.level), at_start.base, differences);
  }
};

}  // namespace hugoniot::fv
