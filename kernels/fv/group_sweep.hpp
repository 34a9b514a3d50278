// The traversal for GPUs: a work-group takes a tile of a patch and marches it along z.
//
// A thread owns one column of cells and keeps its neighbours along z in registers. The samples of
// the current plane pass through local memory, with a halo that the first threads load as well.
// Loads run a plane ahead of their use.
#pragma once

#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

/// How a patch's plane is cut into tiles, and what a tile keeps in local memory.
template <class Stage>
struct Tiling {
  static constexpr int dim = Stage::dim;
  static constexpr int reach = Stage::reach;
  /// The number of axes within a plane.
  static constexpr int axes = dim > 1 ? 2 : 1;
  /// Whether a face's flux is computed once and shared, or by both cells to save a barrier.
  static constexpr bool share_fluxes = reach > 1 || !dialect::barriers_stall ||
                                       !Stage::Riemann::template cheap<typename Stage::Physics>;
  /// The number of planes in local memory. Without a second barrier, they are double-buffered.
  static constexpr int buffers = dim > 2 && !share_fluxes ? 2 : 1;

  int width;
  int height;
  /// Whether the rows of faces are as long as those of samples. One index then serves both, which
  /// spares registers.
  bool pads_faces = false;

  constexpr int cells() const { return width * height; }
  constexpr int pitch() const { return width + 2 * reach; }
  constexpr int samples() const { return dim > 1 ? pitch() * (height + 2 * reach) : pitch(); }
  constexpr int halo_cells() const { return 2 * reach * (dim > 1 ? width + height : 1); }
  constexpr int threads() const {
    return round_up(max(cells(), halo_cells()), dialect::subgroup_size);
  }
  constexpr bool fits() const {
    return local_bytes() <= dialect::local_budget && threads() <= dialect::most_threads;
  }
  constexpr int face_pitch(int axis) const {
    return pads_faces ? pitch() : axis == 0 ? width + 1 : width;
  }
  constexpr int faces() const {
    return pads_faces ? pitch() * (height + 1) : cells() + (dim > 1 ? max(width, height) : 1);
  }
  constexpr int local_bytes() const {
    return buffers * samples() * sizeof(typename Stage::Sample) +
           (share_fluxes ? axes * faces() * sizeof(typename Stage::Face) : 0);
  }

  /// Returns the widest tile that fits, narrowed so that the tiles cover the patch evenly.
  static constexpr Tiling best() {
    constexpr int edge = Stage::Layout::edge;
    Tiling widest = square(dim > 1 ? 16 : 128);
    while (widest.width > 4 && !widest.fits()) widest = square(widest.width / 2);
    const int even = divide_up(edge, divide_up(edge, widest.width));
    if (dim == 1) return square(even);
    if (dim == 2) return square(even).or_oblong(widest.threads());
    return {even, even, reach == 2 && Tiling{even, even, true}.fits()};
  }

 private:
  static constexpr Tiling square(int width) { return {width, dim > 1 ? width : 1}; }

  /// Returns how often a subgroup computes faces for a patch.
  constexpr int work() const {
    constexpr int edge = Stage::Layout::edge;
    return divide_up(edge, width) * divide_up(edge, height) *
           (threads() / dialect::subgroup_size + 1);
  }

  /// An oblong tile may leave fewer threads idle, as one of 20 by 8 does in a patch of 40.
  constexpr Tiling or_oblong(int most_threads) const {
    Tiling least = *this;
    for (int columns = width; columns <= min(Stage::Layout::edge, dialect::subgroup_size);
         ++columns) {
      for (int rows = height; rows >= 8; --rows) {
        const Tiling other{columns, rows};
        if (other.threads() <= most_threads && other.fits() && other.work() < least.work()) {
          least = other;
        }
      }
    }
    return least;
  }
};

template <class Stage>
class GroupSweep {
  using Layout = typename Stage::Layout;
  using Real = typename Stage::Real;
  using State = typename Stage::State;
  using Sample = typename Stage::Sample;
  using Flux = typename Stage::Flux;
  using Face = typename Stage::Face;
  using Differences = typename Stage::Differences;
  using Cursor = typename Layout::Cursor;
  using Tile = Tiling<Stage>;

