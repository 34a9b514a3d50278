// The pointwise operations of one stage of an unsplit Godunov-type finite-volume scheme:
//
//   output = start + c dt L(input),   L(q) = -sum_d (F[i+1/2] - F[i-1/2]) / h_d + S(q)
//
// F is the Riemann flux of the reconstructed states, and c is the stage's length.
//
//   order 1   forward Euler: start = input, c = 1
//   order 2   the van Leer (VL2) predictor-corrector (Stone and Gardiner 2009): a first-order stage
//             with c = 1/2, and then a MUSCL stage with start = base, c = 1
//   order 5   SSP Runge-Kutta of order 3 (Shu and Osher 1988) with WENO-Z:
//             start = base + c (input - base), c = 1, 1/4, 2/3
//             Cells may hold point values, as in A-WENO; see `nonlinear_part`.
//
// Every traversal is built from these operations, and so gives the same bits.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/fv/face_solver.hpp"
#include "kernels/fv/gravity.hpp"
#include "kernels/fv/media.hpp"
#include "kernels/fv/reconstruction.hpp"
#include "kernels/fv/rotation.hpp"
#include "kernels/fv/shores.hpp"
#include "kernels/fv/through_face.hpp"
#include "kernels/fv/water_terms.hpp"

namespace hugoniot::fv {

/// The last stage of a step also checks its result and finds the rate for the next step.
enum class Role : unsigned char { predictor, last };

template <class LayoutType, class ReconstructionType, class RiemannType, Role StageRole>
class Stage {
 public:
  using Layout = LayoutType;
  using Reconstruction = ReconstructionType;
  using Riemann = RiemannType;
  using Physics = typename Layout::Physics;
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Cell = typename Physics::Cell;
  using Flux = typename Physics::Flux;
  using Geometry = typename Layout::Geometry;
  using Curvature = typename Physics::StateCurvature;
  static constexpr bool has_gravity = Physics::Traits::has_gravity;
  static constexpr bool has_potential = Physics::Traits::has_potential;
  /// The reconstructed values at a face, and what a traversal keeps of each cell.
  using Edge = typename Reconstruction::Sample;
  /// See `rotation.hpp`. A half step is too short to need it.
  static constexpr bool rotates_rigidly = Curvature::matters() && Reconstruction::reach == 1 &&
                                          StageRole == Role::last && !IsOwnSolver<Riemann>;
  static constexpr bool has_levees = Physics::Traits::Water::has_levees;
  using Site = typename Choice<has_levees, Crests<Real>, typename Gravity<Physics>::Site>::Type;
  using Sited = typename Choice<has_potential || has_levees, WithSite<Edge, Site>, Edge>::Type;
  using Sample = typename Choice<rotates_rigidly, WithArms<Sited, Real>, Sited>::Type;
  using Face = typename Choice<has_gravity, FaceFluxes<Flux>, fv::Face<Physics>>::Type;

  static constexpr int dim = Layout::dim;
  static constexpr int reach = Reconstruction::reach;
  static constexpr bool is_last = StageRole == Role::last;
  /// Whether this is an SSP Runge-Kutta stage, which starts from a blend of base and input.
  static constexpr bool blends = reach > 2;

  /// Whether the stage adds the source. A stiff source has its own pass, and gravity is well
  /// balanced against the pressure.
  static constexpr bool adds_source =
      HasSource<typename Physics::Equation> && !Physics::Traits::integrates_source &&
      (Layout::is_pointwise || !SourceIsGravity<typename Physics::Equation> ||
       HasAddedSource<typename Physics::Equation>);

  static constexpr bool flattens =
      may_form_carbuncle<Physics, Riemann>() && HasShockSensor<typename Physics::Equation>;
  static constexpr bool has_shores = HasShoreSlopes<typename Physics::Equation>;
  /// Whether the reconstruction has cheaper weights for smooth values.
  static constexpr bool is_hybrid = [] {
    if constexpr (reach > 2) return Reconstruction::limits && !has_shores;
    return false;
  }();
  /// Whether `Reconstruction::edges` can replace `edges` outside shocks and shores.
  static constexpr bool is_mostly_plain =
      (flattens || has_shores) && !has_gravity && !HasSeenFrom<typename Physics::Equation>;

