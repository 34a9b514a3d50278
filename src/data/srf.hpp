// Finite sources in Graves's Standard Rupture Format, versions 1 and 2.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace hugoniot {

/// A kinematic rupture. Angles are in degrees, and all else is in SI units.
struct Rupture {
  /// The slip of a point in one direction.
  struct History {
    double slip = 0;
    /// The history's range in `shares`; empty if there is no slip.
    std::size_t first = 0;
    std::int64_t count = 0;
  };

  struct Point {
    double longitude;
    double latitude;
    double depth;
    double strike;
    double dip;
    double rake;
    double area;
    /// The shear modulus, or 0 if the file has none.
    double rigidity;
    /// The time of the first sample, and the time between samples.
    double start;
    double interval;
    /// Along the rake, at a right angle to it in the fault, and the opening.
    std::array<History, 3> histories;
  };

  /// The points that slip.
  std::vector<Point> points;
  /// For each history, the running sum of its samples of the slip rate, scaled to end at 1.
  std::vector<float> shares;

  std::uint64_t hash() const;
};

/// Throws InputError.
Rupture read_srf(const std::filesystem::path& file);

}  // namespace hugoniot
