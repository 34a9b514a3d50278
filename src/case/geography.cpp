#include "case/geography.hpp"

#include <numbers>

#include "base/error.hpp"

namespace hugoniot {
namespace {

/// Returns `from`, turned by that many degrees towards `to`, which is at a right angle to it.
Vector3 turned(const Vector3& from, const Vector3& to, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return std::cos(angle) * from + std::sin(angle) * to;
}

}  // namespace

FaultAxes FaultAxes::of_angles(const Compass& compass, double strike, double dip) {
  const Vector3 right = turned(compass.north, compass.east, strike + 90);
  return {turned(compass.north, compass.east, strike), turned(-1.0 * right, compass.up, dip),
          turned(compass.up, right, dip)};
}

FaultAxes FaultAxes::of_normal(const Compass& compass, const Vector3& normal) {
  const Vector3 level = compass.true_cross(compass.up, normal);
  const Vector3 strike = norm(level) > 1e-6 ? 1 / norm(level) * level : compass.north;
  return {strike, compass.true_cross(normal, strike), normal};
}

Vector3 FaultAxes::along_rake(double rake) const { return turned(strike, up_dip, rake); }

Tensor symmetric_product(const Vector3& a, const Vector3& b) {
  Tensor tensor{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) tensor[tensor_index(3, i, j)] = a[i] * b[j] + a[j] * b[i];
  }
  return tensor;
}

void Geography::require_vertical(const std::string& origin) const {
  if (up != 0) return;
  fail<InputError>(
      R"({}: this needs to know which way z points, and no free surface shows that; set domain.z_axis to "up" or "down")",
      origin);
}

Compass Geography::compass() const {
  constexpr Vector3 x{1, 0, 0};
  constexpr Vector3 y{0, 1, 0};
  if (up >= 0) return {x, y, {0, 0, 1}};
  return projection ? Compass{x, y, {0, 0, -1}} : Compass{y, x, {0, 0, -1}};
}

Geography::Place Geography::place(double longitude, double latitude) const {
  if (!projection) {
    fail<InputError>(
        "longitudes and latitudes need domain.crs, the map projection of the mesh; for a mesh "
        R"(with x = y = 0 at this point, it is "+proj=tmerc +lon_0={} +lat_0={}")",
        longitude, latitude);
  }
  const auto [at, north] = projection->map(longitude, latitude);
  return {at, {{north[1], -north[0], 0}, north, compass().up}};
}

Geography::Place Geography::place(const Rupture::Point& point) const {
  const Place on_map = place(point.longitude, point.latitude);
  return {below_ground(on_map.at, point.depth), on_map.compass};
}

std::optional<double> Geography::ground_at(const Vector3& point) const {
  return ground ? ground->z_at(point[0], point[1]) : z_range[up > 0 ? 1 : 0];
}

Vector3 Geography::below_ground(const Vector3& point, double depth) const {
  const auto top = ground_at(point);
  if (!top) {
    fail<InputError>("x = {:.8g}, y = {:.8g} is outside the mesh", point[0], point[1]);
  }
  return {point[0], point[1], *top - up * depth};
}

/// Rounding never makes a depth negative, so an expression may take its root.
double Geography::depth_of(const Vector3& point) const {
  return std::max(up * (ground_at(point).value_or(point[2]) - point[2]), 0.0);
}

}  // namespace hugoniot
