// Fills the ghost cells at the domain's boundary.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/gravity.hpp"
#include "kernels/numerics/averages.hpp"
#include "kernels/numerics/step_limit.hpp"
#include "kernels/problem/open_water.hpp"

namespace hugoniot {

/// A cell beyond a side. It has the fields of the cell that it is made from.
///
/// Of an element beyond a side only the trace counts. So each node is made from its mirror image,
/// and with what the case says at the face.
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
  /// What stands for the patch's `start` for the cells that it is made from.
  Address inside_start = patch.start;
  bool for_gradients = false;
  /// In cells, to where the rules are read.
  Point<3> along_side{};
  /// Of shallow water, above the nearest cell's.
  double bed_rise = 0;

  /// No constant: GCC 12 cannot offload a class that has static data.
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

  State inside(BoundaryKind::From from) const {
    return Layout::view(arguments.state).load(inside_start + Layout::offset(source(from)));
  }

  /// The cell that is so many behind the nearest.
  State inwards(int count) const {
    Coordinates cell = at;
    cell[side / 2] = side % 2 == 0 ? count : Layout::edge - 1 - count;
    return Layout::view(arguments.state).load(inside_start + Layout::offset(cell));
  }

  auto fields() const {
    auto cell = rounded<double>(inside(BoundaryKind::nearest));
    if constexpr (is_water()) cell[Physics::Equation::bed] += bed_rise;
    return cell;
  }

  /// A strip may lie across a periodic end of the domain.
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

  /// The rule with the values that it has at the side itself, unless another holds there.
  auto at_side(const auto& rule, double time, Point<3> shift = {}) const {
    if constexpr (Layout::nodes > 1) return rule;
    shift[side / 2] = (side % 2 == 0 ? 0 : Layout::edge) - (at[side / 2] + 0.5);
    const auto there = condition(time, shift);
    return there.rule == rule.rule && there.kind == rule.kind ? there : rule;
  }

  struct Found {
    State q;
    /// Whether the case has a say in it, so that waves may come in.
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
      return {prescribed<Points>(rule, time), true};
    }
    if constexpr (HasBoundaryKinds<typename Physics::Equation>) {
      if (rule.rule == Rule::own) return of_own_kind(rule, time);
    }
    if (rule.rule == Rule::outflow) return {under_gravity(outflow(), BoundaryKind::nearest), false};
    const State image =
        Physics(context().parameters).reflect(inside(BoundaryKind::mirrored), side / 2);
    return {under_gravity(image, BoundaryKind::mirrored), false};
  }

  /// An atmosphere goes on beyond the side.
  State under_gravity(const State& ghost, BoundaryKind::From from) const {
    if constexpr (Physics::Traits::has_gravity) {
      if (for_gradients) return ghost;
      const Physics physics(context().parameters);
      const fv::Gravity<Physics> gravity(physics, context().grid, patch.level);
      const int axis = side / 2;
      const auto nth = [&](int n) { return inwards(n - 1); };
      const int depth = side % 2 == 0 ? -at[axis] : at[axis] + 1 - Layout::edge;
      return from == BoundaryKind::mirrored
                 ? gravity.beyond_wall(physics, ghost, nth, depth, outwards(side), axis)
                 : gravity.beyond_opening(physics, ghost, nth(2), depth, outwards(side), axis);
    } else {
      return ghost;
    }
  }

  /// An element's own trace would leave incoming waves free to grow, so it gives its line's mean:
  /// of the primitives, which are level in still water.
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

  /// The primitives go on in a straight line through those at the side itself. Only their mean with
  /// the cell's need be admissible, but a state without mass has none.
  State beyond_prescribed(const auto& at_centre, double time) const {
    Point<3> to_side{};
    to_side[side / 2] = -0.5 * outwards(side);
    const State given = rounded<Real>(prescribed_at(at_centre, condition(time, to_side)));
    const Physics physics(context().parameters);
    const auto primitives = [&](const State& q) {
      return physics.to_primitives(physics.derive(q));
    };
    const State q = physics.from_primitives(Real(2) * primitives(given) -
                                            primitives(inside(BoundaryKind::nearest)));
    return Physics::is_finite(primitives(Layout::as_stored(q))) ? q : given;
  }

  Ghost<State> request(const auto& rule) const {
    const auto initial = initial_at<Physics, Problem>(context(), box(source(BoundaryKind::nearest)),
                                                      inside(BoundaryKind::nearest));
    return {rule.kind,
            side / 2,
            Real(outwards(side)),
            inside(rule.from),
            rounded<Real>(initial),
            rounded<Real>(rule.values),
            for_gradients};
  }

  Found of_own_kind(const auto& rule, double time) const {
    const Physics physics(context().parameters);
    const State from = inside(rule.from);
    // What a bad cell spoils is not the boundary's fault.
    const bool is_given = physics.admissible(physics.derive(from));
    if constexpr (is_water()) return {OpenWater(*this).of_own_kind(rule, time), is_given};
    // A cell is mirrored about the side.
    const auto asked = request(rule.from == BoundaryKind::mirrored ? at_side(rule, time) : rule);
    const State q = Physics::with_unknowns(from, physics.equation.ghost_state(asked));
    return {under_gravity(q, rule.from), is_given};
  }

  /// The mirror image of a flux runs the other way.
  State of_flux() const {
    const State flux = inside(BoundaryKind::mirrored);
    const auto rule = condition(context().clock->time_at(arguments.time));
    const bool mirrors = rule.rule == Rule::own && rule.from == BoundaryKind::mirrored;
    if (rule.rule != Rule::wall && !mirrors) return flux;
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

  /// This mean only corrects for the jump at a face. Prescribed values that vary in time have no
  /// such mean, so the ghost takes the inner value, and the face has no jump.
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
};

