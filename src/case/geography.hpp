// How a domain lies on the Earth: which way is up and north, where its ground is, and its map.
#pragma once

#include "data/ground.hpp"
#include "data/projection.hpp"
#include "data/srf.hpp"

namespace hugoniot {

/// Unit vectors in the domain's coordinates. They may be left-handed there.
struct Compass {
  Vector3 east;
  Vector3 north;
  Vector3 up;

  /// Returns the cross product as it is on the Earth, whatever the hand of the coordinates.
  Vector3 true_cross(const Vector3& a, const Vector3& b) const {
    return dot(cross(east, north), up) * cross(a, b);
  }
};

/// The axes of a fault, as in Aki and Richards. The normal points into the hanging wall, the fault
/// dips to the right of its strike, and `up_dip` points up the fault.
struct FaultAxes {
  Vector3 strike;
  Vector3 up_dip;
  Vector3 normal;

  /// Takes degrees.
  static FaultAxes of_angles(const Compass& compass, double strike, double dip);
  /// A horizontal fault strikes north.
  static FaultAxes of_normal(const Compass& compass, const Vector3& normal);

  /// Returns the direction in which the hanging wall slips, for a rake in degrees.
  Vector3 along_rake(double rake) const;
};

/// A symmetric tensor, in the order of `tensor_index`.
using Tensor = Vector<double, 6>;

/// Returns a b^T + b a^T.
Tensor symmetric_product(const Vector3& a, const Vector3& b);

// The moment magnitude in IASPEI's standard form, for a moment in N m.
inline double magnitude_of(double moment) { return (std::log10(moment) - 9.1) / 1.5; }
inline double moment_of(double magnitude) { return std::pow(10, 1.5 * magnitude + 9.1); }

class Geography {
 public:
  /// 1 if z points up, -1 if it points down, and 0 if the case does not show which.
  int up = 0;
  /// The z of a box's lower and upper sides.
  std::array<double, 2> z_range{};
  /// The top of a mesh from a file, if `up` is known.
  std::optional<Ground> ground;
  std::optional<Projection> projection;

  /// Throws InputError, beginning with `origin`, if `up` is not known.
  void require_vertical(const std::string& origin) const;

  /// Returns the directions of the grid. With z down and no map, x points north. Otherwise y does.
  Compass compass() const;

  struct Place {
    Vector3 at;
    /// The true directions at the point.
    Compass compass;
  };

  /// Projects a longitude and a latitude to x and y. Throws InputError.
  Place place(double longitude, double latitude) const;
  /// Places a point of a rupture at its depth. Throws InputError.
  Place place(const Rupture::Point& point) const;

  /// Returns the point at that depth below the ground at x and y. Throws InputError if the mesh has
  /// no ground there.
  Vector3 below_ground(const Vector3& point, double depth) const;
  double depth_of(const Vector3& point) const;

 private:
  std::optional<double> ground_at(const Vector3& point) const;
};

}  // namespace hugoniot
