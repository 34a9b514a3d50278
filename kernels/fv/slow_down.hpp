#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/single_cell.hpp"

namespace hugoniot::fv {

/// The last resort of a repair. The forces of curved coordinates do no work, but their truncation
/// error does, and a very cold gas has no heat to pay for it. This takes the deficit from the first
/// vector instead, twice over, unless that would take more than a tenth of it.
template <class Physics, class State>
State slowed_to_admissible(const Physics& physics, const State& q) {
  using Real = typename Physics::Real;
  constexpr Bits vectors = Physics::with_fields(Physics::Equation::unknowns).vectors;
  constexpr Bits slowed = (vectors & ~(vectors - 1)) * ((1U << Physics::vector_dim) - 1);
  const auto less = [&](Real share) {
    State result = q;
    for (int k = 0; k < Physics::unknowns; ++k) {
      result[k] *= Components::has(slowed, k) ? 1 - share : 1;
    }
    return result;
  };
  if (physics.is_physical(physics.derive(q))) return q;
  Real share = Real(0x1p-52);
  HUGONIOT_ROLLED
  for (int doubling = 0; doubling <= 47; ++doubling, share *= 2) {
    if (physics.is_physical(physics.derive(less(share)))) return less(2 * share);
  }
  return q;
}

/// Ends a repair's stage in curved coordinates, for the marked cells that first-order fluxes have
/// not saved. An item is a cell.
template <class Layout>
struct SlowDown : EachItem<SlowDown<Layout>, RepairArguments> {
  static void apply(const RepairArguments& arguments, Index item) {
    const Context& context = arguments.stage.context;
    const Address position =
        context.patches[item / Layout::cells].start + static_cast<int>(item % Layout::cells);
    if (!is_marked<Layout>(arguments, position)) return;
    const auto output = Layout::view(arguments.stage.output);
    const typename Layout::Physics physics(context.parameters);
    output.store_unknowns(position, slowed_to_admissible(physics, output.load(position)));
  }
};

}  // namespace hugoniot::fv
