// A stage at a single face or cell, for the kernels that amend a sweep's result.
#pragma once

#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

/// The stage that a repair falls back on.
template <class Stage>
using SafeStage = FirstOrder<typename Stage::Layout, Rusanov>;

/// Returns the *safe* state, from which a first-order step keeps the stage's result admissible.
template <class Stage>
const StateArrays& safe_pool(const StageArguments& arguments) {
  return Stage::blends ? arguments.input : arguments.base;
}

template <class Layout>
bool is_marked(const RepairArguments& arguments, Address position) {
  return arguments.marks != nullptr && arguments.marks[Layout::cell_number(position)] != 0;
}

/// Returns the flux in the middle of a row of cells. It is outlined, since a copy at each place
/// of use would double a case's compile time.
template <class Stage, int Axis>
HUGONIOT_OUTLINE typename Stage::Face flux_in_row(const StageArguments& arguments,
                                                  const StateArrays& pool, int level,
                                                  const Address* above, Coordinates cell) {
  const Stage stage(arguments, level);
  const auto sample = [&](int i) {
    return stage.sample(Stage::Layout::view(pool).load(above[i]), moved(cell, Axis, i));
  };
  return stage.face_flux(sample, Axis);
}

template <class Stage>
typename Stage::Face flux_in_row(const StageArguments& arguments, const StateArrays& pool,
                                 int level, int axis, const Address* above,
                                 const Coordinates& cell) {
  if constexpr (Stage::dim > 2) {
    if (axis == 2) return flux_in_row<Stage, 2>(arguments, pool, level, above, cell);
  }
  if constexpr (Stage::dim > 1) {
    if (axis == 1) return flux_in_row<Stage, 1>(arguments, pool, level, above, cell);
  }
  return flux_in_row<Stage, 0>(arguments, pool, level, above, cell);
}

/// Returns the flux between the cells at `position(-1)` and `position(0)`. It equals the sweep's
/// bit for bit, unless either cell is marked: then it is the first-order flux of the safe state.
/// `cell` has the indices of the upper cell among all cells of its level.
template <class Stage>
typename Stage::Face single_face_flux(const RepairArguments& arguments, int level, int axis,
                                      const Coordinates& cell, const auto& position) {
  using Layout = typename Stage::Layout;
  Address row[2 * Stage::reach];
  HUGONIOT_UNROLL
  for (int i = 0; i < 2 * Stage::reach; ++i) row[i] = position(i - Stage::reach);
  const Address* above = row + Stage::reach;
  const StageArguments& stage = arguments.stage;
  if (is_marked<Layout>(arguments, above[-1]) || is_marked<Layout>(arguments, above[0])) {
    return flux_in_row<SafeStage<Stage>>(stage, safe_pool<Stage>(stage), level, axis, above, cell);
  }
  return flux_in_row<Stage>(stage, stage.input, level, axis, above, cell);
}

template <class Stage>
struct SingleCell {
  using Layout = typename Stage::Layout;
  using Real = typename Stage::Real;
  using State = typename Stage::State;
  using Differences = typename Stage::Differences;

  const RepairArguments& arguments;
  const Patch& patch;
  Coordinates at;

  Address position(int axis = 0, int distance = 0) const {
    return Layout::locate(patch, at, axis, distance);
  }

  Coordinates indices(int axis = 0, int distance = 0) const {
    return moved(Layout::indices(patch, at), axis, distance);
  }

  auto geometry() const { return Layout::geometry(arguments.stage.context.grid, patch, at); }

  bool marked(int axis = 0, int distance = 0) const {
    return is_marked<Layout>(arguments, position(axis, distance));
  }

  /// Returns the flux that the cell sees at its lower (0) or upper (1) face.
  typename Stage::Flux flux(int axis, int face) const {
    const auto both = single_face_flux<Stage>(arguments, patch.level, axis, indices(axis, face),
                                              [&](int i) { return position(axis, face + i); });
    const auto own = face == 0 ? entering(both) : leaving(both);
    if constexpr (two_sided<typename Stage::Physics> && !Stage::blends) {
      // The path of the product starts at the cell's old state for a repaired face, and at the
      // stage's input for its other faces. This integral closes the gap.
      if (!marked() && marked(axis, 2 * face - 1)) {
        const StageArguments& stage = arguments.stage;
        return own + path_integral<3>(Stage(stage, 0).physics(),
                                      Layout::view(stage.input).load(position()),
                                      Layout::view(stage.base).load(position()), axis);
      }
    }
    return own;
  }

  /// Returns the cell's new state. A marked cell also takes its source from the safe state.
  State updated(const Differences& differences) const {
    if (!marked()) return update<Stage>(arguments.stage, arguments.stage.input, differences);
    StageArguments safely = arguments.stage;
    if (!Stage::blends) safely.input_time = 0;
    return update<SafeStage<Stage>>(safely, safe_pool<Stage>(safely),
                                    with_repair_term(differences));
  }

  Differences with_repair_term(Differences differences) const {
    if constexpr (HasRepairTerm<typename Stage::Physics::Equation>) {
      const SafeStage<Stage> stage(arguments.stage, patch.level);
      for (int axis = 0; axis < Layout::dim; ++axis) {
        const auto cell = [&](int distance) {
          return stage.sample(
              Layout::view(safe_pool<Stage>(arguments.stage)).load(position(axis, distance)),
              indices(axis, distance));
        };
        const auto term = stage.physics().equation.repair_term(cell(-1), cell(0), cell(1), axis);
        differences[axis] = differences[axis] + Real(geometry().inverse_width_factor(axis)) *
                                                    Stage::Physics::unknowns_of(term);
      }
    }
    return differences;
  }

  template <class AnyStage>
  State update(const StageArguments& given, const StateArrays& pool,
               const Differences& differences) const {
    const Stage full(given, patch.level);
    const State start =
        full.start(full.sample(Layout::view(given.input).load(position()), indices()),
                   Layout::view(given.base), position());
    const AnyStage stage(given, patch.level);
    return stage.update(start, stage.sample(Layout::view(pool).load(position()), indices()),
                        differences, geometry(), Layout::centre(given.context.grid, patch, at));
  }

  void store(const State& q) const {
    Layout::view(arguments.stage.output).store_unknowns(position(), q);
  }
};

}  // namespace hugoniot::fv
