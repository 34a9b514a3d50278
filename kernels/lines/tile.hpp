// The box of a patch's elements that a team takes. Without elements, a cell counts as one.
#pragma once

#include "kernels/layout.hpp"
#include "kernels/lines/team.hpp"

namespace hugoniot::lines {

/// The team keeps `PerNode` reals for each node, and `PerSlot` for each *slot* of the lines along
/// one axis at a time. A line has `ExtraSlots` more of those than elements.
template <class Layout, int PerNode, int PerSlot, int ExtraSlots>
class Tile {
  using Real = typename Layout::Real;
  static constexpr int nodes = Layout::nodes;

  struct Sizes {
    int along[3];

    /// An odd one keeps a GPU's lines along x out of each other's banks.
    constexpr int pitch() const { return is_alone ? along[0] : along[0] | 1; }
    /// A cache line more, so that a CPU's members do not share cache sets.
    constexpr int padded() const { return pitch() * along[1] * along[2] + 8; }
    constexpr int count() const { return along[0] * along[1] * along[2]; }
    constexpr int slots() const {
      int most = 0;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        most = max(most, count() / along[axis] * (along[axis] / nodes + ExtraSlots));
      }
      return most + 8;
    }
    constexpr Index reals() const { return Index{padded()} * PerNode + Index{slots()} * PerSlot; }
  };

  /// Cuts the longest axis to the next divisor until it fits.
  static constexpr Sizes choose() {
    Sizes found{{Layout::edge, Layout::rows, Layout::dim > 2 ? Layout::edge : 1}};
    while (found.reals() * Index{sizeof(Real)} > comfortable_bytes) {
      int longest = 0;
      for (int axis = 1; axis < Layout::dim; ++axis) {
        if (found.along[axis] >= found.along[longest]) longest = axis;
      }
      int& size = found.along[longest];
      if (size == nodes) break;
      size -= nodes;
      while (Layout::edge % size != 0) size -= nodes;
    }
    return found;
  }

  static constexpr Sizes sizes = choose();

 public:
  template <int Axis>
  static constexpr int size = sizes.along[Axis];
  template <int Axis>
  static constexpr int elements = Axis < Layout::dim ? size<Axis> / nodes : 1;
  /// From a slot to the next of its line.
  template <int Axis>
  static constexpr int lines = sizes.count() / size<Axis>;

  static constexpr int node_stride = sizes.padded();
  static constexpr int slot_stride = sizes.slots();

  using Crew =
      Team<Real, sizes.reals(), max(sizes.count() / nodes, 64), Layout::cells / sizes.count()>;

  Tile(const LineArguments& arguments, const Group& group)
      : team(arguments, group), patch(arguments.stage.context.patches[team.item()]) {
    constexpr int along_x = Layout::edge / size<0>;
    constexpr int along_y = Layout::rows / size<1>;
    first = {team.part() % along_x * size<0>, team.part() / along_x % along_y * size<1>,
             team.part() / along_x / along_y * size<2>};
  }

  template <class T>
  Strided<T, Real, node_stride> at_nodes() const {
    return {team.memory()};
  }
  template <class T>
  Strided<T, Real, slot_stride> at_slots() const {
    return {team.memory() + Index{node_stride} * PerNode};
  }

  static int number(const Coordinates& within) {
    constexpr int pitch = sizes.pitch();
    return within[0] + pitch * (within[1] + size<1> * within[2]);
  }

  /// Calls `body(within)` for each node, with its coordinates in the tile.
  void for_nodes(const auto& body) const {
    team.template each<size<0>, lines<0>>(
        [&](int x, int row) { body(Coordinates{x, row % size<1>, row / size<1>}); });
  }

  /// Calls `body(within, slot)` at the first node of `Count` elements on each line.
  template <int Axis, int Count>
  void for_lines(const auto& body) const {
    constexpr int width = size<first_across(Axis)>;
    constexpr int height = size<second_across(Axis)>;
    team.template each<width, height * Count>([&](int u, int row) {
      body(on_line(Axis, row / height * nodes, u, row % height), u + width * row);
    });
  }

  template <int Axis>
  static int slot_at(const Coordinates& within) {
    return within[first_across(Axis)] + size<first_across(Axis)> * within[second_across(Axis)] +
           within[Axis] / nodes * lines<Axis>;
  }

  Crew team;
  const Patch& patch;
  /// Its first node in the patch.
  Coordinates first{};
};

/// Finds nodes on the lines of a patch along an axis, beyond its ends too.
template <class Layout, int Axis>
class Lines {
 public:
  explicit Lines(const Patch& patch)
      : below_(patch.beyond[side_of(Axis, false)]),
        start_(patch.start),
        above_(patch.beyond[side_of(Axis, true)]),
        jumps_below_(patch.first_jump[side_of(Axis, false)] != none),
        jumps_above_(patch.first_jump[side_of(Axis, true)] != none) {}

  Index position(const Coordinates& at, int distance = 0) const {
    const int along = at[Axis] + distance;
    const Index start = along < 0 ? below_ : along >= Layout::edge ? above_ : start_;
    return start + (Layout::offset(at) + distance * Layout::stride(Axis));
  }

  /// Of the face below the node.
  bool is_at_jump(const Coordinates& at) const {
    return ((at[Axis] == 0) & jumps_below_) | ((at[Axis] == Layout::edge) & jumps_above_);
  }

 private:
  Index below_;
  Index start_;
  Index above_;
  bool jumps_below_;
  bool jumps_above_;
};

}  // namespace hugoniot::lines
