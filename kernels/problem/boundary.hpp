// Fills the ghost cells at the domain's boundary.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/rotation.hpp"
#include "kernels/numerics/averages.hpp"
#include "kernels/numerics/step_limit.hpp"
#include "kernels/problem/atmosphere.hpp"
#include "kernels/problem/driven_ghost.hpp"
#include "kernels/problem/open_water.hpp"
#include "kernels/problem/smooth_ghost.hpp"

namespace hugoniot {

/// A ghost cell beyond a side of the domain. It has the fields of the cell that it is made from.
///
/// For DG, only the trace of a ghost element matters. So each ghost node is made from its mirror
/// image, with the boundary values taken at the face.
template <class LayoutType, class Problem>
struct GhostCell {
  using Layout = LayoutType;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;

  const BoundaryArguments& arguments;
  const Patch& patch;
  int side;
  Coordinates at;
  /// The address that replaces `patch.start` when the interior cells are read.
  Address inside_start = patch.start;
  bool for_gradients = false;
  /// The shift along the side, in cells, to the point where the boundary rules are evaluated.
  Point<3> along_side{};
  /// For shallow water, the height of the ghost's bed above that of the nearest cell.
  double bed_rise = 0;

  /// This is a function because GCC 12 cannot offload a class that has static data.
  static constexpr bool is_water() { return IsShallowWater<typename Physics::Equation>; }

  const Context& context() const { return arguments.context; }

  Coordinates source(BoundaryKind::From from) const {
    Coordinates inside = at;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (axis != side / 2) continue;
      const int last = side % 2 == 0 ? 0 : Layout::edge - 1;
      const bool mirrors = from == BoundaryKind::mirrored || Layout::nodes > 1;
      inside[axis] = mirrors ? 2 * last + outwards(side) - at[axis] : last;
    }
    return inside;
  }

  /// Returns the distance from the nearest cell inside, in cells.
  int depth() const { return side % 2 == 0 ? -at[side / 2] : at[side / 2] + 1 - Layout::edge; }

  /// Returns the geometry of the nearest cell inside.
  auto geometry() const {
    return Layout::geometry(context().grid, patch, source(BoundaryKind::nearest));
  }

  State inside(BoundaryKind::From from) const {
    return Layout::view(arguments.state).load(inside_start + Layout::offset(source(from)));
  }

  /// Returns the interior cell that lies `count` cells behind the nearest one.
  State inwards(int count) const {
    Coordinates cell = at;
    cell[side / 2] = side % 2 == 0 ? count : Layout::edge - 1 - count;
    return Layout::view(arguments.state).load(inside_start + Layout::offset(cell));
  }

  auto fields() const {
    auto cell = rounded<double>(inside(BoundaryKind::nearest));
    if constexpr (is_water()) cell[Physics::Equation::bed] += bed_rise;
    if constexpr (IsIsothermal<typename Physics::Equation> && Layout::nodes == 1) {
      // The speed of sound goes on smoothly, or a prescribed density would have the wrong pressure.
      const auto ratio = [&](int n, int k) { return double{inwards(n)[k] / inwards(n + 1)[k]}; };
      for (int k = Physics::unknowns; k < State::size; ++k) {
        const double growth = 1 + 2 * fv::Minmod::half_slope(ratio(0, k) - 1, ratio(1, k) - 1);
        for (int n = 0; n < depth() && growth > 0; ++n) cell[k] *= growth;
      }
    }
    return cell;
  }

