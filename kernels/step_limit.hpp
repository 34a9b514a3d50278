// How short a step the terms other than waves need, as rates that add to that of the waves.
#pragma once

#include "kernels/physics.hpp"
#include "kernels/problem.hpp"

namespace hugoniot {

/// Estimates the largest eigenvalue of a source's Jacobian J from the products J_ij J_ji, which do
/// not depend on the units of the unknowns.
template <class Physics>
class Stiffness {
  using Model = typename Physics::InDouble;
  using State = typename Model::State;
  static constexpr int unknowns = Physics::unknowns;
  /// Above this many unknowns only the diagonal counts.
  static constexpr bool coupled = unknowns <= 16;
  static constexpr double overflowing = 1e300;

 public:
  /// `horizon` is a time over which the state's change matters.
  static double of(const Parameters& parameters, const State& q, const Point<Physics::dim>& x,
                   double t, double horizon) {
    const Model model(parameters);
    const auto source = [&](const State& at) {
      return model.equation.source(model.derive(at), x, t);
    };
    const State here = source(q);
    Vector<State, coupled ? unknowns : 1> columns{};
    double squares = 0;
    HUGONIOT_UNROLL
    for (int j = 0; j < unknowns; ++j) {
      const State column = derivative(source, q, here, j, horizon);
      // Growth counts too, so that a step which overshoots an equilibrium is rejected.
      squares += column[j] * column[j];
      for (int i = 0; coupled && i < j; ++i) {
        // An explicit step amplifies an oscillation, the less the better that is resolved.
        const double product = column[i] * columns[i][j];
        squares += product < 0 ? -100 * product : product;
      }
      if constexpr (coupled) columns[j] = column;
    }
    // A source that overflows is as stiff as can be.
    for (int i = 0; i < unknowns; ++i) squares += fabs(here[i]) > overflowing ? overflowing : 0;
    return min(sqrt(squares), inadmissible_rate / 4);
  }

 private:
  /// The smaller of the two one-sided differences, so that a jump in the source does not count.
  static State derivative(const auto& source, const State& q, const State& here, int j,
                          double horizon) {
    const double change = 1e-7 * (fabs(q[j]) + fabs(here[j]) * horizon);
    State up = q;
    State down = q;
    up[j] += change;
    down[j] -= change;
    const State above = source(up) - here;
    const State below = here - source(down);
    State result{};
    for (int i = 0; i < unknowns; ++i) {
      const double slope = (fabs(above[i]) < fabs(below[i]) ? above[i] : below[i]) / change;
      result[i] = fabs(slope) < overflowing ? slope : 0;
    }
    return result;
  }
};

template <class Physics>
double diffusion_rate(const Physics& physics, const typename Physics::State& q, const Grid& grid,
                      int level) {
  if constexpr (HasGradientFlux<typename Physics::Equation>) {
    double squares = 0;
    for (int axis = 0; axis < Physics::dim; ++axis) {
      squares += grid.inverse_spacing[axis] * grid.inverse_spacing[axis];
    }
    const double diffusivity = fabs(physics.equation.max_diffusivity(physics.derive(q)));
    return power_of_two(2 * level + 1) * squares * diffusivity;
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
  int level;
  double time;
  /// That which gives `Clock::idle_step`.
  double idle_rate;

  double rate(const typename Physics::State& q, const Point<Physics::dim>& x) const {
    const Physics physics(parameters);
    const double of_waves = physics.rate(q, grid, level);
    double sum = of_waves + diffusion_rate(physics, q, grid, level);
    if constexpr (MayHaveStiffSource<Equation>) {
      const double least = of_waves > 0 ? 0 : idle_rate;
      const double horizon = of_waves + least > 0 ? 1 / (of_waves + least) : 0;
      const double stiffness =
          Stiffness<Physics>::of(parameters, rounded<double>(q), x, time, horizon);
      // Where no wave moves, a mild source must not lengthen the idle step.
      sum += stiffness > 0 ? max(stiffness, least) : 0;
    }
    return min(sum, inadmissible_rate);
  }
};

}  // namespace hugoniot
