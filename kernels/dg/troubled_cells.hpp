// The troubled-cell indicator of the a posteriori subcell limiter, applied to a step's result.
//
// An element is troubled if a node is inadmissible or empty, or a trace has the wrong sign. It is
// also troubled if it breaks a relaxed maximum principle or lies at a slow shock. These two tests
// run only where the solution jumps at a face, since a smooth solution may have new extrema.
#pragma once

#include "kernels/dg/galerkin.hpp"
#include "kernels/dg/maximum_principle.hpp"
#include "kernels/dg/slow_shock.hpp"

namespace hugoniot::dg {

/// Marks every node of a troubled element with the round's number, and reports the rate of the
/// other elements. After the first round, only inadmissible or empty nodes count.
template <class Layout>
class FindTroubledCells {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Nodes = Element<Layout>;
  /// Each node has two reals: its rate, and a flag for its line's jumps at the faces. The flag of
  /// an element's first node later holds whether the element is troubled.
  using Box = lines::Tile<Layout, lines::Needs{2, 1, 1, Layout::State::size, Layout::nodes}>;
  static constexpr int edge = Nodes::edge;
  static constexpr bool is_viscous =
      HasGradientFlux<typename Physics::Equation> && Physics::has_mass();
  /// The flag of a face whose trace has the wrong sign, which outweighs any sum of other flags. The
  /// flux at such a face is one-sided, and amplifies sound.
  static constexpr double broken_face = 1e6;

  /// Returns the smallest relative jump that triggers the tests. Advected fronts and weak shocks do
  /// not steepen, so they keep oscillating with jumps far smaller than a strong shock's.
  static constexpr double smallest_jump(int k, double front_scale) {
    if (Watched<Physics>::is_carried(k)) return 2e-4;
    return front_scale < 1 ? 2e-4 * front_scale : 0.005;
  }

 public:
  using Arguments = LineArguments;
  /// The maximum principle is rarely tested, so these launch bounds let it spill registers.
  static constexpr Shape shape = Box::WorkItems::shape_for(768);

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const FindTroubledCells find_troubled(arguments, group);
    find_troubled.find_rates();
    if (arguments.round == first_round) {
      lines::for_axes<Layout::dim>(
          [&](auto axis) { find_troubled.template find_jumps<decltype(axis)::value>(); });
    }
    find_troubled.judge();
    find_troubled.mark();
  }

 private:
  FindTroubledCells(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        stage_(arguments.stage),
        tile_(arguments, group),
        rates_(tile_.at_nodes()),
        flags_(rates_ + Box::node_stride) {}

  Address position(const Coordinates& within) const {
    return tile_.patch.start + Layout::offset(tile_.first + within);
  }

  void find_rates() const {
    const Physics physics(stage_.context.parameters);
    const auto inverse_spacing = Physics::inverse_spacing(stage_.context.grid);
    const auto before = Layout::view(stage_.base) + position({});
    const auto after = Layout::view(stage_.output) + position({});
    tile_.for_nodes([&](const Coordinates& within) {
      const auto q = after.load(Layout::offset(within));
      const bool is_empty =
          physics.holds_nothing(q) | physics.holds_nothing(before.load(Layout::offset(within)));
      const Real rate = physics.rate(q, inverse_spacing);
      rates_[Box::number(within)] = is_empty ? Real(inadmissible_rate) : rate;
      flags_[Box::number(within)] = 0;
    });
  }

  template <int Axis>
  void find_jumps() const {
    const Physics physics(stage_.context.parameters);
    const double front_scale = stage_.context.parameters.ranges->front_scale;
    const auto inverse_spacing = static_cast<Real>(stage_.context.grid.inverse_spacing[Axis] *
                                                   power_of_two(tile_.patch.level));
    Real* jumps = tile_.at_flux_points();
    using Lines = lines::Sheet<Box, Axis, lines::Source<Layout>>;
    Lines::for_each(tile_, {stage_.output}, [&](const Lines& sheet) {
      sheet.template each<1>([&](const lines::Place& place, const auto& at) {
        jumps[place.point] = jump_at_face(physics, at, front_scale, Axis, inverse_spacing);
      });
      sheet.for_jumps([&](int point) { jumps[point] = 0; });
      if constexpr (is_viscous) ignore_sides<Axis>(sheet, jumps);
      sheet.each([&](const lines::Place& place, const auto& /*at*/) {
        flags_[Box::number(place.within)] +=
            jumps[place.point] + jumps[place.point + Lines::point_step];
      });
    });
  }

  /// The values that a side prescribes to a slow flow may differ from the flow's for good.
  template <int Axis>
  void ignore_sides(const auto& sheet, Real* jumps) const {
    if ((tile_.patch.ends >> 2 * Axis & 3U) == 0) return;
    sheet.template each<1>([&](const lines::Place& place, const auto& /*at*/) {
      const int along = tile_.first[Axis] + place.within[Axis];
      const bool is_end =
          along % Layout::edge == 0 && (tile_.patch.ends >> side_of(Axis, along > 0) & 1U) != 0;
      if (is_end && jumps[place.point] < Real(broken_face)) jumps[place.point] = 0;
    });
  }

  /// Returns the relative jump of a shock that diffusion spreads over several nodes. Such jumps
  /// also arise at the edge of a wall, where the subcells would only thicken the boundary layer.
  static Real resolved_jump(const Physics& physics, const typename Layout::State& q, int axis,
                            Real inverse_spacing) {
    if constexpr (is_viscous) {
      const auto cell = physics.derive(q);
      const Real spread = physics.equation.max_diffusivity(cell) * inverse_spacing;
      return spread / (spread * Real(4) + physics.max_speed(cell, axis));
    }
    return 0;
  }

  /// Classifies the face below `at(0)`: 0 if it is smooth, 1 at a jump, or `broken_face`.
  static Real jump_at_face(const Physics& physics, const auto& at, double front_scale, int axis,
                           Real inverse_spacing) {
    const auto at_face = [&](const auto& towards) {
      using State = typename Layout::State;
      return Watched<Physics>::of(physics, Line<Real, edge>::template trace<State>(towards));
    };
    const auto below = at_face([&](int i) { return at(i - edge); });
    const auto above = at_face([&](int i) { return at(edge - 1 - i); });
    const Real resolved = min(resolved_jump(physics, at(-1), axis, inverse_spacing),
                              resolved_jump(physics, at(0), axis, inverse_spacing));
    bool good = true;
    bool is_broken = false;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Watched<Physics>::count; ++k) {
      const Real least =
          Real(smallest_jump(k, front_scale)) + (Watched<Physics>::is_carried(k) ? 0 : resolved);
      good &= fabs(above[k] - below[k]) <= least / 2 * fabs(above[k] + below[k]);
      if (Watched<Physics>::keeps_sign(k)) is_broken |= min(below[k], above[k]) < 0;
    }
    return is_broken ? Real(broken_face) : good ? Real(0) : Real(1);
  }

