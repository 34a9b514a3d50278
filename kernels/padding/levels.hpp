// Restriction and prolongation for padded patches.
//
// A second derivative divides an error by h^2, so a scheme of order p interpolates with p + 1
// points from the coarser level, and with p + 2 from the finer. The prolongation is centred, and
// where it reaches into the fine level it reads restricted copies.
#pragma once

#include "kernels/padding/polynomial.hpp"
#include "kernels/padding/sides.hpp"
#include "kernels/padding/tile.hpp"

namespace hugoniot::padding {

/// The number of coarse cells along a tile's edge. The last tile of a row may overlap another.
inline constexpr int tile_cells = 4;

/// Replaces that many values at each end of a line, up to `Most`, from the `Nodes` next to them.
template <class Real, int Nodes, int Most>
void extrapolate_ends(auto& line, int lower, int upper) {
  constexpr int last = sizeof(line) / sizeof(line[0]) - 1;
  if (lower <= 0 && upper <= 0) return;
  HUGONIOT_UNROLL
  for (int n = Most - 1; n >= 0; --n) {
    if (n < lower) line[n] = lagrange<Real, Nodes>(-1, [&](int i) { return line[n + 1 + i]; });
    if (n < upper) {
      line[last - n] = lagrange<Real, Nodes>(-1, [&](int i) { return line[last - n - 1 - i]; });
    }
  }
}

/// Makes the restricted copy of a patch, from that patch alone. An item is a patch.
template <class Layout>
struct Restrict {
  using Arguments = RestrictionArguments;
  static constexpr int rim = Layout::padding - 1;
  static constexpr int nodes = 2 * rim + 2;
  static constexpr int half = Layout::edge / 2;
  static constexpr int tiles = divide_up(half, tile_cells);
  using Work = Tile<Layout, 2 * (tile_cells + rim), tile_cells>;
  using Real = typename Layout::Real;
  static constexpr Shape shape = Work::shape_for(tiles);

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.clock->running()) return;
    const Work tile(group, tiles);
    const Restriction& patch = arguments.restrictions[tile.item];
    Coordinates first{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      first[axis] = min(tile_cells * tile.number[axis], half - tile_cells);
    }
    const Blend& blend = patch.level > arguments.level ? arguments.finer : arguments.own;
    const auto source = [&](Coordinates at) {
      bool is_inside = true;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        at[axis] += 2 * first[axis] - rim;
        is_inside &= at[axis] >= 0 && at[axis] < Layout::edge;
      }
      return Run{&blend, is_inside ? patch.from + Layout::offset(at) : Address{none, 0},
                 at[0] < 0              ? -at[0]
                 : at[0] < Layout::edge ? Layout::edge - at[0]
                                        : rim};
    };
    const auto target = Layout::view(arguments.own.base) + (patch.to + Layout::offset(first));
    tile.resample(
        source, [&](int axis, const auto& values) { return halved(values, first[axis]); },
        [&](const Coordinates& at, const auto& values) {
          tile.store(target, Layout::offset(at), values);
        });
  }

  /// Extrapolating beyond the patch's ends makes the stencil one-sided there.
  static typename Work::Result halved(typename Work::Line line, int first) {
    extrapolate_ends<Real, nodes, rim>(line, rim - 2 * first,
                                       2 * (first + tile_cells) + rim - Layout::edge);
    typename Work::Result result;
    HUGONIOT_UNROLL
    for (int n = 0; n < tile_cells; ++n) {
      result[n] = lagrange<Real, nodes>(rim + 0.5, [&](int i) { return line[2 * n + i]; });
    }
    return result;
  }
};

/// Fills the cells of a padded patch that lie in coarser neighbours. An item is a patch.
template <class Layout>
struct Prolong {
  using Arguments = PadArguments;
  using Box = PaddedLayout<Layout>;
  static constexpr int rim = Layout::padding - 1;
  static constexpr int half = Layout::edge / 2;
  /// The layers of coarse cells that cover the padding.
  static constexpr int layers = divide_up(Layout::padding, 2);
  static constexpr int tiles = divide_up(half + 2 * layers, tile_cells);
  using Work = Tile<Layout, tile_cells + 2 * rim, 2 * tile_cells>;
  using Values = typename Work::Values;
  static constexpr Shape shape = Work::shape_for(tiles);

  static void run(const Arguments& arguments, const Group& group) {
    const Padded& padded = arguments.padded;
    const Work tile(group, tiles);
    const Surroundings& around = padded.around(padded.context.patches[tile.item]);
    Coordinates first{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      first[axis] = min(tile_cells * tile.number[axis] - layers, half + layers - tile_cells);
    }
    if (padded.is_idle() || (directions_of(first) & around.coarser) == 0) return;
    const Prolong prolong{arguments, tile, around, {around, padded.sides}};
    const Coordinates corner = first - Coordinates{rim, rim, Layout::dim > 2 ? rim : 0};
    tile.resample(
        [&](const Coordinates& at) { return prolong.run_from(corner + at); },
        [&](int axis, const auto& values) { return prolong.doubled(values, axis, corner[axis]); },
        [&](const Coordinates& at, const Values& values) {
          prolong.store(2 * first + at, values);
        });
  }

  /// Returns a bit for each direction that a tile reaches into.
  static unsigned directions_of(const Coordinates& first) {
    unsigned bits = 1U << no_direction;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int stride = direction_stride(axis);
      bits |= (first[axis] < 0 ? bits >> stride : 0) |
              (first[axis] + tile_cells > half ? bits << stride : 0);
    }
    return bits;
  }

  const Arguments& arguments;
  const Work& tile;
  const Surroundings& around;
  Ends<Layout, half> ends;

  Run run_from(Coordinates at) const {
    const unsigned mirrored = ends.mirror(at);
    const Neighbour<Layout, half> place(at);
    const int to_next_box = (at[0] < 0 ? 0 : at[0] < half ? half : 2 * half) - at[0];
    return {around.has(around.coarser, place.direction) ? &arguments.coarser : &arguments.own,
            around.coarse_level[place.direction] + place.offset,
            Components::has(mirrored, 0) ? 1 : to_next_box,
            odd_values(typename Layout::Physics(arguments.padded.context.parameters), mirrored)};
  }

  /// `first` is the coordinate of the line's first cell.
  typename Work::Result doubled(typename Work::Line line, int axis, int first) const {
    using Real = typename Layout::Real;
    const auto is_open = [&](bool upper) {
      return Components::has(ends.open, side_of(axis, upper));
    };
    extrapolate_ends<Real, 4, layers + rim>(line, is_open(false) ? -first : 0,
                                            is_open(true) ? first + line.size - half : 0);
    typename Work::Result result;
    HUGONIOT_UNROLL
    for (int n = 0; n < result.size; ++n) {
      result[n] = lagrange<Real, 2 * rim + 1>(rim + (n % 2 == 0 ? -0.25 : 0.25),
                                              [&](int i) { return line[n / 2 + i]; });
    }
    return result;
  }

  void store(const Coordinates& at, const Values& values) const {
    bool is_wanted = around.has(around.coarser, Neighbour<Layout, Layout::edge>(at).direction);
    for (int axis = 0; axis < Layout::dim; ++axis) {
      is_wanted &= at[axis] >= -Box::width && at[axis] < Layout::edge + Box::width;
    }
    if (is_wanted) tile.store(Box::view(arguments.padded, tile.item), Box::offset(at), values);
  }
};

}  // namespace hugoniot::padding
