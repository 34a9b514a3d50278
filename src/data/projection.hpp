#pragma once

#include <memory>
#include <string>

#include "data/raw_mesh.hpp"

namespace hugoniot {

/// A map projection from longitude and latitude on WGS 84, through PROJ. One thread at a time may
/// use it.
class Projection {
 public:
  /// Takes a projected system in any form that PROJ knows. Throws InputError.
  explicit Projection(const std::string& system);

  /// A point on the map, with x to the grid's east and y to its north. Both have z = 0.
  struct Mapped {
    Vector3 at;
    /// The unit vector towards true north.
    Vector3 north;
  };

  /// Takes degrees. Throws InputError where a unit of the map is not about a metre on the ground.
  Mapped map(double longitude, double latitude) const;
  /// Returns the way on the map that a degree northwards takes.
  Vector3 north_at(double longitude, double latitude) const;
  /// Returns the longitude and the latitude of a point on the map.
  std::array<double, 2> geographic(const Vector3& point) const;

 private:
  struct Transform;

  std::string system_;
  std::shared_ptr<const Transform> transform_;
};

}  // namespace hugoniot
