#pragma once

#include "analysis/checks.hpp"
#include "run/time_loop.hpp"

namespace hugoniot {

/// Checks a user's equation at intervals, on a sample of the states that the run has reached. It
/// does not change the solution.
class EquationWatch {
 public:
  EquationWatch(const Case& spec, const TimeLoop& loop);

  /// Runs the check if it is due. Collective; throws NumericalError.
  void look_if_due();
  void limit(Goal& goal) const;

 private:
  std::vector<analysis::CellRow> sample_rows() const;
  std::string fault_of(const analysis::HostEquation& equation,
                       const std::vector<analysis::CellRow>& rows) const;

  const Case& spec_;
  const TimeLoop& loop_;
  std::optional<analysis::HostEquation> equation_;
  Index due_;
};

}  // namespace hugoniot
