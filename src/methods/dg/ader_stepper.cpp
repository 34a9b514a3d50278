#include "methods/dg/ader_stepper.hpp"

#include <cmath>
#include "kernels/numerics/gauss.hpp"

namespace hugoniot {
namespace {

constexpr Pool defect_pool(int axis) { return spare_pool(1 + axis); }

Contents contents_of_mean(int power) {
  return power == 0 ? Contents::mean_over_step : Contents::weighted_mean;
}

/// Integrates the point sources over the step, with their weight (1 - t)^power in the output.
void integrate_point_sources(const Part& part, StageArguments stage, int power) {
  const GaussRule rule((part.spec().scheme.order + 1) / 2);
  for (int n = 0; n < rule.size; ++n) {
    stage.input_time = rule.node[n] + 0.5;
    stage.length = rule.weight[n] * std::pow(1 - stage.input_time, power);
    part.kernel_queue.added.add_to_cells(part, stage);
  }
}

}  // namespace

/// Returns the pool of a weighted mean. The Picard predictor stores a base in each sweep's output,
/// so each mean needs its own pool. With Cauchy-Kovalevskaya, two pools alternate.
Pool AderStepper::mean_pool(int power, Pool next) const {
  if (defects_ > 0) return spare_pool(power == 0 ? 0 : defects_ + power);
  return power % 2 == 0 ? spare_pool(0) : next;
}

std::vector<LineSweep> AderStepper::sweeps(Index steps) const {
  const Pool old = state_after(steps);
  const Pool next = other_state(old);
  std::vector<LineSweep> all;
  for (int power = sweeps_ - 1; power >= 0; --power) {
    const bool is_last = power == 0;
    const double length = 1.0 / (power + 1);
    const Pool output = is_last ? next : mean_pool(power - 1, next);
    all.push_back({{{}, length, 1.0 / (power + 2), length, is_last ? 1.0 : 0.0},
                   {defects_ > 0 ? output : old, mean_pool(power, next), output},
                   is_last,
                   contents_of_mean(power),
                   is_last ? Contents::state : contents_of_mean(power - 1),
                   power});
  }
  return all;
}

LineArguments AderStepper::arguments(const Part& part, const LineSweep& sweep,
                                     std::span<const Patch> rows) const {
  LineArguments all = DgStepper::arguments(part, sweep, rows);
  all.means[0] = part.state(spare_pool(0));
  for (int axis = 0; axis < defects_; ++axis) all.defects[axis] = part.state(defect_pool(axis));
  return all;
}

Access AderStepper::access_of(const LineSweep& sweep) const {
  Access access = DgStepper::access_of(sweep);
  for (int axis = 0; axis < defects_; ++axis) access.reads_around.add(defect_pool(axis));
  return access;
}

void AderStepper::add_to_cells(const Part& part, const LineSweep& sweep) const {
  const LineArguments all = arguments(part, sweep, part.tables.patches);
  add_mortars(part, all);
  integrate_point_sources(part, all.stage, sweep.power);
}

Stage AderStepper::predictor(Index steps) const {
  LineSweep first = sweeps(steps).front();
  const Pool next = state_after(steps + 1);
  first.pools.base = state_after(steps);
  first.pools.output = next;
  const auto predict = [this, first, next](const Part& part, std::span<const Patch> rows) {
    const Profile::Span span = part.kernel_queue.span("predictor");
    LineArguments all = arguments(part, first, rows);
    for (int power = 0; power <= first.power; ++power) {
      all.means[power] = part.state(mean_pool(power, next));
    }
    kernels(part).launch(kernels(part).predict, std::ssize(rows), all);
  };
  const auto skeleton = [this, first, predict](const Part& part) {
    predict(part, part.tables.skeleton);
    StageArguments to_mean = arguments(part, first, part.tables.patches).stage;
    to_mean.output = part.state(first.pools.input);
    integrate_point_sources(part, to_mean, first.power + 1);
  };
  Stage stage{{.reads = {first.pools.base}, .writes = {first.pools.input}},
              {{first.pools.input, state_ghost_width(), first.input_time, first.of_input}},
              skeleton,
              predict};
  for (int axis = 0; axis < defects_; ++axis) {
    stage.access.writes.add(defect_pool(axis));
    stage.outputs.push_back({defect_pool(axis), state_ghost_width(), 0.5, Contents::flux});
  }
  for (const LineSweep& sweep : sweeps(steps)) {
    if (defects_ > 0) stage.access.writes.add(sweep.pools.base);
  }
  return stage;
}

std::vector<Stage> AderStepper::stages(Index steps) const {
  std::vector<Stage> all = DgStepper::stages(steps);
  all.insert(all.begin(), predictor(steps));
  return all;
}

}  // namespace hugoniot