  void judge() const {
    constexpr int rows = Box::template elements<1>;
    tile_.work_group.template each<Box::template elements<0>, rows * Box::template elements<2>>(
        [&](int x, int row) {
          const Coordinates first = edge * Coordinates{x, row % rows, row / rows};
          const bool troubled = is_troubled(first);
          flags_[Box::number(first)] = troubled ? 1 : 0;
          if (troubled && faces_other_step(tile_.first + first)) {
            dialect::atomic_max(&stage_.context.clock->findings.needs_global_step, Bits{1});
          }
        });
  }

  /// Whether the element faces a level that takes other steps, whose old subcells are not at hand.
  bool faces_other_step(const Coordinates& first) const {
    bool found = false;
    for (int side = 0; side < 2 * Layout::dim; ++side) {
      found |= Layout::is_at_jump(tile_.patch, first, side, edge);
    }
    return found && stage_.context.level != every_level;
  }

  bool is_troubled(const Coordinates& first) const {
    Real rate = 0;
    Real jumps = 0;
    for (int row = 0; row < Nodes::face_nodes; ++row) {
      const int start = Box::number(first + Nodes::within(row * edge));
      for (int i = 0; i < edge; ++i) {
        rate = max(rate, rates_[start + i]);
        jumps += flags_[start + i];
      }
    }
    if (rate >= Real(inadmissible_rate) || jumps >= Real(broken_face)) return true;
    if (jumps > 0 && is_at_front(tile_.first + first)) return true;
    dialect::atomic_max(&stage_.context.clock->findings.rate,
                        rate_on_level(rate, tile_.patch.level));
    return false;
  }

  bool is_at_front(const Coordinates& first) const {
    bool found = !MaximumPrinciple<Layout>(stage_, tile_.patch, first).holds();
    HUGONIOT_ROLLED
    for (int n = 0; !found && n < Layout::dim * Nodes::face_nodes; ++n) {
      found = crosses_slow_shock<Layout>(stage_, tile_.patch, first, n / Nodes::face_nodes,
                                         n % Nodes::face_nodes);
    }
    return found;
  }

  void mark() const {
    unsigned char* marks = arguments_.marks + Layout::cell_number(position({}));
    Real* shown = static_cast<Real*>(arguments_.limited) + Layout::cell_number(position({}));
    const auto verdict = [&](const Coordinates& at) {
      return flags_[Box::number({at[0] / edge * edge, at[1] / edge * edge, at[2] / edge * edge})];
    };
    if (arguments_.round == first_round) {
      tile_.for_nodes([&](const Coordinates& within) {
        shown[Layout::offset(within)] = verdict(within);
        marks[Layout::offset(within)] = verdict(within) != 0 ? 1 : 0;
      });
      return;
    }
    tile_.for_nodes([&](const Coordinates& within) {
      const int cell = Layout::offset(within);
      if (verdict(within) == 0 || marks[cell] != 0) return;
      shown[cell] = 1;
      marks[cell] = static_cast<unsigned char>(arguments_.round);
      dialect::atomic_max(&stage_.context.clock->findings.newly_marked, Bits{1});
    });
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  Box tile_;
  Real* rates_;
  Real* flags_;
};

}  // namespace hugoniot::dg
