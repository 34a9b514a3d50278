#pragma once

#include "device/array.hpp"
#include "kernels/arguments.hpp"
#include "mesh/mesh.hpp"

namespace hugoniot {

/// A mesh's tables on the device.
struct DeviceTables {
  struct Layers {
    DeviceArray<Layer> sent;
    DeviceArray<Layer> received;
  };

  DeviceTables(Device& device, int ghost_width);

  /// The queue must be idle. Without `overlap`, every patch counts as part of the skeleton.
  void upload(Queue& queue, const Tables& tables, const std::vector<Deposit>& shares, bool overlap);

  DeviceArray<Patch> patches;
  DeviceArray<BoundarySlab> slabs;
  DeviceArray<Diagonals> diagonals;
  DeviceArray<BoundaryStrip> strips;
  DeviceArray<Jump> jumps;
  DeviceArray<Deposit> deposits;
  std::vector<Layers> halos;

  /// The rows again for the sweeps: those of the skeleton, and then those of the enclave.
  const Patch* skeleton = nullptr;
  Index skeleton_size = 0;
  Index enclave_size = 0;

 private:
  DeviceArray<Patch> reordered_;
};

}  // namespace hugoniot
