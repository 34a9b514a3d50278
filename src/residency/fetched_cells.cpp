#include "residency/fetched_cells.hpp"

#include <cstring>

namespace hugoniot {
namespace {

Index position_of_entry(const Mesh& mesh, Index entry) {
  const Index cells = mesh.domain().patch_cells();
  return entry / cells * mesh.block_words() + entry % cells;
}

}  // namespace

std::vector<Index> FetchedCells::as_listed(const Mesh& mesh, Index kept_patches,
                                           std::vector<Index> positions) {
  for (Index entry = 0; entry < std::ssize(positions); ++entry) {
    if (positions[entry] < kept_patches * mesh.block_words()) continue;
    positions[entry] = CellPools::mirrored(position_of_entry(mesh, entry));
  }
  return positions;
}

const void* FetchedCells::fetch(const HostPool& pool, Index kept_patches,
                                std::span<const Index> positions, Queue& queue) {
  const Mesh& mesh = *pool.mesh;
  const Index cells = mesh.domain().patch_cells();
  const Index words = mesh.stencil().format.words();
  const Index word_bytes = mesh.stencil().format.word_bytes();
  const Index first_fetched = kept_patches * mesh.block_words();
  gathered_.resize(divide_up<Index>(std::ssize(positions), cells) * mesh.block_bytes());
  for (Index entry = 0; entry < std::ssize(positions); ++entry) {
    if (positions[entry] < first_fetched) continue;
    const Index target = position_of_entry(mesh, entry);
    for (Index word = 0; word < words; ++word) {
      std::memcpy(&gathered_[(target + word * cells) * word_bytes],
                  pool.data + (positions[entry] + word * cells) * word_bytes, word_bytes);
    }
  }
  on_device_.reserve(gathered_.size());
  queue.copy(on_device_.data(), gathered_.data(), gathered_.size());
  return on_device_.data();
}

}  // namespace hugoniot
