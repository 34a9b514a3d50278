// The stencil's traversal for GPUs: each thread takes 16 bytes of a row, and marches along z.
//
// A thread keeps a sliding window of each line along z that it needs in registers, and loads only
// the newest cell. Neighbours share loads through the caches, without local memory or barriers.
#pragma once

#include "kernels/stencil/sums.hpp"

namespace hugoniot::stencil {

/// The lines along z that a thread's sums touch, relative to its first cell.
template <class Offsets, int Width>
struct Lines {
  struct Line {
    int x;
    int y;
    /// The line's width: `Width` at the thread's own cells along x, and 1 beside them.
    int cells;
    /// The offsets along z that are read.
    int bottom;
    int top;
  };

  /// There is room for offsets of up to 3 cells.
  Line all[7 * 7] = {};
  int count = 0;

  constexpr Lines() {
    for (int n = 0; n < Offsets::count; ++n) {
      const Offset at = Offsets::at(n);
      // At an edge of the domain, a diagonal neighbour is extrapolated from its projections.
      for (int bits = 0; bits < (are_several(at.axes()) ? 8 : 1); ++bits) add(at.without(bits));
    }
  }

  constexpr void add(const Offset& at) {
    for (int x = at[0]; x < at[0] + Width; ++x) {
      const bool is_under = x >= 0 && x < Width;
      add_line({is_under ? 0 : x, at[1], is_under ? Width : 1, at[2], at[2]});
    }
  }

  constexpr void add_line(const Line& line) {
    int n = 0;
    while (n < count && (all[n].x != line.x || all[n].y != line.y)) ++n;
    if (n == count) all[count++] = line;
    all[n].bottom = min(all[n].bottom, line.bottom);
    all[n].top = max(all[n].top, line.top);
  }
};

template <class Layout, class Offsets>
class ColumnSweep {
  using Real = typename Layout::Real;
  using Sums = WeightedSums<Layout, Offsets>;

  static constexpr int widest = 16 / sizeof(Real);
  static constexpr int width = Layout::is_packed || Layout::edge % widest != 0 ? 1 : widest;
  static constexpr int columns = Layout::plane_cells / width;
  static constexpr int groups = divide_up(columns, min(dialect::most_threads, 256));
  static constexpr int threads = round_up(divide_up(columns, groups), dialect::patch_items.threads);
  static constexpr int x_reach = Sums::reach(0);
  static constexpr int y_reach = Sums::reach(1);
  static constexpr int z_reach = Sums::reach(2);
  static constexpr int diagonal_reach = Sums::diagonal_reach();
  static constexpr int line_count = Lines<Offsets, width>().count;

  /// The number of resident threads leaves each 64, 128 or 255 registers.
  static constexpr int resident_threads = Offsets::count <= 7    ? 1024
                                          : Offsets::count <= 19 ? 512
                                                                 : 256;

  static constexpr int sign(int offset) { return min(max(offset, -1), 1); }

  static constexpr auto line(int n) { return Lines<Offsets, width>().all[n]; }

  struct alignas(width * sizeof(Real)) Cells {
    Real values[width];
  };

 public:
  using Arguments = StageArguments;
  static constexpr Shape shape{.threads = threads,
                               .groups_per_item = groups,
                               .resident_groups = max(resident_threads / threads, 1)};

  static void run(const Arguments& arguments, const Group& group) {
    const int column = static_cast<int>(group.index % groups) * threads + group.thread;
    const Patch& patch = arguments.context.patches[group.index / groups];
    const Clip<Layout> clip(arguments.context, patch);
    const int x = column * width % Layout::edge;
    const int y = column * width / Layout::edge;
    if (!arguments.context.clock->running() || column >= columns) return;
    if (clip.is_empty() || !clip.has(1, y)) return;
    ColumnSweep sweep(arguments, patch, x, y);
    // At an edge of the domain, the mirror image of a distant diagonal cell is on no fixed line.
    const bool is_rare =
        sweep.sums_.is_shortened() || (diagonal_reach > 1 && sweep.sums_.lies_on_edge_of_domain());
    const Real watched = is_rare ? sweep.update_slowly(clip) : sweep.march(clip);
    if (clip.reports()) sweep.sums_.report(watched);
  }

 private:
  ColumnSweep(const Arguments& arguments, const Patch& patch, int x, int y)
      : sums_(arguments, patch),
        input_(Layout::view(arguments.input)),
        output_(Layout::view(arguments.output) + (patch.start + Layout::offset({x, y, 0}))),
        x_(x),
        y_(y) {}

  // These two update the thread's columns, and return the `Sums::watch` of the results.
  Real update_slowly(const Clip<Layout>& clip) const {
    Real watched = 0;
    HUGONIOT_ROLLED
    for (int i = 0; i < width; ++i) watched += sums_.update_slowly(clip, x_ + i, y_);
    return watched;
  }

