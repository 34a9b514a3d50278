#pragma once

#include "case/bounds.hpp"

namespace hugoniot {

/// Tells where expressions jump or have a peak that the cells do not resolve.
///
/// What a field, a raster, noise or the passing of time decides is no feature. A cell has one value
/// of a field, and a state that follows a field must do so too, or a lake would not rest.
class Features {
 public:
  struct Roughness {
    bool jumps = false;
    /// Of the narrow peaks, as a share of their heights.
    double change = 0;

    bool exceeds(double limit) const { return jumps || change > limit; }
  };

  /// The expressions are read within `whole`, on cells of at least that size. They are to follow
  /// the fields.
  Features(const Case& spec, const std::vector<Expression>& expressions, const Region& whole,
           const Position& spacing, const std::vector<Expression>& fields);

  /// Those along which there may be any, a bit for each.
  unsigned axes() const { return axes_; }

  /// Whether a peak that is not yet known to be narrow has most of its change within the region.
  /// If that is a cell, the peak is narrow from then on. All its cells then count as rough, since
  /// the errors of its samples cancel only if all or none are averaged.
  bool finds_peak(const Region& region, bool is_cell);
  /// Collective.
  void share_peaks();

  Roughness over(const Region& region);

  /// The values of all that may jump. Points that agree in them lie on the same side of each jump.
  std::vector<double> signature(const Region& point);
  /// The bounds of the expressions over the last region or point, one after the other.
  std::vector<double> values() const;

 private:
  struct Role {
    bool may_jump = false;
    /// Of a function that may confine a peak; else 0.
    double height = 0;
    bool is_narrow = false;
  };

  std::vector<bool> find_noise(const Region& whole, const Position& spacing);
  std::vector<bool> parts_of_fields() const;
  void assign_roles(const Region& whole, const std::vector<bool>& is_noise);
  Roughness roughness_of(int number) const;

  /// The fields follow the expressions.
  Bounds bounds_;
  std::size_t count_;
  std::vector<Role> roles_;
  std::vector<Roughness> found_;
  unsigned axes_ = 0;
};

}  // namespace hugoniot
