// Interpolates between levels axis by axis, in small tiles.
#pragma once

#include "kernels/padding/padded_layout.hpp"

namespace hugoniot::padding {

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
    constexpr int cells = pitch * (dim > 2 ? max(From, To) : 1) * To;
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

  Values load(const StateArrays& state, Address at) const {
    const auto cell = Layout::view(state) + at;
    Values values;
    for (int lane = 0; lane < lanes; ++lane) values[lane] = *cell.address(0, value_in(lane));
    return values;
  }

  Values load(const Blend& blend, Address at) const {
    const Values base = load(blend.base, at);
    Values sum = base;
    HUGONIOT_UNROLL
    for (int n = 0; n < most_blended; ++n) {
      if (n < blend.terms) sum = sum + Real(blend.weights[n]) * (load(blend.others[n], at) - base);
    }
    return sum;
  }

  void store(const auto& view, int offset, const Values& values) const {
    for (int lane = 0; lane < lanes; ++lane) *view.address(offset, value_in(lane)) = values[lane];
  }

  /// Reads cells by `source(coordinates)`, applies `line(axis, values)` along each axis, and passes
  /// the results to `target(coordinates, values)`. Only x is contiguous in memory, so in 3D the
  /// pass along it is the one that stays in local memory.
  void resample(const auto& source, const auto& line, const auto& target) const {
    auto* local = static_cast<Values*>(group_.local);
    const auto place = [](const Coordinates& at) {
      return at[0] + pitch * (at[1] + max(From, To) * at[2]);
    };
    const auto get = [&](const Coordinates& at) { return local[place(at)]; };
    const auto put = [&](const Coordinates& at, const Values& values) {
      local[place(at)] = values;
    };
    if constexpr (dim > 2) {
      pass<2, From, From>(source, line, put);
      pass<0, From, To>(get, line, put);
      pass<1, To, To>(get, line, target);
    } else {
      pass<1, From, 1>(source, line, put);
      pass<0, To, 1>(get, line, target);
    }
  }

 private:
  template <int Axis, int Width, int Height>
  void pass(const auto& source, const auto& line, const auto& target) const {
    dialect::group_step<Width, Height, threads>(group_, [&](int a, int b) {
      const auto cell = [=](int i) {
        return Axis == 0 ? Coordinates{i, a, b} : Axis == 1 ? Coordinates{a, i, b} : Coordinates{a, b, i};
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
