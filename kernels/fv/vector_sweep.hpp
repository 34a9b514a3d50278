// The traversal for CPUs: one thread takes a patch row by row, in vector loops along x.
//
// A ring of planes holds the samples, so each is computed once, and each face's flux is computed
// once and kept until the cell on its other side has used it. All of that stays in the core's own
// caches.
#pragma once

#include "kernels/core/wide_row.hpp"
#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

template <class Stage>
class VectorSweep {
  using Layout = typename Stage::Layout;
  using Real = typename Stage::Real;
  using State = typename Stage::State;
  using Cell = typename Stage::Cell;
  using Sample = typename Stage::Sample;
  using Edge = typename Stage::Edge;
  using Face = typename Stage::Face;

  static constexpr int dim = Stage::dim;
  static constexpr int reach = Stage::reach;
  static constexpr int edge = Layout::edge;
  static constexpr int rows = Layout::rows;
  static constexpr int halo_rows = dim > 1 ? reach : 0;
  static constexpr int ring_size = dim > 2 ? max(2 * reach - 1, 2) : 1;
  static constexpr int lanes = dialect::vector_bytes / sizeof(Real);

  /// Loops over scratch rows run on to the end of a vector; nothing uses the extra results.
  static constexpr int padded(int count) { return round_up(count, lanes); }

  /// Storage for `Count` values from index 0, which is aligned. With a margin, indices may be
  /// negative: they reach into the unused end of the previous member.
  template <class T, int Count, int Margin = 0>
  struct alignas(dialect::vector_bytes) Row {
    using View = Strided<T, Real, padded(Count)>;
    Real values[padded(Margin) + View::members() * padded(Count) + padded(Margin)];
    View view() { return {values + padded(Margin)}; }
  };

  using SampleRow = Row<Sample, edge + 2 * reach, reach>;
  using Samples = typename SampleRow::View;

  /// What a march along y or z carries from one row to the next.
  struct Front {
    Row<Face, edge> flux[2];
    Row<Edge, reach == 1 ? 1 : edge> upper_edge;
  };

  struct Scratch {
    SampleRow planes[ring_size][rows + 2 * halo_rows];
    Front z_fronts[dim > 2 ? rows : 1];
    Front y_front;
    Row<Face, edge + 1> x_flux;
    Row<Edge, edge + 2, 1> left_edge, right_edge;
    Row<Cell, edge + 2> left, right;
    Real rates[edge];
  };