/// An item is a cell of a slab.
template <class Layout, class Problem, int GhostWidth>
struct FillBoundary : EachItem<FillBoundary<Layout, Problem, GhostWidth>, BoundaryArguments> {
  using Cell = GhostCell<Layout, Problem>;

  static void apply(const BoundaryArguments& arguments, Index item) {
    const Context& context = arguments.context;
    if (!context.clock->running()) return;
    constexpr SlabShape slab_shape{Layout::dim, Layout::edge, GhostWidth};
    const BoundarySlab slab = arguments.slabs[item / slab_shape.cells()];
    const Cell ghost{arguments, context.patches[slab.patch], slab.side,
                     slab_shape.cell(slab.side, static_cast<int>(item % slab_shape.cells()))};
    const Clip<Layout> clip(context, ghost.patch);
    if (!clip.has(ghost.source(BoundaryKind::nearest))) return;
    if (!clip.has(ghost.source(BoundaryKind::mirrored))) return;
    const auto found = ghost.now();
    Layout::view(arguments.state).store(Layout::locate(ghost.patch, ghost.at), found.q);
    if (found.is_given && clip.reports()) {
      const Index side = Index{ghost.patch.number} * 2 * Layout::dim + slab.side;
      report(ghost, Layout::as_stored(found.q),
             side * slab_shape.cells() + item % slab_shape.cells());
    }
    if constexpr (HasGradientFlux<typename Layout::Physics::Equation>) {
      const Diagonals& diagonals = arguments.diagonals[ghost.patch.start.block];
      fill_for_gradients(ghost, diagonals.beyond[Diagonals::number(slab.side)]);
    }
  }

  static void fill_for_gradients(Cell ghost, Address beyond) {
    const int depth = ghost.at[ghost.side / 2];
    if (depth != -1 && depth != Layout::edge) return;
    ghost.for_gradients = true;
    Layout::view(ghost.arguments.state).store(beyond + Layout::offset(ghost.at), ghost.now().q);
  }

  static double rate_of(const Cell& ghost, const typename Layout::State& q) {
    const Context& context = ghost.context();
    const typename Layout::Physics physics(context.parameters);
    const int level = ghost.patch.level;
    return physics.rate(q, context.grid, level) + diffusion_rate(physics, q, context.grid, level);
  }

  /// Waves that come in bound the step like those inside.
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

/// Gives a strip the bits that the next patch has in its slab. An item is a cell of a strip, which
/// is `Depth` cells deep and wide.
template <class Layout, class Problem, int Depth>
struct FillStrips : EachItem<FillStrips<Layout, Problem, Depth>, BoundaryArguments> {
  static constexpr int cells = Depth * Depth * (Layout::dim > 2 ? Layout::edge : 1);

  static void apply(const BoundaryArguments& arguments, Index item) {
    if (!arguments.context.clock->running()) return;
    const auto [slab, towards] = arguments.strips[item / cells];
    const int direction = towards + turn_towards(slab.side);
    int number = static_cast<int>(item % cells);
    Coordinates at{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int step = step_along(direction, axis);
      const int size = step == 0 ? Layout::edge : Depth;
      at[axis] = number % size + (step < 0 ? -Depth : step * Layout::edge);
      number /= size;
    }
    // At a corner it is shorter.
    if (number > 0) return;
    const Diagonals& around = arguments.diagonals[slab.patch];
    const GhostCell<Layout, Problem> ghost{
        arguments, arguments.context.patches[slab.patch], slab.side, at, around.beyond[towards],
        true};
    Layout::view(arguments.state)
        .store(around.beyond[direction] + Layout::offset(at), ghost.now().q);
  }
};

}  // namespace hugoniot
