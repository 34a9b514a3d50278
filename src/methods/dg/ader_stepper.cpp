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

/// Register j holds a fine step's mean flux with the weight (1 - s)^j in that step's time s. If the
/// step is the part from b - r to b of the coarse step, then 1 - t = (1 - b) + r (1 - s), and the
/// binomial theorem gives the mean with the weight (1 - t)^power.
Registers registers_of(const Part& part, const Step& step, int power) {
  Registers all{.own_start = part.state(step.old)};
  for (int substep = 0; const LevelStep& finer : step.finer) {
    const double share = 1.0 * finer.length / step.length;
    const double rest = 1 - 1.0 * (finer.start + finer.length - step.start) / step.length;
    double binomial = 1;
    for (int j = 0; j <= power; ++j) {
      all.read[all.terms] = step.registers.at(substep, j);
      all.shares[all.terms++] =
          (power + 1.0) / (j + 1) * binomial * std::pow(rest, power - j) * std::pow(share, j + 1);
      binomial *= (power - j) / (j + 1.0);
    }
    ++substep;
  }
  if (!step.coarser) return all;
  all.written = step.registers.at(step.substep(), power);
  all.coarser_start = part.state(step.coarser->old);
  return all;
}

}  // namespace

/// Returns the pool of a weighted mean. The Picard predictor stores a base in each sweep's output,
/// so each mean needs its own pool. So does a prediction for a finer level. Otherwise two pools
/// alternate.
Pool AderStepper::mean_pool(int power, Pool next) const {
  if (defects_ > 0 || workspace_.spec().may_step_locally()) {
    return spare_pool(power == 0 ? 0 : defects_ + power);
  }
  return power % 2 == 0 ? spare_pool(0) : next;
}

std::vector<LineSweep> AderStepper::sweeps(const Step& step) const {
  const Pool old = step.old;
  const Pool next = step.next;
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
                   power,
                   step});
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
  if (sweep.step.is_local()) access.reads.add(sweep.step.old);
  if (sweep.step.coarser) access.reads.add(sweep.step.coarser->old);
  return access;
}

void AderStepper::add_to_cells(const Part& part, const LineSweep& sweep) const {
  LineArguments all = arguments(part, sweep, part.tables.patches);
  if (sweep.step.is_local()) all.registers = registers_of(part, sweep.step, sweep.power);
  add_mortars(part, all);
  integrate_point_sources(part, all.stage, sweep.power);
}

Stage AderStepper::predictor(const Step& step) const {
  LineSweep first = sweeps(step).front();
  const Pool next = step.next;
  first.pools.base = step.old;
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
  for (const LineSweep& sweep : sweeps(step)) {
    if (defects_ > 0) stage.access.writes.add(sweep.pools.base);
  }
  return stage;
}

/// The first of two fine steps leaves the state at its end in the coarse step's free result.
Stage AderStepper::predictor_of_coarser(const Step& step) const {
  const LevelStep coarser = step.coarser.value_or(step);
  const Pool start = step.substep() == 0 ? coarser.old : coarser.next;
  const bool goes_on = step.substep() == 0 && step.length < coarser.planned;
  const auto predict = [this, step, coarser, start, goes_on](const Part& part) {
    const Profile::Span span = part.kernel_queue.span("predictor");
    LineArguments all =
        arguments(part, {{}, {start, start, coarser.next}, false}, part.tables.rows);
    all.stage.context.clock = workspace_.clock_of(step.level);
    for (int power = 0; power < sweeps_; ++power) {
      all.means[power] = part.state(mean_pool(power, {}));
    }
    if (!goes_on) all.stage.output = {};
    kernels(part).launch(kernels(part).predict_for_finer, part.patch_count(), all);
    all.stage.context.patches = part.tables.patches.data();
    if (goes_on) integrate_point_sources(part, all.stage, 0);
    for (int power = 0; power < sweeps_; ++power) {
      all.stage.output = all.means[power];
      integrate_point_sources(part, all.stage, power + 1);
    }
  };
  Stage stage{{.reads = {start}, .writes = {coarser.next}, .level = step.level - 1}, {}, predict};
  for (int power = 0; power < sweeps_; ++power) {
    stage.outputs.push_back(
        {mean_pool(power, {}), state_ghost_width(), 0.5, contents_of_mean(power)});
  }
  for (int axis = 0; axis < defects_; ++axis) {
    stage.outputs.push_back({defect_pool(axis), state_ghost_width(), 0.5, Contents::flux});
  }
  for (const GhostRequest& output : stage.outputs) stage.access.writes.add(output.pool);
  return stage;
}

std::vector<Stage> AderStepper::stages(const Step& step) const {
  std::vector<Stage> all = DgStepper::stages(step);
  all.insert(all.begin(), predictor(step));
  if (step.coarser) all.insert(all.begin(), predictor_of_coarser(step));
  return all;
}

}  // namespace hugoniot
