// The diagnostics of an equation of second order: in cells, at points, and their norms.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fd/jets.hpp"
#include "kernels/fd/stencils.hpp"

namespace hugoniot::fd {

template <class Layout>
inline constexpr int diagnostic_count =
    Components{}.with(Layout::Physics::Equation::diagnostics, Layout::dim).count;

template <class Layout>
struct DiagnoseCells : EachStencil<Layout> {
  using Arguments = DiagnosisArguments;
  using Base = EachStencil<Layout>;
  using Physics = typename Base::Cells::Physics;
  static constexpr int count = diagnostic_count<Layout>;

  static void run(const Arguments& arguments, const Group& group) {
    const Physics physics(arguments.padded.context.parameters);
    auto* all = static_cast<typename Layout::Real*>(arguments.diagnostics);
    Base::for_cells(arguments.padded, group,
                    [&](Index row, int cell, const auto& d, const auto& x) {
                      const auto q = d.template state<typename Physics::State>();
                      store_members<count, typename Base::Real>(
                          all + row * count * Layout::cells + cell, Layout::cells,
                          physics.equation.diagnose(physics.derive(q), d, x));
                    });
  }
};

/// An item is a point, whose jets must be there.
template <class Layout>
struct DiagnosePoints : EachItem<DiagnosePoints<Layout>, PointArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const PointArguments& arguments, Index item) {
    const Physics physics(arguments.padded.context.parameters);
    const Jets<Physics> d{arguments.jets + item * Layout::State::size};
    Vector<typename Layout::Real, Layout::dim> x{};
    for (int axis = 0; axis < Layout::dim; ++axis) x[axis] = arguments.points[item].x[axis];
    const auto found = physics.equation.diagnose(physics.derive(d.state()), d, x);
    for (int k = 0; k < found.size; ++k) arguments.diagnostics[item * found.size + k] = found[k];
  }
};

/// An item is one diagnostic in one plane of a patch.
template <class Layout>
struct SumSquares : EachItem<SumSquares<Layout>, SquareSumArguments> {
  using Box = padding::PaddedLayout<Layout>;
  static constexpr int count = diagnostic_count<Layout>;
  static constexpr int planes = Layout::cells / Layout::plane_cells;

  static void apply(const SquareSumArguments& arguments, Index item) {
    const Padded& padded = arguments.found.padded;
    const Index row = item / (count * planes);
    const int first = static_cast<int>(item / count % planes) * Layout::plane_cells;
    const auto* values = static_cast<const typename Layout::Real*>(arguments.found.diagnostics) +
                         (row * count + item % count) * Layout::cells;
    double sum = 0;
    for (int cell = first; cell < first + Layout::plane_cells; ++cell) {
      const int offset = Box::offset(Layout::coordinates(cell));
      const double value = values[cell];
      if (*Box::view(padded, row).address(offset, arguments.unknown) > arguments.least) {
        sum += value * value;
      }
    }
    arguments.sums[item] = sum * Layout::relative_volume(padded.context.patches[row]);
  }
};

}  // namespace hugoniot::fd