  /// Returns a cell's box, wrapped around the domain, since a strip may cross a periodic boundary.
  Box box(const Coordinates& cell) const {
    Box result = Box::of<Layout>(patch, cell);
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int cells = context().grid.cells[axis] << patch.level;
      if (Layout::nodes > 1 && axis == side / 2 && (cell[axis] < 0 || cell[axis] >= Layout::edge)) {
        result.cell[axis] = side % 2 == 0 ? 0 : cells;
        result.node[axis] = -0.5;
      }
      if (axis == side / 2) continue;
      if (result.cell[axis] < 0) result.cell[axis] += cells;
      if (result.cell[axis] >= cells) result.cell[axis] -= cells;
    }
    return result;
  }

  auto condition(double time, const Point<3>& shift = {}) const {
    const auto cell = fields();
    Place place = box(at).template place<Physics>(context(), time, along_side + shift);
    place.cell = cell.values;
    return Problem::boundary(side, place);
  }

  /// Returns the rule with its values taken at the side itself, unless another rule holds there.
  auto at_side(const auto& rule, double time, Point<3> shift = {}) const {
    if constexpr (Layout::nodes > 1) return rule;
    shift[side / 2] = (side % 2 == 0 ? 0 : Layout::edge) - (at[side / 2] + 0.5);
    const auto there = condition(time, shift);
    return there.rule == rule.rule && there.kind == rule.kind ? there : rule;
  }

  struct Found {
    State q;
    /// Whether the state depends on the case's boundary values, so that waves may come in.
    bool is_given;
  };

  template <int Points>
  Found at_time(double time) const {
    const auto rule = condition(time);
    if (rule.rule == Rule::prescribed) {
      if constexpr (HasGradientFlux<typename Physics::Equation>) {
        if (for_gradients) return {beyond_prescribed(rule, time), true};
      }
      if constexpr (is_water()) return {OpenWater(*this).template prescribed<Points>(time), true};
      if constexpr (Physics::Traits::has_potential) {
        return {prescribed_in_potential<Points>(rule, time), true};
      }
      return {prescribed<Points>(rule, time), true};
    }
    if constexpr (HasBoundaryKinds<typename Physics::Equation>) {
      if (rule.rule == Rule::own) return of_own_kind(rule, time);
    }
    if (rule.rule == Rule::outflow) {
      if (Layout::is_pointwise && for_gradients) return {inside(BoundaryKind::mirrored), false};
      return {under_gravity(outflow(), BoundaryKind::nearest, time), false};
    }
    if constexpr (Layout::Geometry::chart().is_curved()) {
      if (rule.rule == Rule::axis) return {beyond_axis(), false};
    }
    const State image =
        Physics(context().parameters).reflect(inside(BoundaryKind::mirrored), side / 2);
    if constexpr (HasGradientFlux<typename Physics::Equation> &&
                  Physics::StateCurvature::matters()) {
      if (for_gradients) return {turning_rigidly(image), false};
    }
    return {under_gravity(with_slopes(image, true), BoundaryKind::mirrored, time), false};
  }

  /// Continues the last slopes into the mirror image behind a curved wall. There the pressure must
  /// have a slope to turn the flow, and without one the last cell would be of first order. The
  /// vectors along the wall are continued only if the flow `slips`.
  State with_slopes(const State& image, bool slips) const {
    if constexpr (Physics::Traits::curved_walls != 0) {
      if (for_gradients || !Components::has(Physics::Traits::curved_walls, side)) return image;
      constexpr Components all = Physics::primitive_components();
      const Bits mirrored = slips ? all.odd[side / 2] : all.odd[0] | all.odd[1] | all.odd[2];
      const Physics physics(context().parameters);
      const auto primitives = [&](const State& q) {
        return physics.to_primitives(physics.derive(q));
      };
      const State slopes = last_slopes([&](int n) { return primitives(inwards(n)); });
      State w = primitives(image);
      for (int k = 0; k < Physics::unknowns; ++k) {
        w[k] += Components::has(mirrored | all.tracers, k) ? 0 : Real(2 * depth() - 1) * slopes[k];
      }
      // The difference leaves a state without slopes exactly as it is.
      const State q =
          image + (physics.from_primitives(w) - physics.from_primitives(primitives(image)));
      return physics.is_physical(physics.derive(q)) ? q : image;
    }
    return image;
  }

  /// Returns the lesser of the last two slopes of `values(n)`, which lies n cells inwards.
  static State last_slopes(const auto& values) {
    const State last = values(0) - values(1);
    const State before = values(1) - values(2);
    State slopes;
    for (int k = 0; k < State::size; ++k) {
      slopes[k] = 2 * fv::Minmod::half_slope(last[k], before[k]);
    }
    return slopes;
  }

  /// Continues the first vector as a rigid rotation, so that a curved wall is free of shear stress.
  State turning_rigidly(const State& image) const {
    const int axis = side / 2;
    if (Layout::Geometry::chart().angles_scaled_by(axis) == 0) return image;
    const auto ratio = static_cast<Real>(geometry().entry(axis, metric::scale, outwards(side)) /
                                         geometry().entry(axis, metric::scale));
    return fv::rotating_rigidly(Physics(context().parameters), image, axis, ratio);
  }

  auto atmosphere(const Physics& physics, double time) const {
    return Atmosphere<Physics>{{physics},
                               {physics, context(), patch.level, time},
                               Layout::indices(patch, source(BoundaryKind::nearest)),
                               side};
  }

  /// Returns the prescribed state in a potential. Values that are the same here as on the side are
  /// meant for the side, and the gas beyond it is stratified.
  template <int Points>
  State prescribed_in_potential(const auto& rule, double time) const {
    Point<3> to_side{};
    to_side[side / 2] = (0.5 - depth()) * outwards(side);
    const auto here = prescribed_at(rule, rule);
    const auto on_side = prescribed_at(rule, condition(time, to_side));
    const State given = prescribed<Points>(rule, time);
    for (int k = 0; k < State::size; ++k) {
      if (here[k] != on_side[k]) return given;
    }
    return atmosphere(Physics(context().parameters), time).beyond_base(given, depth());
  }

  /// Under gravity, extends the atmosphere's stratification into the ghost cell.
  State under_gravity(const State& ghost, BoundaryKind::From from, double time) const {
    if constexpr (Physics::Traits::has_gravity) {
      if (for_gradients) return ghost;
      const Physics physics(context().parameters);
      const Atmosphere<Physics> air = atmosphere(physics, time);
      const auto nth = [&](int n) { return inwards(n - 1); };
      return from == BoundaryKind::mirrored ? air.beyond_wall(ghost, nth, depth())
                                            : air.beyond_opening(ghost, nth(2), depth());
    } else {
      return ghost;
    }
  }

  /// Returns the ghost state beyond the axis, the origin or a pole. The face there has no area, so
  /// this only sets slopes. They are one-sided if the mesh has the angle, since the cell on the
  /// other side is far away. Otherwise the flow is symmetric, and that cell is the mirror image.
  State beyond_axis() const {
    constexpr Chart chart = Layout::Geometry::chart();
    const int axis = side / 2;
    if (chart.scales(min(chart.azimuth(), Layout::dim - 1), axis)) {
      return for_gradients ? extrapolated(inwards(0), inwards(1)) : continued();
    }
    constexpr Bits vectors = Physics::with_fields(Physics::Equation::unknowns).vectors;
    const Bits reversed = vectors << axis | Physics::StateCurvature::levered(axis);
    State q = inside(BoundaryKind::mirrored);
    for (int k = 0; k < State::size; ++k) q[k] = Components::has(reversed, k) ? -q[k] : q[k];
    return q;
  }

  /// Continues the lesser of the last two slopes, as far as that stays admissible.
  State continued() const {
    const Physics physics(context().parameters);
    const auto values = [&](int n) { return physics.to_reconstructed(inwards(n), 2); };
    const State q = physics.from_reconstructed(values(0) + Real(depth()) * last_slopes(values), 2);
    return physics.is_physical(physics.derive(q)) ? q : inwards(0);
  }

  /// Extrapolates the primitives linearly through `middle`, for gradients. Only their mean with the
  /// cell's need be admissible, but a state without mass has no primitives, and gives way to it.
  State extrapolated(const State& middle, const State& behind) const {
    const Physics physics(context().parameters);
    const auto primitives = [&](const State& q) {
      return physics.to_primitives(physics.derive(q));
    };
    const State q = physics.from_primitives(Real(2) * primitives(middle) - primitives(behind));
    return Physics::is_finite(primitives(Layout::as_stored(q))) ? q : middle;
  }

  /// Returns the outflow state. Copying a DG element's trace would let incoming waves grow, so DG
  /// uses the line's mean of the primitives, which are constant in still water.
  State outflow() const {
    const State nearest = inside(BoundaryKind::nearest);
    if constexpr (Layout::nodes == 1) return nearest;
    const Physics physics(context().parameters);
    const State own = physics.to_primitives(physics.derive(nearest));
    State change{};
    for (int i = 0; i < Layout::nodes; ++i) {
      Coordinates node = source(BoundaryKind::nearest);
      node[side / 2] = side % 2 == 0 ? i : Layout::edge - 1 - i;
      const State q = Layout::view(arguments.state).load(inside_start + Layout::offset(node));
      const State w = physics.to_primitives(physics.derive(q));
      change = change + Real(gauss<Layout::nodes>().weight[i]) * (w - own);
    }
    return physics.from_primitives(Physics::with_unknowns(own, own + change));
  }

  auto prescribed_at(const auto& at_centre, const auto& there) const {
    return state_in_double<Physics>((there.rule == Rule::prescribed ? there : at_centre).prescribed,
                                    context().parameters, fields());
  }

  template <int Points>
  State prescribed(const auto& at_centre, double time) const {
    return rounded<Real>(cell_average<Layout::dim, Points>([&](const Point<3>& shift) {
      return prescribed_at(at_centre, Points == 1 ? at_centre : condition(time, shift));
    }));
  }

  /// Returns the ghost state for gradients, which holds the prescribed values at the side.
  State beyond_prescribed(const auto& at_centre, double time) const {
    Point<3> to_side{};
    if (Layout::nodes == 1) to_side[side / 2] = (0.5 - depth()) * outwards(side);
    const State given = rounded<Real>(prescribed_at(at_centre, condition(time, to_side)));
    const State image = inside(BoundaryKind::mirrored);
    return Physics::with_unknowns(image, extrapolated(given, image));
  }

  /// Whether finite differences solve a wave equation. They would ring at a kink in the ghost
  /// cells.
  static constexpr bool continues_waves() {
    return Layout::is_pointwise && Layout::nodes == 1 &&
           HasInverseProduct<typename Physics::Equation>;
  }

  /// Returns the state from which a kind of the equation's own makes the ghost. An open side keeps
  /// only the waves that leave, and those may be extrapolated.
  State inside_for(const auto& rule) const {
    const State q = inside(rule.from);
    if constexpr (continues_waves()) {
      if (rule.from == BoundaryKind::nearest) {
        return Physics::with_unknowns(q, q + Real(depth()) * (q - inwards(1)));
      }
    }
    return q;
  }

  Ghost<State> request(const auto& rule) const {
    const auto initial = initial_at<Physics, Problem>(context(), box(source(BoundaryKind::nearest)),
                                                      inside(BoundaryKind::nearest));
    return {rule.kind,
            side / 2,
            Real(outwards(side)),
            inside_for(rule),
            rounded<Real>(initial),
            rounded<Real>(rule.values),
            for_gradients};
  }

  Found of_own_kind(const auto& rule, double time) const {
    const Physics physics(context().parameters);
    const State from = inside(rule.from);
    // If the interior cell is inadmissible, the boundary must not be blamed for a bad ghost cell.
    const bool is_given = physics.admissible(physics.derive(from));
    if constexpr (is_water()) return {OpenWater(*this).of_own_kind(rule, time), is_given};
    const auto with_values = [&](const auto& values) {
      return Physics::with_unknowns(from, physics.equation.ghost_state(request(values)));
    };
    // A mirrored ghost cell needs the rule's values at the side itself.
    const bool mirrors = rule.from == BoundaryKind::mirrored;
    const auto image = [&](double when) { return with_values(at_side(rule, when)); };
    const State q = mirrors ? image(time) : with_values(rule);
    if constexpr (continues_waves() && Problem::boundary_varies) {
      if (mirrors) return {q + signal_beyond(*this, Problem::start, time, image), is_given};
    }
    return {under_gravity(with_slopes(q, false), rule.from, time), is_given};
  }

  /// Returns whether the rule is one of the equation's own, and mirrors the interior.
  bool is_own_wall() const {
    const auto rule = condition(context().clock->time_at(arguments.time));
    return rule.rule == Rule::own && rule.from == BoundaryKind::mirrored;
  }

  /// Returns the ghost value of a pool that holds fluxes. A mirrored flux changes its sign.
  State of_flux() const {
    const State flux = inside(BoundaryKind::mirrored);
    const auto rule = condition(context().clock->time_at(arguments.time));
    if (rule.rule != Rule::wall && !is_own_wall()) return flux;
    return Real(-1) * Physics(context().parameters).reflect(flux, side / 2);
  }

  Found over_step() const {
    constexpr int points = Problem::boundary_varies ? (Layout::nodes + 1) / 2 : 1;
    Found first{};
    State change{};
    HUGONIOT_ROLLED
    for (int n = 0; n < points; ++n) {
      const Found then = at_time<1>(context().clock->time_at(gauss<points>().node[n] + 0.5));
      if (n == 0) first = then;
      change = change + Real(gauss<points>().weight[n]) * (then.q - first.q);
    }
    return {first.q + change, first.is_given};
  }

  /// Returns the ghost value of ADER's weighted mean, which only corrects for the jump at a face.
  /// Given values that vary in time have no such mean, so there the ghost copies the interior.
  Found of_weighted_mean() const {
    const Found found = at_time<1>(context().clock->time_at(arguments.time));
    const bool may_vary = Problem::boundary_varies && found.is_given;
    return {may_vary ? inside(BoundaryKind::mirrored) : found.q, false};
  }

  template <int Points = Problem::quadrature>
  Found now() const {
    if constexpr (Layout::nodes > 1) {
      if (arguments.contents == Contents::flux) return {of_flux(), false};
      if (arguments.contents == Contents::mean_over_step) return over_step();
      if (arguments.contents == Contents::weighted_mean) return of_weighted_mean();
    }
    return at_time<Points>(context().clock->time_at(arguments.time));
  }

  /// Returns the ghost state for gradients. A wall and an outflow remain planes of symmetry.
  State of_gradients() const {
    GhostCell ghost = *this;
    ghost.for_gradients = true;
    if constexpr (Layout::is_pointwise && Layout::nodes == 1 &&
                  HasGradientFlux<typename Physics::Equation>) {
      const auto rule = condition(context().clock->time_at(arguments.time));
      if (is_own_wall() || rule.rule == Rule::prescribed) return smooth_ghost(ghost);
    }
    return ghost.now().q;
  }
};

