// Finds apparent horizons. A surface is its radius about a centre, in spherical harmonics, and
// Newton's method makes those harmonics of its expansion vanish.
#pragma once

#include <functional>
#include <optional>

#include "relativity/expansion.hpp"

namespace hugoniot::relativity {

struct Surface {
  static constexpr int highest_degree = 8;
  static constexpr int harmonics = (highest_degree + 1) * (highest_degree + 1);

  Vector3 centre{};
  /// The coefficients of the real harmonics. The first is the mean radius.
  std::array<double, harmonics> shape{};

  bool encloses(const Vector3& x) const;
};

struct Horizon {
  Surface surface;
  /// The centre of its area, in coordinates.
  Vector3 centroid{};
  /// sqrt(area / (16 pi))
  double irreducible_mass = 0;
  /// The angular momentum about the coordinates' axes through the centroid.
  Vector3 angular_momentum{};

  /// Returns Christodoulou's mass, which includes the energy of the rotation.
  double mass() const;
};

/// Returns the jets of the state at each point in turn, or nothing if any point lies outside.
using SliceSampler = std::function<std::vector<Jet>(const std::vector<Vector3>&)>;

/// Searches from a guess, which had better be too large than too small. A surface that comes within
/// `least_radius` of its centre is given up.
std::optional<Horizon> find_horizon(Surface guess, const SliceSampler& sample, double least_radius);

}  // namespace hugoniot::relativity