  static constexpr int dim = Stage::dim;
  static constexpr int reach = Stage::reach;
  static constexpr int axes = Tile::axes;
  static constexpr int width = Tile::best().width;
  static constexpr int height = Tile::best().height;
  static constexpr int cells = Tile::best().cells();
  static constexpr int pitch = Tile::best().pitch();
  static constexpr int sample_count = Tile::best().samples();
  static constexpr int halo_cells = Tile::best().halo_cells();
  static constexpr int face_count = Tile::best().faces();
  static constexpr int tiles_across = divide_up(Layout::edge, width);
  static constexpr int tiles = tiles_across * (dim > 1 ? divide_up(Layout::edge, height) : 1);
  static constexpr int threads = Tile::best().threads();

  /// The number of threads on a multiprocessor that leaves each thread the registers that a state
  /// of this size needs: 64, 80, 128 or 255.
  static constexpr int resident_threads = [] {
    // A single plane has no loads running ahead, so only other groups can hide their latency.
    // In curved coordinates that holds for a gas with swirl too.
    constexpr int small_state = Stage::Geometry::chart().is_curved() ? 40 : 32;
    if (dim < 3 && sizeof(State) <= small_state) return reach == 1 ? 1024 : 768;
    if (sizeof(State) * max(reach - 1, 1) > 48) return 256;
    if (sizeof(State) > 20) return 512;
    return Tile::share_fluxes ? 768 : 1024;
  }();

  using Samples = Strided<Sample, Real, sample_count>;
  using Fluxes = Strided<Face, Real, face_count>;

