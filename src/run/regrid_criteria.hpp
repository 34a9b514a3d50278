#pragma once

#include "stepping/tagger.hpp"

namespace hugoniot {

/// What the criteria ask of a regrid, and when they should be asked again.
struct Proposal {
  /// The steps between regrids while the mesh lags behind the solution, as when a shock forms.
  static constexpr int short_interval = 4;

  /// The wanted level of each of the rank's patches, and the zones' bounds on it if there are any.
  std::vector<int> levels{};
  std::vector<LevelRange> ranges{};
  /// The most steps of the finest level until the next regrid.
  int interval = short_interval;
  /// The zones have been applied up to this time.
  double horizon = 0;
  /// The time at which a zone begins that asks for several levels at once.
  double zone_start = Clock::never;
};

/// Turns the tags that have been collected, and the zones, into a proposal. `step` is the length of
/// the finest level's next step. Collective.
Proposal propose(const Workspace& workspace, const Refinement& rule, Tagger& tagger, double time,
                 double step, Coarsening coarsening);

/// Returns whether the plan moves some patch towards its zones' bounds, but not all the way.
/// Collective.
bool falls_short_of_zones(const Mesh& old, const Adaptation& plan, const Proposal& proposal);

}  // namespace hugoniot
