// The shallow water equations over a bed, with wetting and drying and Manning's friction.
//
// The pressure and the bed's slope are one product, gravity * depth * grad(surface), so that every
// term vanishes by itself in a lake at rest. On a flat bed it conserves momentum all the same.
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/carbuncle.hpp"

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

  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {
      {"absorbing"}, {"incoming", hugoniot::BoundaryKind::nearest, hugoniot::scalar("surface")}};
  static constexpr int incoming = 1;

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
    const Real inverse_depth = 1 / hugoniot::max(dry_depth, q[0]);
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

  /// Surface, velocity or discharge, and depth. With the depth in the place of the bed, no face is
  /// deeper than its cell can supply.
  State to_reconstructed(const Cell& cell, int order) const {
    State values = order > 2 ? cell.q : to_primitives(cell);
    values[0] = surface(cell.q);
    values[bed] = cell.q[0];
    return values;
  }

  State from_reconstructed(const State& values, int order) const {
    State q = order > 2 ? values : values[bed] * values;
    q[0] = values[bed];
    q[bed] = values[0] - values[bed];
    return q;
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
      return Stream<Real>{w[bed], w[1 + axis], w[bed] * w[bed]};
    };
    const bool is_bore = 2 * fabs(above[0] - below[0]) > fabs(above[bed] - below[bed]);
    return is_bore ? slow_shock_share(stream(below), stream(above)) : Real(0);
  }

  /// Only the water above the higher bed meets (Audusse, Bouchut, Bristeau, Klein and Perthame).
  /// A film does not flow, which keeps dry land dry to the last bit.
  void meet_at_face(Cell& left, Cell& right, int /*axis*/) const {
    const Real sill = hugoniot::max(left.q[bed], right.q[bed]);
    const Real of_left = not_below_zero(left.q[0] - (sill - left.q[bed]));
    const Real of_right = not_below_zero(right.q[0] - (sill - right.q[bed]));
    const bool flows = hugoniot::max(of_left, of_right) > dry_depth;
    left.q = column(flows ? of_left : 0, left.velocity, sill);
    right.q = column(flows ? of_right : 0, right.velocity, sill);
  }

  /// HLL, with the velocity along the face taken from upwind. Each side's outflow is a multiple of
  /// its own depth, so that rounding takes nothing from a dry cell.
  hugoniot::FaceFluxes<State> riemann(const Cell& left, const Cell& right, int axis) const {
    using hugoniot::max;
    using hugoniot::min;
    const auto of_left = wave_speeds(left, axis);
    const auto of_right = wave_speeds(right, axis);
    const Real slowest = min(min(of_left.slowest, of_right.slowest), Real(0));
    const Real fastest = max(max(of_left.fastest, of_right.fastest), Real(0));
    const Real inverse_width = 1 / (fastest > slowest ? fastest - slowest : Real(1));
    const Real rightwards = fastest * inverse_width * left.q[0] * (left.velocity[axis] - slowest);
    const Real leftwards = slowest * inverse_width * right.q[0] * (fastest - right.velocity[axis]);
    State f{rightwards + leftwards};
    for (int i = 0; i < Dim; ++i) {
      f[1 + i] = f[0] * (f[0] > 0 ? left.velocity[i] : right.velocity[i]);
    }
    f[1 + axis] = rightwards * left.velocity[axis] + leftwards * right.velocity[axis];
    const Real pressure_jump =
        Real(0.5) * gravity * (left.q[0] + right.q[0]) * (right.q[0] - left.q[0]);
    if constexpr (Dim > 1) {
      const Real slip = left.velocity[1 - axis] - right.velocity[1 - axis];
      const Real viscosity = -slowest * fastest * inverse_width * min(left.q[0], right.q[0]);
      f[2 - axis] += shear_in_shock(viscosity * slip, pressure_jump);
    }
    hugoniot::FaceFluxes<State> both{f, f};
    both.left[1 + axis] -= slowest * inverse_width * pressure_jump;
    both.right[1 + axis] -= fastest * inverse_width * pressure_jump;
    return both;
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
      kept = 2 / (1 + sqrt(1 + 4 * drag));
    }
    for (int i = 0; i < Dim; ++i) q[1 + i] = holds_nothing(q) ? 0 : kept * q[1 + i];
    return q;
  }

  /// By Newton's method from the bits of a float. Unlike cbrt, it vectorises, and every device
  /// rounds it alike.
  static Real inverse_cube_root(Real x) {
    const auto bits = static_cast<float>(__builtin_bit_cast(int, static_cast<float>(x)));
    Real root = __builtin_bit_cast(float, 0x54a21d2a - static_cast<int>(bits * (1.0F / 3)));
    for (int round = 0; round < 4; ++round) {
      root = fma(Real(1.0 / 3) * root, fma(-x * root, root * root, Real(1)), root);
    }
    return root;
  }

  /// The Riemann invariant that leaves is the cell's. The one that enters is that of the initial
  /// state, or of a wave with the given surface that runs into it.
  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    const Cell inside = derive(ghost.inside);
    const Cell still = derive(ghost.initial);
    const Real c_inside = celerity(inside.q[0]);
    const Real c_still = celerity(still.q[0]);
    const Real c_wave = ghost.kind == incoming ? celerity(ghost.values[0] - still.q[bed]) : c_still;
    const Real outflow = ghost.outwards * inside.velocity[ghost.axis];
    if (outflow > c_inside) return inside.q;
    // As changes from the cell's own, which vanish exactly at rest.
    const Real entering = (ghost.outwards * still.velocity[ghost.axis] - outflow) -
                          2 * (c_wave - c_inside) - 2 * (c_wave - c_still);
    const Real rise = hugoniot::max(Real(-0.25) * entering, -c_inside);
    auto velocity = outflow > 0 ? inside.velocity : still.velocity;
    velocity[ghost.axis] = ghost.outwards * (outflow + Real(0.5) * entering);
    return column(not_below_zero(inside.q[0] + rise * (2 * c_inside + rise) / gravity), velocity,
                  inside.q[bed]);
  }

  static constexpr int children = 1 << Dim;

  /// Diagonal by diagonal, so that neither mirroring nor swapping the axes changes a bit.
  static Real mean_of(const auto& value) {
    Real sum = 0;
    for (int n = 0; n < children / 2; ++n) sum += value(n) + value(children - 1 - n);
    return sum / children;
  }

  /// At a shore, the surface of the wet children holds.
  State coarsen_cells(const hugoniot::Vector<State, children>& cells, const State& mean) const {
    const Real wet = mean_of([&](int n) { return Real(cells[n][0] > 0 ? 1 : 0); });
    if (wet == 0 || wet == 1) return mean;
    const Real level =
        mean_of([&](int n) { return cells[n][0] > 0 ? surface(cells[n]) : 0; }) / wet;
    const Real depth = hugoniot::min(not_below_zero(level - mean[bed]), mean[0]);
    return column(depth, derive(mean).velocity, mean[bed]);
  }

  /// Keeps the surface. Where that would leave a child dry, the volume changes with it, unless it
  /// must be conserved.
  void refine_cell(hugoniot::CellFamily<State, Dim>& family) const {
    hugoniot::Vector<Real, children> depths{};
    bool at_shore = false;
    for (int n = 0; n < children; ++n) {
      depths[n] = surface(family.interpolated[n]) - family.children[n][bed];
      at_shore |= depths[n] <= 0;
      depths[n] = not_below_zero(depths[n]);
    }
    const Real depth = family.parent[0];
    const Real mean_depth = mean_of([&](int n) { return depths[n]; });
    for (int n = 0; n < children && (at_shore || depth == 0); ++n) {
      if (family.must_conserve) {
        depths[n] = mean_depth > 0 ? depths[n] * (depth / mean_depth) : depth;
      } else if (holds_nothing(family.parent)) {
        depths[n] = flooded_depth(family, family.children[n][bed]);
      }
    }
    fill_children(family, depths);
  }

  /// In a child of a dry cell, which may lie below the water around that.
  Real flooded_depth(const hugoniot::CellFamily<State, Dim>& family, Real bed_level) const {
    Real level = sea_level;
    bool found = false;
    for (const State& neighbour : family.neighbours.values) {
      if (holds_nothing(neighbour)) continue;
      level = found ? hugoniot::min(level, surface(neighbour)) : surface(neighbour);
      found = true;
    }
    // Land that is dry below that level is not connected to it.
    const bool sheltered = level > surface(family.parent) + dry_depth;
    return sheltered ? family.parent[0] : not_below_zero(level - bed_level);
  }

  /// With the interpolated velocities, shifted so that their mean by volume is the parent's.
  void fill_children(hugoniot::CellFamily<State, Dim>& family,
                     const hugoniot::Vector<Real, children>& depths) const {
    const auto velocity = [&](int n) { return derive(family.interpolated[n]).velocity; };
    const Real depth = mean_of([&](int n) { return depths[n]; });
    auto shift = derive(family.parent).velocity;
    for (int i = 0; i < Dim && depth > 0; ++i) {
      shift[i] -= mean_of([&](int n) { return depths[n] * velocity(n)[i]; }) / depth;
    }
    for (int n = 0; n < children; ++n) {
      family.children[n] = column(depths[n], velocity(n) + shift, family.children[n][bed]);
    }
  }
};
