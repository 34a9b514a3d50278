#include "case/domain.hpp"

#include <numbers>

#include "kernels/core/mesh.hpp"

namespace hugoniot {

using std::numbers::pi;

double Domain::growth(int axis) const {
  return chart.is_logarithmic(axis) ? std::log(upper[axis] / lower[axis]) / cells[axis] : 0;
}

double Domain::coordinate(int axis, double cells_in, int level) const {
  const double coarsest = std::ldexp(cells_in, -level);
  if (chart.is_logarithmic(axis)) return lower[axis] * std::exp(growth(axis) * coarsest);
  return lower[axis] + coarsest * spacing(axis);
}

double Domain::cells_to(int axis, double x, int level) const {
  if (!chart.is_logarithmic(axis)) return std::ldexp((x - lower[axis]) / spacing(axis), level);
  return std::ldexp(std::log(x / lower[axis]) / growth(axis), level);
}

double Domain::width(int axis, int cell, int level) const {
  if (!chart.is_logarithmic(axis)) return std::ldexp(spacing(axis), -level);
  return coordinate(axis, cell + 1, level) - coordinate(axis, cell, level);
}

double Domain::beyond(int side, double distance, int level) const {
  const double coarsest = outwards(side) * std::ldexp(distance, -level);
  if (chart.is_logarithmic(side / 2)) return plane_of(side) * std::exp(growth(side / 2) * coarsest);
  return plane_of(side) + coarsest * spacing(side / 2);
}

double Domain::half_turn() const { return chart.system == System::geographic ? 180 : pi; }

double Domain::length_of_unit(int axis, const Position& x) const {
  if (chart.system == System::geographic) {
    return radius * pi / 180 * (axis == 0 ? std::cos(x[1] * pi / 180) : 1);
  }
  return (chart.scales(axis, 0) ? x[0] : 1) * (chart.scales(axis, 1) ? std::sin(x[1]) : 1);
}

double Domain::volume() const {
  const auto extent = [this](int axis) { return upper[axis] - lower[axis]; };
  const auto angle = [&](int axis) { return axis < dim ? extent(axis) : 2 * pi; };
  const double sum = upper[0] + lower[0];
  switch (chart.system) {
    case System::cylindrical:
      return extent(0) * sum / 2 * extent(1) * 2 * pi;
    case System::polar:
      return extent(0) * sum / 2 * angle(1) * extent(2);
    case System::spherical:
      return extent(0) * (sum * sum - upper[0] * lower[0]) / 3 * angle(2) *
             (dim > 1 ? 2 * std::sin((upper[1] + lower[1]) / 2) * std::sin(extent(1) / 2) : 2);
    case System::geographic:
      return radius * radius * extent(0) * pi / 180 * 2 *
             std::cos((upper[1] + lower[1]) * pi / 360) * std::sin(extent(1) * pi / 360);
    default:
      return extent(0) * extent(1) * extent(2);
  }
}

bool Domain::is_on_axis(int side) const {
  if (chart.angles_scaled_by(side / 2) == 0) return false;
  const double plane = plane_of(side);
  if (chart.system == System::geographic) return std::abs(plane) == 90;
  return plane == 0 || (side == side_of(1, true) && plane == pi);
}

bool Domain::is_full_circle(int axis) const {
  return axis == chart.azimuth() && axis < dim &&
         std::abs((upper[axis] - lower[axis]) / half_turn() - 2) < 1e-12;
}

}  // namespace hugoniot
