#pragma once

#include "case/bounds.hpp"

namespace hugoniot {

/// Finds where expressions jump or have a peak that the cells do not resolve.
///
/// What a field, a raster, noise or the passing of time decides is no feature. A cell has one value
/// of a field, and a state that follows a field must do so too, or a lake would not rest.
class Features {
 public:
  struct Roughness {
    bool jumps = false;
    /// The largest variation of a narrow peak in the region, as a fraction of its height.
    double change = 0;

    bool exceeds(double limit) const { return jumps || change > limit; }
  };

  /// The expressions are evaluated within `whole`, on cells no smaller than `spacing`.
  /// Subexpressions that they share with `fields` are not features.
  Features(const Case& spec, const std::vector<Expression>& expressions, const Region& whole,
           const Position& spacing, const std::vector<Expression>& fields);

  /// Returns a bit for each axis along which there may be features.
  unsigned axes() const { return axes_; }

  /// Returns whether a peak not yet known to be narrow has most of its variation in the region. If
  /// the region is a cell, the peak is marked as narrow. All its cells then count as rough, since
  /// the errors of its samples cancel only if all or none are averaged.
  bool finds_peak(const Region& region, bool is_cell);
  /// Marks a peak as narrow on all ranks if any rank has found it so. Collective.
  void share_peaks();

  Roughness over(const Region& region);

  /// Returns the values of all subexpressions that may jump. Points with equal signatures lie on
  /// the same side of each jump.
  std::vector<double> signature(const Region& point);
  /// Returns the lower and upper bound of each expression over the last region or point.
  std::vector<double> values() const;

 private:
  struct Role {
    bool may_jump = false;
    /// The width of the range of a function that may form a peak; 0 for any other.
    double height = 0;
    bool is_narrow = false;
  };

  std::vector<bool> find_noise(const Region& whole, const Position& spacing);
  std::vector<bool> parts_of_fields() const;
  void assign_roles(const Region& whole, const std::vector<bool>& is_noise);
  Roughness roughness_of(int number) const;

  /// The bounds of the expressions, followed by those of the fields.
  Bounds bounds_;
  std::size_t count_;
  std::vector<Role> roles_;
  std::vector<Roughness> found_;
  unsigned axes_ = 0;
};

}  // namespace hugoniot