  /// The `difference` of the fluxes along each axis.
  using Differences = Vector<Flux, dim>;

  Stage(const StageArguments& arguments, int level)
      : physics_(arguments.context.parameters),
        inverse_spacing_(Physics::inverse_spacing(arguments.context.grid)),
        time_(arguments.context.clock->time_at(arguments.input_time)),
        blend_(static_cast<Real>(arguments.length)),
        length_(static_cast<Real>(arguments.length * arguments.context.clock->step)),
        weights_(length_ * (static_cast<Real>(power_of_two(level)) * inverse_spacing_)),
        gravity_(physics_, arguments.context, level, time_),
        water_(arguments.context, level),
        grid_(arguments.context.grid),
        level_(level) {
    if constexpr (HasFastestWave<typename Physics::Equation>) tell_fastest_wave(arguments.context);
  }

  /// Samples the state of the cell that has those indices among all cells of its level.
  Sample sample(const State& q, const Coordinates& cell) const {
    if constexpr (rotates_rigidly) {
      return Sample::of(sited(q, cell), grid_, Geometry(grid_, level_, cell));
    } else {
      return sited(q, cell);
    }
  }

  Cell cell(const Edge& values) const { return Reconstruction::cell(physics_, values); }

  bool needs_safeguards(const auto& at, int axis) const {
    if constexpr (has_shores) {
      constexpr bool shocks_are_fronts = HasFronts<typename Physics::Equation> && reach == 2;
      return (flattens && !shocks_are_fronts && may_be_in_shock(at)) |
             is_at_front<Reconstruction>(physics_, at);
    } else if constexpr (is_hybrid) {
      bool found = false;
      edges_by(at, axis, [&](const auto& values) {
        const bool may_flatten = flattens && may_be_in_shock(values);
        found = Reconstruction::is_rough(values) | may_flatten;
        return Edges<Edge>{};
      });
      return found;
    } else {
      return may_be_in_shock(at);
    }
  }

  /// Returns the states at a cell's faces.
  Edges<Edge> edges(const auto& at, int axis) const {
    if constexpr (has_shores && !has_gravity && !HasSeenFrom<typename Physics::Equation>) {
      return edges_at_shore<Reconstruction>(physics_, at, kept(at, axis), axis);
    } else {
      return edges_by(at, axis, [&](const auto& values) {
        return Reconstruction::edges(physics_, values, axis, kept(values, axis));
      });
    }
  }

  /// Returns the same faster, for a cell that does not need safeguards.
  Edges<Edge> plain_edges(const auto& at, int axis) const {
    if constexpr (is_hybrid) {
      return edges_by(at, axis, [&](const auto& values) {
        return Reconstruction::smooth_edges(physics_, values);
      });
    } else {
      return Reconstruction::edges(physics_, at, axis);
    }
  }

  /// Returns the first-order flux between two samples.
  Face flux(const Sample& left, const Sample& right, int axis) const {
    if constexpr (has_gravity) {
      const auto at_face = [&](const Sample& from, const Sample& to, int way) {
        return physics_.derive(gravity_.at_face(physics_, rotated(from, to, axis),
                                                gravity_.between(from, to, way, axis)));
      };
      // NOLINTNEXTLINE(misc-const-correctness): a potential changes it
      Flux flux = riemann_flux(at_face(left, right, 1), at_face(right, left, -1), axis);
      // A cold gas at rest gains speed within the stage, so it has work even at a sealed face.
      if constexpr (has_potential) flux = gravity_.sealed({flux, flux}, left, right, axis).left;
      return gravity_.with_work(physics_, flux, left, physics_.to_primitives(left),
                                physics_.to_primitives(right), right, Real(0.5) * length_, axis);
    } else if constexpr (rotates_rigidly) {
      return flux_at_site(left, physics_.derive(rotated(left, right, axis)),
                          physics_.derive(rotated(right, left, axis)), axis);
    } else {
      return flux_at_site(left, left, right, axis);
    }
  }

