#pragma once

#include "stepping/part.hpp"

namespace hugoniot {

/// Owns the tables of a whole rank on its device.
class ResidentTables {
 public:
  struct Layers {
    DeviceArray<Layer> sent;
    DeviceArray<Layer> received;
  };

  ResidentTables(Device& device, int ghost_width);

  /// Uploads the tables; the queue must be idle. Without `overlap`, every patch is in the skeleton.
  void upload(Queue& queue, const Tables& tables, const std::vector<Deposit>& shares, bool overlap);

  DeviceTables view() const;
  const Layers& halo(int width) const { return halos_[width - 1]; }

 private:
  DeviceArray<Patch> patches_;
  DeviceArray<BoundarySlab> slabs_;
  DeviceArray<Diagonals> diagonals_;
  DeviceArray<BoundaryStrip> strips_;
  DeviceArray<Jump> jumps_;
  DeviceArray<Deposit> deposits_;
  std::vector<Layers> halos_;
  DeviceArray<Patch> reordered_;
  std::span<const Patch> skeleton_;
  std::span<const Patch> enclave_;
};

}  // namespace hugoniot
