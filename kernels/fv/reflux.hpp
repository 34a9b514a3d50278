// Refluxing (Berger and Colella 1989). At a level jump, a coarse cell replaces its own flux with
// the mean of the fine fluxes, which makes the scheme conservative. At the cell's upper face,
//
//   q -= dt / h (mean(F_fine) - F_coarse)
//
// and at its lower face the sign is reversed. The fluxes are recomputed from the stage's input.
// That costs less than a sweep that stores them, and ranks need not exchange fluxes.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/coarse_side.hpp"
#include "kernels/fv/single_cell.hpp"

namespace hugoniot::fv {

/// The refluxing kernel. An item is a `CoarseCell`.
template <class Stage>
struct Reflux : EachItem<Reflux<Stage>, RefluxArguments> {
  using Layout = typename Stage::Layout;
  using Physics = typename Stage::Physics;
  using Flux = typename Stage::Flux;

  // The mean over the fine faces gives them equal weights.
  static_assert(Layout::Geometry::is_uniform());

  /// Whether the cell is recomputed instead of corrected. A correction would bypass an implicit
  /// source, and its round-off could make an empty cell negative.
  static constexpr bool recomputes =
      HasImplicitSource<typename Physics::Equation> || HasEmptyCells<typename Physics::Equation>;

  static void apply(const RefluxArguments& arguments, Index item) {
    const Context& context = arguments.repair.stage.context;
    if (!context.clock->running()) return;
    const CoarseCell<Layout> coarse(context, arguments.jumps, item);
    if (!coarse.is_repeated) {
      Reflux{{}, coarse, {arguments.repair, coarse.patch, coarse.at}}.correct();
    }
  }

  CoarseCell<Layout> coarse;
  SingleCell<Stage> cell;

  void correct() const {
    typename Stage::Differences differences{};
    differences[0] = difference<0>();
    differences[1] = difference<1>();
    if constexpr (Layout::dim > 2) differences[2] = difference<2>();
    const StageArguments& of_stage = cell.arguments.stage;
    const Stage stage(of_stage, cell.patch.level);
    const auto q =
        recomputes
            ? cell.updated(differences)
            : stage.after_outflow(Layout::view(of_stage.output).load(cell.position()), differences);
    cell.store(q);
    if (!of_stage.checks) return;
    dialect::atomic_max(&of_stage.context.clock->findings.rate,
                        rate_on_level(stage.rate(q, cell.geometry()), cell.patch.level));
  }

  /// Returns the flux difference along the axis if `recomputes`, and otherwise its correction.
  template <int Axis>
  Flux difference() const {
    const int face = coarse.jump_face(Axis);
    if constexpr (recomputes) {
      Flux sum{};
      HUGONIOT_ROLLED
      for (int each = 0; each < 2; ++each) {
        const Flux flux = each == face ? fine_flux<Axis>(face) : cell.flux(Axis, each);
        sum = each == 0 ? flux : flux - sum;
      }
      return sum;
    } else {
      if (face == none) return {};
      const Flux own = cell.flux(Axis, face);
      const Flux fine = fine_flux<Axis>(face);
      return face == 0 ? own - fine : fine - own;
    }
  }

  /// Returns the mean fine flux as the coarse cell sees it. A non-conservative product is
  /// integrated on from the fine patch's ghost cells to the coarse cell's centre.
  template <int Axis>
  Flux fine_flux(int face) const {
    const RepairArguments& arguments = cell.arguments;
    return coarse.template fine_mean<Axis>([&](const FineFace<Layout>& fine) {
      const auto both = single_face_flux<Stage>(arguments, cell.patch.level + 1, Axis,
                                                [&](int i) { return fine.along(Axis, i); });
      Flux flux = face == 0 ? entering(both) : leaving(both);
      if constexpr (two_sided<Physics>) {
        // The path joins the states that the coarse cell and the fine face have used.
        const auto state_at = [&](Address position, bool is_safe) {
          return Layout::view(is_safe ? safe_pool<Stage>(arguments.stage) : arguments.stage.input)
              .load(position);
        };
        const bool face_is_safe = is_marked<Layout>(arguments, fine.along(Axis, -1)) ||
                                  is_marked<Layout>(arguments, fine.along(Axis, 0));
        flux = flux + path_integral<3>(Stage(arguments.stage, 0).physics(),
                                       state_at(cell.position(), cell.marked()),
                                       state_at(fine.along(Axis, -face), face_is_safe), Axis);
      }
      if constexpr (Stage::has_gravity) {
        Coordinates ghost{fine.above[0] % 2, fine.above[1] % 2, fine.above[2] % 2};
        ghost[Axis] = face;
        flux = Stage(arguments.stage, cell.patch.level + 1).gravity().seen_from_parent(flux, ghost);
      }
      return flux;
    });
  }
};

}  // namespace hugoniot::fv
