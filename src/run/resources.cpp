#include "run/resources.hpp"

#include <limits>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/system.hpp"
#include "device/registry.hpp"
#include "schemes/finite_volume.hpp"

namespace hugoniot {
namespace {

/// Of p4est and the tables on the host, in the worst case of a tree for each patch.
constexpr double host_bytes_per_patch = 800;

/// The least that any of the team finds free, shared out among them.
double share_of(double available, const mpi::Team& team) {
  return mpi::reduced(available, MPI_MIN, team.handle()) / team.size();
}

void check_patch_count(const Case& spec, double patches) {
  // p4est counts the faces of a rank's leaves in 32 bits.
  constexpr int most_patches = std::numeric_limits<int>::max() / 8;
  if (patches <= most_patches) return;
  fail<InputError>("{}: {:.3g} patches on a rank are over the limit of {}; use larger ones",
                   spec.domain.cells_origin, patches, most_patches);
}

}  // namespace

std::unique_ptr<Device> open_device_for(const Case& spec) {
  const mpi::Team node = mpi::Team::on_node();
  const Placement placement{spec.compute.threads, node.split(allowed_cores()).size(), node.rank()};
  std::unique_ptr<Device> device;
  mpi::together([&] {
    try {
      device = open_device(spec.compute.device, placement);
    } catch (const DeviceUnavailable& reason) {
      fail<InputError>("{}: '{}' is unavailable: {}; 'hugoniot devices' lists what there is",
                       spec.compute.device_origin, spec.compute.device, reason.what());
    }
  });
  const std::string of_root = mpi::broadcast(device->back_end());
  mpi::together([&] {
    if (device->back_end() == of_root) return;
    fail<InputError>("{}: this rank finds '{}', but rank 0 finds '{}'; name one that all have",
                     spec.compute.device_origin, device->back_end(), of_root);
  });
  return device;
}

MemoryBudget::MemoryBudget(const Case& spec, const Device& device)
    : spec_(spec), device_is_host_(device.shares_host_memory()) {
  const mpi::Team node = mpi::Team::on_node();
  if (spec.compute.device_memory) {
    on_device_.push_back({*spec.compute.device_memory, "under compute.device_memory"});
  }
  if (!device_is_host_) {
    on_device_.push_back({share_of(device.available_memory(), node.split(device.identity())),
                          "on the " + device.description()});
  }
  on_host_ = {share_of(available_host_memory(), node), "on the host"};

  const MeshSize all = uniform_mesh_size(spec.domain, stencil_of(spec).ghost_width);
  const double ranks = mpi::size();
  require({all.patches / ranks, all.blocks / ranks, all.table_bytes / ranks},
          spec.domain.cells_origin + ": the case");
  check_patch_count(spec, all.patches / ranks);
}

double MemoryBudget::device_bytes(const MeshSize& size) const {
  const int state = spec_.equation.variables.unknown_count() * spec_.compute.real_bytes();
  const int repair_mark = 1;
  const double per_cell = FiniteVolume::pool_count(spec_.scheme) * state + repair_mark;
  const double staging = (spec_.output.probes.empty() ? 1 : 2) * Workspace::staging_bytes;
  const double of_mesh =
      size.blocks * spec_.domain.patch_cells() * per_cell + size.table_bytes + size.message_bytes;
  if (!spec_.refinement) return of_mesh + staging;
  return Buffer::slack * (of_mesh + size.patches * (sizeof(Bits) + sizeof(Transfer))) + staging;
}

std::string MemoryBudget::own_shortage(const MeshSize& size) const {
  const auto in_words = [](double needed, const Limit& limit) {
    return fmt::format("needs {} of memory{}, but only {} is available {}", format_bytes(needed),
                       mpi::size() > 1 ? fmt::format(" on rank {}", mpi::rank()) : "",
                       format_bytes(limit.bytes), limit.where);
  };
  const double on_device = device_bytes(size);
  for (const Limit& limit : on_device_) {
    if (on_device > limit.bytes) return in_words(on_device, limit);
  }
  const double on_host =
      size.patches * host_bytes_per_patch + (device_is_host_ ? on_device : size.message_bytes);
  return on_host > on_host_.bytes ? in_words(on_host, on_host_) : "";
}

std::string MemoryBudget::shortage(const MeshSize& size) const {
  return mpi::first_text(own_shortage(size));
}

void MemoryBudget::require(const MeshSize& size, const std::string& subject) const {
  const std::string problem = shortage(size);
  if (!problem.empty()) fail<InputError>("{} {}", subject, problem);
}

}  // namespace hugoniot
