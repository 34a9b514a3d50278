#pragma once

#include <memory>
#include <string>

#include "data/raw_mesh.hpp"

namespace hugoniot {

/// Longitude and latitude on WGS 84.
inline constexpr const char* degrees_system = "EPSG:4326";

/// Converts between two coordinate reference systems through PROJ, with east before north. One
/// thread at a time may use it.
class MapTransform {
 public:
  /// Takes systems in any form that PROJ knows. Throws InputError.
  MapTransform(const std::string& from, const std::string& to);

  // These give infinity for a point that is not on the map.
  Vector3 forward(double east, double north) const;
  Vector3 backward(double east, double north) const;

 private:
  struct Handle;

  std::shared_ptr<const Handle> handle_;
};

/// What a coordinate reference system says of itself.
struct MapSystem {
  /// Takes any form that PROJ knows. Throws InputError.
  explicit MapSystem(const std::string& text);

  std::string name;
  /// Its well-known text.
  std::string wkt;
  bool has_degrees = false;
};

/// A map projection from longitude and latitude on WGS 84, through PROJ. One thread at a time may
/// use it.
class Projection {
 public:
  /// Takes a projected system in any form that PROJ knows. Throws InputError.
  explicit Projection(const std::string& system);

  const std::string& system() const { return system_; }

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
  std::string system_;
  MapTransform transform_;
};

}  // namespace hugoniot
