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
    if (!arguments.target.clock->running()) return;
    const Work tile(group, tiles);
    const Restriction& patch = arguments.restrictions[tile.item];
    Coordinates first{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      first[axis] = min(tile_cells * tile.number[axis], half - tile_cells);
    }
    const auto source = [&](Coordinates at) {
      for (int axis = 0; axis < Layout::dim; ++axis) {
        at[axis] = min(max(2 * first[axis] - rim + at[axis], 0), Layout::edge - 1);
      }
      const Address cell = patch.from + Layout::offset(at);
      return patch.level > arguments.level ? tile.load(arguments.finer, cell)
                                           : tile.load(arguments.target.pool, cell);
    };
    const auto target = Layout::view(arguments.target.pool) + (patch.to + Layout::offset(first));
    tile.resample(
        source, [&](int axis, const auto& values) { return halved(values, first[axis]); },
        [&](const Coordinates& at, const auto& values) {
          tile.store(target, Layout::offset(at), values);
        });
  }

  /// At the patch's ends, it extrapolates the missing values, which makes the stencil one-sided.
  static typename Work::Result halved(typename Work::Line line, int first) {
    constexpr int last = Work::Line::size - 1;
    HUGONIOT_UNROLL
    for (int n = rim - 1; n >= 0; --n) {
      if (first == 0) {
        line[n] = lagrange<Real, nodes>(-1, [&](int i) { return line[n + 1 + i]; });
      }
      if (first == half - tile_cells) {
        line[last - n] = lagrange<Real, nodes>(-1, [&](int i) { return line[last - n - 1 - i]; });
      }
    }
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
    tile.resample([&](const Coordinates& at) { return prolong.coarse_cell(corner + at); },
                  [](int /*axis*/, const auto& values) { return doubled(values); },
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

  static typename Work::Result doubled(const typename Work::Line& line) {
    typename Work::Result result;
    HUGONIOT_UNROLL
    for (int n = 0; n < result.size; ++n) {
      result[n] = lagrange<typename Layout::Real, 2 * rim + 1>(
          rim + (n % 2 == 0 ? -0.25 : 0.25), [&](int i) { return line[n / 2 + i]; });
    }
    return result;
  }

  const Arguments& arguments;
  const Work& tile;
  const Surroundings& around;
  Ends<Layout, half> ends;

  Values coarse_cell(Coordinates at) const {
    const unsigned mirrored = ends.mirror(at);
    const auto load = [this](const Coordinates& inside) { return stored_cell(inside); };
    Values values = ends.open == 0 ? load(at) : ends.template extrapolated<4>(at, load);
    const Bits odd =
        odd_values(typename Layout::Physics(arguments.padded.context.parameters), mirrored);
    for (int lane = 0; lane < values.size; ++lane) {
      if (Components::has(odd, tile.value_in(lane))) values[lane] = -values[lane];
    }
    return values;
  }

  Values stored_cell(const Coordinates& at) const {
    const Neighbour<Layout, half> place(at);
    const Address start = around.coarse_level[place.direction];
    if (start.block == none) return {};
    return around.has(around.coarser, place.direction)
               ? tile.load(arguments.coarser, start + place.offset)
               : tile.load(arguments.state, start + place.offset);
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
