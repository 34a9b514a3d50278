// A step is a list of stages. Each declares what it reads and writes, so an executor can run it
// wherever the state lives.
#pragma once

#include <functional>
#include "stepping/part.hpp"

namespace hugoniot {

using Work = std::function<void(const Part&)>;

/// The pools that some work touches. A part may lack the others, but has the fields with any
/// unknowns.
struct Access {
  PoolSet reads{};
  /// These are read with their ghost cells, so the work must not change their unknowns.
  PoolSet reads_around{};
  /// These are written whole, unless they are read too.
  PoolSet writes{};

  bool loads(Pool pool) const {
    if (reads.has(pool) || reads_around.has(pool)) return true;
    return pool == fields_pool && !writes.has(pool) &&
           (reads.has_unknowns() || reads_around.has_unknowns() || writes.has_unknowns());
  }
};

/// A pool whose ghost cells a later stage reads.
struct GhostRequest {
  Pool pool;
  /// In layers of cells.
  int width;
  /// Of the pool's values, as a fraction of the step.
  double time;
  Contents contents = Contents::state;
};

/// One pass over all patches. It does nothing unless the clock runs.
struct Stage {
  Access access;
  std::vector<GhostRequest> outputs;
  /// This takes the part's skeleton, which the messages wait for.
  Work skeleton;
  /// This takes some rows of the enclave while the messages travel. Without it, `skeleton` must
  /// take all patches.
  std::function<void(const Part&, std::span<const Patch> rows)> enclave{};
  /// This follows once a part's outputs are complete, and reads no ghost cells.
  Work then = [](const Part& /*part*/) {};
  bool ends_step = false;

  /// Does all of it on a part that has no enclave, and whose outputs get their ghost cells only
  /// when they are next read.
  void apply_to(const Part& part) const;
};

/// The pools of a kernel that finds output = base + length dt L(input).
struct StagePools {
  Pool base;
  Pool input;
  Pool output;
};

/// For those rows of the part. Both times are fractions of the step. A kernel that `checks` reports
/// the wave speeds of its output, and whether that is admissible.
StageArguments stage_arguments(const Part& part, std::span<const Patch> rows, StagePools pools,
                               double input_time, double length, bool checks);

}  // namespace hugoniot
