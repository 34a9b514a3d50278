#include "stepping/memory_budget.hpp"

#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/system.hpp"
#include "stepping/part.hpp"

namespace hugoniot {
namespace {

/// The host memory of p4est and the tables. Every rank has all the trees, twice during a regrid.
constexpr double host_bytes_per_patch = 450;
constexpr double host_bytes_per_tree = 350;

double tree_count(const Domain& domain) {
  const auto [x, y, z] = Forest::trees_along_axes(domain);
  return 1.0 * x * y * z;
}

/// Returns an equal share of the least free memory that any rank of the team sees.
double share_of(double available, const mpi::Communicator& team) {
  return mpi::reduced(available, MPI_MIN, team.handle()) / team.size();
}

/// Returns the free memory less some headroom. An offloaded state takes all that it may, but the
/// driver rounds allocations up, and still needs room for the kernels and their stacks.
double without_headroom(double free) {
  return std::clamp(free - 0x1p28, free / 2, free * (31.0 / 32));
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
  using enum Compute::Residency;
  const bool must_stay = spec.compute.residency == resident;
  const mpi::Communicator node = mpi::Communicator::on_node();
  if (spec.compute.device_memory) {
    on_device_.push_back({*spec.compute.device_memory, "under compute.device_memory"});
  }
  if (!device_is_host_) {
    const double free = share_of(device.available_memory(), node.split(device.identity()));
    on_device_.push_back(
        {must_stay ? free : without_headroom(free), "on the " + device.description()});
  }
  if (!device_is_host_ && must_stay) {
    for (Limit& limit : on_device_) limit.where += ", and compute.residency forbids offloading";
  }
  if (spec.compute.host_memory) {
    on_host_.push_back({*spec.compute.host_memory, "under compute.host_memory"});
  }
  on_host_.push_back({share_of(available_host_memory(), node), "on the host"});

  const MeshSize all = uniform_mesh_size(spec.domain, stencil_of(spec).ghost_width);
  const double ranks = mpi::size();
  const MeshSize own{all.patches / ranks, all.blocks / ranks, all.table_bytes / ranks};
  const std::string problem = mpi::first_text(least_shortage(own));
  if (!problem.empty()) fail<InputError>("{}: the case {}", spec.domain.cells_origin, problem);
  check_counts(spec.domain, all.patches / ranks);
}

bool MemoryBudget::could_stream(const Mesh& mesh) const {
  return spec_.compute.residency == Compute::Residency::stream ||
         (spec_.considers_streaming() && mpi::any(!holds(resident_need(mesh.size()))));
}

bool MemoryBudget::may_offload() const {
  using enum Compute::Residency;
  return spec_.compute.residency == offload ||
         (spec_.compute.residency == automatic && !device_is_host_ && spec_.can_offload());
}

double MemoryBudget::least_of(const std::vector<Limit>& limits) {
  double least = HUGE_VAL;
  for (const Limit& limit : limits) least = std::min(least, limit.bytes);
  return least;
}

double MemoryBudget::fetching_bytes() const {
  constexpr double small_things = 16 << 10;
  const Index block = Index{spec_.domain.patch_cells()} * stencil_of(spec_).format.bytes();
  // A probe in an element needs all its nodes.
  const Index of_probes = std::ssize(spec_.output.probes) * spec_.domain.element_nodes() *
                          stencil_of(spec_).format.bytes();
  return Buffer::slack *
             static_cast<double>(std::max(spec_.compute.staging_bytes(), of_probes) + block) +
         small_things;
}

bool MemoryBudget::holds(const Need& need) const {
  return need.on_device <= device_limit() &&
         need.on_host + (device_is_host_ ? need.on_device : 0) <= host_limit();
}

double MemoryBudget::fixed_device_bytes() const {
  const Index staging = spec_.compute.staging_bytes();
  // A packed state's checkpoint needs buffers of whole patches, both packed and unpacked.
  const Index block =
      Index{spec_.domain.patch_cells()} * stencil_of(spec_).format.unpacked().bytes();
  const Index of_output = spec_.compute.is_packed() ? 2 * (staging + block) : staging;
  return static_cast<double>(of_output + (spec_.output.probes.empty() ? 0 : staging)) +
         static_cast<double>((spec_.lookups.size() + spec_.kernel_tables.size()) * sizeof(double) +
                             spec_.sampling_tree.size() * sizeof(int));
}

double MemoryBudget::pool_bytes(const MeshSize& size) const {
  const ArrayList arrays(spec_);
  return size.patches * static_cast<double>(arrays.bytes({1, 0})) +
         (size.blocks - size.patches) * static_cast<double>(arrays.bytes({0, 1}));
}

double MemoryBudget::forest_bytes(const MeshSize& size) const {
  return tree_count(spec_.domain) * host_bytes_per_tree * (spec_.refinement ? 2 : 1) +
         size.patches * host_bytes_per_patch;
}

MemoryBudget::Need MemoryBudget::resident_need(const MeshSize& size) const {
  double of_mesh = pool_bytes(size) + size.table_bytes + size.message_bytes;
  if (spec_.refinement) {
    of_mesh = Buffer::slack * (of_mesh + size.patches * (sizeof(Bits) + sizeof(Transfer)));
  }
  return {of_mesh + fixed_device_bytes(),
          forest_bytes(size) + (device_is_host_ ? 0 : size.message_bytes)};
}

double MemoryBudget::offloaded_host_bytes(const MeshSize& size) const {
  return forest_bytes(size) +
         (spec_.refinement ? Buffer::slack : 1) * (pool_bytes(size) + size.message_bytes);
}

std::string MemoryBudget::shortage(const Need& need) const {
  const double on_host = need.on_host + (device_is_host_ ? need.on_device : 0);
  for (const auto& [needed, limits] :
       {std::pair{need.on_device, &on_device_}, {on_host, &on_host_}}) {
    for (const Limit& limit : *limits) {
      if (needed <= limit.bytes) continue;
      return fmt::format("needs {} of memory{}, but only {} is available {}", format_bytes(needed),
                         mpi::size() > 1 ? fmt::format(" on rank {}", mpi::rank()) : "",
                         format_bytes(limit.bytes), limit.where);
    }
  }
  return "";
}

std::string MemoryBudget::least_streamed_shortage(const MeshSize& size) const {
  std::string of_forest = shortage({0, forest_bytes(size)});
  if (!of_forest.empty() || !spec_.compute.scratch.empty()) return of_forest;
  const double states = size.patches * static_cast<double>(ArrayList(spec_).bytes_of_two_states());
  const std::string in_memory = shortage({0, forest_bytes(size) + states});
  return in_memory.empty() ? "" : in_memory + "; name a folder for the state in compute.scratch";
}

/// Returns the shortage of memory that rules out a mesh before it is built, or "" if there is none.
std::string MemoryBudget::least_shortage(const MeshSize& size) const {
  using enum Compute::Residency;
  std::string offloaded = shortage({0, offloaded_host_bytes(size)});
  if (spec_.compute.residency == offload) return offloaded;
  if (spec_.compute.residency == stream) return least_streamed_shortage(size);
  std::string problem = shortage(resident_need(size));
  if (problem.empty() || (may_offload() && offloaded.empty())) return "";
  if (may_offload()) problem += "; offloaded, it " + offloaded;
  if (spec_.compute.residency == resident || !spec_.can_stream()) {
    return problem;
  }
  const std::string streamed = least_streamed_shortage(size);
  if (!streamed.empty()) return problem + "; streamed, it " + streamed;
  return spec_.lets_stream() ? "" : problem + "; compute.residency = \"stream\" may make room";
}

}  // namespace hugoniot
