// A whole stage of the split form with gradient fluxes. Both work on the primitives and on their
// traces, so one kernel finds those once, and passes over the state once.
#pragma once

#include "kernels/dg/diffusion.hpp"
#include "kernels/dg/galerkin.hpp"
#include "kernels/lines/update.hpp"

namespace hugoniot::dg {

/// `Operator` is a `Galerkin` in split form, without a limiter or a non-conservative product.
template <class Operator>
class ViscousSweep {
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Flux = typename Physics::Flux;
  using Viscous = ViscousRow<Layout, true>;
  using Box = typename Viscous::Box;
  using Split = SplitLine<Physics, Layout::nodes>;
  static_assert(!Operator::has_paths && !Layout::shows_limiter);

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::shape();

  static void run(const Arguments& arguments, const Group& group) {
    const Viscous row(arguments, group);
    if (!arguments.stage.context.clock->running()) return;
    row.find_gradients();
    row.trace_ghosts();
    find_inviscid_losses(Operator(arguments), row);
    row.find_fluxes();
    row.find_losses();
    row.for_sums([&](const Coordinates& within, const Flux& loss) {
      row.box().template of_nodes<Flux>(0).store(Box::number(within), loss);
    });
    lines::Update<Box, Layout, Box::batch>::run(arguments, row.box());
  }

 private:
  /// The Riemann fluxes replace the outer traces, and the losses then replace both.
  static void find_inviscid_losses(const Operator& scheme, const Viscous& row) {
    const Physics& physics = scheme.physics();
    const auto riemann = [&](int end) { return row.template spare<Flux>(3 * end); };
    row.box().template for_ends<false>([&](const auto& line, int end) {
      const auto below = physics.from_primitives(row.traces(end, 0).load(line.number));
      const auto above = physics.from_primitives(row.traces(end, 1).load(line.number));
      riemann(end).store(line.number,
                         line.beside(end).weight * scheme.flux(below, above, line.axis));
    });
    row.box().template for_lines<false, false>([&](const auto& line) {
      Vector<typename Layout::State, Layout::nodes> w;
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < Layout::nodes; ++i) w[i] = row.primitives().load(line.node(i));
      const auto end = [&](int which) {
        return typename Split::End{row.traces(which, 1 - which).load(line.number),
                                   riemann(which).load(line.number)};
      };
      const auto losses = Split(physics, w).losses(end(0), end(1), line.axis);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < Layout::nodes; ++i) {
        row.template spare<Flux>(i).store(line.number, losses[i]);
      }
    });
  }
};

}  // namespace hugoniot::dg
