#pragma once

#include "analysis/inflow.hpp"
#include "methods/fd/subcycling_stepper.hpp"

namespace hugoniot {

/// Returns the sides for `kernels/fd/side_dissipation.hpp`.
std::vector<int> sides_with_own_dissipation(const Case& spec);

/// The stepper for the differences of a flux. They oscillate at a jump, so it ends a run that has
/// one.
class FdStepper : public SubcyclingStepper {
 public:
  FdStepper(const Workspace& workspace, int time_order, double dissipation);

  std::string what_has_failed() const override;
  std::string objection_to_mesh(const Clock& clock) override;
  Index next_check(Index steps) const override;
  void check(const Clock& clock) override;

 private:
  LineArguments arguments(const Part& part, const LineSweep& sweep,
                          std::span<const Patch> rows) const override;
  void apply(const Part& part, const LineSweep& sweep, std::span<const Patch> rows) const override;
  std::string more_robust_methods() const override;
  const analysis::Inflow& inflow(const Clock& clock);
  bool awaits_signal(const Clock& clock);
  std::string fault_of_boundaries(const Clock& clock);
  void launch(const std::string& kernel, Pool state) const;
  std::vector<lines::FrontThreshold> find_thresholds(Pool state);

  const Case& spec_;
  double dissipation_;
  std::vector<int> adjusted_sides_;
  std::optional<analysis::Inflow> inflow_;
  DeviceArray<lines::Roughness> roughness_;
  DeviceArray<lines::FrontThreshold> thresholds_;
  DeviceArray<Point<3>> point_sources_;
  DeviceArray<Bits> front_;
};

}  // namespace hugoniot