 public:
  using Arguments = StageArguments;
  static constexpr Shape shape{.threads = threads,
                               .groups_per_item = tiles,
                               .local_bytes = Tile::best().local_bytes(),
                               .resident_groups = max(resident_threads / threads, 1)};

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.context.clock->running()) return;
    const Clip<Layout> clip(arguments.context, arguments.context.patches[group.index / tiles]);
    if (!clip.is_empty()) GroupSweep(arguments, group, clip).sweep();
  }

 private:
  /// A position in the tile. One of the two coordinates may lie in the halo.
  struct Spot {
    int x;
    int y;
  };

  /// Returns a tile's origin. If its size does not divide the patch, the last two tiles overlap.
  static int corner(int tile, int size) { return min(tile * size, Layout::edge - size); }

  static int sample_index(Spot at) { return at.x + reach + (dim > 1 ? pitch * (at.y + reach) : 0); }

  static int face_pitch(int axis) {
    constexpr Tile tile = Tile::best();
    return tile.face_pitch(axis);
  }

  /// Returns the index of the spot's lower face along the axis.
  static int face_index(Spot at, int axis) { return at.x + face_pitch(axis) * at.y; }

  /// Returns a halo cell's position. Neighbouring threads take cells that are adjacent in memory.
  static Spot halo_spot(int number) {
    constexpr int per_side = reach * height;
    if (number < 2 * per_side) {
      const int within = number % per_side;
      return {(number < per_side ? -reach : width) + within % reach, within / reach};
    }
    const int row = (number - 2 * per_side) / width;
    return {(number - 2 * per_side) % width, row < reach ? row - reach : height + row - reach};
  }

  GroupSweep(const Arguments& arguments, const Group& group, const Clip<Layout>& clip)
      : stage_(arguments, arguments.context.patches[group.index / tiles].level),
        arguments_(arguments),
        patch_(arguments.context.patches[group.index / tiles]),
        group_(group),
        local_(static_cast<Real*>(group.local)),
        thread_(group.thread),
        corner_{corner(static_cast<int>(group.index % tiles) % tiles_across, width),
                corner(static_cast<int>(group.index % tiles) / tiles_across, height)},
        // Threads beyond the tile's cells repeat the last one, and store nothing.
        own_{min(thread_, cells - 1) % width, min(thread_, cells - 1) / width},
        halo_(halo_spot(min(thread_, halo_cells - 1))),
        first_cell_(own_cell(patch_.start, 0)),
        halo_column_(input().cursor(Layout::locate(patch_, in_patch(halo_, 0)))),
        clip_(clip),
        is_in_clip_(clip.has(in_patch(own_, clip.first(2)))) {}

  bool has_cell() const { return cells == threads || thread_ < cells; }
  bool has_halo() const { return halo_cells == threads || thread_ < halo_cells; }

  Coordinates in_patch(Spot at, int z) const { return {corner_.x + at.x, corner_.y + at.y, z}; }

  typename Layout::View input() const { return Layout::view(arguments_.input); }
  State load(Cursor position) const { return (input() + position).load(0); }

  Sample sample(const State& q, Spot at, int z) const {
    return stage_.sample(q, Layout::indices(patch_, in_patch(at, z)));
  }

  State load_halo(int z) const { return load(halo_column_ + z * Layout::plane_cells); }

  /// Loads a state from the thread's column, which continues in the patches below and above.
  State load_own(int z) const {
    const Address& origin = z < 0              ? patch_.beyond[side_of(2, false)]
                            : z < Layout::edge ? patch_.start
                                               : patch_.beyond[side_of(2, true)];
    return load(own_cell(origin, z));
  }

  /// A 3D sweep finds this for each plane. Holding it would spill a prefetched state.
  Cursor own_cell(Address origin, int z) const {
    return input().cursor(origin + Layout::offset(in_patch(own_, z)));
  }

  /// The part of its column that a thread holds in registers at one plane.
  struct Column {
    /// The samples that the reconstruction of the next plane needs, except for the newest.
    Vector<Sample, max(2 * reach - 2, 1)> samples;
    /// Above order 1, the reconstructed state at this cell's upper face.
    typename Stage::Edge upper_edge;
    /// The prefetched state that becomes the next sample.
    State ahead;
    Flux flux_below;

    const Sample& centre() const { return samples[max(reach - 2, 0)]; }
  };

  Column start_column(int z) const {
    Column column{};
    if constexpr (dim < 3) {
      column.samples[max(reach - 2, 0)] = sample(load(first_cell_), own_, 0);
    } else {
      HUGONIOT_UNROLL
      for (int n = 0; n < column.samples.size; ++n) {
        const int plane = z - max(reach - 1, 1) + n;
        column.samples[n] = sample(load_own(plane), own_, plane);
      }
      if constexpr (reach > 1) {
        const Sample oldest = sample(load_own(z - reach), own_, z - reach);
        const auto at = [&](int i) {
          return i == 1 - reach ? oldest : column.samples[i + reach - 2];
        };
        column.upper_edge = stage_.edges(at, 2).upper;
      }
      column.ahead = load_own(z + reach - 1);
      next_plane(column, z - 1);
    }
    return column;
  }

  /// Moves the column from plane z to the next; returns the flux difference along z of plane z.
  Flux next_plane(Column& column, int z) const {
    const Sample newest = sample(column.ahead, own_, z + reach);
    if (z + 1 < clip_.end(2)) column.ahead = load_own(z + reach + 1);
    Face face{};
    if constexpr (reach == 1) {
      face = stage_.flux(column.centre(), newest, 2);
    } else {
      const auto at = [&](int i) {
        return i == reach - 1 ? newest : column.samples[i + reach - 1];
      };
      const auto edges = stage_.edges(at, 2);
      face = stage_.flux(column.centre(), stage_.cell(column.upper_edge), stage_.cell(edges.lower),
                         at(0), 2);
      column.upper_edge = edges.upper;
    }
    HUGONIOT_UNROLL
    for (int n = 1; n < column.samples.size; ++n) column.samples[n - 1] = column.samples[n];
    column.samples[column.samples.size - 1] = newest;
    const Flux difference = Stage::difference(geometry(z), 2, leaving(face), column.flux_below);
    column.flux_below = entering(face);
    return difference;
  }

  void sweep() const {
    const int first = clip_.first(2);
    const int end = clip_.end(2);
    State halo_ahead{};
    if (has_halo()) halo_ahead = load_halo(first);
    Column column = start_column(first);
    Real rate = 0;
    for (int z = first; z < end; ++z) {
      const Samples samples{local_ + (z & (Tile::buffers - 1)) * Samples::members() * sample_count};
      if (has_cell()) samples.store(sample_index(own_), column.centre());
      if (has_halo()) {
        samples.store(sample_index(halo_), sample(halo_ahead, halo_, z));
        if (z + 1 < end) halo_ahead = load_halo(z + 1);
      }
      if constexpr (Tile::share_fluxes) {
        rate = max(rate, advance_sharing(column, samples, z));
      } else {
        rate = max(rate, advance_alone(column, samples, z));
      }
    }
    if (Stage::is_last && Layout::checks(arguments_, patch_) && clip_.reports()) report(rate);
  }

  // Both ways of updating a plane call `next_plane` before a barrier, which fills the wait for the
  // subgroups that have extra work.

  Real advance_alone(Column& column, Samples samples, int z) const {
    const Sample centre = column.centre();
    Differences differences{};
    if constexpr (dim > 2) differences[2] = next_plane(column, z);
    dialect::barrier(group_);
    for (int axis = 0; axis < axes; ++axis) {
      differences[axis] =
          Stage::difference(geometry(z), axis, leaving(own_flux(samples, centre, axis, 1)),
                            entering(own_flux(samples, centre, axis, 0)));
    }
    return update(centre, differences, z);
  }

  Real advance_sharing(Column& column, Samples samples, int z) const {
    dialect::barrier(group_);
    share_fluxes(samples, column.centre());
    Differences differences{};
    if constexpr (dim > 2) differences[2] = next_plane(column, z);
    dialect::barrier(group_);
    for (int axis = 0; axis < axes; ++axis) {
      const int lower = face_index(own_, axis);
      const int upper = lower + (axis == 0 ? 1 : face_pitch(1));
      differences[axis] = Stage::difference(geometry(z), axis, leaving(fluxes(axis).load(upper)),
                                            entering(fluxes(axis).load(lower)));
    }
    // Reading the sample again is cheaper than the registers that would keep it.
    return has_cell() ? update(samples.load(sample_index(own_)), differences, z) : 0;
  }

  auto geometry(int z) const {
    return Layout::geometry(arguments_.context.grid, patch_, in_patch(own_, z));
  }

  static int stride(int axis) { return axis == 0 ? 1 : pitch; }

  /// Returns the flux at the lower (0) or upper (1) face of the thread's own cell.
  Face own_flux(Samples samples, const Sample& centre, int axis, int face) const {
    const int at = sample_index(own_);
    return stage_.face_flux(
        [&](int i) {
          return i + face == 0 ? centre : samples.load(at + (i + face) * stride(axis));
        },
        axis);
  }

  Fluxes fluxes(int axis) const {
    return {local_ + Samples::members() * sample_count + axis * Fluxes::members() * face_count};
  }

  /// Each thread computes its lower faces. The tile's upper faces along each axis go to one of the
  /// last subgroups, since the first ones have the halo to load.
  void share_fluxes(Samples samples, const Sample& centre) const {
    HUGONIOT_UNROLL
    for (int axis = 0; axis < axes; ++axis) {
      if (has_cell()) {
        fluxes(axis).store(face_index(own_, axis), own_flux(samples, centre, axis, 0));
      }
      const int line = thread_ - max(threads - (axis + 1) * dialect::subgroup_size, 0);
      if (line < 0 || line >= (axis == 0 ? height : width)) continue;
      const Spot beyond = axis == 0 ? Spot{width, line} : Spot{line, height};
      const auto at = [&](int i) { return samples.load(sample_index(beyond) + i * stride(axis)); };
      fluxes(axis).store(face_index(beyond, axis), stage_.face_flux(at, axis));
    }
  }

  /// Updates the thread's cell. Returns the new state's rate in the last stage, and otherwise 0.
  Real update(const Sample& centre, const Differences& differences, int z) const {
    const Cursor position = dim < 3 ? first_cell_ : own_cell(patch_.start, z);
    const State start = stage_.start(centre, Layout::view(arguments_.base) + position, 0);
    const auto x = Layout::centre(arguments_.context.grid, patch_, in_patch(own_, z));
    const State q = stage_.update(start, centre, differences, geometry(z), x);
    if (!is_in_clip_) return 0;
    // Where tiles overlap, both write the same bits.
    if (has_cell()) (Layout::view(arguments_.output) + position).store_unknowns(0, q);
    return Stage::is_last ? stage_.rate(q, geometry(z)) : 0;
  }

  void report(Real rate) const {
    const Real largest = dialect::subgroup_max(group_, rate);
    if (dialect::leads_subgroup(group_)) {
      dialect::atomic_max(&arguments_.context.clock->findings.rate,
                          rate_on_level(largest, patch_.level));
    }
  }

  Stage stage_;
  const Arguments& arguments_;
  const Patch& patch_;
  const Group& group_;
  Real* local_;
  int thread_;
  Spot corner_;
  Spot own_;
  Spot halo_;
  Cursor first_cell_;
  Cursor halo_column_;
  Clip<Layout> clip_;
  bool is_in_clip_;
};

}  // namespace hugoniot::fv
