#pragma once

#include "device/device.hpp"
#include "mesh/mesh.hpp"

namespace hugoniot {

/// The memory that a rank may take: its equal part of what was free at the start.
class MemoryBudget {
 public:
  /// Collective. Throws InputError if not even the coarsest mesh fits.
  MemoryBudget(const Case& spec, const Device& device);

  /// The most that a rank allocates on its device for such a mesh.
  double device_bytes(const MeshSize& size) const;

  /// Such as "needs 2 GiB of memory, but only 1 GiB is available on the host", for the first rank
  /// on which the mesh does not fit; else empty. Collective.
  std::string shortage(const MeshSize& size) const;

  /// Throws that as InputError. Collective.
  void require(const MeshSize& size, const std::string& subject) const;

 private:
  struct Limit {
    double bytes;
    std::string where;
  };

  std::string own_shortage(const MeshSize& size) const;

  const Case& spec_;
  bool device_is_host_;
  std::vector<Limit> on_device_;
  Limit on_host_;
};

}  // namespace hugoniot
