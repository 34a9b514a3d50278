// The Jacobian of a source term by finite differences, and estimates of its stiffness.
#pragma once

#include "kernels/core/physics.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot {

/// The source of one cell, in double precision.
template <class Physics>
struct CellSource {
  using Model = typename Physics::InDouble;
  using State = typename Model::State;

  Model model;
  Point<Physics::dim> x;

  State operator()(const State& q, double t) const {
    return Model::with_unknowns({}, model.source(model.derive(q), x, t));
  }
};

/// The estimates use only the diagonal and the products J_ij J_ji, which do not depend on the units
/// of the unknowns.
template <class Physics>
class SourceJacobian {
  using State = typename Physics::InDouble::State;
  static constexpr int unknowns = Physics::unknowns;
  /// A large system keeps only the diagonal.
  static constexpr bool coupled = unknowns <= 16;
  static constexpr double overflowing = 1e300;

 public:
  /// `here` is the source of `q`, and `horizon` a time over which the state's change matters.
  SourceJacobian(const CellSource<Physics>& source, const State& q, double t, const State& here,
                 double horizon) {
    HUGONIOT_UNROLL
    for (int j = 0; j < unknowns; ++j) {
      const State column = derivative(source, q, t, here, j, horizon);
      if constexpr (coupled) columns_[j] = column;
      diagonal_[j] = column[j];
      overflow_ += fabs(here[j]) > overflowing ? overflowing : 0;
    }
  }

  double operator()(int row, int column) const { return columns_[column][row]; }

  /// Returns the factor on an oscillation's frequency, since an explicit step amplifies a poorly
  /// resolved oscillation. It is smaller for a fixed step, whose accuracy the user has chosen.
  static constexpr double oscillation_weight(bool is_fixed) { return is_fixed ? 2 : 10; }

  /// Estimates the size of the largest eigenvalue, which an explicit step must resolve.
  double stiffness(double weight) const {
    return root_of_sum([](double own) { return own * own; },
                       [weight](double /*first*/, double /*second*/, double product) {
                         return product < 0 ? -weight * weight * product : product;
                       });
  }

  /// Estimates the rate of growth and oscillation alone, since an implicit step handles decay.
  double activity(double weight = oscillation_weight(false)) const {
    return root_of_sum([](double own) { return own > 0 ? 4 * own * own : 0; },
                       [weight](double first, double second, double product) {
                         const double swing = -product - (first * first + second * second) / 2;
                         const double growth = product - 1.001 * max(first * second, 0.0);
                         return weight * weight * max(swing, 0.0) +
                                4 * max(growth, 0.0) * product /
                                    max(product + first * first + second * second, 1e-300);
                       });
  }

 private:
  double root_of_sum(const auto& of_diagonal, const auto& of_pair) const {
    double squares = overflow_;
    HUGONIOT_UNROLL
    for (int j = 0; j < unknowns; ++j) {
      squares += of_diagonal(diagonal_[j]);
      for (int i = 0; coupled && i < j; ++i) {
        squares += of_pair(diagonal_[i], diagonal_[j], columns_[j][i] * columns_[i][j]);
      }
    }
    return min(sqrt(squares), inadmissible_rate / 4);
  }

  /// Returns column j from the smaller one-sided difference, which ignores a jump in the source.
  static State derivative(const CellSource<Physics>& source, const State& q, double t,
                          const State& here, int j, double horizon) {
    const double reach = fabs(here[j]) * horizon;
    const double size = fabs(q[j]) + (q[j] != 0 ? min(reach, 1e4 * fabs(q[j])) : reach);
    // The floor keeps the difference nonzero for an unknown that has decayed to almost nothing.
    const double change = 1e-7 * max(size, q[j] != 0 ? 1e-200 : 0.0);
    State up = q;
    State down = q;
    up[j] += change;
    down[j] -= change;
    const State above = source(up, t) - here;
    const State below = here - source(down, t);
    State result{};
    for (int i = 0; i < unknowns; ++i) {
      const double slope = (fabs(below[i]) < fabs(above[i]) ? below[i] : above[i]) / change;
      result[i] = fabs(slope) < overflowing ? slope : 0;
    }
    return result;
  }

  Vector<State, coupled ? unknowns : 1> columns_{};
  State diagonal_{};
  /// This is huge if the source overflows, which then counts as extremely stiff.
  double overflow_ = 0;
};

/// Returns the scale for the error of unknown k: its size before or after a change. Near zero it is
/// a fraction of the unknown's size in the case, or failing that of `reach`, a possible change.
template <class Physics>
double error_scale(const Ranges& ranges, int k, double before, double after, double reach) {
  constexpr Components all = Components{}.with(Physics::Equation::unknowns, Physics::vector_dim);
  const double share = Components::has(all.positive | all.non_negative, k) ? 1e-6 : 1e-2;
  const double least = ranges.magnitude[k] > 0 ? share * ranges.magnitude[k] : 1e-2 * fabs(reach);
  return max(max(fabs(before), fabs(after)), least);
}

}  // namespace hugoniot
