#include "stepping/workspace.hpp"

#include <algorithm>

#include "base/mpi.hpp"
#include "base/stopwatch.hpp"

namespace hugoniot {

void Workspace::sum_entered(std::span<Clock> clocks) const {
  if (spec().counted_flows() == 0) return;
  std::vector<Bits> words;
  for (const Clock& clock : clocks) {
    for (const auto& [high, low] : clock.findings.entered) words.insert(words.end(), {high, low});
  }
  mpi::reduce(words, MPI_SUM);
  for (auto next = words.begin(); Clock & clock : clocks) {
    for (FixedPoint& sum : clock.findings.entered) sum = {*next++, *next++};
  }
}

void Workspace::merge_findings(int level) const {
  if (mpi::size() == 1) return;
  Clock clock = read_clock(level);
  Findings& found = clock.findings;
  const std::array places{&found.bad_cell, &found.bad_ghost, &found.bad_source};
  const auto flag = [](bool value) { return value ? 1.0 : 0.0; };
  std::array all{flag(*places[0] != nowhere),
                 flag(*places[1] != nowhere),
                 flag(*places[2] != nowhere),
                 flag(found.newly_marked != 0),
                 found.rate,
                 found.inflow_rate,
                 flag(found.needs_global_step != 0)};
  {
    const Profile::Span span = profile().on_host("wait for the reduction");
    const ScopeTimer timer(merging_seconds_);
    mpi::reduce(all, MPI_MAX);
    sum_entered({&clock, 1});
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (all[i] > 0) *places[i] = std::min(*places[i], elsewhere);
  }
  found.newly_marked = all[3] > 0 ? 1 : 0;
  found.rate = all[4];
  found.inflow_rate = all[5];
  found.needs_global_step = all[6] > 0 ? 1 : 0;
  write_clock(clock, level);
}

}  // namespace hugoniot
