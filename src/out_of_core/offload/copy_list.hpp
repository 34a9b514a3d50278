#pragma once

#include <span>
#include <vector>

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// A state in the host's memory, or else the marks of a repair.
struct HostPool {
  StateArrays state;
  /// Null for a state.
  char* marks;
  const Mesh* mesh;

  /// In a message.
  std::size_t layer_bytes() const { return mesh->tables().halos[0].route.unit_bytes; }
};

/// Copies within the host's memory, noted first and then shared among threads in one go.
class CopyList {
 public:
  void add(void* to, const void* from, std::size_t bytes);

  // Between a pool and messages, laid out as `MoveLayers` has them.
  void add_packing(const HostPool& pool, std::span<const Layer> layers, void* messages);
  void add_unpacking(const HostPool& pool, std::span<const Layer> layers, const void* messages);

  /// Also empties the list, which keeps its memory.
  void run(int threads);

 private:
  struct Bytes {
    void* to;
    const void* from;
    std::size_t count;
  };

  struct Layers {
    HostPool pool;
    std::span<const Layer> layers;
    char* messages;
    bool packs;

    void move() const;
  };

  void add_layers(const Layers& all);

  std::vector<Bytes> bytes_;
  std::vector<Layers> layers_;
  std::size_t total_ = 0;
};

}  // namespace hugoniot
