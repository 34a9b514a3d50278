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
  /// ADER's input is the mean over the step that is weighted by (1 - t)^this.
  int power = 0;
};

/// The method of lines: a step is a sweep for each stage of a Runge-Kutta method.
class LineStepper : public Stepper {
 public:
  /// If the last sweep `is_amended`, it cannot find the rate of the step's result.
  LineStepper(const Workspace& workspace, int time_order, bool is_amended);

  std::vector<Stage> stages(Index steps) const override;
  std::vector<Pool> written_by_step(Index steps) const override;
  void adopt(Index steps) const override;
  std::string what_has_failed() const override;
  std::string fault_of_mesh(const Clock& clock) override;

 protected:
  static const LineKernels& kernels(const Part& part) { return method_kernels<LineKernels>(part); }

  virtual std::vector<LineSweep> sweeps(Index steps) const;
  virtual LineArguments arguments(const Part& part, const LineSweep& sweep,
                                  std::span<const Patch> rows) const;
  virtual Access access_of(const LineSweep& sweep) const;
  /// Adds what acts at level jumps and at point sources, all of which lie in the skeleton.
  virtual void add_to_cells(const Part& part, const LineSweep& sweep) const;
  /// The methods that take a medium which is too rough for this one, for a message.
  virtual std::string sturdier_methods() const { return R"("fv")"; }

  /// The sweeps of the step after `steps`.
  std::vector<Stage> sweep_stages(Index steps) const;
  /// Has the medium limit the rate of the step's result.
  void limit_by_medium(std::vector<Stage>& stages, Index steps) const;

  /// Of the whole run, as far as that is known.
  double duration(const Clock& clock) const;
  /// The variable and the cell that the first rank has found; empty if none has.
  std::string in_words(Bits found, const std::vector<Component>& variables, Index steps) const;
  bool medium_is_rough() const { return medium_is_rough_; }

 private:
  Stage stage_of(const LineSweep& sweep) const;

  int time_order_;
  MediumSurvey medium_;
  bool sweep_checks_;
  bool medium_is_rough_ = false;
};

}  // namespace hugoniot
