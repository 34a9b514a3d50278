// Adds the gradient (viscous) fluxes G(w, grad w) to the output of a stage. The gradients are
// second-order central differences of the primitives w. At the face between cells i and i+1:
//
//   w      = (w[i] + w[i+1]) / 2
//   dw/dx  = (w[i+1] - w[i]) / h_x
//   dw/dy  = (w[i,j+1] + w[i+1,j+1] - w[i,j-1] - w[i+1,j-1]) / (4 h_y)
//   q[i]  -= dt sum_d (G[i+1/2] - G[i-1/2]) / h_d
//
// In curved coordinates the gradients are covariant, and G has the terms of `curvature.hpp`.
// This is a separate pass, so that the sweeps need no diagonal neighbours.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/numerics/gradient_flux.hpp"

namespace hugoniot::fv {

template <class Layout>
struct GradientFlux {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Geometry = typename Layout::Geometry;
  using Curvature = typename Physics::StateCurvature;
  using Gradient = Vector<State, Physics::vector_dim>;
  static constexpr int dim = Layout::dim;

  GradientTerms<Physics> terms;
  Vector<Real, dim> inverse_spacing;
  Real length;

  GradientFlux(const StageArguments& arguments, int level)
      : terms(arguments.context.parameters),
        inverse_spacing(static_cast<Real>(power_of_two(level)) *
                        Physics::inverse_spacing(arguments.context.grid)),
        length(static_cast<Real>(arguments.length * arguments.context.clock->step)) {}

  State sample(const State& q) const { return terms.primitives(q); }

  /// Returns the flux at the face between the samples `at(-1, 0, 0)` and `at(0, 0, 0)`.
  /// `at(i, other, j)` lies i cells along the axis and j along the axis `other`. If `lacks(side)`
  /// is 1, the cells towards that side are missing and the difference is one-sided. It is a factor
  /// of 0 or 1 because GCC 12 does not vectorise these selections. `inwards` is 1 at the domain's
  /// lower side, -1 at its upper side, and otherwise 0. The face is the lower (0) or the upper (1)
  /// one of the cell whose geometry is given. Merged cells add `widened` to their difference.
  template <bool MayLack>
  Flux flux(const Geometry& geometry, int axis, int face, const auto& at, const auto& lacks,
            Real inwards = 0, const State& widened = {}) const {
    const State sum = at(-1, 0, 0) + at(0, 0, 0);
    Gradient gradient{};
    State change = at(0, 0, 0) - at(-1, 0, 0);
    if constexpr (MayLack && Geometry::chart().merged != 0) change = change + widened;
    gradient[axis] = inverse_spacing[axis] * change;
    HUGONIOT_UNROLL
    for (int other = 0; other < dim; ++other) {
      if (other == axis) continue;
      State below = at(-1, other, -1) + at(0, other, -1);
      State above = at(-1, other, 1) + at(0, other, 1);
      Real weight = Real(0.25) * inverse_spacing[other];
      if constexpr (MayLack) {
        const Real lacks_below = lacks(side_of(other, false));
        const Real lacks_above = lacks(side_of(other, true));
        below = (1 - lacks_below) * below + lacks_below * sum;
        above = (1 - lacks_above) * above + lacks_above * sum;
        weight *= 1 + lacks_below + lacks_above;
      }
      gradient[other] = weight * (above - below);
    }
    State middle = Real(0.5) * sum;
    Physics::PrimitiveCurvature::make_covariant(gradient, middle, geometry, axis, face);
    if constexpr (MayLack) {
      middle = terms.leaning(middle, at(0, 0, 0) - at(-1, 0, 0), axis, inwards);
    }
    return terms.flux(middle, gradient, axis);
  }

  /// Adds the terms of curved coordinates for the cell whose neighbours are `at(axis, distance)`.
  void add_curvature(Vector<Flux, dim>& differences, const Geometry& geometry,
                     const auto& at) const {
    Gradient gradient{};
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      gradient[axis] = Real(0.5) * inverse_spacing[axis] * (at(axis, 1) - at(axis, -1));
    }
    Physics::PrimitiveCurvature::make_covariant(gradient, at(0, 0), geometry);
    const Physics& physics = terms.physics;
    const auto cell = physics.derive(physics.from_primitives(at(0, 0)));
    Curvature::add_to(differences, geometry, [&](int axis) {
      return physics.equation.gradient_flux(cell, gradient, axis);
    });
  }

  /// Subtracts dt times the divergence of the fluxes from a cell.
  void subtract_outflow(const auto& output, auto position,
                        const Vector<Flux, dim>& differences) const {
    Flux loss = inverse_spacing[0] * differences[0];
    for (int axis = 1; axis < dim; ++axis) loss = loss + inverse_spacing[axis] * differences[axis];
    // Adding 0 drops the sign of a zero, in which the regular and the general code path may differ.
    State q = output.load(position);
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) q[k] -= length * loss[k] + 0;
    output.store_unknowns(position, q);
  }
};

