// Finds the bounds that `refinement.zone` puts on the level of a patch.
#pragma once

#include "case/bounds.hpp"
#include "case/evaluator.hpp"

namespace hugoniot {

/// Returns the box that a patch of that level and position covers at those times, widened by
/// `margin` patches on each side. The box is open, so that it misses what only touches it.
Region region_of_patch(const Domain& domain, int level, const std::array<int, 3>& position,
                       Range times, double margin = 0);

/// Returns the highest level among the balls that reach into a patch.
int level_in_balls(const Domain& domain, const std::vector<Ball>& balls, int level,
                   const std::array<int, 3>& position);

/// Returns whether any of the lines passes through the region.
bool any_line_crosses(const std::vector<Polyline>& lines, const Region& region);

/// Over these times, a condition counts as true wherever its bounds do not rule it out.
inline constexpr Range all_times{0, 1e30};

/// A condition on x, y, z and t.
class PlaceCondition {
 public:
  PlaceCondition(const Case& spec, const Expression& condition);

  /// Returns whether it holds anywhere in a patch's region. Interval arithmetic finds a place of
  /// any size. Where that cannot decide, as with a raster, the corners of the cells are tested.
  bool holds_in(const Region& region);
  bool reads_raster() const { return reads_raster_; }

 private:
  bool holds_at(const Region& region, double time);
  bool holds_between(const Region& region);
  bool holds_at_corners(const Region& region);

  const Domain& domain_;
  Bounds bounds_;
  Evaluator values_;
  bool reads_raster_;
  bool reads_time_;
};

struct LevelRange {
  int lowest;
  int highest;
};

class Zones {
 public:
  Zones(const Case& spec, const std::vector<Zone>& zones);

  bool depend_on_time() const { return depend_on_time_; }

  /// Returns the highest `min_level` of the zones that reach into the region, or the finest level
  /// beside a levee. A levee that crossed a level jump would leak there. Under rain, the edge of a
  /// wall takes the highest level that is allowed, since no rain falls on a cell that it cuts.
  int lowest_in(const Region& region);
  /// Returns the highest level that is allowed anywhere in the region. Where zones overlap the
  /// highest `max_level` holds, and outside all that have one, any level is allowed.
  int highest_in(const Region& region);

 private:
  struct Bound {
    int level;
    PlaceCondition where;
  };

  static int first_in(std::vector<Bound>& bounds, const Region& region);

  const Case* spec_;
  /// Both lists are sorted from the highest level down.
  std::vector<Bound> minima_;
  std::vector<Bound> maxima_;
  /// Under rain: where the bed is a wall, and where it is not.
  std::vector<PlaceCondition> sides_of_walls_;
  bool depend_on_time_ = false;
};

}  // namespace hugoniot
