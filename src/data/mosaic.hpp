// Rasters that are laid over one another. `kernels/problem/lookup.hpp` has their form in memory.
#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "data/lattice.hpp"

namespace hugoniot {

/// A box in x and y. It is the whole plane by default.
struct Rectangle {
  std::array<double, 2> lower{-HUGE_VAL, -HUGE_VAL};
  std::array<double, 2> upper{HUGE_VAL, HUGE_VAL};

  static Rectangle nowhere() { return {{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}}; }

  bool is_empty() const { return !(lower[0] < upper[0]) || !(lower[1] < upper[1]); }
  double width(int axis) const { return upper[axis] - lower[axis]; }
  Rectangle within(const Rectangle& other) const;
  void include(double x, double y);
};

struct Tile {
  Lattice lattice;
  /// Where it holds, apart from its holes.
  Rectangle box;
};

struct Mosaic {
  /// A later tile holds where it has values.
  std::vector<Tile> tiles;
  /// The value where no tile has one.
  double outside = NAN;

  void append_to(std::vector<double>& all) const;
};

/// Reads a mosaic in the form that kernels read.
class MosaicView {
 public:
  explicit MosaicView(const double* entries) : entries_(entries) {}

  struct TileView {
    Rectangle box;
    std::array<std::span<const double>, 3> axes;
    std::span<const double> values;
    bool is_stepwise;
  };

  std::vector<TileView> tiles() const;
  double at(double x, double y, double third = 0) const;
  /// Returns the least and the greatest value.
  std::array<double, 2> extremes() const;
  /// Returns a point of the rectangle that has no value, if there is one.
  std::optional<std::array<double, 2>> gap_in(const Rectangle& needed) const;

 private:
  const double* entries_;
};

}  // namespace hugoniot
