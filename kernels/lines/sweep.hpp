// One stage of a scheme that works along lines, on any device. For each axis the team first fills
// the lines' slots, and then makes of those what each node loses.
//
// The `Operator` has:
//     Slot, extra_slots, reach;
//     Source source(axis);
//     Slot slot<Axis>(at(distance));  // of an element, which may be past the last
//     Vector<Flux, nodes> losses<Axis>(at(distance), slot(distance));  // times the element's width
//     constexpr bool adds_source;
//     physics();
#pragma once

#include "kernels/lines/sheet.hpp"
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
  using From = typename Operator::Source;
  using Box = Tile<Layout, Needs{Physics::unknowns, sizeof(Slot) / sizeof(Real),
                                 Operator::extra_slots, From::Values::size, Operator::reach}>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::Crew::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Sweep sweep(arguments, group);
    for_axes<Layout::dim>([&](auto axis) { sweep.template cross<decltype(axis)::value>(); });
    for (int n = 0; n < arguments.terms; ++n) {
      sweep.blend(arguments.earlier[n], arguments.shares[n]);
    }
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
    const Strided<Slot, Real, Box::slot_stride> slots{tile_.at_slots()};
    const auto factor =
        static_cast<Real>(length_ * power_of_two(tile_.patch.level) / Layout::nodes *
                          stage_.context.grid.inverse_spacing[Axis]);
    using Lines = Sheet<Box, Axis, From>;
    Lines::for_each(tile_, scheme.source(Axis), [&](const Lines& sheet) {
      sheet.template each<Operator::extra_slots>([&](const Place& place, const auto& at) {
        slots.store(place.slot, scheme.template slot<Axis>(at));
      });
      // Those get their fluxes from a mortar.
      if constexpr (Layout::nodes > 1) sheet.for_jumps([&](int slot) { slots.store(slot, {}); });
      sheet.template accumulate<Flux>(factor, [&](const Place& place, const auto& at) {
        return scheme.template losses<Axis>(
            at, [&](int distance) { return slots.load(place.slot + distance * Lines::slot_step); });
      });
    });
  }

  Index origin() const { return tile_.patch.start + Layout::offset(tile_.first); }

  /// As a change of the base, so that the rounding of the shares does not make totals drift.
  void blend(const void* pool, double share) const {
    const auto base = Layout::view(stage_.base) + origin();
    const auto earlier = Layout::view(pool) + origin();
    const Strided<Flux, Real, Box::node_stride> losses{tile_.at_nodes()};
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
    const Strided<Flux, Real, Box::node_stride> losses{tile_.at_nodes()};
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