  Real march(const Clip<Layout>& clip) {
    repeat<line_count>([&]<int N>() {
      constexpr auto of = line(N);
      repeat<of.top - of.bottom>([&]<int Z>() {
        next_[N] = locate<N, of.bottom + Z>(clip.first(2) + of.bottom + Z);
        next_plane<N>();
      });
      next_[N] = locate<N, of.top>(clip.first(2) + of.top);
    });
    Real watched = 0;
    const int end = clip.end(2);
    HUGONIOT_ROLLED
    for (int z = clip.first(2); z < end; ++z) {
      repeat<line_count>([&]<int N>() { next_plane<N>(); });
      watched = update(z, clip, watched);
      repeat<line_count>([&]<int N>() { aim<N>(z + 1); });
    }
    return watched;
  }

  Real& held(int x, int y, int z) { return held_[z + z_reach][y + y_reach][x + x_reach]; }

  /// Returns line N's cell in plane z, which lies at the offset `Z` from some plane of the patch.
  template <int N, int Z>
  typename Layout::Block locate(int z) const {
    constexpr auto of = line(N);
    return input_ +
           sums_.template locate<sign(of.x), sign(of.y), sign(Z)>({x_ + of.x, y_ + of.y, z});
  }

  /// Points a line at the next cell to load for plane z, which may enter or leave the patch.
  template <int N>
  void aim(int z) {
    constexpr int top = line(N).top;
    const bool crosses = top != 0 && z + top == (top < 0 ? 0 : Layout::edge);
    next_[N] = crosses ? locate<N, top>(z + top) : next_[N] + Layout::plane_cells;
  }

  /// Slides a line's window up by one cell.
  template <int N>
  void next_plane() {
    constexpr auto of = line(N);
    Cells newest{};
    if constexpr (of.cells > 1) {
      newest = *reinterpret_cast<const Cells*>(next_[N].unknowns);
    } else {
      newest.values[0] = next_[N].load(0)[0];
    }
    repeat<of.cells>([&]<int I>() {
      repeat<of.top - of.bottom>([&]<int Z>() {
        held(of.x + I, of.y, of.bottom + Z) = held(of.x + I, of.y, of.bottom + Z + 1);
      });
      held(of.x + I, of.y, of.top) = newest.values[I];
    });
  }

  template <int I, int X, int Y, int Z, int Axes>
  Real extrapolated() {
    Real mirrored[8] = {};
    repeat<8>([&]<int N>() {
      constexpr Offset at = Offset{X, Y, Z}.without(N);
      mirrored[N] = held(I + at[0], at[1], at[2]);
    });
    return Sums::extrapolated(Axes, [&](int bits) { return mirrored[bits]; });
  }

  /// Returns the sum for the thread's cell `I` at an edge of the domain, bit for bit as with
  /// `Sums::value`.
  template <int I>
  Real sum_on_edge(int z) {
    return sums_.sum([&]<int X, int Y, int Z>() {
      const int outside =
          sums_.template axes_outside<sign(X), sign(Y), sign(Z)>({x_ + I + X, y_ + Y, z + Z});
      Real value = held(I + X, Y, Z);
      repeat<8>([&]<int Axes>() {
        if constexpr (are_several(Axes) && (Axes & ~Offset{X, Y, Z}.axes()) == 0) {
          if (outside == Axes) value = extrapolated<I, X, Y, Z, Axes>();
        }
      });
      return value;
    });
  }

  Real update(int z, const Clip<Layout>& clip, Real watched) {
    const auto output = output_ + z * Layout::plane_cells;
    const bool is_whole = width > 1 && clip.has(0, x_) && clip.has(0, x_ + width - 1);
    Cells results{};
    if (diagonal_reach == 1 && sums_.lies_on_edge_of_domain()) {
      repeat<width>([&]<int I>() { results.values[I] = sum_on_edge<I>(z); });
    } else {
      repeat<width>([&]<int I>() {
        results.values[I] = sums_.sum([&]<int X, int Y, int Z>() { return held(I + X, Y, Z); });
      });
    }
    repeat<width>([&]<int I>() {
      if (!clip.has(0, x_ + I)) return;
      watched = Sums::watch(watched, results.values[I]);
      if (!is_whole) output.store_unknowns(I, {results.values[I]});
    });
    if constexpr (width > 1) {
      if (is_whole) *reinterpret_cast<Cells*>(output.unknowns) = results;
    }
    return watched;
  }

  Sums sums_;
  typename Layout::View input_;
  typename Layout::Block output_;
  int x_;
  int y_;
  /// The cell that each line loads next.
  typename Layout::Block next_[line_count] = {};
  /// The windows. All indices are constants, so only the entries on the lines take registers.
  Real held_[2 * z_reach + 1][2 * y_reach + 1][width + 2 * x_reach] = {};
};

}  // namespace hugoniot::stencil
