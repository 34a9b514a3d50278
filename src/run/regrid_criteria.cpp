#include "run/regrid_criteria.hpp"

#include <algorithm>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

/// Returns the steps in which the fastest wave crosses the margin along one axis.
int interval_for(const Refinement& rule, double crossing_rate, double step) {
  if (rule.every) return *rule.every;
  const double cells_in_step = mpi::reduced(crossing_rate, MPI_MAX) * step;
  if (!(cells_in_step > 0)) return Proposal::short_interval;
  return static_cast<int>(std::clamp(rule.margin / cells_in_step, 1.0, 4.0 * rule.margin));
}

/// Returns whether some patch is far too coarse, or there is no margin yet to hold what may come.
bool mesh_lags(const Mesh& mesh, const std::vector<Bits>& tags, const std::vector<int>& levels) {
  bool is_urgent = false;
  bool is_tagged = false;
  for (int number = 0; const Bits tag : tags) {
    is_urgent |= (tag & tag::urgent) != 0 && levels[number] > mesh.leaves().leaf(number).level;
    is_tagged |= (tag & tag::refine) != 0;
    ++number;
  }
  return mpi::any(is_urgent) || !mpi::any(is_tagged);
}

}  // namespace

Proposal propose(const Workspace& workspace, const Refinement& rule, Tagger& tagger, double time,
                 double step, Coarsening coarsening) {
  const auto [tags, crossing_rate] = tagger.findings(time);
  Proposal proposal{.interval = interval_for(rule, crossing_rate, step)};
  proposal.horizon = time + proposal.interval * step;
  Range times{time, std::min(proposal.horizon, workspace.spec().time.end.value_or(HUGE_VAL))};
  // Many levels too early would cost many fine steps, so the run stops for such a zone instead.
  if (const std::optional<Range> start = tagger.abrupt_start(times)) {
    times.upper = start->lower;
    proposal.zone_start = start->upper;
  }
  proposal.ranges = tagger.level_ranges(times);
  proposal.levels = wanted_levels(workspace.mesh(), tags, coarsening, proposal.ranges);
  if (!rule.every && rule.follows_solution && mesh_lags(workspace.mesh(), tags, proposal.levels)) {
    proposal.interval = std::min(proposal.interval, Proposal::short_interval);
  }
  return proposal;
}

bool falls_short_of_zones(const Mesh& old, const Adaptation& plan, const Proposal& proposal) {
  return mpi::any(!proposal.ranges.empty() &&
                  std::ranges::any_of(plan.transfers, [&](const Transfer& transfer) {
                    const int level = old.leaves().leaf(transfer.source).level + transfer.change;
                    const LevelRange& range = proposal.ranges[transfer.source];
                    return (transfer.change > 0 && level < range.lowest) ||
                           (transfer.change < 0 && level > range.highest);
                  }));
}

}  // namespace hugoniot
