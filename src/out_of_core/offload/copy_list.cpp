#include "out_of_core/offload/copy_list.hpp"

#include <algorithm>
#include <cstring>

#include "device/host/parallel_for.hpp"

namespace hugoniot {
namespace {

/// The bytes that a thread copies at a time. Less than twice this is copied by one thread.
constexpr std::size_t piece_bytes = 32 << 10;

/// Calls `visit(offset)` for the cells of a layer, in the order of a message.
void for_cells(const Domain& domain, int axis, const auto& visit) {
  const Index edge = domain.patch;
  const Index inner = axis == 0 ? edge : 1;
  const Index outer = axis == 2 ? edge : edge * edge;
  for (Index row = 0; row < (domain.dim > 2 ? edge : 1); ++row) {
    for (Index i = 0; i < (domain.dim > 1 ? edge : 1); ++i) visit(i * inner + row * outer);
  }
}

template <std::size_t WordBytes, bool Packs>
void move_states(const HostPool& pool, std::span<const Layer> layers, char* message) {
  const Domain& domain = pool.mesh->domain();
  const CellFormat& format = pool.mesh->stencil().format;
  const int head = format.words_of(format.unknowns);
  const int tail = format.words_of(format.fields);
  const int cells = domain.patch_cells();
  for (const Layer& layer : layers) {
    for (Index word = 0; word < head + tail; ++word) {
      const bool is_unknown = word < head;
      void* array = is_unknown ? pool.state.unknowns : pool.state.fields_of(layer.start.block);
      const Index at = layer.start.word((is_unknown ? head : tail) * cells) +
                       (is_unknown ? word : word - head) * cells;
      char* first = static_cast<char*>(array) + at * WordBytes;
      for_cells(domain, layer.axis, [&](Index offset) {
        char* cell = first + offset * WordBytes;
        std::memcpy(Packs ? message : cell, Packs ? cell : message, WordBytes);
        message += WordBytes;
      });
    }
  }
}

template <bool Packs>
void move_states(const HostPool& pool, std::span<const Layer> layers, char* messages) {
  switch (pool.mesh->stencil().format.word_bytes()) {
    case 1:
      return move_states<1, Packs>(pool, layers, messages);
    case 2:
      return move_states<2, Packs>(pool, layers, messages);
    case 4:
      return move_states<4, Packs>(pool, layers, messages);
    default:
      return move_states<8, Packs>(pool, layers, messages);
  }
}

/// Packs or unpacks marks in the layout of `MoveLayers`, which reads these messages on a device.
void move_marks(const HostPool& pool, std::span<const Layer> layers, char* messages, bool packs) {
  const Domain& domain = pool.mesh->domain();
  const CellFormat& format = pool.mesh->stencil().format;
  for (const Layer& layer : layers) {
    char* first = pool.marks + layer.start.word(domain.patch_cells());
    char* word = messages + (&layer - layers.data()) * pool.layer_bytes();
    for_cells(domain, layer.axis, [&](Index offset) {
      if (packs) {
        *word = first[offset];
      } else {
        first[offset] = *word;
      }
      word += format.word_bytes();
    });
  }
}

}  // namespace

void CopyList::Layers::move() const {
  if (pool.marks != nullptr) {
    move_marks(pool, layers, messages, packs);
  } else if (packs) {
    move_states<true>(pool, layers, messages);
  } else {
    move_states<false>(pool, layers, messages);
  }
}

void CopyList::add(void* to, const void* from, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += piece_bytes) {
    bytes_.push_back({static_cast<char*>(to) + at, static_cast<const char*>(from) + at,
                      std::min(piece_bytes, bytes - at)});
  }
  total_ += bytes;
}

void CopyList::add_packing(const HostPool& pool, std::span<const Layer> layers, void* messages) {
  add_layers({pool, layers, static_cast<char*>(messages), true});
}

void CopyList::add_unpacking(const HostPool& pool, std::span<const Layer> layers,
                             const void* messages) {
  add_layers({pool, layers, static_cast<char*>(const_cast<void*>(messages)), false});
}

void CopyList::add_layers(const Layers& all) {
  const std::size_t layer_bytes = all.pool.layer_bytes();
  // Layers get smaller pieces, since scattered words take several times as long to copy.
  const std::size_t piece = divide_up(piece_bytes / 8, layer_bytes);
  for (std::size_t at = 0; at < all.layers.size(); at += piece) {
    layers_.push_back({all.pool, all.layers.subspan(at, std::min(piece, all.layers.size() - at)),
                       all.messages + at * layer_bytes, all.packs});
  }
  total_ += all.layers.size() * layer_bytes;
}

void CopyList::run(int threads) {
  host::parallel_for(total_ < 2 * piece_bytes ? 1 : threads,
                     std::ssize(layers_) + std::ssize(bytes_),
                     [this](std::size_t number, int /*thread*/) {
                       if (number < layers_.size()) return layers_[number].move();
                       const Bytes& piece = bytes_[number - layers_.size()];
                       std::memcpy(piece.to, piece.from, piece.count);
                     });
  bytes_.clear();
  layers_.clear();
  total_ = 0;
}

}  // namespace hugoniot
