#pragma once

#include "device/buffer.hpp"
#include "mesh/forest/mesh.hpp"
#include "state/arrays.hpp"

namespace hugoniot {

/// Brings single cells of a state on the host to the device, for output. Entry n of a list becomes
/// cell n of a few records, unless it is among the first patches, which are on the device already.
class FetchedCells {
 public:
  FetchedCells(Device& device, const ArrayList& arrays) : arrays_(arrays), on_device_(device) {}

  static std::vector<Address> as_listed(const Mesh& mesh, Index kept_patches,
                                        std::vector<Address> positions);

  /// In those records.
  static Address address_of_entry(const Mesh& mesh, Index entry);

  /// Gives a patch's block, which lasts until the next call.
  using Blocks = std::function<const char*(Pool pool, Index patch)>;
  /// Returns the records, for later work in that queue. It asks for each block once.
  void* fetch(const Mesh& mesh, Pool state, Index kept_patches, std::span<const Address> positions,
              const Blocks& block, Queue& queue);

 private:
  const ArrayList& arrays_;
  std::vector<char> gathered_;
  Buffer on_device_;
};

}  // namespace hugoniot
