#include "methods/fd/subcycling_stepper.hpp"

namespace hugoniot {

PoolBlend SubcyclingStepper::blend_of(const LevelStep& source, int known, StageValue wanted) const {
  PoolBlend blend{source.old};
  for (int stage = 0; const double weight : dense_output(time_order(), known, wanted)) {
    const Pool pool = ++stage == time_order() ? source.next : spare_pool(stage - 1);
    if (weight != 0) blend.terms.push_back({pool, weight});
  }
  return blend;
}

std::optional<PoolBlend> SubcyclingStepper::predict(const LevelStep& step, double tick) const {
  return blend_of(step, time_order(), {0, (tick - step.start) / step.planned, 0});
}

std::vector<LineSweep> SubcyclingStepper::sweeps(const Step& step) const {
  std::vector<LineSweep> all = LineStepper::sweeps(step);
  for (int stage = 0; stage < std::ssize(all); ++stage) {
    const auto value_from = [&](const LevelStep& source) {
      const double length = source.planned;
      return blend_of(source, source.start == step.start ? stage : time_order(),
                      {stage, (step.start - source.start) / length, step.planned / length});
    };
    NeighbourStates& neighbours = all[stage].neighbours;
    if (step.coarser) neighbours.coarser = value_from(*step.coarser);
    if (!step.finer.empty()) neighbours.finer = value_from(step.finer.front());
  }
  return all;
}

std::vector<Stage> SubcyclingStepper::stages(const Step& step) const {
  if (!step.is_local()) return LineStepper::stages(step);
  std::vector<Stage> all{{{.reads = {step.next}}, {}, [](const Part& /*part*/) {}}};
  if (step.is_cut()) {
    all[0] =
        blending(blend_of(step, time_order(), {0, 1.0 * step.length / step.planned, 0}), step.next);
    all[0].outputs = {{step.next, state_ghost_width(), 1}};
  }
  add_rate(all, step, !step.is_cut());
  return all;
}

NeighbourStates SubcyclingStepper::neighbours_at_end(const Step& step) const {
  NeighbourStates neighbours;
  if (step.coarser) neighbours.coarser = predict(*step.coarser, step.tick_at(1));
  if (!step.finer.empty()) neighbours.finer = PoolBlend{step.finer.back().next};
  return neighbours;
}

}  // namespace hugoniot
