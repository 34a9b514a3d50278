// What kernels work on: some of a rank's patches, with their tables and pools on one device.
#pragma once

#include <span>

#include "mesh/forest/mesh.hpp"
#include "state/pools.hpp"
#include "stepping/runtime.hpp"

namespace hugoniot {

/// The spans lie in a device's memory.
struct DeviceTables {
  std::span<const Patch> patches;
  /// The rows again for the sweeps: those that messages wait for, and the rest.
  std::span<const Patch> skeleton;
  std::span<const Patch> enclave;
  std::span<const BoundarySlab> slabs;
  std::span<const Diagonals> diagonals;
  std::span<const BoundaryStrip> strips;
  std::span<const Jump> jumps;
  std::span<const Deposit> deposits;
};

class KernelQueue;

struct Part {
  const KernelQueue& kernel_queue;
  const Tables& on_host;
  DeviceTables tables;
  /// For a launch over all its patches.
  Context context;
  Pools pools;
  /// What the profile calls its skeleton.
  std::string_view group;

  Queue& queue() const;
  const Case& spec() const;
  const Domain& domain() const { return spec().domain; }
  unsigned char* marks() const { return static_cast<unsigned char*>(pools[marks_pool]); }
  StateArrays state(Pool unknowns) const { return pools.state(unknowns); }

  Index patch_count() const { return std::ssize(tables.patches); }
  Index cell_count() const { return patch_count() * domain().patch_cells(); }
  /// On the sides of its patches that have finer neighbours.
  Index coarse_side_cells() const {
    return (on_host.own_coarse_jumps >> (domain().dim - 1)) * domain().face_cells();
  }
};

}  // namespace hugoniot
