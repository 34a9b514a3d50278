#pragma once

#include "methods/lines/line_stepper.hpp"

namespace hugoniot {

/// The stepper for DG, which adds mortars at level jumps and the subcell limiter.
///
/// The limiter runs after the whole step. Every stage's input is still stored, so the flux through
/// a troubled element's face can be recomputed, and no flux needs storing.
class DgStepper : public LineStepper {
 public:
  DgStepper(const Workspace& workspace, int time_order);

  std::vector<Stage> stages(const Step& step) const override;
  void adopt(Index steps) const override;

  /// Each round limits the elements that the correction of their fluxes has left inadmissible.
  bool begin_repair(const Step& /*step*/) const override { return is_limited_; }
  void repair(const Step& step, int round) const override;
  std::string what_has_failed() const override;

 protected:
  void add_to_cells(const Part& part, const LineSweep& sweep) const override;
  static void add_mortars(const Part& part, LineArguments arguments);

 private:
  void add_limiter(std::vector<Stage>& stages, const Step& step, int round) const;
  LineArguments arguments_of_limiter(const Part& part, const Step& step, int round) const;
  void recompute(const Part& part, const Step& step, int round) const;

  bool is_limited_;
};

}  // namespace hugoniot
