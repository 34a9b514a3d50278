#include "data/warp.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"

namespace hugoniot {
namespace {

std::string system_of_domain(const RasterRequest& request) {
  return request.is_geographic ? degrees_system : request.system_of_domain;
}

/// Returns the rectangle around the images of a grid of points in `box`.
Rectangle image_of(const Rectangle& box, const auto& map) {
  constexpr int intervals = 64;
  Rectangle image = Rectangle::nowhere();
  for (int j = 0; j <= intervals; ++j) {
    for (int i = 0; i <= intervals; ++i) {
      const auto [x, y] = map(box.lower[0] + box.width(0) * i / intervals,
                              box.lower[1] + box.width(1) * j / intervals);
      if (std::isfinite(x + y)) image.include(x, y);
    }
  }
  return image;
}

/// A curved edge bulges a little between the points that were mapped.
Rectangle with_margin(const Rectangle& box) {
  const double x = 1e-3 * box.width(0);
  const double y = 1e-3 * box.width(1);
  return {{box.lower[0] - x, box.lower[1] - y}, {box.upper[0] + x, box.upper[1] + y}};
}

double near_longitude(double longitude, double middle) {
  return middle + std::remainder(longitude - middle, 360.0);
}

Rectangle corners_of(const RasterRequest& request) {
  return {{request.lower[0], request.lower[1]}, {request.upper[0], request.upper[1]}};
}

}  // namespace

std::optional<Warp> Warp::between(const RasterFile& raster, const RasterRequest& request) {
  const bool is_map = raster.axes.size() > 1 && raster.directions[1] == 1 && !request.stretch;
  if (!is_map || raster.system.empty() || system_of_domain(request).empty()) return std::nullopt;
  // A geographic domain is a sphere, which has no datum.
  const bool has_degrees = raster.system == degrees_system || MapSystem(raster.system).has_degrees;
  if (has_degrees && request.is_geographic) return std::nullopt;
  Warp warp(request, raster.system, has_degrees);
  const auto stays = [&](const std::array<double, 2>& point) {
    const auto [x, y] = warp.to_source(point[0], point[1]);
    return std::hypot(x - point[0], y - point[1]) < 1e-3 * request.lower_spacing[0];
  };
  const Rectangle corners = corners_of(request);
  if (stays(corners.lower) && stays(corners.upper)) return std::nullopt;
  return warp;
}

Warp::Warp(const RasterRequest& request, const std::string& source, bool has_degrees)
    : request_(request), in_source_(request), transform_(system_of_domain(request), source) {
  middle_ = {std::midpoint(request.lower[0], request.upper[0]),
             std::midpoint(request.lower[1], request.upper[1])};
  const Vector3 middle = transform_.forward(middle_[0], middle_[1]);
  middle_in_source_ = {middle[0], middle[1]};
  in_source_.is_geographic = has_degrees;
  in_source_.system_of_domain = "";
  in_source_.is_partial = true;
  in_source_.origin[0] = in_source_.origin[1] = 0;
  // Far from its zone a projection is useless, so a map within the globe is taken as a whole.
  const Rectangle box = request.is_geographic
                            ? Rectangle{}
                            : with_margin(image_of(corners_of(request), [&](double x, double y) {
                                return to_source(x, y);
                              }));
  for (int axis = 0; axis < 2; ++axis) {
    in_source_.lower[axis] = box.lower[axis];
    in_source_.upper[axis] = box.upper[axis];
    in_source_.lower_spacing[axis] = in_source_.upper_spacing[axis] = 0;
  }
}

std::array<double, 2> Warp::to_source(double x, double y) const {
  const Vector3 found = transform_.forward(x + request_.origin[0], y + request_.origin[1]);
  return {in_source_.is_geographic ? near_longitude(found[0], middle_in_source_[0]) : found[0],
          found[1]};
}

std::array<double, 2> Warp::to_domain(double x, double y) const {
  const Vector3 found = transform_.backward(x, y);
  return {(request_.is_geographic ? near_longitude(found[0], middle_[0]) : found[0]) -
              request_.origin[0],
          found[1] - request_.origin[1]};
}

Coverage Warp::in_domain(const Coverage& own) const {
  if (own.box.is_empty()) return own;
  const Rectangle box = image_of(own.box, [&](double x, double y) { return to_domain(x, y); });
  const double x = std::midpoint(own.box.lower[0], own.box.upper[0]);
  const double y = std::midpoint(own.box.lower[1], own.box.upper[1]);
  const auto centre = to_domain(x, y);
  const auto east = to_domain(x + own.spacing[0], y);
  const auto north = to_domain(x, y + own.spacing[1]);
  const auto spacing = [&](int axis) {
    return std::hypot(east[axis] - centre[axis], north[axis] - centre[axis]);
  };
  return {with_margin(box).within(corners_of(request_)), {spacing(0), spacing(1)}};
}

/// Projects the nodes of a row. A projection is so smooth that most of them can be interpolated.
void Warp::find_row(double y, const std::vector<double>& xs, std::array<double, 2>* places) const {
  const auto fill = [&](const auto& self, std::size_t low, std::size_t high) -> void {
    if (high - low < 2) return;
    const auto on_line = [&](std::size_t n, int axis) {
      const double share = static_cast<double>(n - low) / static_cast<double>(high - low);
      return std::lerp(places[low][axis], places[high][axis], share);
    };
    const std::size_t middle = std::midpoint(low, high);
    const auto [east, north] = places[middle] = to_source(xs[middle], y);
    const double spacing =
        std::hypot(places[high][0] - places[low][0], places[high][1] - places[low][1]) /
        static_cast<double>(high - low);
    if (std::hypot(east - on_line(middle, 0), north - on_line(middle, 1)) < 1e-3 * spacing) {
      for (std::size_t n = low + 1; n < high; ++n) places[n] = {on_line(n, 0), on_line(n, 1)};
      return;
    }
    self(self, low, middle);
    self(self, middle, high);
  };
  constexpr std::size_t longest = 256;
  places[0] = to_source(xs[0], y);
  for (std::size_t low = 0; low + 1 < xs.size(); low += longest) {
    const std::size_t high = std::min(low + longest, xs.size() - 1);
    places[high] = to_source(xs[high], y);
    fill(fill, low, high);
  }
}

Tile Warp::resampled(const Mosaic& source, const Rectangle& box, const CellSize& cells) const {
  Tile tile;
  Lattice& lattice = tile.lattice;
  lattice.is_stepwise = source.tiles[0].lattice.is_stepwise;
  lattice.axes[2] = source.tiles[0].lattice.axes[2];
  if (box.width(0) / cells[0] * box.width(1) / cells[1] *
          static_cast<double>(lattice.axes[2].size()) >
      most_raster_nodes) {
    fail<InputError>("{} would have over {} nodes on the domain's map, which is the limit",
                     request_.file.string(), most_raster_nodes);
  }
  for (int axis = 0; axis < 2; ++axis) {
    const double origin = request_.lower[axis];
    const auto first = static_cast<int>((box.lower[axis] - origin) / cells[axis] + 1e-6);
    const auto end = static_cast<int>(std::ceil((box.upper[axis] - origin) / cells[axis] - 1e-6));
    lattice.axes[axis].clear();
    for (int n = first; n < std::max(end, first + 1); ++n) {
      lattice.axes[axis].push_back(origin + (n + 0.5) * cells[axis]);
    }
    if (box.lower[axis] > origin) tile.box.lower[axis] = box.lower[axis];
    if (box.upper[axis] < request_.upper[axis]) tile.box.upper[axis] = box.upper[axis];
  }
  std::vector<double> entries;
  source.append_to(entries);
  const MosaicView view(entries.data());
  const auto& [xs, ys, zs] = lattice.axes;
  lattice.values.resize(xs.size() * ys.size() * zs.size());
  std::vector<std::array<double, 2>> places(xs.size());
  for (std::size_t j = 0; j < ys.size(); ++j) {
    find_row(ys[j], xs, places.data());
    for (std::size_t k = 0; k < zs.size(); ++k) {
      for (std::size_t to = (k * ys.size() + j) * xs.size(); const auto& [x, y] : places) {
        lattice.values[to++] = std::isfinite(x + y) ? view.at(x, y, zs[k]) : NAN;
      }
    }
  }
  return tile;
}

}  // namespace hugoniot
