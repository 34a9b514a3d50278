// The closed surface of a body, from an STL file or from a table of a polygon's corners.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

namespace hugoniot {

using Triangle = std::array<std::array<double, 3>, 3>;

struct ClosedSurface {
  std::vector<Triangle> triangles;
  /// Whether neighbouring triangles agree on which side is outside. Parts that overlap then form
  /// one body; otherwise each surface that a line crosses leads in or out.
  bool is_oriented = false;
  /// Whether it is a polygon's prism, from z = -1 to 1 and without ends.
  bool is_prism = false;

  /// Returns the least and the greatest coordinate along the axis.
  std::array<double, 2> extent(int axis) const;
};

/// Throws InputError.
ClosedSurface read_surface(const std::filesystem::path& file);

}  // namespace hugoniot
