#pragma once

#include "case/range.hpp"
#include "case/tape.hpp"

namespace hugoniot {

/// A box in space and time.
struct Region {
  std::array<Range, 3> x{};
  Range t{};

  static Region of(const Domain& domain);
};

/// Bounds expressions over a region, and so finds what samples would miss. A series is constant
/// beyond its rows, and an unknown or a raster may have any value.
class Bounds {
 public:
  Bounds(const Case& spec, const std::vector<Expression>& expressions);

  /// From now on, a raster has the range of all its values.
  void read_rasters();

  /// Returns those of the first expression.
  Range over(const Region& region);

  const Tape& tape() const { return tape_; }
  Course course(int instruction) const { return courses_[instruction]; }
  // These are of the last region.
  const Range& range(int instruction) const { return ranges_[instruction]; }
  bool may_jump(int instruction) const;

 private:
  Range range_of(int number, const Region& region) const;
  std::array<Range, 3> operands_of(int instruction) const;

  Tape tape_;
  std::vector<Course> courses_;
  std::vector<Range> ranges_;
  /// By their instructions.
  std::map<int, Range> rasters_;
};

/// Halves the region until the bounds show a part where the condition holds, or rule out all. It is
/// absent if a long search does neither.
std::optional<bool> holds_somewhere(Bounds& condition, const Region& whole);

}  // namespace hugoniot