/// The kernel that fills the boundary's ghost cells. An item is a cell of a slab.
template <class Layout, class Problem, int GhostWidth>
struct FillBoundary : EachItem<FillBoundary<Layout, Problem, GhostWidth>, BoundaryArguments> {
  using Cell = GhostCell<Layout, Problem>;

  static void apply(const BoundaryArguments& arguments, Index item) {
    const Context& context = arguments.context;
    if (!context.clock->running()) return;
    constexpr SlabShape slab_shape{Layout::dim, Layout::edge, GhostWidth};
    const BoundarySlab slab = arguments.slabs[item / slab_shape.cells()];
    if (context.skips(context.patches[slab.patch].level)) return;
    const Cell ghost{arguments, context.patches[slab.patch], slab.side,
                     slab_shape.cell(slab.side, static_cast<int>(item % slab_shape.cells()))};
    const Clip<Layout> clip(context, ghost.patch);
    if (!clip.has(ghost.source(BoundaryKind::nearest))) return;
    if (!clip.has(ghost.source(BoundaryKind::mirrored))) return;
    const auto found = ghost.now();
    Layout::view(arguments.state).store(Layout::locate(ghost.patch, ghost.at), found.q);
    const int status =
        Layout::status(context.grid, ghost.patch, ghost.source(BoundaryKind::nearest));
    if (found.is_given && clip.reports() && status != solid::inside) {
      const Index side = Index{ghost.patch.number} * 2 * Layout::dim + slab.side;
      report(ghost, Layout::as_stored(found.q),
             side * slab_shape.cells() + item % slab_shape.cells());
    }
    if constexpr (HasGradientFlux<typename Layout::Physics::Equation>) {
      const Diagonals& diagonals = arguments.diagonals[ghost.patch.start.block];
      fill_for_gradients(ghost, diagonals.beyond[Diagonals::number(slab.side)]);
    }
  }

