#include "out_of_core/stream/subdomain.hpp"

#include "base/mpi.hpp"

namespace hugoniot::stream {
namespace {

/// Marks every entry of a line that lies within `distance` of a marked entry.
void widen(char* line, int size, Index stride, bool wraps, int distance) {
  std::vector<char> before(size);
  for (int i = 0; i < size; ++i) before[i] = line[i * stride];
  for (const bool backwards : {false, true}) {
    int left = 0;
    for (int step = 0; step < (wraps ? 2 : 1) * size; ++step) {
      const int i = backwards ? size - 1 - step % size : step % size;
      left = before[i] != 0 ? distance + 1 : left - 1;
      if (left > 0) line[i * stride] = 1;
    }
  }
}

std::vector<Index> swap_lists(const std::vector<Index>& sent, int receiver, int sender) {
  const int count = static_cast<int>(sent.size());
  int coming = 0;
  MPI_Sendrecv(&count, 1, MPI_INT, receiver, 0, &coming, 1, MPI_INT, sender, 0, mpi::world(),
               MPI_STATUS_IGNORE);
  std::vector<Index> received(coming);
  MPI_Sendrecv(sent.data(), count, mpi::type_of<Index>(), receiver, 0, received.data(), coming,
               mpi::type_of<Index>(), sender, 0, mpi::world(), MPI_STATUS_IGNORE);
  return received;
}

}  // namespace

PatchBox Bounds::of_own(const Mesh& mesh) {
  if (mesh.patches().empty()) return {};
  const Spot first = spot_of_cell(mesh.domain(), mesh.patches()[0].first_cell);
  PatchBox box{first, first};
  for (const Patch& patch : mesh.patches()) {
    const Spot at = spot_of_cell(mesh.domain(), patch.first_cell);
    for (int axis = 0; axis < 3; ++axis) {
      box.lower[axis] = std::min(box.lower[axis], at[axis]);
      box.upper[axis] = std::max(box.upper[axis], at[axis] + 1);
    }
  }
  return box;
}

Bounds::Bounds(const Domain& domain, const PatchBox& of_own, int halo, bool is_tiled)
    : own(of_own), all(of_own) {
  for (int axis = 0; axis < 3 && own.count() > 0; ++axis) {
    const int count = patches_along(domain, axis);
    all.lower[axis] -= halo;
    all.upper[axis] += halo;
    const bool is_cut = axis == streamed_axis || (axis == tiled_axis && is_tiled);
    wraps[axis] = is_periodic(domain, axis) && !is_cut && all.size(axis) >= count;
    if (!is_periodic(domain, axis)) all = all.cut(axis, 0, count);
    if (!wraps[axis]) continue;
    all.lower[axis] = 0;
    all.upper[axis] = count;
  }
}

std::vector<char> near_own(const Mesh& mesh, const Bounds& bounds, int halo) {
  std::vector<char> marked(bounds.all.count());
  for (const Patch& patch : mesh.patches()) {
    marked[bounds.all.index_of(spot_of_cell(mesh.domain(), patch.first_cell))] = 1;
  }
  const PatchBox& box = bounds.all;
  Index stride = 1;
  for (int axis = 0; axis < 3; stride *= box.size(axis++)) {
    box.cut(axis, box.lower[axis], box.lower[axis] + 1).for_each([&](const Spot& start) {
      widen(&marked[box.index_of(start)], box.size(axis), stride, bounds.wraps[axis], halo);
    });
  }
  return marked;
}

Subdomain::Subdomain(const Mesh& mesh, const Bounds& bounds, int halo)
    : bounds_(bounds),
      counts_{patches_along(mesh.domain(), 0), patches_along(mesh.domain(), 1),
              patches_along(mesh.domain(), 2)},
      blocks_(bounds.all.count(), none) {
  const std::vector<char> is_near = near_own(mesh, bounds, halo);
  const auto for_near = [&](const auto& visit) {
    bounds.all.for_each([&](const Spot& at) {
      if (is_near[bounds.all.index_of(at)] != 0) visit(at);
    });
  };
  keys_.reserve(std::ranges::count(is_near, 1));
  for_near([&](const Spot& at) { keys_.push_back(key_of(at)); });
  std::ranges::sort(keys_);
  keys_.erase(std::ranges::unique(keys_).begin(), keys_.end());
  for_near([&](const Spot& at) { blocks_[bounds.all.index_of(at)] = find_block(at); });
  patches_.assign(keys_.size(), none);
  blocks_of_patches_.reserve(mesh.patches().size());
  for (const Patch& patch : mesh.patches()) {
    blocks_of_patches_.push_back(block_at(spot_of_cell(mesh.domain(), patch.first_cell)));
    patches_[blocks_of_patches_.back()] = patch.number;
  }
  find_halo_exchanges();
}

Index Subdomain::key_of(const Spot& at) const {
  Spot within = at;
  for (int axis = 0; axis < 3; ++axis) within[axis] -= laps(at, axis) * counts_[axis];
  return PatchBox{{}, counts_}.index_of(within);
}

int Subdomain::block_of_key(Index key) const {
  const auto found = std::ranges::lower_bound(keys_, key);
  return found != keys_.end() && *found == key ? static_cast<int>(found - keys_.begin()) : none;
}

int Subdomain::find_block(const Spot& at) const { return block_of_key(key_of(at)); }

bool Subdomain::is_own(const Spot& at) const {
  const PatchBox& own = bounds_.own;
  if (!own.has(0, at[0]) || !own.has(1, at[1]) || !own.has(2, at[2])) return false;
  return block_at(at) != none && patches_[block_at(at)] != none;
}

/// The forest knows only the owners of the nearest patches, so each rank asks the others in turn.
void Subdomain::find_halo_exchanges() {
  std::vector<Index> wanted;
  for (std::size_t block = 0; block < keys_.size(); ++block) {
    if (patches_[block] == none) wanted.push_back(keys_[block]);
  }
  for (int shift = 1; shift < mpi::size(); ++shift) {
    HaloExchange halo{(mpi::rank() + shift) % mpi::size(),
                      (mpi::rank() + mpi::size() - shift) % mpi::size(),
                      {},
                      {}};
    std::vector<Index> offered;
    for (const Index key : swap_lists(wanted, halo.sender, halo.receiver)) {
      const int block = block_of_key(key);
      if (block == none || patches_[block] == none) continue;
      offered.push_back(key);
      halo.sent.push_back(block);
    }
    for (const Index key : swap_lists(offered, halo.receiver, halo.sender)) {
      halo.received.push_back(block_of_key(key));
    }
    halo_exchanges_.push_back(std::move(halo));
  }
}

}  // namespace hugoniot::stream
