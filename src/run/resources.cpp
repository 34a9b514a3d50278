#include "run/resources.hpp"

#include <future>
#include <limits>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/system.hpp"
#include "device/registry.hpp"
#include "schemes/finite_volume.hpp"
#include "schemes/programs.hpp"

namespace hugoniot {
namespace {

/// Of p4est and the table on the host, in the worst case of a tree for each patch.
constexpr double host_bytes_per_patch = 800;

void require(const Case& spec, double needed, double available, std::string_view where) {
  if (needed <= available) return;
  fail<InputError>("{}: the case needs {} of memory, but only {} is available {}",
                   spec.domain.cells_origin, format_bytes(needed), format_bytes(available), where);
}

}  // namespace

std::unique_ptr<Device> open_device_for(const Case& spec) {
  if (mpi::size() > 1) {
    fail<InputError>("a run takes one MPI rank, not {}; start it without mpirun", mpi::size());
  }
  try {
    return open_device(spec.compute.device, spec.compute.threads);
  } catch (const DeviceUnavailable& reason) {
    fail<InputError>("{}: '{}' is unavailable: {}; 'hugoniot devices' lists what there is",
                     spec.compute.device_origin, spec.compute.device, reason.what());
  }
}

double device_bytes(const Case& spec) {
  const MeshSize size = mesh_size(spec.domain, ghost_width(spec.scheme));
  const int state = spec.equation.variables.unknown_count() * spec.compute.real_bytes();
  const int repair_mark = 1;
  const double per_cell = FiniteVolume::pool_count(spec.scheme) * state + repair_mark;
  const double staging = (spec.output.probes.empty() ? 1 : 2) * Workspace::staging_bytes;
  return size.blocks * spec.domain.patch_cells() * per_cell + size.patches * sizeof(Patch) +
         size.slabs * sizeof(BoundarySlab) + staging;
}

void check_fit(const Case& spec, const Device& device) {
  const double on_device = device_bytes(spec);
  const double patches = mesh_size(spec.domain, ghost_width(spec.scheme)).patches;
  if (spec.compute.device_memory) {
    require(spec, on_device, *spec.compute.device_memory, "under compute.device_memory");
  }
  if (!device.shares_host_memory()) {
    require(spec, on_device, device.available_memory(), "on the " + device.description());
  }
  require(spec, patches * host_bytes_per_patch + (device.shares_host_memory() ? on_device : 0),
          available_host_memory(), "on the host");
  // p4est counts the faces of a rank's leaves in 32 bits.
  constexpr int most_patches = std::numeric_limits<int>::max() / 8;
  if (patches > most_patches) {
    fail<InputError>("{}: {:.3g} patches are over the limit of {}; use larger ones",
                     spec.domain.cells_origin, patches, most_patches);
  }
}

Binaries build_kernels(const Case& spec, const Compiler& compiler,
                       const std::function<std::string(const Compiler&, const Program&)>& build) {
  auto problem =
      std::async(std::launch::async, [&] { return build(compiler, problem_program(spec)); });
  std::string scheme = build(compiler, scheme_program(spec, compiler.traversal()));
  return {std::move(scheme), problem.get()};
}

}  // namespace hugoniot
