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

/// Bounds expressions over a region by interval arithmetic, and so finds what samples would miss. A
/// series is constant beyond its rows, and an unknown or a raster may have any value.
class Bounds {
 public:
  Bounds(const Case& spec, const std::vector<Expression>& expressions);

  /// Narrows each raster's bounds to the range of its values, for all later calls.
  void read_rasters();

  /// Evaluates all bounds over the region, and returns those of the first expression.
  Range over(const Region& region);

  const Tape& tape() const { return tape_; }
  Monotonicity course(int instruction) const { return courses_[instruction]; }
  // These two queries refer to the region of the last call of `over`.
  const Range& range(int instruction) const { return ranges_[instruction]; }
  bool may_jump(int instruction) const;

 private:
  Range range_of(int number, const Region& region) const;
  std::array<Range, 3> operands_of(int instruction) const;

  Tape tape_;
  std::vector<Monotonicity> courses_;
  std::vector<Range> ranges_;
  /// The range of each raster's values, by the number of its instruction.
  std::map<int, Range> rasters_;
};

/// Returns whether the condition holds anywhere in the region, which it bisects until the bounds
/// decide. Returns nothing if a long search does not decide.
std::optional<bool> holds_somewhere(Bounds& condition, const Region& whole);

}  // namespace hugoniot
