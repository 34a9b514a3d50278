// The questions that fitting a mesh asks of a solid.
#pragma once

#include <memory>
#include <optional>

#include "case/bounds.hpp"

namespace hugoniot::solid {

inline Vector3 as_vector(const Position& x) { return {x[0], x[1], x[2]}; }

/// Solves a symmetric system of three equations, by Cramer's rule.
inline Vector3 solved(const std::array<Vector3, 3>& rows, const Vector3& sides) {
  const auto minor = [&](int n) { return cross(rows[(n + 1) % 3], rows[(n + 2) % 3]); };
  return 1 / dot(rows[0], minor(0)) *
         Vector3{dot(minor(0), sides), dot(minor(1), sides), dot(minor(2), sides)};
}

class Body {
 public:
  virtual ~Body() = default;

  virtual bool contains(const Position& point) = 0;
  /// Returns false only if the surface misses the region.
  virtual bool may_cross(const Region& region) = 0;
  /// Returns the fraction of the way at which it first meets the surface. The way starts outside,
  /// and goes along the axis by a length of either sign.
  virtual std::optional<double> first_hit(const Position& from, int axis, double length) = 0;
  /// Returns a normal of any length and sign, from a point that lies about `gap` off the surface.
  virtual Vector3 normal_near(const Position& point, double gap) = 0;
};

/// The case must outlive these two.
std::unique_ptr<Body> body_of_distance(const Case& spec);
std::unique_ptr<Body> body_of_triangles(const Case& spec);

}  // namespace hugoniot::solid
