// What kernels work on: some of a rank's patches, with their tables and pools on one device.
#pragma once

#include <span>

#include "mesh/forest/mesh.hpp"
#include "state/pools.hpp"
#include "stepping/runtime.hpp"

namespace hugoniot {

/// Views of a part's tables in a device's memory.
struct DeviceTables {
  /// All rows, to which the other tables refer.
  std::span<const Patch> patches{};
  /// The rows to work on: all of them, or those of one level.
  std::span<const Patch> rows{};
  /// The same rows, split for the sweeps into those that messages wait for and the rest.
  std::span<const Patch> skeleton{};
  std::span<const Patch> enclave{};
  std::span<const Patch> by_level{};
  std::span<const BoundarySlab> slabs{};
  std::span<const Diagonals> diagonals{};
  std::span<const BoundaryStrip> strips{};
  std::span<const Jump> jumps{};
  std::span<const Deposit> deposits{};
  std::span<const Surroundings> surroundings{};
  std::span<const Restriction> restrictions{};
};

class KernelQueue;

struct Part {
  const KernelQueue& kernel_queue;
  const Tables& on_host;
  DeviceTables tables;
  /// The context for a launch over `tables.rows`.
  Context context;
  Pools pools;
  /// The name of the part's skeleton in the profile.
  std::string_view group;

  /// Returns the patches of one level with that level's clock, or all for `every_level`.
  Part on_level(int level) const;
  /// Returns the context for a launch over slabs, jumps or deposits.
  Context context_of_lists() const {
    Context all = context;
    all.patches = tables.patches.data();
    return all;
  }

  Queue& queue() const;
  const Case& spec() const;
  const Domain& domain() const { return spec().domain; }
  unsigned char* marks() const { return static_cast<unsigned char*>(pools[marks_pool]); }
  StateArrays state(Pool unknowns) const { return pools.state(unknowns); }

  Index patch_count() const { return std::ssize(tables.rows); }
  Index cell_count() const { return patch_count() * domain().patch_cells(); }
  /// Returns the number of cells on the patch sides that have finer neighbours.
  Index coarse_side_cells() const {
    return (on_host.own_coarse_jumps >> (domain().dim - 1)) * domain().face_cells();
  }
};

}  // namespace hugoniot
