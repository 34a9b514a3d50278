#include "schemes/workspace.hpp"

#include <algorithm>

#include "base/mpi.hpp"
#include "base/stopwatch.hpp"

namespace hugoniot {

void Workspace::merge_findings() const {
  if (mpi::size() == 1) return;
  Clock clock = read_clock();
  Findings& found = clock.findings;
  const std::array places{&found.bad_cell, &found.bad_ghost, &found.bad_source};
  const auto flag = [](bool value) { return value ? 1.0 : 0.0; };
  std::array all{flag(*places[0] != nowhere),
                 flag(*places[1] != nowhere),
                 flag(*places[2] != nowhere),
                 flag(found.newly_marked != 0),
                 found.rate,
                 found.inflow_rate};
  {
    const Profile::Span span = profile().on_host("wait for the reduction");
    const ScopeTimer timer(merging_seconds_);
    mpi::reduce(all, MPI_MAX);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (all[i] > 0) *places[i] = std::min(*places[i], elsewhere);
  }
  found.newly_marked = all[3] > 0 ? 1 : 0;
  found.rate = all[4];
  found.inflow_rate = all[5];
  write_clock(clock);
}

}  // namespace hugoniot
