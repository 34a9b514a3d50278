#pragma once

#include "methods/lines/line_stepper.hpp"

namespace hugoniot {

/// The stepper for finite differences. They oscillate at a jump, so it ends a run that has one.
///
/// A local step takes all its stages in its opening. Levels that begin together go stage by stage,
/// and each forms the other's stage values from the stages so far.
class FdStepper : public LineStepper {
 public:
  FdStepper(const Workspace& workspace, int time_order, double dissipation);

  std::optional<PoolBlend> predict(const LevelStep& step, double tick) const override;
  std::string what_has_failed() const override;
  std::string objection_to_mesh(const Clock& clock) override;
  Index next_check(Index steps) const override;
  void check(const Clock& clock) override;

 private:
  std::vector<Stage> opening(const Step& step) const override;
  std::vector<Stage> stages(const Step& step) const override;
  NeighbourStates neighbours_at_end(const Step& step) const override;
  PoolBlend blend_of(const LevelStep& source, int known, StageValue wanted) const;
  LineArguments arguments(const Part& part, const LineSweep& sweep,
                          std::span<const Patch> rows) const override;
  std::string more_robust_methods() const override;
  std::string fault_of_boundaries(const Clock& clock) const;
  void launch(const std::string& kernel, Pool state) const;
  std::vector<lines::FrontThreshold> find_thresholds(Pool state) const;

  const Case& spec_;
  double dissipation_;
  DeviceArray<lines::Roughness> roughness_;
  DeviceArray<lines::FrontThreshold> thresholds_;
  DeviceArray<Point<3>> point_sources_;
  DeviceArray<Bits> front_;
};

}  // namespace hugoniot
