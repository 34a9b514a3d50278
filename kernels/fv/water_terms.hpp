// What a case adds to a stage of shallow water: the Coriolis force, the weather, a map of Manning's
// n, and levees.
//
//     d(h u)/dt = ... + f h (v, -u) + (stress - h grad(pressure)) / density
#pragma once

#include "kernels/core/physics.hpp"
#include "kernels/geometry/curvilinear.hpp"
#include "kernels/problem/problem.hpp"
#include "kernels/problem/water_tables.hpp"

namespace hugoniot::fv {

/// The crests of the levees on a cell's upper faces.
template <class Real>
using Crests = Vector<Real, 2>;

template <class Physics>
class WaterTerms {
  using Real = typename Physics::Real;
  using Given = typename Physics::Traits::Water;
  static constexpr int dim = Physics::dim;

 public:
  static constexpr bool has_forces() {
    return Given::has_coriolis || Given::turns_with_earth || Given::has_stress ||
           Given::has_pressure;
  }

  WaterTerms(const Context& context, int level)
      : constants_(context.parameters.constants),
        crests_(level == context.grid.levels ? context.parameters.crest_table : 0) {
    for (int axis = 0; axis < dim; ++axis) {
      spacing_[axis] = context.grid.spacing[axis] * power_of_two(-level);
    }
  }

  /// Returns the rate of change of a cell's unknowns.
  auto forces(const typename Physics::State& q, const typename Physics::Geometry& geometry,
              const Point<dim>& x, double time) const {
    const Place place = place_of(x, time);
    typename Physics::Flux sum{};
    if constexpr (Given::has_coriolis || Given::turns_with_earth) {
      const auto f = static_cast<Real>(coriolis(place, geometry));
      sum[1] = f * q[2];
      sum[2] = -f * q[1];
    }
    if constexpr (Given::has_stress) {
      // The wind would drive a film without bound, so its stress fades in the last 10 cm.
      const Real share = min(Real(1), 10 * q[0]);
      const auto stress = Given::stress(place);
      for (int axis = 0; axis < dim; ++axis) {
        sum[1 + axis] += share * static_cast<Real>(stress[axis]);
      }
    }
    if constexpr (Given::has_pressure) {
      HUGONIOT_UNROLL
      for (int axis = 0; axis < dim; ++axis) {
        sum[1 + axis] -= q[0] * static_cast<Real>(pressure_gradient(place, geometry, axis));
      }
    }
    return sum;
  }

  /// Returns the equation with the friction of that place.
  auto equation_at(typename Physics::Equation equation, const Point<dim>& x) const {
    if constexpr (Given::has_manning) {
      equation.manning = static_cast<Real>(Given::manning(place_of(x, 0)));
    }
    return equation;
  }

  /// Levees lie only on the finest level.
  Crests<Real> crests(const Coordinates& cell) const {
    const double* table = constants_ + crests_;
    const auto [block, entry] =
        crests_ == 0 ? water::CrestTable::Found{}
                     : reinterpret_cast<const water::CrestTable*>(table)->find(cell[0], cell[1]);
    if (block == 0) return {Real(water::no_crest), Real(water::no_crest)};
    const double* found = table + static_cast<Index>(table[block]) + entry;
    return {static_cast<Real>(found[0]), static_cast<Real>(found[1])};
  }

  /// Returns the flux over a levee, which `solve` finds between the parts of the water that lie
  /// above its crest. Below that, the levee is a wall for the discharge that does not pass.
  template <class Equation, class Cell>
  static auto over_levee(const Equation& equation, const Cell& left, const Cell& right, Real crest,
                         int axis, const auto& solve) {
    const auto blocked = [crest](const Cell& cell) {
      return max(min(crest - cell.q[Equation::bed], cell.q[0]), Real(0));
    };
    const auto above = [&](Cell cell) {
      const Real depth = cell.q[0] - blocked(cell);
      // The speed of the water below a free fall must not bear on the flow over the crest.
      const bool passes = (depth > 0) | (crest <= cell.q[Equation::bed]);
      cell.velocity = Real(passes ? 1 : 0) * cell.velocity;
      cell.q = Equation::column(depth, cell.velocity, max(crest, cell.q[Equation::bed]));
      return cell;
    };
    auto face = solve(above(left), above(right));
    const auto reaction = [&](const Cell& cell, Real way) {
      const Real towards = way * cell.velocity[axis];
      const Real share = blocked(cell) / max(cell.q[0], equation.dry_depth);
      return share * (equation.celerity(cell.q[0]) + max(towards, Real(0))) *
             (cell.q[0] * towards - way * face.left[0]);
    };
    face.left[1 + axis] += reaction(left, 1);
    face.right[1 + axis] += reaction(right, -1);
    return face;
  }

 private:
  Place place_of(const Point<dim>& x, double time) const { return Place::at(x, time, constants_); }

  static double coriolis(const Place& place, const auto& geometry) {
    if constexpr (Given::turns_with_earth) {
      return 2 * water::earth_rotation * geometry.entry(1, metric::sine);
    } else {
      return Given::coriolis(place);
    }
  }

  double pressure_gradient(const Place& place, const auto& geometry, int axis) const {
    const auto at_face = [&](int way) {
      Place there = place;
      there.x[axis] += 0.5 * way * spacing_[axis];
      return Given::pressure(there);
    };
    // Along a logarithmic axis, the metric's unit is not the coordinate's.
    const double unit =
        Physics::Geometry::chart().is_logarithmic(axis) ? 1 : geometry.inverse_width_factor(axis);
    return (at_face(1) - at_face(-1)) * unit / spacing_[axis];
  }

  const double* constants_;
  int crests_;
  Point<dim> spacing_{};
};

}  // namespace hugoniot::fv
