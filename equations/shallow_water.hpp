// The shallow water equations over a bed b, with wetting and drying and Manning's friction:
//
//     dh/dt     + div(h v)                       = 0
//     d(h v)/dt + div(h v v^T) + g h grad(h + b) = -g manning^2 |v| v / h^(1/3)
//
// The pressure and the bed's slope form one non-conservative product, so every term vanishes by
// itself in a lake at rest (the scheme is well balanced). On a flat bed, momentum is conserved.
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/carbuncle.hpp"
#include "equations/shared/cube_root.hpp"
#include "equations/shared/river_ends.hpp"
#include "equations/shared/shore_cells.hpp"
#include "equations/shared/shores.hpp"
#include "kernels/numerics/reciprocal.hpp"

template <int Dim, class Real>
struct Equation {
  static_assert(Dim < 3, "shallow water needs a 1D or 2D domain");

  using State = hugoniot::Vector<Real, Dim + 2>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::non_negative("depth"),
                                                    hugoniot::vector("discharge")};
  static constexpr hugoniot::Variable primitives[] = {hugoniot::scalar("surface"),
                                                      hugoniot::vector("velocity")};
  static constexpr hugoniot::Variable fields[] = {hugoniot::zero_by_default("bed")};
  static constexpr int bed = Dim + 1;
  static constexpr const char* riemann_name = "hllc";

  static constexpr bool is_shallow_water = true;

  enum Side : unsigned char { absorbing, incoming, discharge, stage, normal_depth };
  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {
      {"absorbing"},
      {"incoming", hugoniot::BoundaryKind::nearest, hugoniot::scalar("surface")},
      {"discharge", hugoniot::BoundaryKind::nearest, hugoniot::scalar("total")},
      {"stage", hugoniot::BoundaryKind::nearest, hugoniot::scalar("surface")},
      {"normal_depth", hugoniot::BoundaryKind::nearest, hugoniot::zero_by_default("slope")}};

  Real gravity = 9.81;
  Real manning = 0;
  Real dry_depth = 1e-6;
  Real sea_level = 0;

  void parameters(auto& declare) {
    declare("gravity", gravity, hugoniot::Above{0});
    declare("manning", manning, hugoniot::AtLeast{0});
    declare("dry_depth", dry_depth, hugoniot::Above{0});
    declare("sea_level", sea_level);
  }

  struct Cell {
    State q;
    hugoniot::Vector<Real, Dim> velocity;
  };

  static Real surface(const State& q) { return q[0] + q[bed]; }
  static Real not_below_zero(Real depth) { return hugoniot::max(Real(0), depth); }
  Real celerity(Real depth) const { return sqrt(gravity * not_below_zero(depth)); }

  bool holds_nothing(const State& q) const { return q[0] <= dry_depth; }

  Cell derive(const State& q) const {
    const Real inverse_depth = hugoniot::reciprocal(hugoniot::max(dry_depth, q[0]));
    Cell cell{q, {}};
    for (int i = 0; i < Dim; ++i) {
      cell.velocity[i] = holds_nothing(q) ? 0 : q[1 + i] * inverse_depth;
    }
    return cell;
  }

  static State column(Real depth, const hugoniot::Vector<Real, Dim>& velocity, Real bed_level) {
    State q{depth};
    for (int i = 0; i < Dim; ++i) q[1 + i] = depth * velocity[i];
    q[bed] = bed_level;
    return q;
  }

  State to_primitives(const Cell& cell) const {
    State w = cell.q;
    w[0] = surface(cell.q);
    for (int i = 0; i < Dim; ++i) w[1 + i] = cell.velocity[i];
    return w;
  }

  State from_primitives(const State& w) const {
    State q = not_below_zero(w[0] - w[bed]) * w;
    q[0] = not_below_zero(w[0] - w[bed]);
    q[bed] = w[bed];
    return q;
  }

  /// Returns the reconstruction variables: depth, discharge (velocity for order 2, which a front
  /// takes), and the surface in place of the bed. So no face is deeper than its cell can supply.
  State to_reconstructed(const Cell& cell, int order) const {
    State values = order > 2 ? cell.q : to_primitives(cell);
    values[0] = cell.q[0];
    values[bed] = surface(cell.q);
    return values;
  }

  State from_reconstructed(const State& values, int order) const {
    State q = order > 2 ? values : values[0] * values;
    q[0] = values[0];
    q[bed] = values[bed] - values[0];
    return q;
  }

  static Column<Real> along(const State& values, int axis) {
    return {values[0], values[bed], values[1 + axis]};
  }

  bool is_at_shore(const State& below, const State& centre, const State& above) const {
    return Shore<Real>{along(below, 0), along(centre, 0), along(above, 0), gravity}.is_shallow();
  }

  /// Returns whether the velocity must be reconstructed, and not the discharge: in all water that
  /// is not *calm*, with low waves and a Froude number below about 0.2. In calm water the discharge
  /// is smooth, however rough the bed is. Behind a bore, it would make more noise.
  bool is_at_front(const State& below, const State& centre, const State& above) const {
    const Real least = hugoniot::min(hugoniot::min(below[0], above[0]), centre[0]);
    Real discharges = 0;
    for (int i = 1; i <= Dim; ++i) {
      discharges += (fabs(below[i]) + fabs(above[i])) + fabs(centre[i]);
    }
    const Real rise = fabs(centre[bed] - below[bed]) + fabs(above[bed] - centre[bed]);
    const Real room = fma(Real(-10), rise, least);
    const bool is_calm = (Real(0.25) * gravity) * room * (least * least) > discharges * discharges;
    return !is_calm & (centre[0] + (below[0] + above[0]) > 0);
  }

  State slopes_at_shore(const State& below, const State& centre, const State& above, State change,
                        int axis) const {
    const Shore<Real> shore{along(below, axis), along(centre, axis), along(above, axis), gravity};
    const Column<Real> limited = shore.limited(along(change, axis));
    change[0] = limited.depth;
    change[bed] = limited.surface;
    return change;
  }

  State flux(const Cell& cell, int axis) const { return cell.velocity[axis] * cell.q; }

  State nonconservative_product(const Cell& cell, const State& change, int axis) const {
    State product{};
    product[1 + axis] = gravity * cell.q[0] * surface(change);
    return product;
  }

  Real max_speed(const Cell& cell, int axis) const {
    return fabs(cell.velocity[axis]) + celerity(cell.q[0]);
  }

  hugoniot::WaveSpeeds<Real> wave_speeds(const Cell& cell, int axis) const {
    return {cell.velocity[axis] - celerity(cell.q[0]), cell.velocity[axis] + celerity(cell.q[0])};
  }

  static Real shock_flattening(const State& below, const State& above, int axis) {
    // The square of the depth stands for the pressure, unless it is the bed that jumps.
    const auto stream = [axis](const State& w) {
      return Stream<Real>{w[0], w[1 + axis], w[0] * w[0]};
    };
    const bool is_bore = 2 * fabs(above[bed] - below[bed]) > fabs(above[0] - below[0]);
    return is_bore ? slow_shock_share(stream(below), stream(above)) : Real(0);
  }

  /// The hydrostatic reconstruction (Audusse, Bouchut, Bristeau, Klein and Perthame 2004): only the
  /// water above the higher bed enters the Riemann problem. A film does not flow, which keeps dry
  /// land exactly dry.
  void meet_at_face(Cell& left, Cell& right, int /*axis*/) const {
    const Real sill = hugoniot::max(left.q[bed], right.q[bed]);
    const Real of_left = not_below_zero(left.q[0] - (sill - left.q[bed]));
    const Real of_right = not_below_zero(right.q[0] - (sill - right.q[bed]));
    const bool flows = hugoniot::max(of_left, of_right) > dry_depth;
    left.q = column(flows ? of_left : 0, left.velocity, sill);
    right.q = column(flows ? of_right : 0, right.velocity, sill);
  }

  /// Returns the forces on the water below the higher bed: a bank stops it, and water that falls
  /// down the step pushes it. At order 2 the slopes within the cells already supply that push.
  hugoniot::FaceFluxes<State> forces_at_step(const Cell& left, const Cell& right, const State& flux,
                                             int axis, int order) const {
    const auto impact = [&](const Cell& cell, const Cell& bank, Real towards) {
      const bool is_stopped = (surface(cell.q) <= bank.q[bed]) & (towards > 0);
      return is_stopped ? cell.q[1 + axis] * cell.velocity[axis] : Real(0);
    };
    hugoniot::FaceFluxes<State> forces{};
    forces.left[1 + axis] = impact(left, right, left.velocity[axis]);
    forces.right[1 + axis] = impact(right, left, -right.velocity[axis]);
    if (order == 2) return forces;
    const bool falls_right = surface(left.q) > surface(right.q);
    const Real ahead = falls_right ? right.q[1 + axis] : -left.q[1 + axis];
    const Real weight = weight_of_fall(left.q, right.q, falls_right ? flux[0] : -flux[0], ahead);
    forces.left[1 + axis] += falls_right ? 0 : weight;
    forces.right[1 + axis] += falls_right ? weight : 0;
    return forces;
  }

  /// Returns the part of gravity * depth * fall that the pressure above the sill misses. It is
  /// limited to do no more work on the lower cell's discharge, `ahead`, than `falling` releases.
  Real weight_of_fall(const State& left, const State& right, Real falling, Real ahead) const {
    const Real sill = hugoniot::max(left[bed], right[bed]);
    const Real of_left = not_below_zero(surface(left) - sill);
    const Real of_right = not_below_zero(surface(right) - sill);
    const Real whole = hugoniot::min(left[0], right[0]) * fabs(surface(left) - surface(right));
    const Real lacking = whole - Real(0.5) * (of_left + of_right) * fabs(of_left - of_right);
    const bool is_faster = ahead > falling;
    const Real share = is_faster ? falling / (is_faster ? ahead : Real(1)) : Real(1);
    return ((falling > 0) & (lacking > 0)) ? gravity * lacking * share : Real(0);
  }

  /// The slowest and the fastest wave at a face, widened to include the face itself.
  struct Fan {
    Real slowest;
    Real fastest;
    Real inverse_width;
  };

  Fan fan(const Cell& left, const Cell& right, int axis) const {
    using hugoniot::max;
    using hugoniot::min;
    const auto of_left = wave_speeds(left, axis);
    const auto of_right = wave_speeds(right, axis);
    const Real slowest = min(min(of_left.slowest, of_right.slowest), Real(0));
    const Real fastest = max(max(of_left.fastest, of_right.fastest), Real(0));
    return {slowest, fastest, hugoniot::reciprocal(max(fastest - slowest, Real(1e-30)))};
  }

  Real pressure_jump(const Cell& left, const Cell& right) const {
    return Real(0.5) * gravity * (left.q[0] + right.q[0]) * (right.q[0] - left.q[0]);
  }

  /// The HLL flux, with the tangential velocity taken from upwind. Each side's outflow is a
  /// multiple of its own depth, so that rounding takes nothing from a dry cell. `more` adds to the
  /// flux of water, and each side sees its own jump in the pressure.
  static hugoniot::FaceFluxes<State> hll(const Cell& left, const Cell& right, const Fan& waves,
                                         int axis, Real more,
                                         const hugoniot::FaceFluxes<Real>& pressure) {
    const auto [slowest, fastest, inverse_width] = waves;
    const Real rightwards = fastest * inverse_width * left.q[0] * (left.velocity[axis] - slowest);
    const Real leftwards = slowest * inverse_width * right.q[0] * (fastest - right.velocity[axis]);
    State f{(rightwards + leftwards) + more};
    for (int i = 0; i < Dim; ++i) {
      f[1 + i] = f[0] * (f[0] > 0 ? left.velocity[i] : right.velocity[i]);
    }
    f[1 + axis] = rightwards * left.velocity[axis] + leftwards * right.velocity[axis];
    hugoniot::FaceFluxes<State> both{f, f};
    both.left[1 + axis] -= slowest * inverse_width * pressure.left;
    both.right[1 + axis] -= fastest * inverse_width * pressure.right;
    return both;
  }

  hugoniot::FaceFluxes<State> riemann(const Cell& left, const Cell& right, int axis) const {
    const Real pressure = pressure_jump(left, right);
    return hll(left, right, fan(left, right, axis), axis, 0, {pressure, pressure});
  }

  /// The flux between two states on different beds. In calm water, the part below the higher bed
  /// flows too: the hydrostatic reconstruction would cut it off, and so damp a tsunami at every
  /// step of the sea floor. The terms for that part take no energy from a wave, and add none.
  hugoniot::FaceFluxes<State> riemann_at_step(const Cell& from_left, const Cell& from_right,
                                              int axis, bool adds_shear) const {
    using hugoniot::min;
    Cell left = from_left;
    Cell right = from_right;
    meet_at_face(left, right, axis);
    const Real rise = right.q[0] - left.q[0];
    const Real speed = hugoniot::max(fabs(left.velocity[axis]), fabs(right.velocity[axis]));
    const Real room = fma(Real(-10), fabs(rise), min(left.q[0], right.q[0]));
    const Real most = not_below_zero(fma(-25 * hugoniot::reciprocal(gravity), speed * speed, room));
    const Real under_left = min(most, left.q[bed] - from_left.q[bed]);
    const Real under_right = min(most, right.q[bed] - from_right.q[bed]);
    const Real pressure = pressure_jump(left, right);
    left.q[0] += under_left;
    right.q[0] += under_right;
    const Fan waves = fan(left, right, axis);
    const Real jump = right.q[0] * right.velocity[axis] - left.q[0] * left.velocity[axis];
    auto both =
        hll(left, right, waves, axis,
            waves.slowest * waves.fastest * waves.inverse_width * (under_left - under_right),
            {pressure + gravity * under_left * rise, pressure + gravity * under_right * rise});
    both.left[1 + axis] += gravity * waves.inverse_width * under_right * jump;
    both.right[1 + axis] += gravity * waves.inverse_width * under_left * jump;
    if (!adds_shear) return both;
    const State stress = shear(left, right, waves, pressure, axis);
    return {both.left + stress, both.right + stress};
  }

  static State shear(const Cell& left, const Cell& right, const Fan& waves, Real pressure,
                     int axis) {
    const Real viscosity =
        -waves.slowest * waves.fastest * waves.inverse_width * hugoniot::min(left.q[0], right.q[0]);
    const int across = Dim - 1 - axis;
    auto f = no_flux<State, Real>();
    f[1 + across] =
        shear_in_shock(viscosity * (left.velocity[across] - right.velocity[across]), pressure);
    return f;
  }

  State shock_shear(const Cell& left, const Cell& right, int axis) const {
    return shear(left, right, fan(left, right, axis), pressure_jump(left, right), axis);
  }

  /// Bounds the depth after the half step, and the discharge after the full step. The full step's
  /// fluxes come from the half step's state. If that is much deeper or slower than the start, they
  /// can leave spurious momentum in little water, or drain more water than there is.
  State bound_stage(State q, const State& start, const Cell& input, bool is_half_step) const {
    if (is_half_step) {
      const Real most = 3 * input.q[0];
      const Real kept = q[0] > most ? most / (q[0] > most ? q[0] : Real(1)) : Real(1);
      for (int k = 0; k < bed; ++k) q[k] *= kept;
      return q;
    }
    using hugoniot::max;
    // A film that the half step has dried does not flow, and must gain no speed.
    const bool is_stuck = max(input.q[0], Real(0.5) * q[0]) <= dry_depth;
    const Real gain = celerity(is_stuck ? 0 : input.q[0]);
    const bool is_draining = (is_stuck ? 0 : Real(1.2) * q[0]) <= input.q[0];
    const auto before = derive(start).velocity;
    for (int i = 0; i < Dim; ++i) {
      const Real reachable = fabs(input.velocity[i]) + gain;
      const Real if_braked = fabs(before[i]) > reachable ? fabs(before[i]) : Real(1e30);
      const Real most = fabs(q[0]) * (is_draining ? reachable : if_braked);
      q[1 + i] = hugoniot::min(most, max(-most, q[1 + i]));
    }
    return q;
  }

  /// Solves the backward Euler step of the friction exactly, and stops a film.
  State implicit_source(State q, Real step) const {
    Real kept = 1;
    if (manning > 0) {
      const Real root = inverse_cube_root(hugoniot::max(dry_depth, q[0]));
      const Real inverse_depth = root * root * root;
      Real squares = 0;
      for (int i = 0; i < Dim; ++i) {
        squares += (q[1 + i] * inverse_depth) * (q[1 + i] * inverse_depth);
      }
      const Real drag = step * gravity * manning * manning * sqrt(squares) * inverse_depth * root;
      kept = hugoniot::reciprocal(Real(0.5) + sqrt(Real(0.25) + drag));
    }
    for (int i = 0; i < Dim; ++i) q[1 + i] = holds_nothing(q) ? 0 : kept * q[1 + i];
    return q;
  }

  /// Returns Manning's friction slope along the axis: the fall of the surface in uniform flow.
  Real friction_slope(const State& q, int axis) const {
    const auto velocity = derive(q).velocity;
    Real squares = 0;
    for (int i = 0; i < Dim; ++i) squares += velocity[i] * velocity[i];
    const Real root = inverse_cube_root(hugoniot::max(dry_depth, q[0]));
    return manning * manning * velocity[axis] * sqrt(squares) * (root * root) * (root * root);
  }

  /// Returns the ghost state of an open boundary. `kernels/problem/open_water.hpp` has already
  /// turned an inlet's total into a discharge per unit width, and supplied the bed's slope.
  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    if (ghost.kind == absorbing || ghost.kind == incoming) return open_sea(ghost);
    auto velocity = derive(ghost.inside).velocity;
    const Real outflow = ghost.outwards * velocity[ghost.axis];
    const Real across = Dim > 1 ? velocity[Dim - 1 - ghost.axis] : 0;
    const RiverEnd<Real> end{gravity, manning, {ghost.inside[0], outflow}};
    const Flow<Real> flow =
        ghost.kind == discharge ? end.with_inflow(ghost.values[0], ghost.values[1])
        : ghost.kind == stage ? end.with_depth(not_below_zero(ghost.values[0] - ghost.inside[bed]))
                              : end.at_normal_depth(ghost.values[0], across);
    if (flow.outwards < 0) velocity = {};
    velocity[ghost.axis] = ghost.outwards * flow.outwards;
    return column(flow.depth, velocity, ghost.inside[bed]);
  }

  /// The characteristic boundary condition. The outgoing Riemann invariant is the cell's, and the
  /// incoming one is that of the water outside, or of an incoming wave with the given surface.
  State open_sea(const hugoniot::Ghost<State>& ghost) const {
    const Cell inside = derive(ghost.inside);
    const Cell still = derive(ghost.initial);
    const Real c_inside = celerity(inside.q[0]);
    const Real c_still = celerity(still.q[0]);
    const Real c_wave = ghost.kind == incoming ? celerity(ghost.values[0] - still.q[bed]) : c_still;
    const Real outflow = ghost.outwards * inside.velocity[ghost.axis];
    if (outflow > c_inside) return inside.q;
    // Work with differences from the cell's own values, which vanish exactly at rest.
    const Real entering = (ghost.outwards * still.velocity[ghost.axis] - outflow) -
                          2 * (c_wave - c_inside) - 2 * (c_wave - c_still);
    const Real rise = hugoniot::max(Real(-0.25) * entering, -c_inside);
    auto velocity = outflow > 0 ? inside.velocity : still.velocity;
    velocity[ghost.axis] = ghost.outwards * (outflow + Real(0.5) * entering);
    return column(not_below_zero(inside.q[0] + rise * (2 * c_inside + rise) / gravity), velocity,
                  inside.q[bed]);
  }

  State coarsen_cells(const hugoniot::Vector<State, 1 << Dim>& cells, const State& mean) const {
    return ShoreCells<Equation, Dim, Real>{*this}.coarsen(cells, mean);
  }

  void refine_cell(hugoniot::CellFamily<State, Dim>& family) const {
    ShoreCells<Equation, Dim, Real>{*this}.refine(family);
  }
};
