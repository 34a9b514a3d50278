// One stage of a tensor-product scheme (DG or finite differences), on any device:
//
//     output = base + sum_j shares[j] (earlier[j] - base) + length dt L(input)
//
// For each axis, the work-group first computes the lines' *flux points*, and from them each node's
// *loss*, which is that axis's part of -L. A mortar adds the fluxes at level jumps later.
//
// The `Operator` is made from the arguments and the patch. It has these members, where
// `at(distance)` gives a node of the line and `point(distance)` a flux point:
//
//   FluxPoint, extra_points, reach   what the first pass stores, and how far it reads
//   source(axis), physics()          where the line's values come from, and the equation
//   flux_point<Axis>(at)             the flux point of an element, which may lie past the last
//   losses<Axis>(at, point)          what each node of an element loses, times the element's width
//   loss<Axis>(at, point, node)      the same for one node, which is used if `is_by_node`
//   shares_points                    if false, each element computes the points that it needs
//   adds_source                      whether the stage adds the equation's source term
//   is_branch_free, On<Layout>       whether lines may run in SIMD lanes, and the operator there
#pragma once

#include "kernels/core/parts.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/lines/sheet.hpp"
#include "kernels/lines/simd_lanes.hpp"

namespace hugoniot::lines {

template <class Scalar>
class Sweep {
  using Layout = typename Scalar::Layout;
  using Word = typename Layout::Real;
  static_assert(Layout::Geometry::is_uniform());
  static constexpr int point_reals =
      Scalar::shares_points ? sizeof(typename Scalar::FluxPoint) / sizeof(Word) : 0;
  static constexpr bool uses_lanes =
      wants_lanes<typename Layout::Physics> && Scalar::is_branch_free;
  static constexpr bool is_by_node = Scalar::is_by_node;
  using Box =
      Tile<Layout, Needs{Layout::Physics::unknowns, point_reals, Scalar::extra_points,
                         Scalar::Source::Values::size, Scalar::reach, uses_lanes, is_by_node}>;

  static constexpr int simd_lanes =
      uses_lanes ? most_lanes<Word>(Box::template size<0>, Box::template size<1>) : 1;
  /// The layout that the sweep computes in, which may have SIMD lanes.
  using Cells = typename Choice<(simd_lanes > 1), InSimdLanes<Layout, simd_lanes>, Layout>::Type;
  using Operator = typename Scalar::template On<Cells>;
  using Physics = typename Cells::Physics;
  using Real = typename Cells::Real;
  using State = typename Cells::State;
  using Flux = typename Physics::Flux;
  using FluxPoint = typename Operator::FluxPoint;
  using From = typename Operator::Source;

  /// The number of resident threads leaves each the registers for a line: 64, 128 or 255.
  static constexpr int line_bytes = Layout::nodes * sizeof(typename From::Values);
  static constexpr int resident_threads = line_bytes > 320 || is_by_node ? 256
                                          : line_bytes > 48              ? 512
                                                                         : 1024;

  /// How many nodes a GPU's thread finishes together, so that their loads overlap.
  static constexpr int choose_batch() {
    constexpr int spare_bytes = (216 << 10) / resident_threads;
    int batch = is_alone || is_by_node || Layout::dim == 1 ? 1 : Layout::nodes;
    while (batch > 1 && (Layout::nodes % batch != 0 || 2 * batch * sizeof(Flux) > spare_bytes)) {
      --batch;
    }
    return batch;
  }
  static constexpr int batch = choose_batch();
  /// Whether the earlier stages are added in separate passes. A CPU's loops vectorise only then,
  /// and a large system's states do not fit the registers together. For a small system, a GPU hides
  /// memory latency by adding them in the final pass.
  static constexpr bool blends_apart = is_alone || is_by_node;
  static constexpr bool has_source = HasSource<typename Physics::Equation> && Operator::adds_source;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::WorkItems::shape_for(resident_threads);

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Sweep sweep(arguments, group);
    for_axes<Layout::dim>([&](auto axis) { sweep.template cross<decltype(axis)::value>(); });
    HUGONIOT_ROLLED
    for (int term = 0; blends_apart && term < arguments.terms; ++term) sweep.blend(term);
    if constexpr (is_by_node && has_source) sweep.add_source();
    sweep.finish();
    if (is_alone && arguments.stage.checks) sweep.report_rates();
  }

