#pragma once

#include <span>
#include <vector>

#include "mesh/forest/mesh.hpp"

namespace hugoniot {

/// A state in the host's memory, or else the marks of a repair.
struct HostPool {
  StateArrays state;
  /// The marks, or null if the pool is a state.
  char* marks;
  const Mesh* mesh;

  /// Returns the bytes of one layer in a message.
  std::size_t layer_bytes() const { return mesh->tables().halos[0].route.unit_bytes; }
};

/// A list of copies within the host's memory, which are collected and then run on several threads.
class CopyList {
 public:
  void add(void* to, const void* from, std::size_t bytes);

  // These add copies between a pool and messages, in the layout of `MoveLayers`.
  void add_packing(const HostPool& pool, std::span<const Layer> layers, void* messages);
  void add_unpacking(const HostPool& pool, std::span<const Layer> layers, const void* messages);

  /// Runs the copies and empties the list, which keeps its memory.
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
