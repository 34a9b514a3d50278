// A *sheet* is the set of a tile's lines along one axis that a work-group processes together. On a
// GPU that is all the lines, and on a CPU one layer of them, which fits the L1 cache.
#pragma once

#include "kernels/dialect/shared/pairs.hpp"
#include "kernels/lines/tile.hpp"
#include "kernels/lines/transpose.hpp"

namespace hugoniot::lines {

/// Reads the values of a node: its state from one pool, and then `More` unknowns from another.
template <class Layout, int More = 0>
struct Source {
  using Real = typename Layout::Word;
  using Member = typename Layout::Real;
  using Values = Vector<Member, Layout::State::size + More>;

  using Cursor = typename decltype(Layout::view({}))::Cursor;

  StateArrays state;
  const void* more = nullptr;

  Cursor cursor(Address at) const { return Layout::view(state).cursor(at); }

  const Real* member(Cursor position, int k) const {
    constexpr int first = Layout::State::size;
    if (More == 0 || k < first) return (Layout::view(state) + position).address(0, k);
    return static_cast<const Real*>(more) + position.word + (k - first) * Layout::cells;
  }

  Values load(Cursor position) const {
    Values all{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Values::size; ++k) all[k] = *member(position, k);
    return all;
  }

  /// Loads the node at an even position or the one after it. A GPU reads both with one load.
  Values load_of_pair(Cursor even, int which) const {
    Values all{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Values::size; ++k) {
      const auto pair = dialect::load_pair(member(even, k));
      all[k] = which == 0 ? pair.x : pair.y;
    }
    return all;
  }
};

/// A node's values, each of which is loaded only where it is used. A GPU's compiler would load a
/// whole line first, and spill it.
template <class From>
struct Deferred {
  From from;
  typename From::Cursor position;

  auto operator[](int k) const { return *from.member(position, k); }
  operator typename From::Values() const { return from.load(position); }
};

/// The position of an element on a line.
struct Place {
  /// The coordinates in the tile of the element's first node.
  Coordinates within;
  int point;
  /// The thread's node of the element, if each thread takes only one node.
  int node = 0;
};

template <class Box, int Axis, class From>
class Sheet {
  using Layout = typename Box::Layout;
  using Real = typename Layout::Real;
  using Values = typename From::Values;
  using Member = typename From::Member;
  using Cursor = typename From::Cursor;

  static constexpr int simd_lanes = sizeof(Member) / sizeof(Real);
  static constexpr int nodes = Layout::nodes;
  static constexpr int length = Box::template size<Axis>;
  static constexpr int width = Box::template size<first_across(Axis)>;
  static constexpr int layers = Box::template layers<Axis>;
  static constexpr int points_in_line = length / nodes + Box::extra_points;
  static constexpr bool is_transposed = Axis == 0 && Box::copies;
  /// Whether neighbouring threads take the same line, and so read neighbouring memory.
  static constexpr bool runs_along = Axis == 0 && !is_transposed;

 public:
  /// The stride between consecutive flux points of a line.
  static constexpr int point_step = runs_along ? 1 : width * layers;

  /// Calls `visit(sheet)` for each sheet of the tile.
  static void for_each(const Box& tile, const From& from, const auto& visit) {
    HUGONIOT_ROLLED
    for (int layer = 0; layer < Box::template size<second_across(Axis)>; layer += layers) {
      visit(Sheet(tile, from, layer));
    }
  }

  /// Calls `body(place, at)` for each element of each line and for `Extra` past them, where
  /// `at(distance)` gives the values of a node.
  template <int Extra = 0>
  void each(const auto& body) const {
    constexpr int count = length / nodes + Extra;
    const auto call = [&](int element, int u, int v, int point) {
      const Coordinates within = on_line(Axis, element * nodes, u, layer_ + v);
      body(Place{within, point}, [&](int distance) { return load(within, distance); });
    };
    if constexpr (runs_along) {
      tile_.work_group.template each<count, width * layers>([&](int element, int line) {
        call(element, line % width, line / width, element + points_in_line * line);
      });
    } else if constexpr (Box::copies) {
      HUGONIOT_ROLLED
      for (int row = 0; row < count; ++row) {
        if constexpr (Extra > 0) prefetch_next_layer<count>(row);
        tile_.work_group.template each<width / simd_lanes>(
            [&](int u, int) { call(row, u * simd_lanes, 0, u * simd_lanes + width * row); });
      }
    } else {
      tile_.work_group.template each<width, layers * count>(
          [&](int u, int row) { call(row / layers, u, row % layers, u + width * row); });
    }
  }

  /// Whether the face before that node of the tile's lines lies on a level jump.
  bool is_jump(int within) const {
    const int along = first_[Axis] + within;
    return along % Layout::edge == 0 && tile_.patch.first_jump[side_of(Axis, along > 0)] != none;
  }

  /// Calls `body(point)` for each face that lies on a level jump. This is a separate loop because
  /// GCC does not vectorise a selection whose condition is the same for all lanes.
  void for_jumps(const auto& body) const {
    if (!is_jump(0) && !is_jump(length)) return;
    each<1>([&](const Place& place, const auto& /*at*/) {
      if (is_jump(place.within[Axis])) body(place.point);
    });
  }

