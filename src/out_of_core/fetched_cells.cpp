#include "out_of_core/fetched_cells.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace hugoniot {
namespace {

/// Returns the first node of the element that contains the given node.
Address element_at(const Domain& domain, Address node) {
  const int cell = node.cell;
  for (int axis = 0, stride = 1; axis < domain.dim; ++axis, stride *= domain.patch) {
    node.cell -= cell / stride % domain.patch % domain.nodes * stride;
  }
  return node;
}

/// Returns the offset of point `number` in a cube of `edge` points a side, `spacing` cells apart.
int offset_in_patch(const Domain& domain, int number, int edge, int spacing) {
  int offset = 0;
  for (int axis = 0, stride = spacing; axis < domain.dim; ++axis, stride *= domain.patch) {
    offset += number % edge * stride;
    number /= edge;
  }
  return offset;
}

/// Returns the cells or elements to fetch, in the order of the entries. Each cell has its own
/// entry. Evaluating an element needs all its nodes, so positions within one element share an
/// entry.
std::vector<Address> sources_of(const Domain& domain, Index kept_patches,
                                std::span<const Address> positions) {
  if (domain.nodes == 1) return {positions.begin(), positions.end()};
  std::vector<Address> elements;
  for (const Address position : positions) {
    if (position.block >= kept_patches) elements.push_back(element_at(domain, position));
  }
  std::ranges::sort(elements, std::less());
  elements.erase(std::ranges::unique(elements).begin(), elements.end());
  return elements;
}

/// Copies all values of one cell or element between two blocks of `block_bytes`.
void copy_entry(const Mesh& mesh, Index block_bytes, char* to, const char* from) {
  const Domain& domain = mesh.domain();
  const Index word_bytes = mesh.stencil().format.word_bytes();
  for (int node = 0; node < domain.element_nodes(); node += domain.nodes) {
    const Index row = offset_in_patch(domain, node, domain.nodes, 1) * word_bytes;
    for (Index at = row; at < block_bytes; at += domain.patch_cells() * word_bytes) {
      std::memcpy(to + at, from + at, domain.nodes * word_bytes);
    }
  }
}

}  // namespace

Address FetchedCells::address_of_entry(const Mesh& mesh, Index entry) {
  const Domain& domain = mesh.domain();
  return {static_cast<int>(entry / domain.patch_elements()),
          offset_in_patch(domain, static_cast<int>(entry % domain.patch_elements()),
                          domain.patch / domain.nodes, domain.nodes)};
}

std::vector<Address> FetchedCells::as_listed(const Mesh& mesh, Index kept_patches,
                                             std::vector<Address> positions) {
  const Domain& domain = mesh.domain();
  const std::vector<Address> sources = sources_of(domain, kept_patches, positions);
  for (Index n = 0; n < std::ssize(positions); ++n) {
    if (positions[n].block < kept_patches) continue;
    const Index entry =
        domain.nodes == 1
            ? n
            : std::ranges::lower_bound(sources, element_at(domain, positions[n]), std::less()) -
                  sources.begin();
    positions[n] = CellPools::mirrored(address_of_entry(mesh, entry) +
                                       (positions[n].cell - sources[entry].cell));
  }
  return positions;
}

void* FetchedCells::fetch(const Mesh& mesh, Pool state, Index kept_patches,
                          std::span<const Address> positions, const Blocks& block, Queue& queue) {
  const std::vector<Address> sources = sources_of(mesh.domain(), kept_patches, positions);
  const Index word_bytes = mesh.stencil().format.word_bytes();
  std::vector<Index> entries(sources.size());
  std::iota(entries.begin(), entries.end(), 0);
  if (!std::ranges::is_sorted(sources, std::less())) {
    std::ranges::sort(entries, std::less(), [&](Index entry) { return sources[entry]; });
  }
  std::erase_if(entries, [&](Index entry) { return sources[entry].block < kept_patches; });
  gathered_.resize(divide_up<Index>(std::ssize(sources), mesh.domain().patch_elements()) *
                   mesh.record_bytes());
  for (const Pool pool : arrays_.of_state(state)) {
    char* first_block = gathered_.data() + arrays_.offset_in_record(pool);
    int patch = none;
    const char* from = nullptr;
    for (const Index entry : entries) {
      const Address source = sources[entry];
      if (source.block != std::exchange(patch, source.block)) from = block(pool, patch);
      const Address target = address_of_entry(mesh, entry);
      copy_entry(mesh, arrays_.block_bytes(pool),
                 first_block + target.block * mesh.record_bytes() + target.cell * word_bytes,
                 from + source.cell * word_bytes);
    }
  }
  on_device_.reserve(gathered_.size());
  queue.copy(on_device_.data(), gathered_.data(), gathered_.size());
  return on_device_.data();
}

}  // namespace hugoniot