  /// Returns the flux between the reconstructed states of two cells. Each side also gets the
  /// non-conservative product from its centre to the face, so that a cell's two faces hold all of
  /// it.
  Face flux(const Sample& left_centre, const Cell& left, const Cell& right,
            const Sample& right_centre, int axis) const {
    Face face{};
    if constexpr (has_gravity) {
      face = gravity_.with_work(physics_, riemann_flux(left, right, axis), left_centre,
                                physics_.to_primitives(left), physics_.to_primitives(right),
                                right_centre, 0, axis);
      face = gravity_.sealed(face, left_centre, right_centre, axis);
    } else {
      face = flux_at_site(left_centre, left, right, axis);
    }
    if constexpr (Physics::Traits::has_central_values) {
      face = add_scaled(
          Real(-1.0 / 3),
          nonlinear_part(left_centre, left, axis) + nonlinear_part(right_centre, right, axis),
          face);
    }
    if constexpr (two_sided<Physics>) {
      const auto within = [&](const Sample& centre, const Cell& edge) {
        return path_integral<1>(physics_, Physics::state_of(cell(centre)), Physics::state_of(edge),
                                axis);
      };
      face = {face.left + within(left_centre, left), face.right + within(right_centre, right)};
    }
    return face;
  }

  /// Nothing flows between two dry cells, and a third of the globe is dry land.
  static constexpr bool may_be_dry = HasStepSolver<typename Physics::Equation>;

  static bool is_dry(const Edge& values) {
    if constexpr (reach == 1) {
      return Physics::state_of(values)[0] == 0;
    } else {
      return values[0] == 0;
    }
  }

  /// Returns the flux between the samples `at(-1)` and `at(0)`.
  Face face_flux(const auto& at, int axis) const {
    if constexpr (may_be_dry && dialect::cell_items.threads > 1) {
      if (is_dry(at(-1)) && is_dry(at(0))) return {};
    }
    if constexpr (reach == 1) {
      return flux(at(-1), at(0), axis);
    } else if constexpr (is_mostly_plain && has_shores && dialect::cell_items.threads > 1) {
      const auto below = [&](int i) { return at(i - 1); };
      Edge left = plain_edges(below, axis).upper;
      Edge right = plain_edges(at, axis).lower;
      if (needs_safeguards(below, axis) | needs_safeguards(at, axis)) {
        left = edges(below, axis).upper;
        right = edges(at, axis).lower;
      }
      return flux(at(-1), cell(left), cell(right), at(0), axis);
    } else if constexpr (is_mostly_plain && !has_shores) {
      // A single branch for both cells lets a GPU overlap the rest of their work.
      const auto below = [&](int i) { return at(i - 1); };
      Vector<Real, 2> shares{1, 1};
      const bool is_steep_below = may_be_in_shock(below);
      const bool is_steep_above = may_be_in_shock(at);
      if (is_steep_below | is_steep_above) {
        shares = {kept(below, axis), kept(at, axis)};
      }
      return flux(at(-1), cell(Reconstruction::edges(physics_, below, axis, shares[0]).upper),
                  cell(Reconstruction::edges(physics_, at, axis, shares[1]).lower), at(0), axis);
    } else {
      return flux(at(-1), cell(edges([&](int i) { return at(i - 1); }, axis).upper),
                  cell(edges(at, axis).lower), at(0), axis);
    }
  }

  /// Returns what leaves through the upper face minus what enters through the lower face.
  static Flux difference(const Geometry& geometry, int axis, const Flux& upper, const Flux& lower) {
    if (!Geometry::chart().varies_along(axis)) {
      return Curvature::through(geometry, axis, 0, upper - lower);
    }
    return through_face<Physics>(geometry, axis, 1, upper) -
           through_face<Physics>(geometry, axis, 0, lower);
  }

