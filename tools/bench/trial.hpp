#pragma once

#include "run/solver.hpp"
#include "tools/bench/harness.hpp"

namespace hugoniot::bench {

/// Returns the text of an embedded case, by its path in the repository.
std::string_view bundled_case(std::string_view path);

/// Reads a case for the harness's device, with a step limit that no benchmark reaches.
Case read_benchmark(const Harness& harness, std::string_view text, Names settings);

/// A case that is set up on the harness's device.
struct Trial {
  Trial(const Harness& harness, std::string_view case_text, const Names& settings);

  void advance(Index steps);
  /// Checks that the conserved totals still equal those that `note_totals` recorded.
  void check_totals() const;
  void note_totals() { totals = solver.loop.snapshot().totals(); }

  double cells() const { return static_cast<double>(solver.workspace.mesh().all_cells()); }

  Case spec;
  double compile_seconds = 0;
  Solver solver;
  std::vector<double> totals;
};

}  // namespace hugoniot::bench
