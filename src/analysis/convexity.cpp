#include "analysis/convexity.hpp"

#include <algorithm>
#include <cmath>

namespace hugoniot::analysis {
namespace {

/// Returns states with the fields of `q` that span the values that a scalar may take. An unbounded
/// scalar gets a wider range, since a source or a field may take it beyond the case's values.
std::vector<State> scalar_path(State q, const std::vector<State>& states,
                               const EquationTraits& traits) {
  const auto [least, most] =
      std::ranges::minmax(states, {}, [](const State& each) { return each[0]; });
  const double width = most[0] > least[0] ? most[0] - least[0] : std::max(std::abs(most[0]), 1.0);
  const double first = traits.bounded != 0 ? traits.ranges.lowest[0] : least[0] - 2 * width;
  const double last = traits.bounded != 0 ? traits.ranges.highest[0] : most[0] + 2 * width;
  constexpr int points = 2048;
  std::vector<State> path;
  for (int n = 0; n <= points; ++n) {
    q[0] = std::lerp(first, last, 1.0 * n / points);
    path.push_back(q);
  }
  return path;
}

void follow_scalar(const HostEquation& equation, const std::vector<State>& path, int axis,
                   EquationTraits& traits) {
  std::vector<double> flux;
  std::vector<double> speed;
  for (const State& q : path) {
    const HostEquation::Bounds bounds = equation.bounds(q, axis);
    flux.push_back(bounds.is_ordinary ? equation.term(Term::flux, q, axis)[0] : NAN);
    speed.push_back(bounds.is_ordinary ? bounds.speed : NAN);
  }
  bool is_convex = false;
  bool is_concave = false;
  for (std::size_t n = 1; n + 1 < path.size(); ++n) {
    const double curvature = flux[n - 1] - 2 * flux[n] + flux[n + 1];
    const double rounding = 1e-13 * (std::abs(flux[n - 1]) + std::abs(flux[n + 1]));
    is_convex |= curvature > rounding;
    is_concave |= curvature < -rounding;
    // A pole does not count as a peak, since the solution stays away from it.
    const bool peaks = speed[n] > speed[n - 1] && speed[n] >= speed[n + 1] &&
                       speed[n] < 1.5 * std::min(speed[n - 1], speed[n + 1]);
    double& peak = traits.ranges.peak_speed[axis];
    if (peaks) peak = std::max(peak, speed[n]);
  }
  traits.is_nonconvex |= is_convex && is_concave;
  traits.speed_peaks |= is_convex && is_concave && traits.ranges.peak_speed[axis] > 0;
}

void follow_system(const HostEquation& equation, const State& from, const State& to,
                   EquationTraits& traits) {
  double at_ends = 0;
  for (int axis = 0; axis < equation.dim(); ++axis) {
    at_ends =
        std::max({at_ends, equation.bounds(from, axis).speed, equation.bounds(to, axis).speed});
  }
  constexpr int pieces = 32;
  for (int n = 1; n < pieces; ++n) {
    const State q = along_path(from, to, 1.0 * n / pieces);
    for (int axis = 0; axis < equation.dim(); ++axis) {
      const HostEquation::Bounds bounds = equation.bounds(q, axis);
      // The schemes tolerate a slightly higher speed, as when two gases mix.
      if (!bounds.is_ordinary || !(bounds.speed > 1.25 * at_ends)) continue;
      traits.is_nonconvex = traits.speed_peaks = true;
      traits.ranges.peak_speed[axis] = std::max(traits.ranges.peak_speed[axis], bounds.speed);
    }
  }
}

}  // namespace

State along_path(State from, const State& to, double fraction) {
  for (std::size_t k = 0; k < from.size(); ++k) from[k] += fraction * (to[k] - from[k]);
  return from;
}

std::vector<State> states_between(const std::vector<State>& states, int count) {
  std::vector<State> between;
  for (int n = 0; states.size() > 1 && n < count; ++n) {
    between.push_back(along_path(states.front(), states.back(), (n + 0.5) / count));
  }
  return between;
}

void find_convexity(const HostEquation& equation, const std::vector<State>& states,
                    EquationTraits& traits) {
  if (states.empty() || equation.spec().equation.has("is_linear")) return;
  if (equation.unknowns() == 1) {
    for (std::size_t n = 0; n < (states[0].size() > 1 ? states.size() : 1); ++n) {
      const std::vector<State> path = scalar_path(states[n], states, traits);
      for (int axis = 0; axis < equation.dim(); ++axis) follow_scalar(equation, path, axis, traits);
    }
    return;
  }
  // Only the unknowns pass through the values between; the fields jump.
  for (std::size_t n = 0; n < states.size(); ++n) {
    for (std::size_t other = 0; other < n; ++other) {
      State to = states[n];
      std::copy_n(states[other].begin(), equation.unknowns(), to.begin());
      follow_system(equation, states[n], to, traits);
    }
  }
}

}  // namespace hugoniot::analysis