 private:
  Sweep(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        stage_(arguments.stage),
        tile_(arguments, group),
        length_(stage_.length * stage_.context.clock->step) {}

  Strided<FluxPoint, Word, Box::point_stride, Real> points() const {
    return {tile_.at_flux_points()};
  }
  Strided<Flux, Word, Box::node_stride, Real> losses() const { return {tile_.at_nodes()}; }
  Address origin() const { return tile_.patch.start + Layout::offset(tile_.first); }

  template <int Axis>
  void cross() const {
    const Operator scheme(arguments_, tile_.patch);
    const auto factor =
        static_cast<Real>(length_ * power_of_two(tile_.patch.level) / Layout::nodes *
                          stage_.context.grid.inverse_spacing[Axis]);
    using Lines = Sheet<Box, Axis, From>;
    Lines::for_each(tile_, scheme.source(Axis), [&](const Lines& sheet) {
      if constexpr (Operator::shares_points) fill_points<Axis>(scheme, sheet);
      sheet.template accumulate<Flux>(factor, [&](const Place& place, const auto& at) {
        const auto points = points_from<Axis>(scheme, sheet, place, at);
        if constexpr (is_by_node) {
          return scheme.template loss<Axis>(at, points, place.node);
        } else {
          return scheme.template losses<Axis>(at, points);
        }
      });
    });
  }

  /// Returns the function `point(distance)`, which gives an element's flux points.
  template <int Axis>
  auto points_from(const Operator& scheme, const auto& sheet, const Place& place,
                   const auto& at) const {
    return [&](int distance) {
      if constexpr (Operator::shares_points) {
        return points().load(place.point + distance * Sheet<Box, Axis, From>::point_step);
      } else {
        const int face = distance * Layout::nodes;
        const FluxPoint point =
            scheme.template flux_point<Axis>([&](int i) { return at(face + i); });
        const bool is_empty = Layout::nodes > 1 && sheet.is_jump(place.within[Axis] + face);
        return select<Real>(is_empty, FluxPoint{}, point);
      }
    };
  }

  template <int Axis>
  void fill_points(const Operator& scheme, const auto& sheet) const {
    sheet.template each<Operator::extra_points>([&](const Place& place, const auto& at) {
      points().store(place.point, scheme.template flux_point<Axis>(at));
    });
    if constexpr (Layout::nodes > 1) sheet.for_jumps([&](int point) { points().store(point, {}); });
  }

  /// Returns a function that gives an earlier stage's contribution. That is taken relative to the
  /// base, so that the rounding of the shares does not make totals drift.
  auto gain_of(int term) const {
    const auto earlier = Cells::view(arguments_.earlier[term]) + origin();
    const auto share = static_cast<Real>(arguments_.shares[term]);
    return [=](int cell, const State& base) {
      return share * Physics::unknowns_of(earlier.load(cell) - base);
    };
  }

  void blend(int term) const {
    const auto base = Cells::view(stage_.base) + origin();
    const auto gain = gain_of(term);
    const auto sums = losses();
    tile_.template for_nodes<simd_lanes>([&](const Coordinates& within) {
      const int cell = Layout::offset(within);
      const int node = Box::number(within);
      sums.store(node, sums.load(node) - gain(cell, base.load(cell)));
    });
  }

  /// Returns the function `whole_loss(loss, within)`, which subtracts the source from `loss()`. It
  /// calls `loss()` last, so that the loss holds no registers while the source is evaluated.
  auto with_source(const Physics& physics) const {
    const auto input = Cells::view(stage_.input) + origin();
    return [&, input, grid = stage_.context.grid, length = static_cast<Real>(length_),
            time = stage_.context.clock->time_at(stage_.input_time)](const auto& loss,
                                                                     const Coordinates& within) {
      if constexpr (has_source) {
        const auto cell = physics.derive(input.load(Layout::offset(within)));
        const auto x = Layout::centre(grid, tile_.patch, tile_.first + within);
        const Flux gain = length * Physics::unknowns_of(physics.equation.source(cell, x, time));
        return loss() - gain;
      } else {
        return loss();
      }
    };
  }

  void add_source() const {
    const Operator scheme(arguments_, tile_.patch);
    const auto whole_loss = with_source(scheme.physics());
    const auto sums = losses();
    tile_.for_nodes([&](const Coordinates& within) {
      const int node = Box::number(within);
      sums.store(node, whole_loss([&] { return sums.load(node); }, within));
    });
  }

  void finish() const {
    const Operator scheme(arguments_, tile_.patch);
    const auto whole_loss = with_source(scheme.physics());
    const auto base = Cells::view(stage_.base) + origin();
    const auto output = Cells::view(stage_.output) + origin();
    const auto sums = losses();
    tile_.template for_batches<batch, simd_lanes>([&](const auto& for_nodes) {
      Vector<State, batch> q{};
      Vector<Flux, batch> loss{};
      for_nodes([&](int n, const Coordinates& within, int cell) {
        q[n] = base.load(cell);
        loss[n] = sums.load(Box::number(within));
      });
      HUGONIOT_ROLLED
      for (int term = 0; !blends_apart && term < arguments_.terms; ++term) {
        const auto gain = gain_of(term);
        for_nodes(
            [&](int n, const Coordinates&, int cell) { loss[n] = loss[n] - gain(cell, q[n]); });
      }
      for_nodes([&](int n, const Coordinates& within, int cell) {
        const Flux all = is_by_node ? loss[n] : whole_loss([&] { return loss[n]; }, within);
        for (int k = 0; k < Flux::size; ++k) q[n][k] -= all[k];
        output.store_unknowns(cell, q[n]);
      });
      if constexpr (!is_alone) {
        if (stage_.checks) report_rate_of(scheme.physics(), q);
      }
    });
  }

  void report(double rate) const {
    dialect::atomic_max(&stage_.context.clock->findings.rate,
                        rate_on_level(rate, tile_.patch.level));
  }

  void report_rate_of(const Physics& physics, const Vector<State, batch>& states) const {
    const auto inverse_spacing = Physics::inverse_spacing(stage_.context.grid);
    Real rate = 0;
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < batch; ++n) rate = max(rate, physics.rate(states[n], inverse_spacing));
    report(rate);
  }

  void report_rates() const {
    const typename Layout::Physics physics(stage_.context.parameters);
    const auto inverse_spacing = physics.inverse_spacing(stage_.context.grid);
    const auto output = Layout::view(stage_.output) + origin();
    Vector<Word, Box::template size<0>> rates{};
    tile_.for_nodes([&](const Coordinates& within) {
      const Word rate = physics.rate(output.load(Layout::offset(within)), inverse_spacing);
      rates[within[0]] = max(rates[within[0]], rate);
    });
    for (int x = 0; x < rates.size; ++x) report(rates[x]);
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  Box tile_;
  double length_;
};

}  // namespace hugoniot::lines