 public:
  using Arguments = StageArguments;
  static constexpr Shape shape{.local_bytes = sizeof(Scratch)};

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.context.clock->running()) return;
    VectorSweep(arguments, arguments.context.patches[group.index],
                *static_cast<Scratch*>(group.local))
        .sweep();
  }

 private:
  VectorSweep(const Arguments& arguments, const Patch& patch, Scratch& scratch)
      : stage_(arguments, patch.level),
        arguments_(arguments),
        patch_(patch),
        input_(Layout::view(arguments.input)),
        scratch_(scratch),
        clip_(arguments.context, patch) {}

  template <int Count>
  static void for_lanes(const auto& body) {
    HUGONIOT_INDEPENDENT
    for (int i = 0; i < Count; ++i) body(i);
  }

  void sweep() {
    if (clip_.is_empty()) return;
    for (Real& rate : scratch_.rates) rate = 0;
    if constexpr (dim > 2) start_z(clip_.first(2));
    for (int z = clip_.first(2); z < clip_.end(2); ++z) sweep_plane(z);
    if (Stage::is_last && Layout::checks(arguments_, patch_) && clip_.reports()) {
      Real largest = 0;
      for (const Real rate : scratch_.rates) largest = max(largest, rate);
      dialect::atomic_max(&arguments_.context.clock->findings.rate,
                          rate_on_level(largest, patch_.level));
    }
  }

  void sweep_plane(int z) {
    if constexpr (dim < 3) load_plane(0);
    load_halo(z);
    const bool has_fluxes = !is_dry();
    if (!has_fluxes) {
      scratch_.x_flux = {};
      scratch_.y_front = {};
    } else if constexpr (dim > 1) {
      start_y(z);
    }
    for (int y = 0; y < rows; ++y) {
      if constexpr (dim > 2) {
        if (z + 1 < clip_.end(2)) prefetch_halo(y, z + 1);
        load_row(y, z + reach);
      }
      if (has_fluxes) {
        cross_x(samples(y, z));
        if constexpr (dim > 1) cross<1>(y, z);
        if constexpr (dim > 2) cross<2>(y, z);
      }
      if (!clip_.has(1, y)) continue;
      if (clip_.end(0) - clip_.first(0) == edge) {
        update_row(y, z);
      } else {
        update_part_of_row(y, z);
      }
    }
  }

  /// Returns whether a 2D patch and its neighbouring cells hold no water.
  bool is_dry() {
    if constexpr (Stage::may_be_dry && dim == 2) {
      for (int y = -1; y <= rows; ++y) {
        const int beyond = y >= 0 && y < rows ? 1 : 0;
        for (int x = -beyond; x < edge + beyond; ++x) {
          if (!Stage::is_dry(samples(y, 0).load(x))) return false;
        }
      }
      return true;
    }
    return false;
  }

  Samples samples(int y, int z) {
    return scratch_.planes[static_cast<unsigned>(z + ring_size) % ring_size][y + halo_rows].view();
  }

  /// Returns the samples of the row that lies `distance` rows beyond (y, z) along the axis.
  template <int Axis>
  Samples samples(int y, int z, int distance) {
    return Axis == 1 ? samples(y + distance, z) : samples(y, z + distance);
  }

  HUGONIOT_OUTLINE void load_row(int y, int z) {
    WideRow<Layout, edge> wide;
    const auto from = wide.reading(input_ + Layout::locate(patch_, {0, y, z}));
    const Samples to = samples(y, z);
    const Stage stage = stage_;
    const Coordinates first = Layout::indices(patch_, {0, y, z});
    for_lanes<edge>([&](int x) { to.store(x, stage.sample(from.load(x), moved(first, 0, x))); });
  }

  void load_plane(int z) {
    for (int y = 0; y < rows; ++y) load_row(y, z);
  }

  HUGONIOT_OUTLINE void load_column(int x, int z) {
    WideRow<Layout, rows, edge> wide;
    const auto from = wide.reading(input_ + Layout::locate(patch_, {x, 0, z}));
    const Samples to = samples(0, z) + x;
    const Stage stage = stage_;
    constexpr Index pitch = sizeof(SampleRow) / sizeof(Real);
    const Coordinates first = Layout::indices(patch_, {x, 0, z});
    for_lanes<rows>([&](int y) {
      to.store(y * pitch, stage.sample(from.load(Index{y} * wide.step), moved(first, 1, y)));
    });
  }

  void load_halo(int z) {
    for (int layer = 0; layer < reach; ++layer) {
      for (const int outside : Vector<int, 2>{-1 - layer, edge + layer}.values) {
        load_column(outside, z);
        if constexpr (dim > 1) load_row(outside, z);
      }
    }
  }

  void prefetch(Address position) const {
    const auto cell = input_ + position;
    for (int k = 0; k < Layout::state_words; ++k) dialect::prefetch(cell.address(0, k));
  }

  /// Prefetches a row's share of a plane's halo, which is too scattered for the hardware to do so.
  void prefetch_halo(int y, int z) const {
    prefetch(Layout::locate(patch_, {-1, y, z}));
    prefetch(Layout::locate(patch_, {edge, y, z}));
    if (y >= 2 * reach) return;
    const Address row = Layout::locate(patch_, {0, y < reach ? y - reach : edge + y - reach, z});
    constexpr int per_line = dialect::cache_line_bytes / sizeof(typename Layout::Word);
    for (int x = 0; x < edge; x += per_line) prefetch(row + x);
  }

  template <int Axis, int Count>
  HUGONIOT_OUTLINE void solve_faces(auto left, auto right, auto flux) {
    const Stage stage = stage_;
    for_lanes<padded(Count)>(
        [&](int i) { flux.store(i, stage.flux(left.load(i), right.load(i), Axis)); });
  }

  /// Computes the fluxes between the reconstructed states in the scratch rows `left` and `right`.
  template <int Axis, int Count>
  HUGONIOT_OUTLINE void solve_edges(Samples left_centre, Samples right_centre, auto flux) {
    const Stage stage = stage_;
    const auto left = scratch_.left.view();
    const auto right = scratch_.right.view();
    for_lanes<padded(Count)>([&](int i) {
      flux.store(i, stage.flux(left_centre.load(i), left.load(i), right.load(i),
                               right_centre.load(i), Axis));
    });
  }

  template <int Count>
  HUGONIOT_OUTLINE void derive_edges(auto edges, auto cells) {
    const Stage stage = stage_;
    for_lanes<padded(Count)>([&](int i) { cells.store(i, stage.cell(edges.load(i))); });
  }

  /// The rows of samples that the reconstruction of one row reads.
  using Stencil = Vector<Samples, 2 * reach - 1>;

  static Stencil stencil(const auto& row_at) {
    Stencil rows_around{};
    for (int i = 0; i < Stencil::size; ++i) rows_around[i] = row_at(i + 1 - reach);
    return rows_around;
  }

  template <int Axis, int Count>
  HUGONIOT_OUTLINE void reconstruct(Stencil around, auto lower, auto upper) {
    const Stage stage = stage_;
    const auto cells_of = [&](int i) {
      return [&around, i](int n) { return around[n + reach - 1].load(i); };
    };
    // Rough cells are scattered, so a hybrid scheme decides for each vector, and not for the row.
    constexpr int stretch = Stage::is_hybrid ? lanes : padded(Count);
    HUGONIOT_ROLLED
    for (int first = 0; first < Count; first += stretch) {
      const auto store_all = [&](const auto& edges_of) {
        for_lanes<stretch>([&](int i) {
          const auto edges = edges_of(cells_of(first + i));
          lower.store(first + i, edges.lower);
          upper.store(first + i, edges.upper);
        });
      };
      if constexpr (Stage::is_mostly_plain || Stage::is_hybrid) {
        int found = 0;
        for_lanes<stretch>([&](int i) {
          const bool needs = stage.needs_safeguards(cells_of(first + i), Axis);
          found |= static_cast<int>((first + i < Count) & needs);
        });
        if (found == 0) {
          store_all([&](const auto& at) { return stage.plain_edges(at, Axis); });
          continue;
        }
      }
      store_all([&](const auto& at) { return stage.edges(at, Axis); });
    }
  }

  /// Computes the fluxes at all faces along a row.
  void cross_x(Samples row) {
    const auto flux = scratch_.x_flux.view();
    if constexpr (reach == 1) {
      solve_faces<0, edge + 1>(row + -1, row, flux);
    } else {
      const auto lower = scratch_.right_edge.view();
      const auto upper = scratch_.left_edge.view();
      reconstruct<0, edge + 2>(stencil([&](int n) { return row + (n - 1); }), lower, upper);
      derive_edges<edge + 1>(upper, scratch_.left.view());
      derive_edges<edge + 1>(lower + 1, scratch_.right.view());
      solve_edges<0, edge + 1>(row + -1, row, flux);
    }
  }

  template <int Axis>
  Front& front(int y) {
    return Axis == 1 ? scratch_.y_front : scratch_.z_fronts[y];
  }

  /// Returns a view of the fluxes that lie `distance` rows beyond the lower faces of row (y, z).
  template <int Axis>
  auto fluxes(int y, int z, int distance) {
    return front<Axis>(y).flux[((Axis == 1 ? y : z) + distance) & 1].view();
  }

  /// Reconstructs the row after (y, z) along the axis.
  template <int Axis>
  void reconstruct_next(int y, int z) {
    reconstruct<Axis, edge>(stencil([&](int n) { return samples<Axis>(y, z, n + 1); }),
                            scratch_.right_edge.view(), front<Axis>(y).upper_edge.view());
  }

  /// Computes the fluxes at the upper faces of row (y, z) along the axis.
  template <int Axis>
  void cross(int y, int z) {
    const auto flux = fluxes<Axis>(y, z, 1);
    if constexpr (reach == 1) {
      solve_faces<Axis, edge>(samples(y, z), samples<Axis>(y, z, 1), flux);
    } else {
      derive_edges<edge>(front<Axis>(y).upper_edge.view(), scratch_.left.view());
      reconstruct_next<Axis>(y, z);
      derive_edges<edge>(scratch_.right_edge.view(), scratch_.right.view());
      solve_edges<Axis, edge>(samples(y, z), samples<Axis>(y, z, 1), flux);
    }
  }

  void start_y(int z) {
    if constexpr (reach > 1) reconstruct_next<1>(-2, z);
    cross<1>(-1, z);
  }

  void start_z(int first) {
    for (int z = first - reach; z < first + reach - 1; ++z) load_plane(z);
    for (int y = 0; y < rows; ++y) {
      if constexpr (reach > 1) reconstruct_next<2>(y, first - 2);
      load_row(y, first + reach - 1);
      cross<2>(y, first - 1);
    }
  }

  typename Stage::Differences differences(const auto& geometry, int x, int y, int z) {
    typename Stage::Differences result{};
    const auto x_flux = scratch_.x_flux.view();
    const auto across = [&geometry, x](int axis, auto upper, auto lower) {
      return Stage::difference(geometry, axis, leaving(upper.load(x)), entering(lower.load(x)));
    };
    result[0] = across(0, x_flux + 1, x_flux);
    if constexpr (dim > 1) result[1] = across(1, fluxes<1>(y, z, 1), fluxes<1>(y, z, 0));
    if constexpr (dim > 2) result[2] = across(2, fluxes<2>(y, z, 1), fluxes<2>(y, z, 0));
    return result;
  }

  void update_cell(const Stage& stage, const Grid& grid, const Coordinates& at, Samples row,
                   const auto& base, const auto& output) {
    const int x = at[0];
    const Sample centre = row.load(x);
    const auto geometry = Layout::geometry(grid, patch_, at);
    const State q =
        stage.update(stage.start(centre, base, x), centre, differences(geometry, x, at[1], at[2]),
                     geometry, Layout::centre(grid, patch_, at));
    output.store_unknowns(x, q);
    if constexpr (Stage::is_last) {
      scratch_.rates[x] = max(scratch_.rates[x], stage.rate(q, geometry));
    }
  }

  HUGONIOT_OUTLINE void update_row(int y, int z) {
    const Address start = patch_.start + Layout::offset({0, y, z});
    WideRow<Layout, edge> wide_base;
    WideRow<Layout, edge> wide_output;
    const auto base = wide_base.reading(Layout::view(arguments_.base) + start);
    const Samples row = samples(y, z);
    const Stage stage = stage_;
    const Grid grid = arguments_.context.grid;
    wide_output.writing(Layout::view(arguments_.output) + start, [&](const auto output) {
      for_lanes<edge>([&](int x) { update_cell(stage, grid, {x, y, z}, row, base, output); });
    });
  }

  HUGONIOT_OUTLINE void update_part_of_row(int y, int z) {
    const Address start = patch_.start + Layout::offset({0, y, z});
    const int end = clip_.end(0);
    HUGONIOT_ROLLED
    for (int x = clip_.first(0); x < end; ++x) {
      update_cell(stage_, arguments_.context.grid, {x, y, z}, samples(y, z),
                  Layout::view(arguments_.base) + start, Layout::view(arguments_.output) + start);
    }
  }

  Stage stage_;
  const Arguments& arguments_;
  const Patch& patch_;
  typename Layout::View input_;
  Scratch& scratch_;
  Clip<Layout> clip_;
};

}  // namespace hugoniot::fv