/// The kernel that adds the gradient fluxes. A work-group takes a tile of a patch, and keeps up to
/// three planes of samples in local memory. `DiffuseJumps` handles the faces at finer patches.
template <class Layout>
class Diffuse {
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Layout::Physics::Flux;
  using Geometry = typename Layout::Geometry;
  using Curvature = typename Layout::Physics::StateCurvature;
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Layout::edge;
  static constexpr int planes = dim > 2 ? 3 : 1;

  static constexpr bool alone = dialect::cell_items.threads == 1;
  static constexpr int state_bytes = planes * sizeof(State);
  static constexpr int widest = [] {
    if (dim == 1) return dialect::cell_items.threads;
    int across = 16;
    const int bytes = min(dialect::local_budget, 64 * 1024);
    while (across > 4 && ((across + 2) * (across + 2) * state_bytes > bytes ||
                          across * across > dialect::most_threads)) {
      across /= 2;
    }
    return across;
  }();
  static constexpr int tiles_across = alone ? 1 : divide_up(edge, widest);
  static constexpr int tiles = tiles_across * (dim > 1 ? tiles_across : 1);
  static constexpr int width = divide_up(edge, tiles_across);
  static constexpr int height = dim > 1 ? width : 1;
  static constexpr int margin = dim > 1 ? 1 : 0;
  static constexpr int plane_samples = (width + 2) * (height + 2 * margin);
  static constexpr int threads = alone ? 1 : round_up(width * height, dialect::patch_items.threads);

 public:
  using Arguments = DiffusionArguments;
  static constexpr Shape shape{.threads = threads,
                               .groups_per_item = tiles,
                               .local_bytes = plane_samples * state_bytes,
                               .resident_groups = 2,
                               .is_work_group = true};

  static void run(const Arguments& arguments, const Group& group) {
    const Context& context = arguments.stage.context;
    if (!context.clock->running()) return;
    const Patch& patch = context.patches[group.index / tiles];
    const Clip<Layout> clip(context, patch);
    if (clip.is_empty()) return;
    const Diffuse tile(arguments, patch, group);
    const Sides sides = tile.sides_of_patch();
    const bool has_merged = tile.has_merged_cells();
    constexpr unsigned all_diagonals = Diagonals::all(dim);
    if constexpr (dim > 2) {
      tile.load_plane(clip.first(2) - 1);
      tile.load_plane(clip.first(2));
    }
    for (int z = clip.first(2); z < clip.end(2); ++z) {
      tile.load_plane(dim > 2 ? z + 1 : 0);
      if (sides.finer == 0 && sides.outer == 0 && sides.diagonals == all_diagonals && !has_merged) {
        tile.update_plane<true>(z, sides, clip);
      } else {
        tile.update_plane<false>(z, sides, clip);
      }
    }
  }

 private:
  using Samples = Strided<State, Real, plane_samples>;

  /// Masks of the sides at finer patches, the sides at the boundary, and the diagonals that are
  /// present.
  struct Sides {
    unsigned finer;
    unsigned outer;
    unsigned diagonals;
  };

  Diffuse(const Arguments& arguments, const Patch& patch, const Group& group)
      : terms_(arguments.stage, patch.level),
        stage_(arguments.stage),
        patch_(patch),
        diagonals_(arguments.stage.diagonals[patch.start.block]),
        local_(static_cast<Real*>(group.local)),
        group_(group),
        corner_x_(static_cast<int>(group.index % tiles) % tiles_across * width),
        corner_y_(static_cast<int>(group.index % tiles) / tiles_across * height) {}

  Samples plane(int z) const {
    return {local_ + (z + planes) % planes * State::size * plane_samples + 1 +
            margin * (width + 2)};
  }

  /// Returns a cell's address. A missing cell has weight zero, so the patch's first cell stands in.
  Address locate(const Coordinates& at) const {
    const bool is_too_far = max(at[0], at[1]) > edge;
    return is_too_far ? patch_.start : locate_around<Layout>(diagonals_, at);
  }

  void load_plane(int z) const {
    const auto input = Layout::view(stage_.input);
    const auto load = [&](int x, int y, typename Layout::Block cell) {
      plane(z).store(x + (width + 2) * y, terms_.sample(cell.load(0)));
    };
    if constexpr (alone) {
      for (int y = -margin; y < height + margin; ++y) {
        const auto row = input + locate({0, y, z});
        for_rectangle<width, 1, 1>(0, [&](int x, int /*y*/) { load(x, y, row + x); });
        load(-1, y, input + locate({-1, y, z}));
        load(width, y, input + locate({width, y, z}));
      }
    } else {
      dialect::group_step<width + 2, height + 2 * margin, threads>(group_, [&](int x, int y) {
        load(x - 1, y - margin, input + locate({corner_x_ + x - 1, corner_y_ + y - margin, z}));
      });
    }
  }