  static void fill_for_gradients(const Cell& ghost, Address beyond) {
    if (!Layout::is_pointwise && ghost.depth() > 1) return;
    Layout::view(ghost.arguments.state)
        .store(beyond + Layout::offset(ghost.at), ghost.of_gradients());
  }

  static double rate_of(const Cell& ghost, const typename Layout::State& q) {
    const Context& context = ghost.context();
    const typename Layout::Physics physics(context.parameters);
    const auto geometry = ghost.geometry();
    return physics.rate(q, context.grid, geometry) +
           diffusion_rate(physics, q, context.grid, geometry, ghost.patch);
  }

  /// Reports a ghost cell's rate, since incoming waves limit the step as interior ones do.
  static void report(const Cell& ghost, const typename Layout::State& q, Index number) {
    const double rate = rate_of(ghost, q);
    Findings& findings = ghost.context().clock->findings;
    if (rate >= inadmissible_rate) {
      dialect::atomic_min(&findings.bad_ghost, number);
    } else {
      dialect::atomic_max(ghost.arguments.time == 1 ? &findings.rate : &findings.inflow_rate, rate);
    }
  }
};

/// Fills the strips of diagonal ghost cells, with the same bits as the neighbouring patch's slab.
/// An item is a cell of a strip, which is `Depth` cells deep and wide.
template <class Layout, class Problem, int Depth>
struct FillStrips : EachItem<FillStrips<Layout, Problem, Depth>, BoundaryArguments> {
  static constexpr int cells = Depth * Depth * (Layout::dim > 2 ? Layout::edge : 1);

  static void apply(const BoundaryArguments& arguments, Index item) {
    if (!arguments.context.clock->running()) return;
    const auto [slab, towards] = arguments.strips[item / cells];
    if (arguments.context.skips(arguments.context.patches[slab.patch].level)) return;
    const int direction = towards + turn_towards(slab.side);
    int number = static_cast<int>(item % cells);
    Coordinates at{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int step = step_along(direction, axis);
      const int size = step == 0 ? Layout::edge : Depth;
      at[axis] = number % size + (step < 0 ? -Depth : step * Layout::edge);
      number /= size;
    }
    // A strip at a corner has fewer cells.
    if (number > 0) return;
    const Diagonals& around = arguments.diagonals[slab.patch];
    const GhostCell<Layout, Problem> ghost{arguments, arguments.context.patches[slab.patch],
                                           slab.side, at, around.beyond[towards]};
    Layout::view(arguments.state)
        .store(around.beyond[direction] + Layout::offset(at), ghost.of_gradients());
  }
};

}  // namespace hugoniot
