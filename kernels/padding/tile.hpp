// Interpolates between levels axis by axis, in small tiles.
#pragma once

#include "kernels/padding/padded_layout.hpp"

namespace hugoniot::padding {

/// Cells that follow each other along x in a blend, and how they enter a tile.
struct Run {
  const Blend* blend;
  /// Its block is `none` if the cells count as zeros.
  Address start;
  int cells;
  /// A bit for each value of the state that changes its sign.
  Bits odd = 0;
};

/// A tile of `From` cells an edge that becomes one of `To`. A thread takes a line at a time. On a
/// CPU it takes several of the state's values at once, as the lanes of a vector.
template <class Layout, int From, int To>
class Tile {
  static constexpr int dim = Layout::dim;
  static constexpr bool is_alone = dialect::cell_items.threads == 1;
  static constexpr int threads = is_alone ? 1 : min(64, dialect::most_threads);
  static constexpr int size = Layout::State::size;
  /// An odd pitch keeps the lines along x in different banks of local memory.
  static constexpr int pitch = max(From, To) | 1;

 public:
  using Real = typename Layout::Real;
  static constexpr int lanes = is_alone ? min(size, 8) : 1;
  using Values = Vector<Real, lanes>;
  using Line = Vector<Values, From>;
  using Result = Vector<Values, To>;

  /// Returns the shape of a kernel whose items have that many tiles along each axis.
  static constexpr Shape shape_for(int tiles) {
    constexpr int cells = pitch * (dim > 2 ? max(From, To) : 1) * max(From, To);
    return {.threads = threads,
            .groups_per_item = tiles * tiles * (dim > 2 ? tiles : 1) * divide_up(size, lanes),
            .local_bytes = cells * sizeof(Values),
            .is_work_group = true};
  }

  Tile(const Group& group, int tiles) : group_(group) {
    item = group.index / shape_for(tiles).groups_per_item;
    auto rest = static_cast<int>(group.index % shape_for(tiles).groups_per_item);
    for (int axis = 0; axis < dim; ++axis, rest /= tiles) number[axis] = rest % tiles;
    first_value_ = min(rest * lanes, size - lanes);
  }

  Index item;
  Coordinates number{};

  int value_in(int lane) const { return first_value_ + lane; }

  void store(const auto& view, int offset, const Values& values) const {
    for (int lane = 0; lane < lanes; ++lane) *view.address(offset, value_in(lane)) = values[lane];
  }

  /// Reads the cells, whose `Run` from some coordinates on is `source(coordinates)`. Then applies
  /// `line(axis, values)` along each axis, and passes the results to `target(coordinates, values)`.
  /// Only x is contiguous in memory, so in 3D the pass along it stays in local memory.
  void resample(const auto& source, const auto& line, const auto& target) const {
    const auto get = [&](const Coordinates& at) { return *in_local(at); };
    const auto put = [&](const Coordinates& at, const Values& values) { *in_local(at) = values; };
    const auto first = [&](const Coordinates& at) {
      if constexpr (is_alone) return get(at);
      Run run = source(at);
      run.cells = 1;
      Values values;
      read(run, &values);
      return values;
    };
    if constexpr (is_alone) read_rows(source);
    if constexpr (dim > 2) {
      pass<2, From, From>(first, line, put);
      pass<0, From, To>(get, line, put);
      pass<1, To, To>(get, line, target);
    } else {
      pass<1, From, 1>(first, line, put);
      pass<0, To, 1>(get, line, target);
    }
  }

 private:
  Values* in_local(const Coordinates& at) const {
    return static_cast<Values*>(group_.local) + at[0] + pitch * (at[1] + max(From, To) * at[2]);
  }

  /// The unknowns of all pools share their places in a CPU's cache, so it reads each row at once.
  void read_rows(const auto& source) const {
    for (int row = 0; row < (dim > 2 ? From * From : From); ++row) {
      for (Coordinates at{0, row % From, row / From}; at[0] < From;) {
        Run run = source(at);
        run.cells = min(run.cells, From - at[0]);
        read(run, in_local(at));
        at[0] += run.cells;
      }
    }
  }

  void read(const Run& run, Values* to) const {
    if (run.start.block == none) {
      for (int i = 0; i < run.cells; ++i) to[i] = {};
    } else if (run.blend->terms == 0) {
      read<0>(run, to);
    } else {
      read<most_blended>(run, to);
    }
  }

  template <int Terms>
  void read(const Run& run, Values* to) const {
    const Blend& blend = *run.blend;
    const auto cursor = Layout::view(blend.base).cursor(run.start);
    HUGONIOT_ROLLED
    for (int lane = 0; lane < lanes; ++lane) {
      const auto in = [&](const StateArrays& pool) {
        return (Layout::view(pool) + cursor).address(0, value_in(lane));
      };
      const Real sign = Components::has(run.odd, value_in(lane)) ? -1 : 1;
      // Unused terms have no weight, and read the base again.
      const Real* base = in(blend.base);
      Vector<const Real*, most_blended> others{};
      HUGONIOT_UNROLL
      for (int n = 0; n < Terms; ++n) others[n] = n < blend.terms ? in(blend.others[n]) : base;
      HUGONIOT_INDEPENDENT
      for (int i = 0; i < run.cells; ++i) {
        Real sum = base[i];
        HUGONIOT_UNROLL
        for (int n = 0; n < Terms; ++n) sum += Real(blend.weights[n]) * (others[n][i] - base[i]);
        to[i][lane] = sign * sum;
      }
    }
  }

  template <int Axis, int Width, int Height>
  void pass(const auto& source, const auto& line, const auto& target) const {
    dialect::group_step<Width, Height, threads>(group_, [&](int a, int b) {
      const auto cell = [=](int i) {
        return Axis == 0   ? Coordinates{i, a, b}
               : Axis == 1 ? Coordinates{a, i, b}
                           : Coordinates{a, b, i};
      };
      Line values;
      for (int i = 0; i < From; ++i) values[i] = source(cell(i));
      const Result result = line(Axis, values);
      for (int i = 0; i < To; ++i) target(cell(i), result[i]);
    });
  }

  const Group& group_;
  int first_value_;
};

}  // namespace hugoniot::padding
