#pragma once

#include "stepping/part.hpp"

namespace hugoniot {

/// Owns the tables of a whole rank on its device.
class ResidentTables {
 public:
  struct Layers {
    Route route;
    DeviceArray<Layer> sent;
    DeviceArray<Layer> received;
  };

  explicit ResidentTables(Device& device);

  /// Uploads the tables; the queue must be idle. Without `overlap`, every patch is in the skeleton.
  void upload(Queue& queue, const Tables& tables, const std::vector<Deposit>& shares, bool overlap);

  DeviceTables view() const;
  /// Returns a halo of all patches. That of one level always has the full width.
  const Layers& halo(int width, int level) const {
    return level == every_level ? halos_[width - 1] : halos_of_levels_[level];
  }

 private:
  void upload(Queue& queue, const Halo& halo, std::vector<Layers>& list, std::size_t number);

  Device& device_;
  DeviceArray<Patch> patches_;
  DeviceArray<Patch> by_level_;
  DeviceArray<BoundarySlab> slabs_;
  DeviceArray<Diagonals> diagonals_;
  DeviceArray<BoundaryStrip> strips_;
  DeviceArray<Jump> jumps_;
  DeviceArray<Deposit> deposits_;
  DeviceArray<Surroundings> surroundings_;
  DeviceArray<Restriction> restrictions_;
  std::vector<Layers> halos_;
  std::vector<Layers> halos_of_levels_;
  DeviceArray<Patch> reordered_;
  std::span<const Patch> skeleton_;
  std::span<const Patch> enclave_;
};

}  // namespace hugoniot
