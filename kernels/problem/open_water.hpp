// The ghost cells of shallow water at open boundaries.
//
// The equation makes a ghost state from the interior cell. This class tells it what lies outside,
// and continues the bed's slope where a river runs, since on a level bed friction would dam it.
#pragma once

#include "kernels/fv/reconstruction.hpp"
#include "kernels/numerics/averages.hpp"
#include "kernels/problem/water_tables.hpp"

namespace hugoniot {

template <class GhostCell>
class OpenWater {
  using Layout = typename GhostCell::Layout;
  using Physics = typename Layout::Physics;
  using Equation = typename Physics::Equation;
  using Real = typename Layout::Real;
  using State = typename Layout::State;

 public:
  explicit OpenWater(const GhostCell& ghost)
      : ghost_(ghost), physics_(ghost.context().parameters), axis_(ghost.side / 2) {
    using Given = typename Physics::Traits::Water;
    if constexpr (Given::has_manning) {
      const Box inside = ghost.box(ghost.source(BoundaryKind::nearest));
      physics_.equation.manning =
          static_cast<Real>(Given::manning(inside.template place<Physics>(ghost.context(), 0)));
    }
  }

  template <int Points>
  State prescribed(double time) const {
    const auto on_bed = [&](Real rise) {
      GhostCell raised = ghost_;
      raised.bed_rise = Real(ghost_.depth()) * rise;
      return raised.template prescribed<Points>(ghost_.condition(time), time);
    };
    return on_bed(rise_under(on_bed(rise_of_bed())));
  }

  State of_own_kind(const auto& rule, double time) const {
    Ghost<State> request = ghost_.request(rule);
    bool slopes = true;
    if (rule.kind == Equation::discharge) {
      request.values = {static_cast<Real>(inflow(rule.row, rule.values[0])), slope(rule.row)};
    } else if (rule.kind == Equation::normal_depth) {
      request.values[0] = rule.values[0] > 0 ? request.values[0] : slope(rule.row);
    } else if (rule.kind != Equation::stage) {
      slopes = look_outside(rule.row, request);
    }
    const auto on_bed = [&](Real rise) {
      if (rule.kind == Equation::stage) request.values[0] = stage(rule, time, rise / 2) - rise / 2;
      State q = physics_.equation.ghost_state(request);
      q[Equation::bed] = request.inside[Equation::bed] + Real(ghost_.depth()) * rise;
      return q;
    };
    const State level = on_bed(0);
    return slopes ? on_bed(rise_under(level)) : level;
  }

  /// Returns this face's share of an inlet's total discharge, per unit width.
  double inflow(int row, double total) const {
    if constexpr (Layout::dim == 1) return total;
    const auto up_to = [&](double along) { return lookup::in_table(table(row), {along, total}); };
    if constexpr (Layout::Geometry::is_uniform()) {
      const double half = 0.5 * spacing(1 - axis_);
      return total * (up_to(along_side() + half) - up_to(along_side() - half)) / (2 * half);
    } else {
      return total * (up_to(along_side(0.5)) - up_to(along_side(-0.5))) / width_of_face();
    }
  }

 private:
  const double* entries(int row) const { return ghost_.context().parameters.constants + row; }
  const double* table(int row) const { return entries(row) + water::table; }
  Real slope(int row) const { return static_cast<Real>(entries(row)[water::slope]); }

  double spacing(int axis) const {
    return ghost_.context().grid.spacing[axis] * power_of_two(-ghost_.patch.level) /
           ghost_.geometry().inverse_width_factor(axis);
  }

  double width_of_face() const {
    const Grid& grid = ghost_.context().grid;
    const auto geometry = ghost_.geometry();
    return geometry.area_factor(axis_, ghost_.side % 2) * grid.inverse_spacing[axis_] *
           geometry.volume_factor() * grid.cell_volume * power_of_two(-ghost_.patch.level);
  }

  /// Returns the coordinate along the side, `shift` cells from the face's centre.
  double along_side(double shift = 0) const {
    const Point<3> way{shift, shift, 0};
    return ghost_.box(ghost_.at).template place<Physics>(ghost_.context(), 0, way).x[1 - axis_];
  }

  /// Returns the bed's outward rise per cell. It is zero for DG, whose elements contain the slope.
  Real rise_of_bed() const {
    if constexpr (Layout::is_pointwise) return 0;
    const auto bed = [&](int n) { return ghost_.inwards(min(n, Layout::edge - 1))[Equation::bed]; };
    const Real last = bed(0) - bed(1);
    return Layout::edge > 2 ? 2 * fv::Minmod::half_slope(last, bed(1) - bed(2)) : last;
  }

  /// Returns the bed's rise per cell under a ghost state, limited by the friction slope, so that
  /// still water keeps a level bed. The factor 2 gives a disturbed uniform flow the whole slope.
  Real rise_under(const State& q) const {
    const auto length = static_cast<Real>(outwards(ghost_.side) * spacing(axis_));
    const Real by_friction = -length * physics_.equation.friction_slope(q, axis_);
    return 2 * fv::Minmod::half_slope(rise_of_bed(), 2 * by_friction);
  }

  /// Returns the prescribed stage at the side itself, where the bed is higher by `rise`.
  Real stage(const auto& rule, double time, Real rise) const {
    GhostCell raised = ghost_;
    raised.bed_rise = rise;
    return static_cast<Real>(raised.at_side(rule, time).values[0]);
  }

  /// The land outside is as wet as that inside, so a sheet that runs along the side, or away from
  /// it, stays in the domain. Water that stands there or heads for the side falls over it.
  State rain_outside(State q) const {
    Real squares = 0;
    for (int i = 1; i <= Layout::dim; ++i) squares += q[i] * q[i];
    const Real leaving = max(outwards(ghost_.side) * q[1 + axis_], Real(0));
    const Real kept = squares > 0 ? 1 - leaving * leaving / squares : 0;
    q[1 + axis_] = outwards(ghost_.side) * fabs(q[1 + axis_]);
    for (int k = 0; k <= Layout::dim; ++k) q[k] *= kept;
    return q;
  }

  /// Sets the outside state of the request, and returns whether a river runs there. A river that
  /// may leave freely does so at its normal depth.
  bool look_outside(int row, Ghost<State>& request) const {
    const auto value = [&](int column) {
      return lookup::in_table(table(row), {along_side(), 1.0 * column});
    };
    const auto outside = static_cast<water::Outside>(value(water::outside));
    if (outside == water::Outside::lake || outside == water::Outside::sea) {
      State w = physics_.to_primitives(physics_.derive(request.initial));
      const int count = outside == water::Outside::sea ? 1 + Layout::dim : 1;
      for (int k = 0; k < count; ++k) w[k] = static_cast<Real>(value(water::surface + k));
      request.initial = physics_.from_primitives(w);
      if (request.initial[0] > 0) return false;
    }
    if (outside == water::Outside::nothing) {
      request.initial = Physics::with_unknowns(request.initial, {});
      if constexpr (Physics::Traits::Water::has_rain) {
        request.initial = rain_outside(request.inside);
      }
    }
    if (request.kind == Equation::absorbing && slope(row) > 0) {
      request.kind = Equation::normal_depth;
      request.values[0] = slope(row);
    }
    return true;
  }

  const GhostCell& ghost_;
  Physics physics_;
  int axis_;
};

}  // namespace hugoniot
