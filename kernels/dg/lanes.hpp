// The layout of a few elements in a work-group's memory. They are interleaved, one in each *lane*.
#pragma once

#include "kernels/dg/element.hpp"

namespace hugoniot::dg {

/// `Members` is the number of reals at each node.
template <class Layout, int Members>
class Lanes {
  using Real = typename Layout::Real;
  using Nodes = Element<Layout>;
  static constexpr int edge = Nodes::edge;
  static constexpr int plane = edge * Nodes::rows;
  /// The pitch of a plane. On a GPU it is odd, which spreads the lines of each axis over all banks.
  static constexpr int pitch = lines::is_alone || Layout::dim < 3 ? plane : plane | 1;
  static constexpr int places = pitch * Nodes::planes;

  /// Returns the preferred number of lanes. A CPU fills a vector. A GPU fills two warps if two
  /// work-groups then fit, and four if that is cheap.
  static constexpr int wanted() {
    if (lines::is_alone) return lines::cache_line<Real>;
    int found = 1;
    for (;; found *= 2) {
      const int threads = found * Nodes::face_nodes;
      const Index doubled = Index{2} * found * places * Members * Index{sizeof(Real)};
      const int budget = threads < 64 ? lines::ample_bytes : lines::comfortable_bytes;
      if (threads >= 128 || doubled > budget) return found;
    }
  }

 public:
  static constexpr int count = divide_up(Nodes::in_patch, divide_up(Nodes::in_patch, wanted()));
  /// The stride between the arrays of two members.
  static constexpr int stride = count * places + lines::padding<Real>;

  static constexpr int at(int lane, int node) {
    return lane + count * (node + node / plane * (pitch - plane));
  }
  static int lane_at(int at) { return at % count; }
  static int node_at(int at) { return at / count - at / count / pitch * (pitch - plane); }

  /// These return the start of a line in lane 0, and the stride between the line's nodes.
  static int line_start(int axis, int line) {
    static constexpr Starts starts{};  // Without the braces, NVRTC 13 leaves it zero.
    return starts.of[axis][line];
  }
  static constexpr int line_step(int axis) {
    return count * (axis == 0 ? 1 : axis == 1 ? edge : pitch);
  }

 private:
  /// The starts of the lines, ordered round-robin by memory bank, so that threads that read
  /// together have no bank conflicts.
  struct Starts {
    int of[Layout::dim][Nodes::face_nodes] = {};

    constexpr Starts() {
      for (int axis = 0; axis < Layout::dim; ++axis) deal(axis);
    }

    constexpr void deal(int axis) {
      constexpr int banks = lines::is_alone ? 1 : max<int>(128 / sizeof(Real) / count, 1);
      int piles[banks][Nodes::face_nodes] = {};
      int heights[banks] = {};
      for (int line = 0; line < Nodes::face_nodes; ++line) {
        const int start = line % edge * line_step(lines::first_across(axis)) +
                          line / edge * line_step(lines::second_across(axis));
        const int bank = start / count % banks;
        piles[bank][heights[bank]++] = start;
      }
      for (int round = 0, dealt = 0; dealt < Nodes::face_nodes; ++round) {
        for (int bank = 0; bank < banks; ++bank) {
          if (round < heights[bank]) of[axis][dealt++] = piles[bank][round];
        }
      }
    }
  };
};

}  // namespace hugoniot::dg
