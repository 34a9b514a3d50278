// The last stage's flux at a single face, for the kernels that amend a sweep's result.
#pragma once

#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

/// The stage that a repair falls back on.
template <class Stage>
using SafeStage = fv::Stage<typename Stage::Layout, PiecewiseConstant<typename Stage::Physics>,
                            Rusanov, Role::last>;

template <class Layout>
bool is_marked(const RepairArguments& arguments, Index position) {
  return arguments.marks != nullptr && arguments.marks[Layout::cell_number(position)] != 0;
}

/// The flux between the cells at `position(-1)` and `position(0)`. It has the sweep's bits, unless
/// one of the two is marked: then it is the first-order flux of the retained state.
template <class Stage>
typename Stage::State single_face_flux(const RepairArguments& arguments, int axis,
                                       const auto& position) {
  using Layout = typename Stage::Layout;
  const auto flux_of = [&](const auto& stage, const void* pool) {
    return stage.face_flux(
        [&](int i) { return stage.sample(Layout::view(pool).load(position(i))); }, axis);
  };
  // A flux does not depend on the level.
  if (is_marked<Layout>(arguments, position(-1)) || is_marked<Layout>(arguments, position(0))) {
    return flux_of(SafeStage<Stage>(arguments.stage, 0), arguments.stage.base);
  }
  return flux_of(Stage(arguments.stage, 0), arguments.stage.input);
}

}  // namespace hugoniot::fv
