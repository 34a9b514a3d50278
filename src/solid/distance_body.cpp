// A solid where an expression is not positive. Interval arithmetic finds parts of any thinness.
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/present.hpp"
#include "case/evaluator.hpp"
#include "solid/body.hpp"

namespace hugoniot::solid {
namespace {

class DistanceBody : public Body {
 public:
  explicit DistanceBody(const Case& spec)
      : spec_(spec),
        values_(spec, {present(spec.solid).distance}),
        bounds_(spec, {present(spec.solid).distance}) {
    bounds_.read_rasters();
  }

  bool contains(const Position& point) override { return at(point) <= 0; }
  bool may_cross(const Region& region) override { return bounds_.over(region).has(0); }

  std::optional<double> first_hit(const Position& from, int axis, double length) override {
    if (contains(from)) return 0;
    int budget = 64;
    return search({from, axis, length}, {0, 1}, budget);
  }

  Vector3 normal_near(const Position& point, double gap) override {
    Vector3 slopes{};
    for (int axis = 0; axis < spec_.domain.dim; ++axis) {
      const Way way{point, axis, gap / 16};
      slopes[axis] = at(way.at(1)) - at(way.at(-1));
    }
    return slopes;
  }

 private:
  struct Way {
    Position from;
    int axis;
    double length;

    Position at(double share) const {
      Position point = from;
      point[axis] += share * length;
      return point;
    }
  };

  double at(const Position& point) {
    const double value = values_.at(as_vector(point))[0];
    if (!std::isnan(value)) return value;
    fail<InputError>("is not a number at ({:.8g}); it needs a value everywhere",
                     fmt::join(std::span(point).first(spec_.domain.dim), ", "));
  }

  /// Bisects the part of the way, which starts outside, until the bounds rule the surface out.
  /// Where they are loose, the budget runs out, and the ends of the remaining parts decide.
  std::optional<double> search(const Way& way, Range part, int& budget) {
    const Position first = way.at(part.lower);
    const Position last = way.at(part.upper);
    Region region;
    for (int axis = 0; axis < 3; ++axis) {
      region.x[axis] = Range::of(first[axis]).joined(Range::of(last[axis]));
    }
    if (bounds_.over(region).lower > 0) return std::nullopt;
    const bool is_tiny = part.width() < 1e-4;
    if (is_tiny || (--budget < 0 && part.width() < 0.2)) {
      if (contains(last)) return root(way, part);
      // A sheet without thickness only touches zero.
      const bool touches =
          is_tiny && at(first) + at(last) <= 2 * part.width() * std::abs(way.length);
      return touches ? std::optional(part.at(0.5)) : std::nullopt;
    }
    const auto nearer = search(way, {part.lower, part.at(0.5)}, budget);
    return nearer ? nearer : search(way, {part.at(0.5), part.upper}, budget);
  }

  double root(const Way& way, Range part) {
    while (part.width() > 1e-15) {
      (contains(way.at(part.at(0.5))) ? part.upper : part.lower) = part.at(0.5);
    }
    return part.upper;
  }

  const Case& spec_;
  Evaluator values_;
  Bounds bounds_;
};

}  // namespace

std::unique_ptr<Body> body_of_distance(const Case& spec) {
  return std::make_unique<DistanceBody>(spec);
}

}  // namespace hugoniot::solid
