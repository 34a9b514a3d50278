#pragma once

#include "methods/lines/line_kernels.hpp"
#include "methods/lines/medium_survey.hpp"
#include "methods/lines/runge_kutta.hpp"
#include "stepping/stepper.hpp"

namespace hugoniot {

struct LineSweep : RungeKuttaStage {
  StagePools pools;
  bool is_last;
  Contents of_input = Contents::state;
  Contents of_output = Contents::state;
  /// ADER's input is the mean over the step that is weighted by (1 - t)^power.
  int power = 0;
  Step step{};
  /// The neighbouring levels at the time of the input, if a local step has ghost cells at jumps.
  NeighbourStates neighbours{};
};

/// The method of lines: a step is a sweep for each stage of a Runge-Kutta method.
class LineStepper : public Stepper {
 public:
  /// `is_amended` means that later passes change the last sweep's result, and hence its rate.
  LineStepper(const Workspace& workspace, int time_order, bool is_amended);

  std::vector<Stage> stages(const Step& step) const override;
  std::vector<Pool> written_by(const Step& step) const override;
  void adopt(Index steps) const override;
  bool finds_rate() const override { return true; }
  std::string what_has_failed() const override;
  std::string objection_to_mesh(const Clock& clock) override;

 protected:
  static const LineKernels& kernels(const Part& part) { return method_kernels<LineKernels>(part); }

  virtual std::vector<LineSweep> sweeps(const Step& step) const;
  virtual LineArguments arguments(const Part& part, const LineSweep& sweep,
                                  std::span<const Patch> rows) const;
  /// Launches a sweep over some patches.
  virtual void apply(const Part& part, const LineSweep& sweep, std::span<const Patch> rows) const;
  virtual Access access_of(const LineSweep& sweep) const;
  /// Adds what acts at level jumps and at point sources, all of which lie in the skeleton.
  virtual void add_to_cells(const Part& part, const LineSweep& sweep) const;
  /// Names the methods that can handle a medium too rough for this one, for an error message.
  virtual std::string more_robust_methods() const { return R"("fv")"; }

  /// Returns a stage for each sweep of the step.
  std::vector<Stage> sweep_stages(const Step& step) const;
  /// Adds the passes that find the rate of the step's result, as far as its last sweep has not.
  void add_rate(std::vector<Stage>& stages, const Step& step, bool is_sweeps_result = true) const;
  void limit_by_method(const Part& part, Pool state) const override {
    medium_.limit_step(part, state);
  }
  /// Returns the neighbouring levels' states at the end of a local step, if it needs ghost cells.
  virtual NeighbourStates neighbours_at_end(const Step& /*step*/) const { return {}; }
  /// Adds the pass that raises the rate of the step's result where the medium couples nodes.
  void limit_by_medium(std::vector<Stage>& stages, const Step& step) const;

  /// Returns the duration of the whole run, as far as it is known.
  double duration(const Clock& clock) const;
  /// Describes the variable and the cell found by the first rank that found one, or returns "".
  std::string in_words(Bits found, const std::vector<Component>& variables, Index steps) const;
  int time_order() const { return time_order_; }
  bool medium_is_rough() const { return medium_is_rough_; }

 private:
  Stage stage_of(const LineSweep& sweep) const;

  int time_order_;
  MediumSurvey medium_;
  bool sweep_checks_;
  bool medium_is_rough_ = false;
};

}  // namespace hugoniot
