// The coordinate systems. All are orthogonal, and a vector's components lie along the local axes.
//
//   system        x, y, z               lengths
//   cylindrical   r, z, phi             dr, dz, r dphi
//   polar         r, phi, z             dr, r dphi, dz
//   spherical     r, theta, phi         dr, r dtheta, r sin(theta) dphi
//   geographic    longitude, latitude   R cos(latitude) dlongitude, R dlatitude
#pragma once

#include "kernels/core/arrays.hpp"

namespace hugoniot {

enum class System : unsigned char { cartesian, cylindrical, polar, spherical, geographic };

/// The fewest cells in a merged group, and so the most groups on a line of a patch.
inline constexpr int fewest_merged = 4;
constexpr int most_merged_groups(int edge) { return edge / fewest_merged; }

/// A coordinate system on a mesh of `dim` axes. The solution is the same along any further axis.
struct Chart {
  System system = System::cartesian;
  int dim = 1;
  /// A bit for each axis with logarithmic spacing.
  unsigned logarithmic = 0;
  /// A bit for each axis along which narrow cells are merged; see `kernels/fv/merge.hpp`.
  unsigned merged = 0;

  constexpr bool is_curved() const { return system != System::cartesian; }
  constexpr bool is_uniform() const { return !is_curved() && logarithmic == 0; }
  constexpr bool is_logarithmic(int axis) const { return (logarithmic >> axis & 1U) != 0; }
  constexpr bool merges_along(int axis) const { return (merged >> axis & 1U) != 0; }
  constexpr bool has_radius() const { return is_curved() && system != System::geographic; }

  /// Returns the number of a vector's components, which is the equation's dimension.
  constexpr int vector_dim() const {
    if (system == System::cylindrical || system == System::spherical) return 3;
    return system == System::polar && dim == 1 ? 2 : dim;
  }

  /// Returns the axis of the angle about the axis of rotation, or `none`.
  constexpr int azimuth() const {
    if (!is_curved()) return none;
    return system == System::geographic ? 0 : system == System::polar ? 1 : 2;
  }

  /// Returns whether lengths along `angle` scale with the coordinate of the mesh's `axis`.
  constexpr bool scales(int angle, int axis) const {
    if (axis >= dim) return false;
    if (system == System::spherical) return axis < angle;
    return angle == azimuth() && axis == (system == System::geographic ? 1 : 0);
  }

  /// Returns the number of angles whose lengths scale with the axis.
  constexpr int angles_scaled_by(int axis) const {
    int count = 0;
    for (int angle = 0; angle < 3; ++angle) count += scales(angle, axis) ? 1 : 0;
    return count;
  }

  constexpr bool is_angle(int axis) const { return scales(axis, 0) || scales(axis, 1); }
  /// Returns whether the cells differ along the axis, which then has a metric table.
  constexpr bool varies_along(int axis) const {
    return is_logarithmic(axis) || angles_scaled_by(axis) > 0;
  }
};

}  // namespace hugoniot
