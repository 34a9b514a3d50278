#include "data/raster_axis.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "data/units.hpp"

namespace hugoniot {
namespace {

constexpr std::string_view axis_letters = "xyz";
constexpr double full_turn = 360;

double factor_of_axis(const Quantity& along, const RasterRequest& request, int axis) {
  if (request.stretch) return (*request.stretch)[axis];
  const std::optional<double> to_si = factor_to_si(along.unit);
  const bool has_degrees = lower_case(along.unit).starts_with("degree");
  const bool lacks_unit = (has_degrees && !request.is_geographic) || (to_si && !request.is_metric);
  if (!lacks_unit && (!along.is_positive_down || request.is_by_depth)) return to_si.value_or(1);
  fail<InputError>(
      "the {} coordinates in {} are {}; {}give 'stretch' a factor for each axis that converts them "
      "to the domain's, or 1 to keep them",
      axis_letters[axis], request.file.string(),
      lacks_unit ? "in " + quote(along.unit) : "positive downwards",
      has_degrees ? R"(set domain.coordinates = "geographic", or domain.crs to a map; or )" : "");
}

/// Returns the domain's axis for one of a raster's. A vertical section fills a 2D domain.
int domain_axis(const RasterFile& raster, const RasterRequest& request, int axis) {
  if (std::ssize(raster.axes) == request.dim) return axis;
  const int direction = raster.directions[axis];
  if (direction >= request.dim) {
    fail<InputError>("{} varies along {}, which the domain lacks", request.file.string(),
                     axis_letters[direction]);
  }
  return direction;
}

RasterAxis numbered(int along, std::vector<double> nodes) {
  RasterAxis axis{along, std::move(nodes), {}};
  axis.indices.resize(axis.size());
  std::iota(axis.indices.begin(), axis.indices.end(), 0);
  return axis;
}

bool is_increasing(const std::vector<double>& nodes) {
  const auto disordered = [](double a, double b) { return !std::isfinite(b - a) || b <= a; };
  return std::ranges::adjacent_find(nodes, disordered) == nodes.end();
}

/// Keeps the nodes that an interpolation between two places needs.
void keep_between(RasterAxis& axis, double lower, double upper) {
  const std::vector<double>& nodes = axis.nodes;
  const auto above = std::ranges::upper_bound(nodes, lower);
  const auto last = std::ranges::lower_bound(nodes, upper);
  const auto first = std::max<std::ptrdiff_t>(above - nodes.begin() - 1, 0);
  const auto end = std::min(last - nodes.begin() + 1, std::ssize(nodes));
  axis.indices = {axis.indices.begin() + first, axis.indices.begin() + end};
  axis.nodes = std::vector(nodes.begin() + first, nodes.begin() + end);
}

RasterAxis time_axis(const RasterFile& raster, const RasterRequest& request) {
  RasterAxis axis = numbered(2, raster.axes[2]);
  if (!is_increasing(axis.nodes)) {
    fail<InputError>("{}: its times must increase", request.file.string());
  }
  const double zero = !raster.epoch   ? 0
                      : request.start ? *request.start - *raster.epoch
                                      : axis.nodes[0];
  for (double& time : axis.nodes) time -= zero;
  if (!request.is_displacement) keep_between(axis, 0, request.last_time);
  return axis;
}

RasterAxis whole_axis(const RasterFile& raster, const RasterRequest& request, int in_file) {
  RasterAxis axis = numbered(domain_axis(raster, request, in_file), raster.axes[in_file]);
  std::vector<double>& nodes = axis.nodes;
  const double factor = factor_of_axis(raster.of_axes[in_file], request, axis.along);
  for (double& node : nodes) node = (node - request.origin[axis.along]) * factor;
  if (nodes.size() > 1 && nodes.front() > nodes.back()) {
    std::ranges::reverse(nodes);
    std::ranges::reverse(axis.indices);
  }
  if (nodes.size() < 2 || !is_increasing(nodes)) {
    fail<InputError>("{}: a raster needs two or more {} coordinates, in order",
                     request.file.string(), axis_letters[axis.along]);
  }
  if (request.extends || raster.spans_domain) return axis;
  const bool has_cells = request.registration.value_or(raster.registration) == Registration::cell;
  const double reach = has_cells ? 0.5 : 0;
  axis.lowest = nodes.front() - reach * (nodes[1] - nodes[0]);
  axis.highest = nodes.back() + reach * (nodes.back() - nodes[nodes.size() - 2]);
  return axis;
}

RasterAxis shifted(RasterAxis axis, double shift) {
  for (double& node : axis.nodes) node += shift;
  axis.lowest += shift;
  axis.highest += shift;
  return axis;
}

/// Repeats the longitudes of a raster of the whole globe, so that they span the request.
RasterAxis unrolled(const RasterAxis& axis, const RasterRequest& request) {
  RasterAxis all;
  const double spacing = axis.mean_spacing();
  const double first = std::floor((request.lower[0] - axis.nodes[0]) / full_turn) - 1;
  for (int turn = 0; turn < 4; ++turn) {
    // The first longitude may come again at the end.
    for (std::size_t n = 0;
         n < axis.size() && axis.nodes[n] < axis.nodes[0] + full_turn - spacing / 2; ++n) {
      all.nodes.push_back(axis.nodes[n] + (first + turn) * full_turn);
      all.indices.push_back(axis.indices[n]);
    }
  }
  return all;
}

std::vector<RasterAxis> around_the_globe(const RasterAxis& axis, const RasterRequest& request) {
  const double west = axis.nodes.front();
  const double east = axis.nodes.back();
  if (east - west > 2 * full_turn) {
    fail<InputError>("{} has x from {:.10g} to {:.10g}, which are no longitudes; give its 'crs'",
                     request.file.string(), west, east);
  }
  if (east - west > full_turn - 1.5 * axis.mean_spacing()) return {unrolled(axis, request)};
  const double nearest = std::round(
      (std::midpoint(request.lower[0], request.upper[0]) - std::midpoint(west, east)) / full_turn);
  std::vector<RasterAxis> all{shifted(axis, nearest * full_turn)};
  if (!request.is_partial || request.extends) return all;
  for (const double turn : {nearest - 1, nearest + 1}) {
    all.push_back(shifted(axis, turn * full_turn));
  }
  return all;
}

/// An end that reaches the centres of the domain's outermost cells covers all beyond them.
void cover_ends(RasterAxis& axis, const RasterRequest& request) {
  const int along = axis.along;
  const bool from_lower =
      axis.lowest <= request.lower[along] + 0.501 * request.lower_spacing[along];
  const bool to_upper = axis.highest >= request.upper[along] - 0.501 * request.upper_spacing[along];
  if (!request.is_partial && !(from_lower && to_upper)) {
    fail<InputError>(
        "{0} does not cover the domain: its {1} goes from {2:.10g} to {3:.10g}, and the domain's "
        "from {4:.10g} to {5:.10g}. 'origin' shifts a raster, 'stretch' scales it, extend = true "
        "repeats its edges, and 'outside' gives a value beyond them",
        request.file.string(), axis_letters[along], axis.lowest, axis.highest, request.lower[along],
        request.upper[along]);
  }
  if (from_lower) axis.lowest = -HUGE_VAL;
  if (to_upper) axis.highest = HUGE_VAL;
}

void keep_needed(RasterAxis& axis, const RasterRequest& request) {
  const std::vector<double>& nodes = axis.nodes;
  // A node that lies on the domain's edge, up to rounding, is the last that is needed.
  const double rounding = 1e-3 * std::min(request.lower_spacing[axis.along], nodes[1] - nodes[0]);
  keep_between(axis, request.lower[axis.along] + rounding, request.upper[axis.along] - rounding);
}

}  // namespace

RasterAxis RasterAxis::thinned(std::size_t step) const {
  RasterAxis fewer{along, {}, {}, lowest, highest};
  for (std::size_t n = 0; n < size() + step - 1; n += step) {
    fewer.nodes.push_back(nodes[std::min(n, size() - 1)]);
    fewer.indices.push_back(indices[std::min(n, size() - 1)]);
  }
  return fewer;
}

std::vector<RasterAxis> needed_stretches(const RasterFile& raster, const RasterRequest& request,
                                         int in_file) {
  if (in_file == 2 && raster.has_times) return {time_axis(raster, request)};
  const RasterAxis whole = whole_axis(raster, request, in_file);
  const int along = whole.along;
  const bool wraps = request.is_geographic && along == 0 && !raster.spans_domain;
  std::vector<RasterAxis> all = wraps ? around_the_globe(whole, request) : std::vector{whole};
  std::erase_if(all, [&](const RasterAxis& axis) {
    return request.is_partial &&
           (axis.highest <= request.lower[along] || axis.lowest >= request.upper[along]);
  });
  for (RasterAxis& axis : all) {
    cover_ends(axis, request);
    keep_needed(axis, request);
  }
  return all;
}

}  // namespace hugoniot
