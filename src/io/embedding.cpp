#include "io/embedding.hpp"

#include <numbers>

namespace hugoniot {
namespace {

using Basis = std::array<Position, 3>;

/// Returns the unit vectors upwards, to the south and to the east.
Basis on_sphere(double theta, double phi) {
  const double s = std::sin(theta);
  const double c = std::cos(theta);
  return {{{s * std::cos(phi), s * std::sin(phi), c},
           {c * std::cos(phi), c * std::sin(phi), -s},
           {-std::sin(phi), std::cos(phi), 0}}};
}

Basis basis_at(const Domain& domain, const Position& x) {
  const System system = domain.dim > 1 ? domain.chart.system : System::cartesian;
  const double s = std::sin(x[1]);
  const double c = std::cos(x[1]);
  if (system == System::polar) return {{{c, s, 0}, {-s, c, 0}, {0, 0, 1}}};
  if (system == System::spherical) {
    return domain.dim == 3 ? on_sphere(x[1], x[2]) : Basis{{{s, c, 0}, {c, -s, 0}, {0, 0, -1}}};
  }
  if (system != System::geographic) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  constexpr double degree = std::numbers::pi / 180;
  const auto [up, south, east] = on_sphere((90 - x[1]) * degree, x[0] * degree);
  return {east, {-south[0], -south[1], -south[2]}, up};
}

}  // namespace

Position embedded_vector(const Domain& domain, const Position& x, const Position& components) {
  const Basis basis = basis_at(domain, x);
  Position sum{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < 3; ++i) sum[i] += components[axis] * basis[axis][i];
  }
  return sum;
}

Position embedded(const Domain& domain, const Position& x) {
  if (domain.chart.system == System::geographic) {
    return embedded_vector(domain, x, {0, 0, domain.radius});
  }
  Position lengths{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    lengths[axis] = domain.chart.is_angle(axis) ? 0 : x[axis];
  }
  return embedded_vector(domain, x, lengths);
}

}  // namespace hugoniot
