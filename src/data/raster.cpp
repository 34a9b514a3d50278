#include "data/raster.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/gap_marks.hpp"
#include "data/units.hpp"

namespace hugoniot {
namespace {

constexpr std::string_view axis_letters = "xyz";

RasterFile open_raster(const RasterRequest& request) {
  if (auto raster = open_numpy(request)) return std::move(*raster);
  if (auto raster = open_netcdf(request.file, request.variable)) return std::move(*raster);
  TextLines lines(request.file);
  if (!request.variable.empty()) {
    fail<InputError>("'variable' chooses within a NetCDF file, and {} is text", lines.name());
  }
  if (auto raster = open_esri(lines, request)) return std::move(*raster);
  lines.rewind();
  return open_xyz(lines, request);
}

/// Returns the factor for the values: the case's `scale`, or else one that the units imply.
double factor_of_values(const Quantity& values, const RasterRequest& request) {
  if (request.scale) return *request.scale;
  const std::optional<double> to_si = factor_to_si(values.unit);
  const double factor = to_si.value_or(1) * (values.is_positive_down ? -1 : 1);
  const bool lacks_unit = to_si && !request.is_metric;
  if (!lacks_unit && (!values.is_positive_down || request.is_elevation)) return factor;
  fail<InputError>("the values in {} are {}; set scale = {} to convert them, or 1 to keep them",
                   request.file.string(),
                   lacks_unit ? "in " + quote(values.unit) : "positive downwards", factor);
}

/// Refuses a bed whose file gives an unknown unit, or has depths whose sign is unclear.
void check_elevation(const Quantity& quantity, const std::vector<double>& values,
                     const RasterRequest& request) {
  if (!request.is_elevation || request.scale) return;
  const Names words = words_of(quantity.unit);
  if (request.is_metric && !words.empty() && !is_metre(words[0]) && !factor_to_si(quantity.unit)) {
    fail<InputError>(
        "the values in {} are in {}, which is no known length; set scale to the factor that makes "
        "them metres",
        request.file.string(), quote(quantity.unit));
  }
  if (quantity.is_called_depth && !quantity.is_positive_down &&
      std::ranges::any_of(values, [](double value) { return value > 0; })) {
    const double size = factor_to_si(quantity.unit).value_or(1);
    fail<InputError>(
        "{} calls its values depths; set scale = {} if they are positive downwards, or {} if they "
        "are heights",
        request.file.string(), -size, size);
  }
}

double factor_of_axis(const Quantity& along, const RasterRequest& request, int axis) {
  if (request.stretch) return (*request.stretch)[axis];
  const std::optional<double> to_si = factor_to_si(along.unit);
  const bool lacks_unit =
      lower_case(along.unit).starts_with("degree") || (to_si && !request.is_metric);
  if (!lacks_unit && (!along.is_positive_down || request.is_by_depth)) return to_si.value_or(1);
  fail<InputError>(
      "the {} coordinates in {} are {}; give 'stretch' a factor for each axis that converts them "
      "to the domain's, or 1 to keep them",
      axis_letters[axis], request.file.string(),
      lacks_unit ? "in " + quote(along.unit) : "positive downwards");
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

/// One axis of a raster, in the domain's coordinates and in increasing order.
class RasterAxis {
 public:
  RasterAxis(const RasterFile& raster, const RasterRequest& request, int in_file)
      : request_(request),
        axis_(domain_axis(raster, request, in_file)),
        nodes_(raster.axes[in_file]) {
    const double factor = factor_of_axis(raster.of_axes[in_file], request, axis_);
    for (double& node : nodes_) node = (node - request.origin[axis_]) * factor;
    reversed_ = nodes_.size() > 1 && nodes_.front() > nodes_.back();
    if (reversed_) std::ranges::reverse(nodes_);
    const auto disordered = [](double a, double b) { return !std::isfinite(b - a) || b <= a; };
    if (nodes_.size() < 2 || std::ranges::adjacent_find(nodes_, disordered) != nodes_.end()) {
      fail<InputError>("{}: a raster needs two or more {} coordinates, in order",
                       request.file.string(), axis_letters[axis_]);
    }
    if (!request.extends && !raster.spans_domain) {
      check_cover(request.registration.value_or(raster.registration));
    }
    // A node that lies on the domain's edge, up to rounding, is the last that is needed.
    const double rounding = 1e-3 * std::min(request.lower_spacing[axis_], nodes_[1] - nodes_[0]);
    const auto above = std::ranges::upper_bound(nodes_, request.lower[axis_] + rounding);
    const auto last = std::ranges::lower_bound(nodes_, request.upper[axis_] - rounding);
    first_ = std::max<std::ptrdiff_t>(above - nodes_.begin() - 1, 0);
    count_ = std::min<std::size_t>(last - nodes_.begin() + 1, nodes_.size()) - first_;
  }

  int axis() const { return axis_; }
  std::size_t first_in_file() const { return reversed_ ? nodes_.size() - first_ - count_ : first_; }
  std::size_t count() const { return count_; }
  /// Returns the index of a needed node among those read from the file.
  std::size_t place_of(std::size_t node) const { return reversed_ ? count_ - 1 - node : node; }
  std::vector<double> needed() const { return {&nodes_[first_], &nodes_[first_] + count_}; }

 private:
  /// Checks that the raster reaches the centres of the domain's outermost cells.
  void check_cover(Registration registration) const {
    const double reach = registration == Registration::cell ? 0.5 : 0;
    const double low = nodes_.front() - reach * (nodes_[1] - nodes_[0]);
    const double high = nodes_.back() + reach * (nodes_.back() - nodes_[nodes_.size() - 2]);
    if (low <= request_.lower[axis_] + 0.501 * request_.lower_spacing[axis_] &&
        high >= request_.upper[axis_] - 0.501 * request_.upper_spacing[axis_]) {
      return;
    }
    fail<InputError>(
        "{0} does not cover the domain: its {1} goes from {2:.10g} to {3:.10g}, and the domain's "
        "from {4:.10g} to {5:.10g}. 'origin' shifts a raster, 'stretch' scales it, and extend = "
        "true repeats its edges",
        request_.file.string(), axis_letters[axis_], low, high, request_.lower[axis_],
        request_.upper[axis_]);
  }

  const RasterRequest& request_;
  int axis_;
  std::vector<double> nodes_;
  bool reversed_ = false;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

void check_holes(const Lattice& lattice, std::size_t axes, const RasterRequest& request) {
  const auto is_hole = [](double value) { return !std::isfinite(value); };
  const auto hole = std::ranges::find_if(lattice.values, is_hole);
  if (hole == lattice.values.end()) return;
  Names place;
  std::size_t rest = hole - lattice.values.begin();
  for (std::size_t axis = 0; axis < axes; rest /= lattice.axes[axis++].size()) {
    place.push_back(fmt::format("{} = {:.10g}", axis_letters[axis],
                                lattice.axes[axis][rest % lattice.axes[axis].size()]));
  }
  fail<InputError>(
      "{} has holes inside the domain: no data at {} of the nodes that it needs, the first at {}. "
      "Fill them, or keep the domain clear of them. If a value such as -9999 is true, give another "
      "'gap_mark'",
      request.file.string(), std::ranges::count_if(lattice.values, is_hole), join(place));
}

}  // namespace

int axis_named(const std::string& word) {
  static const std::array<Names, 3> words{
      {{"x", "lon", "long", "longitude", "east", "easting", "eastings", "rechtswert",
        "projection_x_coordinate", "grid_longitude", "degrees_east", "degree_east", "degrees_e",
        "degree_e", "degreese", "degreee"},
       {"y", "lat", "latitude", "north", "northing", "northings", "hochwert",
        "projection_y_coordinate", "grid_latitude", "degrees_north", "degree_north", "degrees_n",
        "degree_n", "degreesn", "degreen"},
       {"z", "depth", "height", "altitude"}}};
  for (int axis = 0; axis < 3; ++axis) {
    if (find_name(words[axis], lower_case(word)) >= 0) return axis;
  }
  return -1;
}

Lattice read_raster(const RasterRequest& request) {
  const RasterFile raster = open_raster(request);
  if (std::ssize(raster.axes) > request.dim) {
    fail<InputError>("{} has {} axes, but the domain has {}", request.file.string(),
                     raster.axes.size(), request.dim);
  }
  Lattice lattice;
  lattice.is_stepwise = raster.is_stepwise;
  Window window;
  std::vector<RasterAxis> axes;
  for (int axis = 0; axis < std::ssize(raster.axes); ++axis) {
    axes.emplace_back(raster, request, axis);
    lattice.axes[axes[axis].axis()] = axes[axis].needed();
    window.first[axis] = axes[axis].first_in_file();
    window.count[axis] = axes[axis].count();
  }
  if (window.size() > most_raster_nodes) {
    fail<InputError>("{} has {} nodes inside the domain, over the limit of {}",
                     request.file.string(), window.size(), most_raster_nodes);
  }
  const double factor = factor_of_values(raster.of_values, request);
  std::vector<double> stored = raster.read(window);
  blank_gap_marks(stored, window.count, request.gap_mark);
  check_elevation(raster.of_values, stored, request);
  lattice.values.resize(stored.size());
  for (std::size_t n = 0; n < stored.size(); ++n) {
    std::size_t place = 0;
    for (std::size_t axis = 0, stride = 1; axis < axes.size(); stride *= window.count[axis++]) {
      place += axes[axis].place_of(n / stride % window.count[axis]) * stride;
    }
    lattice.values[n] = stored[place] * factor;
  }
  check_holes(lattice, axes.back().axis() + 1, request);
  return lattice;
}

}  // namespace hugoniot
