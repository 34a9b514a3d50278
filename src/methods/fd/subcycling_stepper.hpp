#pragma once

#include "methods/lines/line_stepper.hpp"

namespace hugoniot {

/// The local steps of finite differences, with dense output at level jumps.
///
/// A local step takes all its stages in its opening. Levels that begin together go stage by stage,
/// and each forms the other's stage values from the stages so far.
class SubcyclingStepper : public LineStepper {
 public:
  using LineStepper::LineStepper;

  std::optional<PoolBlend> predict(const LevelStep& step, double tick) const override;

 private:
  std::vector<LineSweep> sweeps(const Step& step) const override;
  std::vector<Stage> opening(const Step& step) const override { return sweep_stages(step); }
  std::vector<Stage> stages(const Step& step) const override;
  NeighbourStates neighbours_at_end(const Step& step) const override;
  PoolBlend blend_of(const LevelStep& source, int known, StageValue wanted) const;
};

}  // namespace hugoniot