  template <bool Regular>
  void update_plane(int z, Sides sides, const Clip<Layout>& clip) const {
    const auto output = Layout::view(stage_.output) + patch_.start;
    const Vector<Samples, 3> samples{plane(z - 1), plane(z), plane(z + 1)};
    const GradientFlux<Layout> terms = terms_;
    const Grid grid = stage_.context.grid;
    dialect::group_step<width, height, threads>(group_, [&](int x, int y) {
      const Coordinates at{corner_x_ + x, corner_y_ + y, z};
      if (width * tiles_across > edge && max(at[0], at[1]) >= edge) return;
      if (!clip.has(at)) return;
      const auto sample = [&](const Coordinates& step) {
        return samples[1 + step[2]].load(x + step[0] + (width + 2) * (y + step[1]));
      };
      const Geometry geometry = Layout::geometry(grid, patch_, at);
      Vector<Flux, dim> differences{};
      HUGONIOT_UNROLL
      for (int axis = 0; axis < dim; ++axis) {
        differences[axis] = flux<Regular>(terms, geometry, sides, at, side_of(axis, true), sample) -
                            flux<Regular>(terms, geometry, sides, at, side_of(axis, false), sample);
      }
      if constexpr (Curvature::matters()) {
        terms.add_curvature(differences, geometry,
                            [&](int axis, int way) { return sample(moved({}, axis, way)); });
      }
      terms.subtract_outflow(output, Layout::offset(at), differences);
    });
  }

  /// The narrowest cells lie at a corner.
  bool has_merged_cells() const {
    bool found = false;
    for (int corner = 0; Geometry::chart().merged != 0 && corner < Layout::children; ++corner) {
      found |= Layout::geometry(stage_.context.grid, patch_, (edge - 1) * child_of({}, corner))
                   .is_merged();
    }
    return found;
  }

  /// Returns what makes the difference at a face between merged groups count over a group's width.
  /// It spreads the jump there over the faces beside it, as the symmetric interior penalty method
  /// does, and is of third order for smooth values.
  State widening_change(const Geometry& geometry, const Coordinates& at, int side) const {
    if constexpr (Geometry::chart().merged != 0) {
      const int axis = side / 2;
      const int above = at[axis] + side % 2;
      const auto is_there = [&](int cell) {
        return (cell >= 0 && cell < edge) || (patch_.ends >> side_of(axis, cell > 0) & 1U) == 0;
      };
      if (geometry.widening(axis) == 1 || !is_there(above - 1) || !is_there(above)) return {};
      const auto w = [&](int i) {
        return terms_.sample(
            Layout::view(stage_.input).load(Layout::locate(patch_, at, axis, side % 2 + i)));
      };
      const State own = w(0) - w(-1);
      const State below = is_there(above - 2) ? w(-1) - w(-2) : own;
      const State beyond = is_there(above + 1) ? w(1) - w(0) : own;
      return Real(1 - 1 / geometry.widening(axis)) * (Real(0.5) * (below + beyond) - own);
    }
    return {};
  }

  Sides sides_of_patch() const {
    const Grid& grid = stage_.context.grid;
    Sides sides{0, 0, diagonals_.present};
    for (int side = 0; side < 2 * dim; ++side) {
      sides.finer |= patch_.first_jump[side] != none ? 1U << side : 0;
      const bool is_outer = !grid.is_periodic[side / 2] && Layout::is_at_side(grid, patch_, side);
      sides.outer |=
          GradientTerms<typename Layout::Physics>::leans_inwards() && is_outer ? 1U << side : 0;
    }
    return sides;
  }

  /// Returns the flux at the cell's face on the given side, weighted with its area.
  template <bool Regular>
  Flux flux(const GradientFlux<Layout>& terms, const Geometry& geometry, Sides sides,
            const Coordinates& at, int side, const auto& sample) const {
    const auto lies_on = [&](int of) {
      const int on = (of % 2 == 0 ? edge - 1 - at[of / 2] : at[of / 2]) / (edge - 1);
      return static_cast<Real>(on);
    };
    const auto bit = [](unsigned bits, int n) {
      return static_cast<Real>(static_cast<int>(bits >> n & 1U));
    };
    const auto lacks = [&](int end) {
      return lies_on(side) * lies_on(end) * bit(~sides.diagonals, Diagonals::number(side, end));
    };
    const Flux found = terms.template flux<!Regular>(
        geometry, side / 2, side % 2,
        [&](int i, int other, int j) {
          Coordinates step{};
          step[side / 2] = i + side % 2;
          step[other] += j;
          return sample(step);
        },
        lacks, Real(-outwards(side)) * lies_on(side) * bit(sides.outer, side),
        Regular ? State{} : widening_change(geometry, at, side));
    const Flux result = Curvature::through(geometry, side / 2, side % 2, found);
    if constexpr (Regular) return result;
    return (1 - lies_on(side) * bit(sides.finer, side)) * result;
  }

  GradientFlux<Layout> terms_;
  const StageArguments& stage_;
  const Patch& patch_;
  const Diagonals& diagonals_;
  Real* local_;
  const Group& group_;
  int corner_x_;
  int corner_y_;
};

}  // namespace hugoniot::fv