  /// Adds `factor * find(place, at)` to the tile's sums at the nodes of each element. The first
  /// axis overwrites the sums instead.
  template <class T>
    requires(!Box::is_by_node)
  void accumulate(Member factor, const auto& find) const {
    const Strided<T, Real, Box::node_stride, Member> sums{tile_.at_nodes()};
    const Strided<T, Real, Box::copy_stride, Member> transposed{tile_.transposed_nodes()};
    each([&](const Place& place, const auto& at) {
      const Vector<T, nodes> found = find(place, at);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < nodes; ++i) {
        const int node = Box::number(place.within) + i * Box::number(on_line(Axis, 1, 0, 0));
        if constexpr (is_transposed) {
          transposed.store(place.within[1] + width * (place.within[0] + i), factor * found[i]);
        } else {
          sums.store(node, Axis == 0 ? factor * found[i] : plus(sums.load(node), factor, found[i]));
        }
      }
    });
    if constexpr (is_transposed) {
      HUGONIOT_ROLLED
      for (int k = 0; k < T::size; ++k) {
        transpose<width, length>(transposed.address(0, k), width,
                                 sums.address(Box::number({0, 0, layer_}), k), length);
      }
    }
  }

  /// The overload for one node per thread, where `find` returns only the value at `place.node`.
  template <class T>
    requires(Box::is_by_node)
  void accumulate(Member factor, const auto& find) const {
    const Strided<T, Real, Box::node_stride> sums{tile_.at_nodes()};
    tile_.for_nodes([&](const Coordinates& within) {
      const int element = within[Axis] / nodes;
      const int line = within[first_across(Axis)] + width * within[second_across(Axis)];
      Place place{within, element * point_step + line * (runs_along ? points_in_line : 1),
                  within[Axis] % nodes};
      place.within[Axis] -= place.node;
      const T found = find(place, [&](int distance) { return load(place.within, distance); });
      const int node = Box::number(within);
      sums.store(node, Axis == 0 ? factor * found : plus(sums.load(node), factor, found));
    });
  }

 private:
  Sheet(const Box& tile, const From& from, int layer)
      : tile_(tile),
        from_(from),
        first_(tile.first),
        layer_(layer),
        below_(from.cursor(tile.patch.beyond[side_of(Axis, false)])),
        start_(from.cursor(tile.patch.start)),
        above_(from.cursor(tile.patch.beyond[side_of(Axis, true)])) {
    if constexpr (Box::copies) {
      copy<Box::reach>(-Box::reach);
      copy<length>(0);
      copy<Box::reach>(length);
    }
  }

  /// Returns a cursor to the node at `distance` from an element's first node. No element straddles
  /// two patches.
  Cursor position(const Coordinates& within, int distance) const {
    const int elements = (distance + Box::reach * nodes) / nodes - Box::reach;
    const int along = first_[Axis] + within[Axis] + elements * nodes;
    const Cursor start = along < 0 ? below_ : along >= Layout::edge ? above_ : start_;
    return start + Layout::offset(first_ + within) + Index{distance} * Layout::stride(Axis);
  }

  /// Copies `Count` nodes of each line to the work-group's memory. A tile narrower than the reach
  /// copies them one by one, since they may lie in two patches.
  template <int Count>
  void copy(int distance) const {
    constexpr int run = length < Box::reach ? 1 : Count;
    HUGONIOT_ROLLED
    for (int k = 0; k < Values::size; ++k) {
      for (int along = distance; along < distance + Count; along += run) {
        const Real* from = from_.member(position(on_line(Axis, along, 0, layer_), 0), k);
        Real* to = copied().address(width * (along + Box::reach), k);
        if constexpr (is_transposed) {
          transpose<run, width>(from, Layout::edge, to, width);
        } else {
          tile_.work_group.template each<width, run>(
              [&](Index u, Index i) { to[u + width * i] = from[u + Layout::stride(Axis) * i]; });
        }
      }
    }
  }

  /// Prefetches one part of the next layer, whose rows are too short and scattered for the hardware
  /// prefetcher to follow.
  template <int Parts>
  void prefetch_next_layer(int part) const {
    if (layer_ + 1 == Box::template size<second_across(Axis)>) return;
    constexpr int rows = Axis == 0 ? width : length + 2 * Box::reach;
    HUGONIOT_ROLLED
    for (int row = part * rows / Parts; row < (part + 1) * rows / Parts; ++row) {
      if constexpr (Axis == 0) {
        prefetch<Box::reach>({-Box::reach, row, layer_ + 1});
        prefetch<length>({0, row, layer_ + 1});
        prefetch<Box::reach>({length, row, layer_ + 1});
      } else {
        prefetch<width>(on_line(Axis, row - Box::reach, 0, layer_ + 1));
      }
    }
  }

  template <int Count>
  void prefetch(const Coordinates& within) const {
    const Cursor first = position(within, 0);
    HUGONIOT_UNROLL
    for (int k = 0; k < Values::size; ++k) {
      HUGONIOT_UNROLL
      for (int i = 0; i < Count; i += cache_line<Real>) {
        dialect::prefetch(from_.member(first, k) + i);
      }
    }
  }

  Strided<Values, Real, Box::copy_stride, Member> copied() const { return {tile_.copied_values()}; }

  auto load(const Coordinates& within, int distance) const {
    if constexpr (Box::is_by_node) {
      return Deferred<From>{from_, position(within, distance)};
    } else if constexpr (Box::copies) {
      const int along = within[Axis] + distance + Box::reach;
      return copied().load(within[first_across(Axis)] + width * along);
    } else if constexpr (runs_along && !is_alone && nodes % 2 == 0) {
      return from_.load_of_pair(position(within, distance & ~1), distance & 1);
    } else {
      return from_.load(position(within, distance));
    }
  }

  const Box& tile_;
  From from_;
  Coordinates first_;
  int layer_;
  Cursor below_;
  Cursor start_;
  Cursor above_;
};

}  // namespace hugoniot::lines
