// Ends a Runge-Kutta stage on a box whose first values at the nodes are the losses by the fluxes:
//
//     output = base + sum_j shares[j] (earlier[j] - base) + length dt S(input) - losses
#pragma once

#include "kernels/core/physics.hpp"
#include "kernels/lines/box.hpp"

namespace hugoniot::lines {

/// `Cells` is the layout to compute in, which may have SIMD lanes. A GPU's thread finishes `Batch`
/// nodes together, so that their loads overlap. With `IsByNode`, one state fills its registers.
template <class Box, class Cells, int Batch, bool AddsSource = true, bool IsByNode = false>
class Update {
  using Layout = typename Box::Layout;
  using Word = typename Layout::Real;
  using Physics = typename Cells::Physics;
  using Real = typename Cells::Real;
  using State = typename Cells::State;
  using Flux = typename Physics::Flux;

  static constexpr int simd_lanes = sizeof(Real) / sizeof(Word);
  /// Whether the earlier stages are added in separate passes. A CPU's loops vectorise only then,
  /// and a large system's states do not fit the registers together. For a small system, a GPU hides
  /// memory latency by adding them in the final pass.
  static constexpr bool blends_apart = is_alone || IsByNode;
  static constexpr bool has_source = HasSource<typename Physics::Equation> && AddsSource;

 public:
  static void run(const LineArguments& arguments, const Box& box) {
    const Update update(arguments, box);
    HUGONIOT_ROLLED
    for (int term = 0; blends_apart && term < arguments.terms; ++term) update.blend(term);
    if constexpr (IsByNode && has_source) update.add_source();
    update.finish();
    if (is_alone && arguments.stage.checks) update.report_rates();
  }

 private:
  Update(const LineArguments& arguments, const Box& box)
      : arguments_(arguments),
        stage_(arguments.stage),
        box_(box),
        length_(stage_.length * stage_.context.clock->step) {}

  Strided<Flux, Word, Box::node_stride, Real> losses() const { return {box_.at_nodes()}; }

  /// Returns a function that gives an earlier stage's contribution. That is taken relative to the
  /// base, so that the rounding of the shares does not make totals drift.
  auto gain_of(int term) const {
    const auto earlier = Cells::view(arguments_.earlier[term]) + box_.origin();
    const auto share = static_cast<Real>(arguments_.shares[term]);
    return [=](int cell, const State& base) {
      return share * Physics::unknowns_of(earlier.load(cell) - base);
    };
  }

  void blend(int term) const {
    const auto base = Cells::view(stage_.base) + box_.origin();
    const auto gain = gain_of(term);
    const auto sums = losses();
    box_.template for_nodes<simd_lanes>([&](const Coordinates& within) {
      const int cell = Layout::offset(within);
      const int node = Box::number(within);
      sums.store(node, sums.load(node) - gain(cell, base.load(cell)));
    });
  }

  /// Returns the function `whole_loss(loss, within)`, which subtracts the source from `loss()`. It
  /// calls `loss()` last, so that the loss holds no registers while the source is evaluated.
  auto with_source(const Physics& physics) const {
    const auto input = Cells::view(stage_.input) + box_.origin();
    return [&, input, grid = stage_.context.grid, length = static_cast<Real>(length_),
            time = stage_.context.clock->time_at(stage_.input_time)](const auto& loss,
                                                                     const Coordinates& within) {
      if constexpr (has_source) {
        const auto cell = physics.derive(input.load(Layout::offset(within)));
        const auto x = Layout::centre(grid, box_.patch, box_.first + within);
        const Flux gain = length * Physics::unknowns_of(physics.equation.source(cell, x, time));
        return loss() - gain;
      } else {
        return loss();
      }
    };
  }

  void add_source() const {
    const Physics physics(stage_.context.parameters);
    const auto whole_loss = with_source(physics);
    const auto sums = losses();
    box_.for_nodes([&](const Coordinates& within) {
      const int node = Box::number(within);
      sums.store(node, whole_loss([&] { return sums.load(node); }, within));
    });
  }

  void finish() const {
    const Physics physics(stage_.context.parameters);
    const auto whole_loss = with_source(physics);
    const auto base = Cells::view(stage_.base) + box_.origin();
    const auto output = Cells::view(stage_.output) + box_.origin();
    const auto sums = losses();
    box_.template for_batches<Batch, simd_lanes>([&](const auto& for_nodes) {
      Vector<State, Batch> q{};
      Vector<Flux, Batch> loss{};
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
        const Flux all = IsByNode ? loss[n] : whole_loss([&] { return loss[n]; }, within);
        for (int k = 0; k < Flux::size; ++k) q[n][k] -= all[k];
        output.store_unknowns(cell, q[n]);
      });
      if constexpr (!is_alone) {
        if (stage_.checks) report_rate_of(physics, q);
      }
    });
  }

  void report(double rate) const {
    dialect::atomic_max(&stage_.context.clock->findings.rate,
                        rate_on_level(rate, box_.patch.level));
  }

  void report_rate_of(const Physics& physics, const Vector<State, Batch>& states) const {
    const auto inverse_spacing = Physics::inverse_spacing(stage_.context.grid);
    Real rate = 0;
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < Batch; ++n) rate = max(rate, physics.rate(states[n], inverse_spacing));
    report(rate);
  }

  void report_rates() const {
    const typename Layout::Physics physics(stage_.context.parameters);
    const auto inverse_spacing = physics.inverse_spacing(stage_.context.grid);
    const auto output = Layout::view(stage_.output) + box_.origin();
    Vector<Word, Box::template size<0>> rates{};
    box_.for_nodes([&](const Coordinates& within) {
      const Word rate = physics.rate(output.load(Layout::offset(within)), inverse_spacing);
      rates[within[0]] = max(rates[within[0]], rate);
    });
    for (int x = 0; x < rates.size; ++x) report(rates[x]);
  }

  const LineArguments& arguments_;
  const StageArguments& stage_;
  const Box& box_;
  double length_;
};

}  // namespace hugoniot::lines