  /// Returns the state to which the stage adds its change. For a first-order stage that is the
  /// input, which the sample already holds.
  State start(const Sample& centre, const auto& base, auto position) const {
    if constexpr (reach == 1) {
      return Physics::state_of(centre);
    } else if constexpr (blends) {
      // The blend is a change of the base, so that rounded weights do not make totals drift.
      const State old = base.load(position);
      return old + blend_ * (physics_.from_reconstructed(centre, 5) - old);
    } else {
      return base.load(position);
    }
  }

  /// Returns the state minus what it loses through its faces.
  State after_outflow(State q, const Differences& differences) const {
    return less(q, outflow(differences));
  }

  /// Returns the new state of the cell at `x`, whose sample in the stage's input is `centre`.
  State update(const State& start, const Sample& centre, Differences differences,
               const Geometry& geometry, const Point<dim>& x) const {
    if constexpr (Curvature::matters()) add_curvature(differences, cell(centre), geometry);
    Flux loss = outflow(differences);  // NOLINT(misc-const-correctness): sources add to it
    if constexpr (adds_source) {
      const State source = physics_.source(cell(centre), x, time_);
      loss = add_scaled(-length_, Physics::unknowns_of(source), loss);
    }
    if constexpr (WaterTerms<Physics>::has_forces()) {
      loss = add_scaled(-length_, water_.forces(cell(centre).q, geometry, x, time_), loss);
    }
    if constexpr (has_gravity) {
      loss = loss - gravity_.template pull<reach>(physics_, centre, Physics::state_of(cell(centre)),
                                                  start[0], start[0] - loss[0], length_);
    }
    const State q = less(start, loss);
    State result = finish(q, start, centre, x);
    // A merged cell's change means nothing by itself, so it is finished after the merging.
    if constexpr (Geometry::chart().merged != 0) {
      for (int k = 0; k < Flux::size; ++k) result[k] = geometry.is_merged() ? q[k] : result[k];
    }
    return result;
  }

  /// Applies the equation's own bounds and its implicit source to the result of a stage.
  State finish(State q, const State& start, const Sample& centre, const Point<dim>& x) const {
    using Equation = typename Physics::Equation;
    if constexpr (HasStageBound<Equation> && (reach == 2 || !is_last)) {
      q = physics_.equation.bound_stage(q, start, cell(centre), !is_last);
    }
    if constexpr (HasImplicitSource<Equation>) {
      q = Physics::with_unknowns(
          q, water_.equation_at(physics_.equation, x).implicit_source(q, length_));
    }
    return q;
  }

  const Physics& physics() const { return physics_; }
  const Gravity<Physics>& gravity() const { return gravity_; }

  /// Returns the rate of a result as it will be stored, as if the cell were on the coarsest level.
  /// It is 0 for a cell that has yet to be merged.
  Real rate(const State& q, const Geometry& geometry) const {
    const Real found = physics_.rate(Layout::as_stored(q), inverse_spacing_, geometry);
    return geometry.is_merged() ? 0 : found;
  }

 private:
  using Solver = FaceSolver<Physics, Riemann, reach, is_last>;

  /// Applies `reconstruct(values)` to the samples, as they look from the cell `at(0)`.
  Edges<Edge> edges_by(const auto& at, int axis, const auto& reconstruct) const {
    if constexpr (HasSeenFrom<typename Physics::Equation>) {
      const auto seen = in_own_medium<reach - 1>(physics_, at, axis);
      const Edges<Edge> found = reconstruct([&](int i) { return seen[i + reach - 1]; });
      return {Physics::with_unknowns(at(0), found.lower),
              Physics::with_unknowns(at(0), found.upper)};
    } else if constexpr (has_gravity) {
      return gravity_.template edges<reach>(physics_, at, axis, reconstruct);
    } else {
      return reconstruct(at);
    }
  }

  /// For point values, a flux difference is of high order if the flux is F - h^2/24 F_xx + ... The
  /// reconstruction supplies the part of those terms that is linear in the state. The rest is
  /// -h^2/24 F''(q_x, q_x), of which this is one cell's half. It vanishes beside a sharp jump.
  Flux nonlinear_part(const Sample& centre, const Cell& edge, int axis) const {
    const Cell own = cell(centre);
    const Cell between =
        physics_.derive(Real(0.5) * (Physics::state_of(own) + Physics::state_of(edge)));
    const auto f = [&](const Cell& of) {
      return Physics::unknowns_of(physics_.equation.flux(of, axis));
    };
    return add_scaled(Real(-2), f(between), f(own) + f(edge));
  }

