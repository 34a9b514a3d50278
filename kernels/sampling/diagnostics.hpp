// An equation's diagnostics and a case's derived variables, which are functions of the state and
// its gradient. The state must be resident, and its ghost cells filled.
#pragma once

#include "kernels/core/components.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/fd/derivative.hpp"
#include "kernels/sampling/derived.hpp"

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
  Vector<typename Layout::State, Layout::Physics::vector_dim> gradient{};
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
  Layout::Physics::StateCurvature::make_covariant(gradient, q,
                                                  Layout::geometry(context.grid, patch, cell));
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

/// Returns the equation's diagnostics that the output has, and then the derived variables.
template <class Layout, class Results>
auto all_diagnostics(const MeasuredPoint<Layout>& point, const void* stored, double time) {
  using Derived = typename Results::Derived;
  Vector<double, Results::own_diagnostics + Derived::count> all{};
  if constexpr (Results::own_diagnostics > 0) {
    const auto own = diagnostics_at<Layout>(point.context, point.pool, stored, point.patch,
                                            point.at, point.shift);
    for (int k = 0; k < own.size; ++k) all[k] = own[k];
  }
  if constexpr (Derived::count > 0) {
    const auto derived = point.template measure<Derived>(point.state(), time);
    for (int k = 0; k < Derived::count; ++k) all[Results::own_diagnostics + k] = derived[k];
  }
  return all;
}

template <class Layout>
MeasuredPoint<Layout> sampled_point(const SampleArguments& arguments,
                                    const typename Layout::Physics& physics, Index item) {
  const Address position = arguments.cells[item];
  return {arguments.context,
          physics,
          arguments.pools.whole.state,
          arguments.context.patches[position.block],
          Layout::coordinates(position.cell),
          arguments.shifts == nullptr ? Point<3>{} : arguments.shifts[item]};
}

template <class Layout, class Results>
struct SampleDiagnostics : EachItem<SampleDiagnostics<Layout, Results>, SampleArguments> {
  static void apply(const SampleArguments& arguments, Index item) {
    const typename Layout::Physics physics(arguments.context.parameters);
    const auto found = all_diagnostics<Layout, Results>(
        sampled_point<Layout>(arguments, physics, item), arguments.diagnostics, arguments.time);
    for (int k = 0; k < found.size; ++k) arguments.values[k * arguments.count + item] = found[k];
  }
};

/// Adds the derived variables to the end of the row that `Record` writes.
template <class Layout, class Results>
struct RecordDerived : EachItem<RecordDerived<Layout, Results>, RecordArguments> {
  static void apply(const RecordArguments& arguments, Index item) {
    using Derived = typename Results::Derived;
    const SampleArguments& sample = arguments.sample;
    const Clock& clock = *sample.context.clock;
    if (!clock.running() || sample.cells[item].block == none) return;
    const typename Layout::Physics physics(sample.context.parameters);
    const auto point = sampled_point<Layout>(sample, physics, item);
    const auto found = point.template measure<Derived>(point.state(), clock.next_time);
    double* values = arguments.row(clock) + arguments.row_length - Derived::count * sample.count;
    for (int k = 0; k < Derived::count; ++k) values[k * sample.count + item] = found[k];
  }
};

}  // namespace hugoniot
