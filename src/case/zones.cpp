#include "case/zones.hpp"

#include <algorithm>
#include <cmath>

namespace hugoniot {
namespace {

/// Joins conditions with "or", as a tree of little depth.
Expression any_of(std::span<const Expression> conditions) {
  if (conditions.size() < 2) return conditions.empty() ? make_number(0) : conditions[0];
  const std::size_t half = conditions.size() / 2;
  return make_operation("||", {any_of(conditions.first(half)), any_of(conditions.subspan(half))});
}

/// Clips the segment to the region, axis by axis (Liang and Barsky).
bool segment_crosses(const Position& from, const Position& to, const Region& region) {
  Range inside{0, 1};
  for (int axis = 0; axis < 2; ++axis) {
    const auto [lower, upper] = region.x[axis];
    if (std::max(from[axis], to[axis]) < lower || std::min(from[axis], to[axis]) > upper) {
      return false;
    }
    const double way = to[axis] - from[axis];
    if (way == 0) continue;
    const auto [first, last] =
        std::minmax({(lower - from[axis]) / way, (upper - from[axis]) / way});
    inside = {std::max(inside.lower, first), std::min(inside.upper, last)};
  }
  return inside.lower <= inside.upper;
}

}  // namespace

bool any_line_crosses(const std::vector<Polyline>& lines, const Region& region) {
  const auto crosses = [&](const Position& from, const Position& to) {
    return segment_crosses(from, to, region);
  };
  return std::ranges::any_of(lines, [&](const Polyline& line) {
    return std::ranges::adjacent_find(line, crosses) != line.end();
  });
}

Region region_of_patch(const Domain& domain, int level, const std::array<int, 3>& position,
                       Range times, double margin) {
  Region region{{}, times};
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double reach = margin * domain.patch - std::ldexp(0x1p-20, level - domain.levels);
    const double first = position[axis] * domain.patch;
    region.x[axis] = {domain.coordinate(axis, first - reach, level),
                      domain.coordinate(axis, first + domain.patch + reach, level)};
  }
  return region;
}

int level_in_balls(const Domain& domain, const std::vector<Ball>& balls, int level,
                   const std::array<int, 3>& position) {
  const Region region = region_of_patch(domain, level, position, {});
  int highest = 0;
  for (const Ball& ball : balls) {
    double square = 0;
    for (int axis = 0; axis < domain.dim; ++axis) {
      const double x = ball.centre[axis];
      square += std::pow(x - std::clamp(x, region.x[axis].lower, region.x[axis].upper), 2);
    }
    if (square < ball.radius * ball.radius) highest = std::max(highest, ball.level);
  }
  return highest;
}

PlaceCondition::PlaceCondition(const Case& spec, const Expression& condition)
    : domain_(spec.domain),
      bounds_(spec, {condition}),
      values_(spec, {condition}),
      reads_raster_(std::ranges::any_of(
          bounds_.tape().instructions(),
          [](const auto& each) { return each.node->kind == Node::Kind::raster; })),
      reads_time_(condition->uses.time) {}

bool PlaceCondition::holds_in(const Region& region) {
  const Range holds = truth_of(bounds_.over(region));
  if (holds.is_point()) return holds.lower != 0;
  const bool lasts = reads_time_ && !region.t.is_point();
  if (lasts && region.t.upper == all_times.upper) return true;
  if (reads_raster_) return holds_at_corners(region);
  return holds_at(region, region.t.lower) ||
         (lasts && (holds_at(region, region.t.upper) || holds_between(region)));
}

bool PlaceCondition::holds_at(const Region& region, double time) {
  const Region then{region.x, Range::of(time)};
  const std::optional<bool> found = holds_somewhere(bounds_, then);
  return found ? *found : holds_at_corners(then);
}

/// Bisects the time apart from the place, since a small place alone takes many bisections.
bool PlaceCondition::holds_between(const Region& region) {
  constexpr std::size_t most_intervals = 64;
  std::vector<Range> intervals{region.t};
  for (std::size_t n = 0; n < intervals.size(); ++n) {
    const Range times = intervals[n];
    if (holds_somewhere(bounds_, {region.x, times}) == false) continue;
    const double middle = times.at(0.5);
    if (n >= most_intervals || holds_at(region, middle)) return true;
    intervals.insert(intervals.end(), {{times.lower, middle}, {middle, times.upper}});
  }
  return false;
}

bool PlaceCondition::holds_at_corners(const Region& region) {
  const int along = domain_.patch + 1;
  const auto points = static_cast<int>(std::pow(along, domain_.dim));
  for (int point = 0; point < points; ++point) {
    Vector3 x{};
    for (int axis = 0, rest = point; axis < domain_.dim; ++axis, rest /= along) {
      x[axis] = region.x[axis].at(1.0 * (rest % along) / domain_.patch);
    }
    if (values_.at(x, region.t.lower)[0] != 0) return true;
    if (reads_time_ && values_.at(x, region.t.upper)[0] != 0) return true;
  }
  return false;
}

Zones::Zones(const Case& spec, const std::vector<Zone>& zones) : spec_(&spec) {
  const int finest = spec.domain.levels;
  std::vector<Expression> capped;
  for (const Zone& zone : zones) {
    if (zone.max_level) capped.push_back(zone.where);
    depend_on_time_ |= zone.where->uses.time;
  }
  maxima_.push_back({finest, {spec, make_operation("!", {any_of(capped)})}});
  if (const auto& water = spec.equation.water; water && water->rain && water->wall_height) {
    for (const char* side : {">", "<="}) {
      sides_of_walls_.emplace_back(
          spec, make_operation(side, {spec.equation.fields[0], make_number(*water->wall_height)}));
    }
  }
  for (int level = finest; level > 0; --level) {
    for (const Zone& zone : zones) {
      if (zone.min_level == level) minima_.push_back({level, {spec, zone.where}});
      if (zone.max_level && std::min(*zone.max_level, finest) == level) {
        maxima_.push_back({level, {spec, zone.where}});
      }
    }
  }
}

int Zones::first_in(std::vector<Bound>& bounds, const Region& region) {
  for (Bound& bound : bounds) {
    if (bound.where.holds_in(region)) return bound.level;
  }
  return 0;
}

int Zones::lowest_in(const Region& region) {
  if (const auto& water = spec_->equation.water) {
    Region wider = region;
    for (int axis = 0; axis < 2; ++axis) {
      const double margin = 2 * spec_->domain.finest_spacing(axis);
      wider.x[axis] = {region.x[axis].lower - margin, region.x[axis].upper + margin};
    }
    if (any_line_crosses(water->levees, wider)) return spec_->domain.levels;
  }
  const auto holds = [&](PlaceCondition& side) { return side.holds_in(region); };
  const bool has_edge = !sides_of_walls_.empty() && std::ranges::all_of(sides_of_walls_, holds);
  return std::max(first_in(minima_, region), has_edge ? highest_in(region) : 0);
}

int Zones::highest_in(const Region& region) { return first_in(maxima_, region); }

}  // namespace hugoniot
