#pragma once

#include "bench/harness.hpp"
#include "run/solver.hpp"

namespace hugoniot::bench {

/// A case that is set up on the harness's device, with its first totals.
struct Trial {
  Trial(const Harness& harness, std::string_view case_text, const Names& settings);

  void advance(Index steps);
  void check_totals() const;

  double cells() const { return static_cast<double>(solver.workspace.mesh().all_cells()); }

  Case spec;
  double compile_seconds = 0;
  Solver solver;
  std::vector<double> totals;
};

}  // namespace hugoniot::bench
