#pragma once

#include "methods/dg/dg_stepper.hpp"

namespace hugoniot {

/// Returns the number of flux defects, which are the mean of the flux minus the flux of the mean.
/// The Picard predictor has one for each axis. The Cauchy-Kovalevskaya predictor has none.
inline int count_defects(const Case& spec) {
  return spec.equation.has("is_linear") && !spec.equation.has("source") ? 0 : spec.domain.dim;
}

/// The ADER-DG step: a predictor, and one corrector sweep for each of its means over the step.
///
/// A local step needs no opening. It first predicts the coarser level's elements at the level jumps
/// over its own interval, and its mortars record their fluxes for that level's corrector.
class AderStepper : public DgStepper {
 public:
  explicit AderStepper(const Workspace& workspace)
      : DgStepper(workspace, 0),
        sweeps_(workspace.spec().scheme.stages),
        defects_(count_defects(workspace.spec())) {}

  std::vector<Stage> stages(const Step& step) const override;
  std::vector<Pool> written_by(const Step& step) const override {
    return {spare_pool(0), step.next};
  }

 private:
  std::vector<LineSweep> sweeps(const Step& step) const override;
  LineArguments arguments(const Part& part, const LineSweep& sweep,
                          std::span<const Patch> rows) const override;
  Access access_of(const LineSweep& sweep) const override;
  void add_to_cells(const Part& part, const LineSweep& sweep) const override;

  Pool mean_pool(int power, Pool next) const;
  Stage predictor(const Step& step) const;
  Stage predictor_of_coarser(const Step& step) const;

  int sweeps_;
  int defects_;
};

}  // namespace hugoniot
