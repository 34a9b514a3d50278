// Kernels that pass over all cells in every step, and so need vector loops on a CPU.
#pragma once

#include "kernels/launch.hpp"

namespace hugoniot {

/// Shares a rectangle of cells among `Threads` threads.
template <int Width, int Height, int Threads>
void for_rectangle(int thread, const auto& body) {
  if constexpr (Threads == 1) {
    for (int y = 0; y < Height; ++y) {
      HUGONIOT_INDEPENDENT
      for (int x = 0; x < Width; ++x) body(x, y);
    }
  } else {
    for (int i = thread; i < Width * Height; i += Threads) body(i % Width, i / Width);
  }
}

/// A base for a kernel whose items are patches, and whose threads share a patch's cells.
template <class Layout>
struct EachCell {
  static constexpr int threads = dialect::cell_items.threads;
  static constexpr Shape shape{.threads = threads};

  /// Calls `body(x, row)`, where rows count through all planes.
  static void for_cells(const Group& group, const auto& body) {
    for_rectangle<Layout::edge, Layout::face_cells, threads>(group.thread, body);
  }
};

}  // namespace hugoniot
