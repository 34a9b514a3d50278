// One stage of a scheme that works along lines, on any device. For each axis the team first fills
// the lines' slots, and then makes of those what each node loses.
//
// The `Operator` has:
//     Slot, extra_slots;
//     Slot slot<Axis>(lines, at);  // of the element that begins there, which may be past the last
//     Vector<Flux, nodes> losses<Axis>(lines, at, slot(distance));  // times the width of a cell
//     constexpr bool adds_source;
//     physics();
#pragma once

#include "kernels/lines/tile.hpp"
#include "kernels/parts.hpp"
#include "kernels/physics.hpp"

namespace hugoniot::lines {

template <class Operator>
class Sweep {
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Flux = typename Physics::Flux;
  using Slot = typename Operator::Slot;
  using Box = Tile<Layout, Physics::unknowns, sizeof(Slot) / sizeof(Real), Operator::extra_slots>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::Crew::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Sweep sweep(arguments, group);
    for_axes<Layout::dim>([&](auto axis) { sweep.template cross<decltype(axis)::value>(); });
    for (int n = 0; n < arguments.terms; ++n)
      sweep.blend(arguments.earlier[n], arguments.shares[n]);
    sweep.finish();
    if (arguments.stage.checks) sweep.report_rate();
  }

 private:
  Sweep(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        stage_(arguments.stage),
        tile_(arguments, group),
        length_(stage_.length * stage_.context.clock->step) {}

  template <int Axis>
  void cross() const {
    const Operator scheme(arguments_);
    const Lines<Layout, Axis> lines(tile_.patch);
    const Coordinates first = tile_.first;
    const auto slots = tile_.template at_slots<Slot>();
    const auto losses = tile_.template at_nodes<Flux>();
    const auto factor = static_cast<Real>(length_ * power_of_two(tile_.patch.level) *
                                          stage_.context.grid.inverse_spacing[Axis]);
    constexpr int elements = Box::template elements<Axis>;
    tile_.template for_lines<Axis, elements + Operator::extra_slots>(
        [&](const Coordinates& within, int slot) {
          slots.store(slot, scheme.slot(lines, first + within));
        });
    tile_.template for_lines<Axis, elements>([&](const Coordinates& within, int slot) {
      const auto found = scheme.losses(lines, first + within, [&](int distance) {
        return slots.load(slot + distance * Box::template lines<Axis>);
      });
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < Layout::nodes; ++i) {
        const int node = Box::number(within) + i * Box::number(on_line(Axis, 1, 0, 0));
        losses.store(node, Axis == 0 ? factor * found[i] : losses.load(node) + factor * found[i]);
      }
    });
  }

  Index origin() const { return tile_.patch.start + Layout::offset(tile_.first); }

  /// As a change of the base, so that the rounding of the shares does not make totals drift.
  void blend(const void* pool, double share) const {
    const auto base = Layout::view(stage_.base) + origin();
    const auto earlier = Layout::view(pool) + origin();
    const auto losses = tile_.template at_nodes<Flux>();
    const auto factor = static_cast<Real>(share);
    tile_.for_nodes([&](const Coordinates& within) {
      const int cell = Layout::offset(within);
      const Flux gain = Physics::unknowns_of(earlier.load(cell) - base.load(cell));
      losses.store(Box::number(within), losses.load(Box::number(within)) - factor * gain);
    });
  }

  void finish() const {
    const Operator scheme(arguments_);
    const Physics& physics = scheme.physics();
    const auto base = Layout::view(stage_.base) + origin();
    const auto input = Layout::view(stage_.input) + origin();
    const auto output = Layout::view(stage_.output) + origin();
    const auto losses = tile_.template at_nodes<Flux>();
    const Grid grid = stage_.context.grid;
    const double time = stage_.context.clock->time_at(stage_.input_time);
    const auto length = static_cast<Real>(length_);
    tile_.for_nodes([&](const Coordinates& within) {
      const int cell = Layout::offset(within);
      Flux loss = losses.load(Box::number(within));
      if constexpr (HasSource<typename Physics::Equation> && Operator::adds_source) {
        const auto x = Layout::centre(grid, tile_.patch, tile_.first + within);
        const auto source = physics.equation.source(physics.derive(input.load(cell)), x, time);
        loss = loss - length * Physics::unknowns_of(source);
      }
      auto q = base.load(cell);
      for (int k = 0; k < Flux::size; ++k) q[k] -= loss[k];
      Layout::store_unknowns(output, cell, q);
    });
  }

  void report_rate() const {
    const Physics physics(stage_.context.parameters);
    const auto inverse_spacing = Physics::inverse_spacing(stage_.context.grid);
    const auto output = Layout::view(stage_.output) + origin();
    const auto report = [&](double rate) {
      dialect::atomic_max(&stage_.context.clock->findings.rate,
                          rate_on_level(rate, tile_.patch.level));
    };
    Vector<Real, is_alone ? Box::template size<0> : 1> rates{};
    tile_.for_nodes([&](const Coordinates& within) {
      const Real rate = physics.rate(output.load(Layout::offset(within)), inverse_spacing);
      if constexpr (is_alone) {
        rates[within[0]] = max(rates[within[0]], rate);
      } else {
        report(rate);
      }
    });
    for (int x = 0; is_alone && x < rates.size; ++x) report(rates[x]);
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  Box tile_;
  double length_;
};

}  // namespace hugoniot::lines
