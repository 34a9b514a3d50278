#include "case/seafloor.hpp"

#include <bit>

#include "base/error.hpp"
#include "base/present.hpp"
#include "case/zones.hpp"
#include "data/mosaic.hpp"

namespace hugoniot {
namespace {

/// The mesh follows a tsunami down to this share of its source's height, or to a centimetre.
constexpr double followed_share = 0.002;
constexpr double followed_height = 0.01;
constexpr int least_steps_in_span = 16;

/// Returns whether an expression may change anywhere in the domain within those times.
bool may_change(Bounds& bounds, const Domain& domain, Range times) {
  bounds.over({Region::of(domain).x, times});
  std::vector<bool> changes;
  for (const auto& [node, operands, arity, field] : bounds.tape().instructions()) {
    bool found = node->kind == Node::Kind::time || node->kind == Node::Kind::series;
    for (int n = 0; n < arity; ++n) found = found || changes[operands[n]];
    if (node->kind == Node::Kind::raster && arity > 0) {
      const std::span<const double> maps =
          MosaicView(bounds.tape().table_of(*node)).tiles()[0].axes[2];
      found = times.lower < maps.back() && times.upper > maps.front();
    }
    if (node->operation == find_operation("?")) {
      const Range choice = truth_of(bounds.range(operands[0]));
      if (choice.is_point()) found = changes[operands[choice.lower != 0 ? 1 : 2]];
    }
    changes.push_back(found && !bounds.range(static_cast<int>(changes.size())).is_point());
  }
  return changes[bounds.tape().results()[0]];
}

/// Returns the first time at which a test holds, which then holds for ever.
double first_time(const auto& holds) {
  Bits low = 0;
  Bits high = std::bit_cast<Bits>(all_times.upper);
  while (high - low > 1) {
    const Bits middle = low + (high - low) / 2;
    (holds(std::bit_cast<double>(middle)) ? high : low) = middle;
  }
  return std::bit_cast<double>(high);
}

/// Returns the span from the last time before the expression changes to the first time after.
Range span_of(const Case& spec, const Expression& term) {
  Bounds bounds(spec, {term});
  const auto changes = [&](double from, double to) {
    return may_change(bounds, spec.domain, {from, to});
  };
  const double first =
      std::nextafter(first_time([&](double time) { return changes(0, time); }), 0.0);
  return {
      first,
      std::max(first, first_time([&](double time) { return !changes(time, all_times.upper); }))};
}

/// Returns the greatest size of an expression, as samples at the start and the end show it.
double height_of(const Case& spec, const Expression& term, const Range& span) {
  constexpr int samples = 256;
  const Domain& domain = spec.domain;
  Evaluator values(spec, {term});
  double height = 0;
  for (const double time : {span.lower, std::min(span.upper, span.lower + 1e6)}) {
    for (int n = 0; n < samples * samples; ++n) {
      const int row = n / samples;
      const Vector3 x{domain.coordinate(0, (n % samples + 0.5) / samples * domain.cells[0]),
                      domain.coordinate(1, (row + 0.5) / samples * domain.cells[1]), 0};
      height = std::max(height, std::abs(values.at(x, time)[0]));
    }
  }
  return height;
}

Expression until(double time, const Expression& condition) {
  return make_operation(
      "&&",
      {make_operation("<=", {make_symbol(Node::Kind::time, 0), make_number(time)}), condition});
}

/// Returns the condition for the rectangle in which the western or the eastern half of a tile
/// exceeds the tolerance. One for both might span the globe, for a fault on its seam.
Expression around_uplift(const MosaicView::TileView& tile, bool is_western, double tolerance) {
  const auto& [xs, ys, times] = tile.axes;
  Rectangle box = Rectangle::nowhere();
  for (std::size_t n = 0; n < tile.values.size(); ++n) {
    const std::size_t column = n % xs.size();
    const bool is_within = is_western ? column <= xs.size() / 2 : column >= xs.size() / 2;
    if (is_within && std::abs(tile.values[n]) > tolerance) {
      box.include(xs[column], ys[n / xs.size() % ys.size()]);
    }
  }
  if (box.lower[0] > box.upper[0]) return make_number(0);
  const auto within = [&](int axis) {
    const Expression x = make_symbol(Node::Kind::coordinate, axis);
    const double margin = (tile.axes[axis][1] - tile.axes[axis][0]) * 1e-3;
    return make_operation("&&", {make_operation(">", {x, make_number(box.lower[axis] - margin)}),
                                 make_operation("<", {x, make_number(box.upper[axis] + margin)})});
  };
  return until(times.back(), make_operation("&&", {within(0), within(1)}));
}

void refine_at_sources(Case& spec, const std::vector<Range>& spans) {
  const Seafloor& seafloor = *spec.equation.seafloor();
  Refinement& rule = present(spec.refinement);
  double height = 0;
  for (const int number : seafloor.rasters) {
    const auto [least, most] = MosaicView(spec.lookup(number)).extremes();
    height = std::max({height, -least, most});
  }
  for (std::size_t n = 0; n < spans.size(); ++n) {
    height = std::max(height, height_of(spec, seafloor.given[n], spans[n]));
  }
  if (rule.tolerance == 0) {
    rule.tolerance =
        height > 0 ? std::min(followed_height, followed_share * height) : followed_height;
  }
  for (const int number : seafloor.rasters) {
    for (const MosaicView::TileView& tile : MosaicView(spec.lookup(number)).tiles()) {
      for (const bool is_western : {true, false}) {
        rule.sources.push_back(around_uplift(tile, is_western, present(rule.tolerance)));
      }
    }
  }
  for (std::size_t n = 0; n < spans.size(); ++n) {
    const Expression size = make_operation("abs", {seafloor.given[n]});
    rule.sources.push_back(
        until(spans[n].upper, make_operation(">", {size, make_number(present(rule.tolerance))})));
  }
}

}  // namespace

void complete_seafloor(Case& spec) {
  Seafloor& seafloor = present(present(spec.equation.water).seafloor);
  std::vector<Range> spans;
  for (const Expression& term : seafloor.given) {
    const Range span = spans.emplace_back(span_of(spec, term));
    // No steps can divide a span that is as short as the rounding of its times.
    if (span.width() <= 1e-12 * span.upper + 1e-300) {
      seafloor.times.push_back(std::nextafter(span.upper, 0.0));
    } else {
      seafloor.spans.push_back(span);
    }
  }
  std::ranges::sort(seafloor.times);
  if (spec.refinement && spec.refinement->tolerance) refine_at_sources(spec, spans);
}

double time_of_bed(const Seafloor& seafloor, double time) {
  const auto next = std::ranges::upper_bound(seafloor.times, time);
  double last = next == seafloor.times.begin() ? -1 : *(next - 1);
  for (const Range& span : seafloor.spans) {
    if (span.lower <= time) last = std::max(last, std::min(time, span.upper));
  }
  return last < 0 ? 0 : std::nextafter(last, HUGE_VAL);
}

double next_move(const Seafloor& seafloor, double time) {
  const auto listed = std::ranges::upper_bound(seafloor.times, time);
  double next = listed == seafloor.times.end() ? HUGE_VAL : *listed;
  for (const Range& span : seafloor.spans) {
    if (time < span.lower) next = std::min(next, span.lower);
    if (span.lower <= time && time < span.upper) {
      next = std::min(next, time + span.width() / least_steps_in_span);
    }
  }
  return next;
}

bool is_in_motion(const Seafloor& seafloor, double time) {
  return std::ranges::any_of(seafloor.spans, [time](const Range& span) {
    return span.lower <= time && time < span.upper;
  });
}

}  // namespace hugoniot
