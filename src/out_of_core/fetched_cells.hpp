#pragma once

#include "device/buffer.hpp"
#include "mesh/forest/mesh.hpp"
#include "state/arrays.hpp"

namespace hugoniot {

/// Copies single cells of a state from the host to the device, for output. Entry n of a list
/// becomes cell n of a few records, unless it lies in a kept patch, which is on the device already.
class FetchedCells {
 public:
  FetchedCells(Device& device, const ArrayList& arrays) : arrays_(arrays), on_device_(device) {}

  static std::vector<Address> as_listed(const Mesh& mesh, Index kept_patches,
                                        std::vector<Address> positions);

  /// Returns an entry's address in the fetched records.
  static Address address_of_entry(const Mesh& mesh, Index entry);

  /// Returns a patch's block on the host, which stays valid until the next call.
  using Blocks = std::function<const char*(Pool pool, Index patch)>;
  /// Uploads and returns the records, for later work in that queue. Each block is requested once.
  void* fetch(const Mesh& mesh, Pool state, Index kept_patches, std::span<const Address> positions,
              const Blocks& block, Queue& queue);

 private:
  const ArrayList& arrays_;
  std::vector<char> gathered_;
  Buffer on_device_;
};

}  // namespace hugoniot
