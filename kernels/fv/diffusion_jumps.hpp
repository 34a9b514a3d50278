// The gradient fluxes at level jumps, where a coarse cell takes the mean of the fine fluxes.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/coarse_side.hpp"
#include "kernels/fv/diffusion.hpp"

namespace hugoniot::fv {

template <int Axis, class Layout>
auto mean_fine_gradient_flux(const StageArguments& stage, const CoarseCell<Layout>& cell) {
  const GradientFlux<Layout> terms(stage, cell.patch.level + 1);
  return cell.template fine_mean<Axis>([&](const FineFace<Layout>& fine) {
    const auto sample = [&](int i, int other, int j) {
      Coordinates at = fine.above;
      if (j != 0) at[other] = min(max(at[other] + j, 0), Layout::edge - 1);
      return terms.sample(
          Layout::view(stage.input).load(FineFace<Layout>{fine.jump, at}.along(Axis, i)));
    };
    const int face = cell.jump_face(Axis);
    const typename Layout::Geometry child(cell.grid, cell.patch.level + 1,
                                          moved(fine.indices, Axis, -face));
    return terms.template flux<true>(child, Axis, face, sample, [&](int end) {
      return typename Layout::Real(
          fine.above[end / 2] == (end % 2 == 0 ? 0 : Layout::edge - 1) ? 1 : 0);
    });
  });
}

/// Records the gradient fluxes of a level's stage for the coarser level. An item is a `CoarseCell`.
template <class Layout>
struct RecordGradientFluxes : EachItem<RecordGradientFluxes<Layout>, DiffusionArguments> {
  static void apply(const DiffusionArguments& arguments, Index item) {
    const StageArguments& stage = arguments.stage;
    if (!stage.context.clock->running()) return;
    const CoarseCell<Layout> cell(stage.context, arguments.jumps, item);
    if (stage.context.skips(cell.patch.level + 1)) return;
    cell.record(arguments.registers, item,
                [&]<int Axis>() { return mean_fine_gradient_flux<Axis>(stage, cell); });
  }
};

/// Applies the fine fluxes to the coarse cells. An item is a `CoarseCell`.
template <class Layout>
struct DiffuseJumps : EachItem<DiffuseJumps<Layout>, DiffusionArguments> {
  using Flux = typename Layout::Physics::Flux;

  static void apply(const DiffusionArguments& arguments, Index item) {
    const StageArguments& stage = arguments.stage;
    if (!stage.context.clock->running()) return;
    const CoarseCell<Layout> cell(stage.context, arguments.jumps, item);
    if (cell.is_repeated || stage.context.skips(cell.patch.level)) return;
    Vector<Flux, Layout::dim> differences{difference<0>(arguments, cell),
                                          difference<1>(arguments, cell)};
    if constexpr (Layout::dim > 2) differences[2] = difference<2>(arguments, cell);
    GradientFlux<Layout>(stage, cell.patch.level)
        .subtract_outflow(Layout::view(stage.output), Layout::locate(cell.patch, cell.at),
                          differences);
  }

  template <int Axis>
  static Flux difference(const DiffusionArguments& arguments, const CoarseCell<Layout>& cell) {
    const int face = cell.jump_face(Axis);
    if (face == none) return {};
    const Flux mean = arguments.stage.context.level == every_level
                          ? mean_fine_gradient_flux<Axis>(arguments.stage, cell)
                          : cell.entry(arguments.registers, Axis).read();
    return typename Layout::Real(2 * face - 1) * mean;
  }
};

}  // namespace hugoniot::fv
