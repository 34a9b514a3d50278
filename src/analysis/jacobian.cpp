#include "analysis/jacobian.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hugoniot::analysis {
namespace {

/// A term's value as a function of a change in one component of the state.
using Response = std::function<State(double change)>;

/// Returns the first difference step for component k, which is small for its size. A component that
/// may be zero, such as a momentum at rest, takes its size from its flux over the speed.
double first_change(const HostEquation& equation, const State& q, int k) {
  const Variables& variables = equation.spec().equation.variables;
  double size = std::abs(q[k]);
  const bool keeps_sign = k < equation.unknowns() && variables.unknowns[k].keeps_sign();
  for (int axis = 0; k < equation.unknowns() && !keeps_sign && axis < equation.dim(); ++axis) {
    const double carried = equation.term(Term::flux, q, axis)[k] / equation.bounds(q, axis).speed;
    if (std::isfinite(carried)) size = std::max(size, std::abs(carried));
  }
  return 1e-3 * (size > 0 ? size : 1);
}

/// Fills a column. Each entry uses the step with the least error from truncation and rounding.
void fill_column(Jacobian& jacobian, int column, const Response& response, double first) {
  const int rows = jacobian.value.rows;
  std::vector<bool> is_settled(rows);
  for (int row = 0; row < rows; ++row) jacobian.error(row, column) = HUGE_VAL;
  const auto try_change = [&](double change) {
    const std::array<State, 4> at{response(change), response(-change), response(change / 2),
                                  response(-change / 2)};
    for (int row = 0; row < rows; ++row) {
      const double wide = (at[0][row] - at[1][row]) / (2 * change);
      const double narrow = (at[2][row] - at[3][row]) / change;
      const double rounding = 1e-15 * (std::abs(at[0][row]) + std::abs(at[1][row])) / change;
      const double error = std::abs(wide - narrow) + rounding;
      if (!(error < jacobian.error(row, column))) continue;
      jacobian.value(row, column) = (4 * narrow - wide) / 3;
      jacobian.error(row, column) = error;
      // Across a jump, the error only grows as the change shrinks.
      is_settled[row] = change < first || error <= 1e-5 * std::abs(narrow) + 10 * rounding;
    }
  };
  for (int rung = 0; rung < 8 && std::ranges::count(is_settled, false) > 0; ++rung) {
    try_change(std::ldexp(first, -6 * rung));
  }
  // A component that is nearly zero needs a larger step to rise above the others' rounding.
  if (first < 1e-3) try_change(std::sqrt(first * 1e-3));
  jacobian.is_reliable &= std::ranges::count(is_settled, false) == 0;
}

}  // namespace

Jacobian differentiate(const HostEquation& equation, const State& q,
                       const std::function<State(const State& moved)>& term) {
  const auto size = static_cast<int>(q.size());
  Jacobian jacobian{{equation.unknowns(), size}, {equation.unknowns(), size}};
  for (int column = 0; column < size; ++column) {
    const auto response = [&](double change) {
      State moved = q;
      moved[column] += change;
      return term(moved);
    };
    fill_column(jacobian, column, response, first_change(equation, q, column));
  }
  return jacobian;
}

double noise_of(const Jacobian& jacobian) {
  Matrix sizes = jacobian.value;
  for (double& value : sizes.values) value = std::abs(value);
  const double without = spectral_radius(square_part(sizes));
  for (std::size_t n = 0; n < sizes.values.size(); ++n) {
    sizes.values[n] += 4 * jacobian.error.values[n];
  }
  return spectral_radius(square_part(sizes)) - without + 1e-100;
}

Jacobian wave_matrix(const HostEquation& equation, const State& q, int axis) {
  Jacobian jacobian = differentiate(
      equation, q, [&](const State& moved) { return equation.term(Term::flux, moved, axis); });
  for (int column = 0; column < std::ssize(q); ++column) {
    State change(q.size());
    change[column] = 1;
    const State product = equation.term(Term::product, q, axis, change);
    for (int row = 0; row < equation.unknowns(); ++row) {
      jacobian.value(row, column) += product[row];
      jacobian.is_reliable &= std::isfinite(product[row]);
    }
  }
  return jacobian;
}

Jacobian source_matrix(const HostEquation& equation, const State& q, const Position& x, double t) {
  return differentiate(equation, q,
                       [&](const State& moved) { return equation.source(moved, x, t); });
}

Jacobian diffusion_matrix(const HostEquation& equation, const State& q, int axis) {
  const State primitives = equation.term(Term::to_primitives, q);
  return differentiate(equation, q, [&](const State& moved) {
    State fall = equation.term(Term::to_primitives, moved);
    std::ranges::transform(primitives, fall, fall.begin(), std::minus());
    return equation.term(Term::gradient_flux, q, axis, fall);
  });
}

}  // namespace hugoniot::analysis
