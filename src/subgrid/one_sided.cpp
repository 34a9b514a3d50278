// The one-sided shares of a point source are the weights of moving least squares.
#include "subgrid/one_sided.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hugoniot {
namespace {

/// Returns a cell's weight in the fit. It reaches three cells, to have two on any side.
double readiness(const Taker& taker) {
  return spline(taker.offset[0] / 1.5) * spline(taker.offset[1] / 1.5) *
         spline(taker.offset[2] / 1.5);
}

/// Solves a symmetric 3 x 3 system by Cramer's rule.
Vector3 solution(const std::array<Vector3, 3>& rows, const Vector3& right) {
  const auto [a, b, c] = rows;
  return 1 / dot(a, cross(b, c)) *
         Vector3{dot(right, cross(b, c)), dot(right, cross(c, a)), dot(right, cross(a, b))};
}

}  // namespace

double spline(double distance) {
  const auto cube = [](double x) { return x > 0 ? x * x * x : 0; };
  return (cube(2 - std::abs(distance)) - 4 * cube(1 - std::abs(distance))) / 6;
}

void restore_moments(std::span<Taker> takers) {
  double lacking = 1;
  double all_ready = 0;
  Vector3 middle{};
  for (const Taker& taker : takers) {
    lacking -= taker.share;
    all_ready += readiness(taker);
    middle = middle + readiness(taker) * taker.offset;
  }
  middle = 1 / all_ready * middle;
  // Across a layer of one cell no shares can move the centre, so a ridge term regularises the fit.
  constexpr double ridge = 1e-4;
  std::array<Vector3, 3> spread{{{ridge, 0, 0}, {0, ridge, 0}, {0, 0, ridge}}};
  Vector3 centre{};
  for (Taker& taker : takers) {
    const double part = readiness(taker) / all_ready;
    const Vector3 apart = taker.offset - middle;
    for (int axis = 0; axis < 3; ++axis) spread[axis] = spread[axis] + part * apart[axis] * apart;
    taker.share += part * lacking;
    centre = centre + taker.share * taker.offset;
  }
  const Vector3 slope = solution(spread, -1.0 * centre);
  for (Taker& taker : takers) {
    taker.share += readiness(taker) / all_ready * dot(slope, taker.offset - middle);
  }
}

void fit_to_zero(std::span<Taker> takers, int axis, double plane) {
  double squares = 0;
  for (Taker& taker : takers) {
    const double depth = taker.offset[axis] - plane;
    taker.share = readiness(taker) * depth;
    squares += taker.share * depth;
  }
  // The cells may put the plane on the wrong side of the source.
  for (Taker& taker : takers) taker.share = std::max(-plane * taker.share / squares, 0.0);
}

}  // namespace hugoniot
