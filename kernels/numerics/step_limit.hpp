// The limits that diffusion and sources put on the time step, as rates that add to the waves':
//
//     rate = sum_d speed_d / h_d + 2 diffusivity sum_d 1 / h_d^2 + stiffness of the source
#pragma once

#include "kernels/numerics/source_jacobian.hpp"

namespace hugoniot {

/// Returns the longest step, up to `longest`, in which the midpoint rule follows a source closely,
/// even through an ignition or a cutoff. The difference from Simpson's rule estimates the error.
template <class Physics, class State>
double accurate_step(const CellSource<Physics>& source, const Ranges& ranges, const State& q,
                     double t, const State& here, double longest) {
  double step = longest;
  HUGONIOT_ROLLED
  for (int halving = 0; halving < 60; ++halving, step /= 2) {
    const State middle = source(q + step / 2 * here, t);
    const State after = q + step * middle;
    const State curvature = (here + source(after, t)) - 2.0 * middle;
    bool is_close = true;
    for (int k = 0; k < Physics::unknowns; ++k) {
      const double scale = error_scale<Physics>(ranges, k, q[k], q[k], longest * here[k]);
      // Across a jump, the source changes by a large fraction however short the step is.
      const bool jumps = fabs(curvature[k]) > 0.3 * fabs(here[k]);
      is_close &=
          step * fabs(curvature[k]) <= 3e-3 * fabs(after[k] - q[k]) + (jumps ? 3e-3 : 3e-5) * scale;
    }
    if (is_close) break;
  }
  return step;
}

template <class Physics>
double diffusion_rate(const Physics& physics, const typename Physics::State& q, const Grid& grid,
                      const typename Physics::Geometry& geometry, const Patch& patch) {
  if constexpr (HasGradientFlux<typename Physics::Equation>) {
    double squares = 0;
    for (int axis = 0; axis < Physics::dim; ++axis) {
      double inverse_width = geometry.inverse_width_factor(axis);
      if constexpr (Physics::Geometry::chart().merged != 0) {
        // A group along theta that reaches a pole has large hoop stresses there, and gains less.
        const double gain = geometry.widening(axis) / (axis == geometry.chart().azimuth() ? 1 : 4);
        // At a side or a level jump, the gradient is taken over one cell.
        if (gain > 1 && (patch.ends >> 2 * axis & 3U) == 0) inverse_width /= gain;
      }
      squares += grid.inverse_spacing[axis] * grid.inverse_spacing[axis] *
                 (geometry.inverse_length_factor(axis) * inverse_width);
    }
    const double diffusivity = fabs(physics.equation.max_diffusivity(physics.derive(q)));
    return Physics::Traits::diffusion_weight * power_of_two(2 * geometry.level + 1) * squares *
           diffusivity;
  } else {
    return 0;
  }
}

/// The rate of a cell with all its terms.
template <class Physics>
struct StepLimit {
  using Equation = typename Physics::Equation;

  const Parameters& parameters;
  Grid grid;
  const Patch& patch;
  double time;
  /// The rate that corresponds to `Clock::idle_step`.
  double idle_rate;
  double stable_courant;
  /// Whether the case fixes the step, which must then only be stable.
  bool is_fixed;

  double rate(const typename Physics::State& q, const typename Physics::Geometry& geometry,
              const Point<Physics::dim>& x) const {
    const Physics physics(parameters);
    const double of_waves = physics.rate(q, grid, geometry);
    double sum = of_waves + diffusion_rate(physics, q, grid, geometry, patch);
    if constexpr (HasSourceRate<Equation>) {
      sum += fabs(physics.equation.max_source_rate(physics.derive(q)));
    }
    if constexpr (MayHaveStiffSource<Equation>) {
      sum = with_source(rounded<double>(q), x, of_waves, sum);
    }
    return min(sum, inadmissible_rate);
  }

 private:
  double with_source(const auto& q, const Point<Physics::dim>& x, double of_waves,
                     double sum) const {
    const CellSource<Physics> source{typename Physics::InDouble(parameters), x};
    // Where no wave moves, a mild source must not lengthen the idle step.
    const double least = of_waves > 0 ? 0 : idle_rate;
    const double horizon = of_waves + least > 0 ? 1 / (of_waves + least) : 0;
    const auto here = source(q, time);
    const SourceJacobian<Physics> jacobian(source, q, time, here, horizon);
    constexpr bool is_integrated = Physics::Traits::integrates_source;
    const double weight = jacobian.oscillation_weight(is_fixed);
    const double stiffness = is_integrated ? jacobian.activity(weight) : jacobian.stiffness(weight);
    sum += stiffness > 0 ? max(stiffness, least) : 0;
    if constexpr (!is_integrated) {
      const double longest = stable_courant / max(sum, least);
      if (is_fixed || sum + least == 0 || !Physics::InDouble::is_finite(here)) return sum;
      const double step = accurate_step(source, *parameters.ranges, q, time, here, longest);
      if (step < longest) return min(stable_courant / step, inadmissible_rate / 4);
    }
    return sum;
  }
};

}  // namespace hugoniot
