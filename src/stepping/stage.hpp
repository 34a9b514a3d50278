// A step is a list of stages. Each declares what it reads and writes, so an executor can run it
// wherever the state lives.
#pragma once

#include <functional>
#include <limits>

#include "stepping/part.hpp"
#include "stepping/step.hpp"

namespace hugoniot {

using Work = std::function<void(const Part&)>;

/// The pools that some work accesses. A part may lack the others, but any access to unknowns also
/// brings the fields.
struct Access {
  PoolSet reads{};
  /// The pools that are read with their ghost cells. The work must not change their unknowns.
  PoolSet reads_around{};
  /// The pools that are written. Each must be overwritten completely, unless it is also read.
  PoolSet writes{};
  /// The level whose patches the work gets. It writes no others.
  int level = every_level;

  bool loads(Pool pool) const {
    if (reads.has(pool) || reads_around.has(pool)) return true;
    return pool == fields_pool && !writes.has(pool) &&
           (reads.has_unknowns() || reads_around.has_unknowns() || writes.has_unknowns());
  }
};

/// A pool whose ghost cells a later stage reads.
struct GhostRequest {
  Pool pool;
  /// The number of layers of ghost cells.
  int width;
  /// The time of the pool's values, as a fraction of the step.
  double time;
  Contents contents = Contents::state;
};

/// One pass over all patches, or those of one level. It does nothing unless the clock runs.
struct Stage {
  Access access;
  std::vector<GhostRequest> outputs;
  /// Computes the part's skeleton, which the messages wait for.
  Work skeleton;
  /// Computes some patches of the enclave while the messages travel. If it is null, `skeleton` must
  /// compute all patches.
  std::function<void(const Part&, std::span<const Patch> rows)> enclave{};
  /// Runs once a part's outputs are complete, and reads no ghost cells unless it is resident.
  Work then = [](const Part& /*part*/) {};
  bool ends_step = false;

  /// Adds work to the end of `then`.
  void append(Work more);
  /// Has the stage begin by filling a pool's ghost cells at level jumps from those states, up
  /// to that many layers.
  void fill_jumps_first(Pool pool, const NeighbourStates& neighbours,
                        int width = std::numeric_limits<int>::max());

  /// Runs the whole stage on a part that has no enclave, and whose outputs get their ghost cells
  /// only when they are next read.
  void apply_to(const Part& part) const;
};

/// Returns a stage that writes a blend to a state, with the carried values of the blend's base.
Stage blending(const PoolBlend& blend, Pool output);

/// The pools of a kernel that computes output = base + length dt L(input).
struct StagePools {
  Pool base;
  Pool input;
  Pool output;
};

/// Returns a stage's arguments for those patches. `input_time` and `length` are fractions of the
/// step. With `checks`, the kernel reports its output's wave speeds and admissibility.
StageArguments stage_arguments(const Part& part, std::span<const Patch> rows, StagePools pools,
                               double input_time, double length, bool checks);

}  // namespace hugoniot
