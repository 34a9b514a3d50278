// Refluxing (Berger and Colella 1989). At a level jump, a coarse cell replaces its own flux with
// the mean of the fine fluxes, which makes the scheme conservative. At the cell's upper face,
//
//   q -= dt / h (mean(F_fine) - F_coarse)
//
// and at its lower face the sign is reversed. The fluxes are recomputed from the stage's input.
// That costs less than a sweep that stores them, and ranks need not exchange fluxes. With local
// time steps, each fine stage records its fluxes in a register, and the coarse stage reads that.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/coarse_side.hpp"
#include "kernels/fv/single_cell.hpp"

namespace hugoniot::fv {

/// Returns a cell's state as a stage has used it, which is the safe one in a repair.
template <class Stage>
typename Stage::State state_used(const StageArguments& stage, Address position, bool is_safe) {
  return Stage::Layout::view(is_safe ? safe_pool<Stage>(stage) : stage.input).load(position);
}

/// Returns the mean of the fine fluxes at a face of a coarse cell, as that cell sees them. A
/// non-conservative product is integrated on from the fine patch's ghost cells to `centre()`.
template <class Stage, int Axis, class Layout>
typename Stage::Flux mean_fine_flux(const RepairArguments& arguments,
                                    const CoarseCell<Layout>& coarse, const auto& centre) {
  const int face = coarse.jump_face(Axis);
  const int level = coarse.patch.level + 1;
  return coarse.template fine_mean<Axis>([&](const FineFace<Layout>& fine) {
    const auto both = single_face_flux<Stage>(arguments, level, Axis, fine.indices,
                                              [&](int i) { return fine.along(Axis, i); });
    typename Stage::Flux flux = face == 0 ? entering(both) : leaving(both);
    if constexpr (two_sided<typename Stage::Physics>) {
      const bool is_safe = is_marked<Layout>(arguments, fine.along(Axis, -1)) ||
                           is_marked<Layout>(arguments, fine.along(Axis, 0));
      const auto ghost = state_used<Stage>(arguments.stage, fine.along(Axis, -face), is_safe);
      flux = flux + path_integral<3>(Stage(arguments.stage, 0).physics(), centre(), ghost, Axis);
    }
    if constexpr (Stage::has_gravity) {
      flux = Stage(arguments.stage, level)
                 .gravity()
                 .seen_from_parent(flux, moved(fine.indices, Axis, -face));
    }
    return flux;
  });
}

/// Records the fluxes of a level's stage for the coarser level. An item is a `CoarseCell`.
template <class Stage>
struct RecordFluxes : EachItem<RecordFluxes<Stage>, RefluxArguments> {
  using Layout = typename Stage::Layout;

  static void apply(const RefluxArguments& arguments, Index item) {
    const Context& context = arguments.repair.stage.context;
    if (!context.clock->running()) return;
    const CoarseCell<Layout> coarse(context, arguments.jumps, item);
    if (context.skips(coarse.patch.level + 1)) return;
    const auto start = [&] {
      return Layout::view(arguments.registers.coarser_start)
          .load(Layout::locate(coarse.patch, coarse.at));
    };
    coarse.record(arguments.registers, item, [&]<int Axis>() {
      return mean_fine_flux<Stage, Axis>(arguments.repair, coarse, start);
    });
  }
};

/// The refluxing kernel. An item is a `CoarseCell`.
template <class Stage, bool FromRegisters = false>
struct Reflux : EachItem<Reflux<Stage, FromRegisters>, RefluxArguments> {
  using Layout = typename Stage::Layout;
  using Physics = typename Stage::Physics;
  using Flux = typename Stage::Flux;

  /// Whether the cell is recomputed instead of corrected. A correction would bypass an implicit
  /// source, and its round-off could make an empty cell negative.
  static constexpr bool recomputes =
      HasImplicitSource<typename Physics::Equation> || HasEmptyCells<typename Physics::Equation>;

  static void apply(const RefluxArguments& arguments, Index item) {
    const Context& context = arguments.repair.stage.context;
    if (!context.clock->running()) return;
    const CoarseCell<Layout> coarse(context, arguments.jumps, item);
    if (coarse.is_repeated || context.skips(coarse.patch.level)) return;
    Reflux{{}, arguments.registers, coarse, {arguments.repair, coarse.patch, coarse.at}}.correct();
  }

  const Registers& registers;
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
    if (!Layout::checks(of_stage, cell.patch)) return;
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
        const Flux flux =
            each == face ? fine_flux<Axis>() : through(Axis, each, cell.flux(Axis, each));
        sum = each == 0 ? flux : flux - sum;
      }
      return sum;
    } else {
      if (face == none) return {};
      const Flux own = through(Axis, face, cell.flux(Axis, face));
      const Flux fine = fine_flux<Axis>();
      return face == 0 ? own - fine : fine - own;
    }
  }

  Flux through(int axis, int face, const Flux& flux) const {
    return through_face<Physics>(cell.geometry(), axis, face, flux);
  }

  template <int Axis>
  Flux fine_flux() const {
    const StageArguments& stage = cell.arguments.stage;
    const auto centre = [&] { return state_used<Stage>(stage, cell.position(), cell.marked()); };
    if constexpr (!FromRegisters) {
      return mean_fine_flux<Stage, Axis>(cell.arguments, coarse, centre);
    } else if constexpr (two_sided<Physics>) {
      const auto start = Layout::view(registers.own_start).load(cell.position());
      return coarse.entry(registers, Axis).read() +
             through(Axis, coarse.jump_face(Axis),
                     path_integral<3>(Stage(stage, 0).physics(), centre(), start, Axis));
    } else {
      return coarse.entry(registers, Axis).read();
    }
  }
};

}  // namespace hugoniot::fv
