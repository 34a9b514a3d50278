// Characteristic boundary conditions for a river: a given discharge, stage or normal depth.
//
// While the flow is subcritical, the Riemann invariant u + 2c leaves the domain. With it, one
// condition fixes the state at the side. Velocities are positive outwards, and c = sqrt(g h).
#pragma once

#include "equations/shared/cube_root.hpp"

template <class Real>
struct Flow {
  Real depth;
  Real outwards;
};

template <class Real>
struct RiverEnd {
  Real gravity;
  Real manning;
  Flow<Real> inside;

  /// Returns the flow for a given depth. An inflow is at most critical.
  Flow<Real> with_depth(Real depth) const {
    const Real c = celerity(depth);
    if (inside.outwards > celerity(inside.depth) && depth < conjugate_depth()) return inside;
    return {depth, hugoniot::max(-c, inside.outwards + 2 * (celerity(inside.depth) - c))};
  }

  /// Returns the flow for a given inflow. A supercritical inflow gets the critical depth, or on a
  /// steep bed the normal depth. An outflow is at most critical.
  Flow<Real> with_inflow(Real discharge, Real slope) const {
    const Real load = gravity * discharge;
    const Real leaving = invariant();
    if (load <= 0 && leaving <= 0) return {};
    if (-27 * load >= leaving * leaving * leaving && load < 0) {
      return {depth_of(leaving / 3), leaving / 3};
    }
    const Real critical = cube_root(hugoniot::max(load, Real(0)));
    Real depth = depth_of(root_below(hugoniot::max(leaving / 2, Real(0)) + critical, [&](Real c) {
      return ((2 * c - leaving) * c * c - load) / ((6 * c - 2 * leaving) * c);
    }));
    if (depth < depth_of(critical)) depth = inflow_depth(discharge, slope, depth_of(critical));
    return {depth, depth > 0 ? -discharge / depth : 0};
  }

  /// Returns the flow that obeys Manning's law on a bed that falls outwards by `slope`. The
  /// tangential velocity `across` takes its share of the friction.
  Flow<Real> at_normal_depth(Real slope, Real across) const {
    if (inside.outwards > celerity(inside.depth)) return inside;
    const Real leaving = invariant();
    if (leaving <= 0) return {};
    if (inside.outwards > 0 && across != 0) {
      slope *= inside.outwards / sqrt(inside.outwards * inside.outwards + across * across);
    }
    // With c = z^3, the velocity is k z^4.
    const Real k = sqrt(slope) / (manning * cube_root(gravity * gravity));
    const Real z = root_below(cube_root(leaving / 2), [&](Real at) {
      return ((k * at + 2) * at * at * at - leaving) / ((4 * k * at + 6) * at * at);
    });
    return {depth_of(z * z * z), k * (z * z) * (z * z)};
  }

 private:
  Real celerity(Real depth) const { return sqrt(gravity * hugoniot::max(depth, Real(0))); }
  Real depth_of(Real c) const { return c * c / gravity; }
  Real invariant() const { return inside.outwards + 2 * celerity(inside.depth); }

  /// Returns the depth behind a standing hydraulic jump. Deeper water pushes the jump upstream.
  Real conjugate_depth() const {
    const Real h = inside.depth;
    return Real(0.5) * (sqrt(h * h + 8 * h * inside.outwards * inside.outwards / gravity) - h);
  }

  Real inflow_depth(Real discharge, Real slope, Real critical) const {
    if (slope <= 0 || manning == 0) return critical;
    const Real conveyance = discharge * manning / sqrt(slope);
    return root_below(critical, [&](Real depth) {
      const Real power = cube_root(depth * depth);
      return Real(0.6) * (depth - conveyance / power);
    });
  }

  /// Finds a root of a convex function by Newton's method, which descends monotonically from above.
  static Real root_below(Real x, const auto& newton_step) {
    for (int round = 0; round < 50; ++round) {
      const Real next = x - newton_step(x);
      if (!(next < x)) break;
      x = next;
    }
    return x;
  }
};
