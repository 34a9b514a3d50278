#include "run/memory_budget.hpp"

#include <limits>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/system.hpp"
#include "schemes/finite_volume.hpp"

namespace hugoniot {
namespace {

/// Of p4est and the tables on the host. Every rank has all the trees, and a regrid has them twice.
constexpr double host_bytes_per_patch = 450;
constexpr double host_bytes_per_tree = 350;

double tree_count(const Domain& domain) {
  const auto [x, y, z] = Forest::trees_along_axes(domain);
  return 1.0 * x * y * z;
}

/// The least that any of the team finds free, shared out among them.
double share_of(double available, const mpi::Team& team) {
  return mpi::reduced(available, MPI_MIN, team.handle()) / team.size();
}

void check_counts(const Domain& domain, double own_patches) {
  // p4est counts the faces of a rank's leaves, and of all trees, in 32 bits.
  constexpr int most = std::numeric_limits<int>::max() / 8;
  if (own_patches > most) {
    fail<InputError>("{}: {:.3g} patches on a rank are over the limit of {}; use larger ones",
                     domain.cells_origin, own_patches, most);
  }
  if (tree_count(domain) > most) {
    fail<InputError>(
        "{}: {:.3g} trees are over the limit of {}; make the patches along each axis a multiple of "
        "2, 4 or 8",
        domain.cells_origin, tree_count(domain), most);
  }
}

}  // namespace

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
  check_counts(spec.domain, all.patches / ranks);
}

double MemoryBudget::device_bytes(const MeshSize& size) const {
  const int state = stencil_of(spec_).cell_values() * spec_.compute.real_bytes();
  const int repair_mark = 1;
  const double per_cell = FiniteVolume::pool_count(spec_.scheme) * state + repair_mark;
  const double besides = (spec_.output.probes.empty() ? 1 : 2) * Workspace::staging_bytes +
                         Sweeper::temporary_budget(spec_.compute, device_is_host_) +
                         static_cast<double>(spec_.lookups.size() * sizeof(double));
  const double of_mesh =
      size.blocks * spec_.domain.patch_cells() * per_cell + size.table_bytes + size.message_bytes;
  if (!spec_.refinement) return of_mesh + besides;
  return Buffer::slack * (of_mesh + size.patches * (sizeof(Bits) + sizeof(Transfer))) + besides;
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
  const double of_trees =
      tree_count(spec_.domain) * host_bytes_per_tree * (spec_.refinement ? 2 : 1);
  const double on_host = of_trees + size.patches * host_bytes_per_patch +
                         (device_is_host_ ? on_device : size.message_bytes);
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
