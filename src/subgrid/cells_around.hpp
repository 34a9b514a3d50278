#pragma once

#include "subgrid/one_sided.hpp"
#include "subgrid/source_medium.hpp"

namespace hugoniot {

/// The cells of one level that share a point source, with cubic B-spline weights on the four
/// nearest along each axis. Anything sharper leaves stripes along the mesh lines. Finite
/// differences have weights of their own, which for waves are of fourth order and take six cells.
class CellsAround {
 public:
  /// Computes the shares, none of which is negative if `medium` is null. Throws InputError.
  CellsAround(const Case& spec, const PointSource& source, int level, SourceMedium* medium);

  const std::vector<Taker>& takers() const { return takers_; }
  /// Returns the corrections to the shares of the source's `traction_part`, if that traction
  /// vanishes on a plane nearby.
  std::vector<Taker> changes_for_tractions(int axis) const;

  /// Returns a taker's cell along the axis. Beyond a side, it wraps around or is mirrored back.
  int image_of(const Taker& taker, int axis) const;
  /// Returns the width of a cell, in cells of the finest level.
  int width() const { return 1 << (domain_.levels - level_); }

 private:
  int cells(int axis) const { return domain_.cells[axis] << level_; }
  int cell_of(const Taker& taker, int axis) const;
  std::vector<Taker> within(int reach) const;
  std::vector<Taker> within(int reach, double (*share)(double distance)) const;
  void keep_to_medium();

  /// Returns the side of the domain that the taker lies beyond, or `none`.
  int side_passed(const Taker& taker, int axis) const;
  const BoundaryRule& rule_at(int side) const;
  bool is_even(int axis) const;
  std::vector<Vector3> corners_of(const Taker& taker) const;
  bool is_foreign(const Taker& taker) const;
  bool bears_source(const Taker& taker) const;
  bool is_free(const Taker& taker, int axis) const;

  const Case& spec_;
  const Domain& domain_;
  const PointSource& source_;
  int level_;
  SourceMedium* medium_;
  /// The distance from the centre of the first cell to the source, in cells.
  Position from_first_{};
  std::vector<Taker> takers_;
};

}  // namespace hugoniot
