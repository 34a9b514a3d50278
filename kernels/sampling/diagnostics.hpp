// An equation's diagnostics, which are functions of the state and its gradient. The state must be
// resident, and its ghost cells filled.
#pragma once

#include "kernels/core/components.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/fd/derivative.hpp"
#include "kernels/numerics/averages.hpp"

namespace hugoniot {

/// Returns the derivative along the axis times the cell size. Finite volumes use three points,
/// since they may have filled only one layer of ghost cells.
template <class Layout>
auto central_difference(const StateArrays& pool, const Patch& patch, const Coordinates& cell,
                        int axis) {
  using Real = typename Layout::Real;
  const auto at = [&](int distance) {
    return Layout::view(pool).load(Layout::locate(patch, cell, axis, distance));
  };
  if constexpr (Layout::is_pointwise) {
    return fd::derivative<Real>(at);
  } else {
    return Real(0.5) * (at(1) - at(-1));
  }
}

/// Computes the diagnostics of a cell. With elements, they are taken `shift` cells from its centre.
template <class Layout>
auto diagnose_cell(const Context& context, const StateArrays& pool, const Patch& patch,
                   const Coordinates& cell, const Point<3>& shift) {
  using Element = dg::Element<Layout>;
  const auto spot = Element::spot_of(cell, shift);
  const auto nodes = Layout::view(pool) + (patch.start + Layout::offset(spot.first));
  const auto at = [&](int offset) { return nodes.load(offset); };
  Vector<typename Layout::State, Layout::dim> gradient{};
  HUGONIOT_ROLLED
  for (int axis = 0; axis < Layout::dim; ++axis) {
    const auto scale = static_cast<typename Layout::Real>(
        context.grid.inverse_spacing[axis] * power_of_two(patch.level) / Layout::nodes);
    if constexpr (Layout::nodes > 1) {
      gradient[axis] = scale * Element::change_at(spot.x, axis, at);
    } else {
      gradient[axis] = scale * central_difference<Layout>(pool, patch, cell, axis);
    }
  }
  auto q = at(0);
  if constexpr (Layout::nodes > 1) q = Element::value_at(spot.x, at);
  const typename Layout::Physics physics(context.parameters);
  return physics.equation.diagnose(physics.derive(q), gradient);
}

/// Those of padded patches have been computed beforehand, and are read from `stored`.
template <class Layout>
auto diagnostics_at(const Context& context, const StateArrays& pool, const void* stored,
                    const Patch& patch, const Coordinates& cell, const Point<3>& shift) {
  if constexpr (Layout::padding > 0) {
    using Real = typename Layout::Real;
    constexpr int count =
        Components{}.with(Layout::Physics::Equation::diagnostics, Layout::dim).count;
    const Index first = (patch.start + Layout::offset(cell)).word(count * Layout::cells);
    return load_members<Vector<Real, count>, Real>(static_cast<const Real*>(stored) + first,
                                                   Layout::cells);
  } else {
    return diagnose_cell<Layout>(context, pool, patch, cell, shift);
  }
}

template <class Layout>
struct SampleDiagnostics : EachItem<SampleDiagnostics<Layout>, SampleArguments> {
  static void apply(const SampleArguments& arguments, Index item) {
    const Address position = arguments.cells[item];
    const auto found = diagnostics_at<Layout>(
        arguments.context, arguments.pools.whole.state, arguments.diagnostics,
        arguments.context.patches[position.block], Layout::coordinates(position.cell),
        arguments.shifts == nullptr ? Point<3>{} : arguments.shifts[item]);
    for (int k = 0; k < found.size; ++k) arguments.values[k * arguments.count + item] = found[k];
  }
};

}  // namespace hugoniot