  Real kept(const auto& at, int axis) const {
    if constexpr (flattens) return kept_share<Reconstruction>(physics_, at, axis);
    return 1;
  }

  Sited sited(const State& q, const Coordinates& cell) const {
    if constexpr (has_potential) {
      return {Reconstruction::sample(physics_, q), gravity_.site(q, cell)};
    } else if constexpr (has_levees) {
      return {Reconstruction::sample(physics_, q), water_.crests(cell)};
    } else {
      return Reconstruction::sample(physics_, q);
    }
  }

  /// Returns a first-order sample's state at its face towards another.
  State rotated(const Sample& from, const Sample& to, int axis) const {
    if constexpr (rotates_rigidly) {
      const Real ratio = Real(0.5) + Real(0.5) * to.arms[axis % 2] / from.arms[axis % 2];
      return rotating_rigidly(physics_, Physics::state_of(from), axis, ratio);
    } else {
      return Physics::state_of(from);
    }
  }

  void add_curvature(Differences& differences, const Cell& centre, const Geometry& geometry) const {
    Curvature::add_to(differences, geometry,
                      [&](int axis) { return physics_.equation.flux(centre, axis); });
    if constexpr (two_sided<Physics>) {
      Curvature::add_product_to(
          differences, geometry, Physics::state_of(centre),
          [&](const State& change, int axis) { return physics_.product(centre, change, axis); });
    }
  }

  /// Returns the flux at the upper face of the cell `below`, on which a levee may stand.
  auto flux_at_site(const Sample& below, const Cell& left, const Cell& right, int axis) const {
    if constexpr (has_levees) {
      return water_.over_levee(
          physics_.equation, left, right, below.site[axis], axis,
          [&](const Cell& a, const Cell& b) { return riemann_flux(a, b, axis); });
    } else {
      return riemann_flux(left, right, axis);
    }
  }

  auto riemann_flux(const Cell& left, const Cell& right, int axis) const {
    return Solver::flux(physics_, left, right, axis);
  }

  /// Tells the equation the speed that would give the state's rate along all axes at once, and the
  /// finest spacing.
  void tell_fastest_wave(const Context& context) {
    const double inverse_spacings = context.grid.most_inverse_lengths;
    physics_.equation.set_fastest_wave(static_cast<Real>(context.clock->rate / inverse_spacings),
                                       static_cast<Real>(dim / inverse_spacings));
  }

  Flux outflow(const Differences& differences) const {
    // No fma joins x and y, so that swapping them changes no bit.
    Flux loss = weights_[0] * differences[0];
    if constexpr (dim > 1) loss = loss + weights_[1] * differences[1];
    if constexpr (dim > 2) loss = add_scaled(weights_[2], differences[2], loss);
    return loss;
  }

  static State less(State q, const Flux& loss) {
    for (int k = 0; k < Flux::size; ++k) q[k] -= loss[k];
    return q;
  }

  static Flux add_scaled(Real factor, const Flux& term, Flux sum) {
    for (int k = 0; k < Flux::size; ++k) sum[k] = fma(factor, term[k], sum[k]);
    return sum;
  }

  Physics physics_;
  Vector<Real, dim> inverse_spacing_;
  double time_;
  Real blend_;
  Real length_;
  Vector<Real, dim> weights_;
  Gravity<Physics> gravity_;
  WaterTerms<Physics> water_;
  /// A copy of a stage should be small, so it has the grid only if it needs it.
  struct NoGrid {
    explicit NoGrid(const Grid& /*grid*/) {}
  };
  typename Choice<rotates_rigidly, Grid, NoGrid>::Type grid_;
  int level_;
};

template <class Layout, class Riemann>
using FirstOrder = Stage<Layout, PiecewiseConstant<typename Layout::Physics>, Riemann, Role::last>;

}  // namespace hugoniot::fv
