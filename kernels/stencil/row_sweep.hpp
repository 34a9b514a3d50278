// The stencil's traversal for CPUs: one thread takes a patch, and copies its planes with their
// halos into a ring buffer in its cache. A row is then one vector loop with constant offsets.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/stencil/sums.hpp"

namespace hugoniot::stencil {

template <class Layout, class Offsets>
class RowSweep {
  using Real = typename Layout::Real;
  using Sums = WeightedSums<Layout, Offsets>;

  static constexpr int edge = Layout::edge;
  static constexpr int x_reach = Sums::reach(0);
  static constexpr int y_reach = Sums::reach(1);
  static constexpr int z_reach = Sums::reach(2);
  static constexpr int x_reach_of_diagonals = Sums::reach(0, true);
  static constexpr int y_reach_of_diagonals = Sums::reach(1, true);
  static constexpr int lanes = dialect::vector_bytes / sizeof(Real);
  /// Rows are aligned, and a row's lower halo lies at the end of the row before.
  static constexpr int pitch = round_up(edge + 2 * x_reach, lanes);
  static constexpr int margin = round_up(x_reach, lanes);
  static constexpr int plane_values = pitch * (Layout::rows + 2 * y_reach);
  static constexpr int planes = 2 * z_reach + 1;

 public:
  using Arguments = StageArguments;
  static constexpr Shape shape{.local_bytes = (margin + planes * plane_values) * sizeof(Real)};

  static void run(const Arguments& arguments, const Group& group) {
    const Patch& patch = arguments.context.patches[group.index];
    const Clip<Layout> clip(arguments.context, patch);
    if (!arguments.context.clock->running() || clip.is_empty()) return;
    RowSweep sweep(arguments, patch, clip, static_cast<Real*>(group.local));
    if (sweep.sums_.is_shortened()) {
      sweep.update_slowly();
    } else {
      sweep.march();
    }
    for (int x = clip.first(0); clip.reports() && x < clip.end(0); ++x) {
      sweep.sums_.report(sweep.watched_[x]);
    }
  }

 private:
  RowSweep(const Arguments& arguments, const Patch& patch, const Clip<Layout>& clip, Real* ring)
      : sums_(arguments, patch),
        clip_(clip),
        input_(Layout::view(arguments.input)),
        output_(Layout::view(arguments.output) + patch.start),
        ring_(ring + margin) {}

  void march() {
    for (int z = -z_reach; z < z_reach; ++z) load_plane(clip_.first(2) + z);
    for (int z = clip_.first(2); z < clip_.end(2); ++z) {
      load_plane(z + z_reach);
      update_plane(z);
    }
  }

  void update_slowly() {
    for (int y = clip_.first(1); y < clip_.end(1); ++y) {
      for (int x = 0; x < edge; ++x) watched_[x] += sums_.update_slowly(clip_, x, y);
    }
  }

  Real* plane(int z) const {
    return ring_ + (z + planes) % planes * plane_values + y_reach * pitch;
  }

  static bool is_inside(int at) { return at >= 0 && at < edge; }

  void load_plane(int z) const {
    const int rim = is_inside(z) ? y_reach : y_reach_of_diagonals;
    const int first = max(clip_.first(1) - y_reach, -rim);
    const int end = min(clip_.end(1) + y_reach, Layout::rows + rim);
    for (int y = first; y < end; ++y) load_row(plane(z) + y * pitch, y, z);
  }

  void load_row(Real* row, int y, int z) const {
    if (are_several(sums_.axes_outside({0, y, z}))) {
      HUGONIOT_ROLLED
      for (int x = 0; x < edge; ++x) row[x] = sums_.value({x, y, z});
    } else {
      const auto from = input_ + sums_.locate({0, y, z});
      for_rectangle<edge, 1, 1>(0, [&](int x, int /*y*/) { row[x] = from.load(x)[0]; });
    }
    const int rim = is_inside(y) && is_inside(z) ? x_reach : x_reach_of_diagonals;
    for (int layer = 0; layer < rim; ++layer) {
      row[-1 - layer] = sums_.value({-1 - layer, y, z});
      row[edge + layer] = sums_.value({edge + layer, y, z});
    }
  }

  void update_plane(int z) {
    Vector<const Real*, planes> around{};
    for (int n = 0; n < planes; ++n) around[n] = plane(z + n - z_reach);
    const Sums sums = sums_;
    const int first = clip_.first(0);
    const int end = clip_.end(0);
    for (int y = clip_.first(1); y < clip_.end(1); ++y) {
      const auto output = output_ + Layout::offset({0, y, z});
      HUGONIOT_INDEPENDENT
      for (int x = first; x < end; ++x) {
        const Real result = sums.sum(
            [&]<int X, int Y, int Z>() { return around[Z + z_reach][(y + Y) * pitch + x + X]; });
        output.store_unknowns(x, {result});
        watched_[x] = Sums::watch(watched_[x], result);
      }
    }
  }

  Sums sums_;
  Clip<Layout> clip_;
  typename Layout::View input_;
  typename Layout::Block output_;
  Real* ring_;
  Real watched_[edge] = {};
};

}  // namespace hugoniot::stencil
