#pragma once

#include "device/device.hpp"
#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// The memory that a rank may take, which is an equal share of what was free at the start.
class MemoryBudget {
 public:
  struct Need {
    double on_device;
    /// The host's bytes exclude `on_device`, even if the device is the host.
    double on_host;
  };

  /// Collective. Throws InputError if not even the coarsest mesh fits.
  MemoryBudget(const Case& spec, const Device& device);

  /// Whether the case lets its state leave the device, and that would make room.
  bool may_offload() const;

  /// Returns whether the mesh must be streamed, or may be if that proves better. Collective.
  bool may_stream(const Mesh& mesh) const { return could_stream(mesh) && spec_.lets_stream(); }
  /// Like `may_stream`, but ignores that "auto" streams only with a fixed time step.
  bool could_stream(const Mesh& mesh) const;

  bool device_is_host() const { return device_is_host_; }
  double device_limit() const { return least_of(on_device_); }
  double host_limit() const { return least_of(on_host_); }

  /// Returns the device memory for output buffers and the case's data tables.
  double fixed_device_bytes() const;
  /// Returns the device memory for cells that output fetches from the host, and for small buffers.
  double fetching_bytes() const;
  /// Returns the host memory of p4est and the tables.
  double forest_bytes(const MeshSize& size) const;
  Need resident_need(const MeshSize& size) const;
  /// Returns the host memory of an offloaded state, without the batches and their buffers.
  double offloaded_host_bytes(const MeshSize& size) const;

  /// Returns a text such as "needs 2 GiB of memory, but only 1 GiB is available on the host", or ""
  /// if the need fits.
  std::string shortage(const Need& need) const;
  bool holds(const Need& need) const;

 private:
  struct Limit {
    double bytes;
    std::string where;
  };

  static double least_of(const std::vector<Limit>& limits);
  double pool_bytes(const MeshSize& size) const;
  std::string least_streamed_shortage(const MeshSize& size) const;
  std::string least_shortage(const MeshSize& size) const;

  const Case& spec_;
  bool device_is_host_;
  std::vector<Limit> on_device_;
  std::vector<Limit> on_host_;
};

}  // namespace hugoniot
