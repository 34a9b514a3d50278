// Kernels that pass over all cells in every step, and so need vector loops on a CPU.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

/// Shares a rectangle of cells among `Threads` threads.
template <int Width, int Height, int Threads>
void for_rectangle(int thread, const auto& body) {
  if constexpr (Threads == 1) {
    dialect::group_step<Width, Height, 1>({}, body);
  } else {
    for (int i = thread; i < Width * Height; i += Threads) body(i % Width, i / Width);
  }
}

/// Gives each of an item's roughly `Count` loop iterations a thread, if the device has threads.
template <int Count>
struct Spread {
  static constexpr int threads = dialect::cell_items.threads;
  static constexpr int groups = threads == 1 ? 1 : divide_up(Count, threads);

  const Group& group;

  Index item() const { return group.index / groups; }

  template <int Width, int Height>
  void each(const auto& body) const {
    const int thread = static_cast<int>(group.index % groups) * threads + group.thread;
    if constexpr (threads > 1 && Width * Height <= groups * threads) {
      if (thread < Width * Height) body(thread % Width, thread / Width);
    } else {
      for_rectangle<Width, Height, groups * threads>(thread, body);
    }
  }
};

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
