#include "io/picture_plane.hpp"

#include <fmt/format.h>

#include <numbers>
#include <numeric>

#include "case/coordinates.hpp"
#include "case/spacetime.hpp"

namespace hugoniot {

using std::numbers::pi;

PicturePlane::PicturePlane(const Case& spec, const Mesh& mesh)
    : mesh_(mesh),
      domain_(mesh.domain()),
      plane_(domain_.finest_cells(2) / 2),
      samples_cells_(domain_.dim == 1 || (!is_bent() && domain_.chart.logarithmic == 0)) {
  // Black holes are shown at z = 0, where orbits usually lie.
  if (spec.spacetime && !spec.spacetime->punctures.empty()) plane_ = finest_cell_at(mesh, {})[2];
  const Position middle{0, std::midpoint(domain_.lower[1], domain_.upper[1]), 0};
  for (int axis = 0; axis < 2; ++axis) {
    const bool is_map = domain_.chart.system == System::geographic;
    axes_[axis] = {{domain_.lower[axis], domain_.upper[axis]},
                   meaning_of_axis(domain_.chart, axis).substr(0, 3),
                   is_map ? domain_.length_of_unit(axis, middle) : 1,
                   domain_.dim == 1 && domain_.chart.is_logarithmic(axis)};
    const Index in_cell = domain_.nodes > 1 && axis < domain_.dim ? 8 : 1;
    counts_[axis] =
        static_cast<int>(std::min<Index>(in_cell * domain_.finest_cells(axis), plot_pixels));
  }
  if (const auto& window = spec.output.window) {
    const auto& [lower, upper] = *window;
    for (int axis = 0; axis < 2; ++axis) axes_[axis].range = {lower[axis], upper[axis]};
    plane_ = finest_cell_at(mesh, {lower[0], lower[1], std::midpoint(lower[2], upper[2])})[2];
    samples_cells_ = false;
  }
  if (is_bent()) frame_sector();
  if (!samples_cells_) counts_ = pixels_of_plot(axes_[0], axes_[1]);
}

/// A sector's extremes lie at its corners, and where its arcs cross the picture's axes.
void PicturePlane::frame_sector() {
  const bool is_polar = domain_.chart.system == System::polar;
  axes_ = {{{{HUGE_VAL, -HUGE_VAL}, is_polar ? "x" : "R"},
            {{HUGE_VAL, -HUGE_VAL}, is_polar ? "y" : "z"}}};
  const double first = std::floor(domain_.lower[1] / (pi / 2));
  for (int quarter = 0; quarter <= 5; ++quarter) {
    const double angle = std::clamp((first + quarter) * pi / 2, domain_.lower[1], domain_.upper[1]);
    for (const double radius : {domain_.lower[0], domain_.upper[0]}) {
      for (int axis = 0; axis < 2; ++axis) {
        const double x = radius * ((axis == 0) == is_polar ? std::cos(angle) : std::sin(angle));
        Interval& range = axes_[axis].range;
        range = {std::min(range.low, x), std::max(range.high, x)};
      }
    }
  }
}

std::string PicturePlane::place_in_words() const {
  if (domain_.dim < 3) return "";
  return fmt::format("    {} = {:.6g}", meaning_of_axis(domain_.chart, 2),
                     mesh_.grid().cell_centre(2, plane_, domain_.levels));
}

std::optional<MeshPoint> PicturePlane::point(Index sample) const {
  const std::array<Index, 2> along{sample % columns(), sample / columns()};
  MeshPoint found{{0, 0, plane_}};
  Position shown{};
  for (int axis = 0; axis < 2; ++axis) {
    const double middle = static_cast<double>(along[axis]) + 0.5;
    const int cells = domain_.finest_cells(axis);
    found.finest_cell[axis] =
        static_cast<int>((2 * along[axis] + 1) * cells / (2 * Index{counts_[axis]}));
    found.shift[axis] = middle * cells / counts_[axis] - (found.finest_cell[axis] + 0.5);
    shown[axis] = std::lerp(axes_[axis].range.low, axes_[axis].range.high, middle / counts_[axis]);
  }
  return samples_cells_ ? found : under_pixel(shown);
}

std::optional<MeshPoint> PicturePlane::under_pixel(Position shown) const {
  Position x = shown;
  if (is_bent()) {
    const bool is_polar = domain_.chart.system == System::polar;
    const double angle = is_polar ? std::atan2(shown[1], shown[0]) : std::atan2(shown[0], shown[1]);
    x = {std::hypot(shown[0], shown[1]),
         angle + 2 * pi * std::ceil((domain_.lower[1] - angle) / (2 * pi)), 0};
  }
  for (int axis = 0; axis < 2; ++axis) {
    if (x[axis] < domain_.lower[axis] || x[axis] > domain_.upper[axis]) return std::nullopt;
  }
  x[2] = domain_.lower[2];
  MeshPoint found = mesh_point_at(mesh_, x);
  found.finest_cell[2] = plane_;
  found.shift[2] = 0;
  return found;
}

Index PicturePlane::patch_of(const MeshPoint& point, int level) const {
  const int width = domain_.patch << (domain_.levels - level);
  const CellCoordinates& at = point.finest_cell;
  return Index{at[1] - at[1] % width} * domain_.finest_cells(0) + (at[0] - at[0] % width);
}

}  // namespace hugoniot
