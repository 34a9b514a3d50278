#include "io/images.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/agreement.hpp"
#include "base/present.hpp"
#include "io/picture_plane.hpp"
#include "io/vector_arrays.hpp"

namespace hugoniot {
namespace {

/// Returns each picture's variable, followed by its mask if it has one.
std::vector<NamedVariable> variables_of(const std::vector<Image>& images) {
  std::vector<NamedVariable> variables;
  for (const Image& image : images) {
    variables.push_back(image.variable);
    if (image.mask) variables.push_back({"", *image.mask});
  }
  return variables;
}

/// Returns the samples of the variables, and then their levels, on the root. Collective.
Columns sample_plane(const PicturePlane& plane, const Snapshot& snapshot,
                     const std::vector<NamedVariable>& variables) {
  Columns columns(variables.size() + 1);
  snapshot.gather(
      plane.size(), [&](Index i) { return plane.point(i).value_or(MeshPoint{}); }, variables,
      [&](Index /*first*/, const Samples& samples) {
        for (int column = 0; std::vector<double> & values : columns) {
          std::ranges::copy(samples.of(column++), std::back_inserter(values));
        }
      });
  return columns;
}

/// Returns a raster without values, which is blank outside the domain.
Raster outline_of(const PicturePlane& plane, std::span<const double> levels, bool shows_patches) {
  Raster raster{plane.columns(), {}};
  for (Index i = 0; i < plane.size(); ++i) {
    const std::optional<MeshPoint> point = plane.point(i);
    const bool is_solid = std::isnan(levels[i]);
    raster.blank.push_back(!point || is_solid);
    raster.solid.push_back(point && is_solid);
    if (!shows_patches) continue;
    raster.regions.push_back(
        point && !is_solid ? plane.patch_of(*point, static_cast<int>(levels[i])) : none);
  }
  return raster;
}

/// Leaves out what the mask hides, and what a logarithmic scale cannot show.
void blank_out(const Image& image, const std::vector<double>& mask, Raster& raster) {
  for (std::size_t n = 0; n < raster.values.size(); ++n) {
    const bool is_masked = image.mask && mask[n] != 0;
    if (is_masked || (image.scale.is_logarithmic && raster.values[n] < 0)) raster.blank[n] = true;
  }
}

/// Draws the dry cells as land, and leaves out the walls.
void show_land(const Water& water, std::span<const double> depth, std::span<const double> bed,
               Raster& raster) {
  // A film of rain would hide all the land.
  const double least = std::max(water.dry_depth, std::min(1e-3 * std::ranges::max(depth), 0.01));
  raster.land.resize(depth.size(), NAN);
  for (std::size_t n = 0; n < depth.size(); ++n) {
    if (depth[n] > least || raster.blank[n]) continue;
    raster.blank[n] = true;
    if (bed[n] < water.wall_height.value_or(HUGE_VAL)) raster.land[n] = bed[n];
  }
}

/// Returns a scale that diverges from the sea level, if the surface lies around that.
ColourScale scale_of_surface(const Water& water, const Raster& raster, ColourScale scale) {
  const double level = water.sea_level;
  if (scale.low) {
    if (*scale.low < level && level < present(scale.high)) scale.middle = level;
    return scale;
  }
  // A few cells at the shore are far higher than the waves at sea.
  const double largest = quantile_of(raster, 1, level);
  const double reach = std::max({quantile_of(raster, 0.995, level), largest / 20, 1e-9});
  const bool is_sea = quantile_of(raster, 0.05, level) <= 0.05 * reach;
  return is_sea ? ColourScale{level - reach, level + reach, false, level} : scale;
}

}  // namespace

void write_images(const RunFolder& folder, const Output& output, const Snapshot& snapshot,
                  int frame) {
  if (output.images.empty()) return;
  const Case& spec = snapshot.workspace().spec();
  const EquationSpec& equation = spec.equation;
  const PicturePlane plane(spec, snapshot.mesh());
  const bool has_land = equation.water && spec.domain.dim == 2;
  const int bed = has_land ? equation.column_of(equation.fields[0]) : 0;
  std::vector<NamedVariable> variables = variables_of(output.images);
  if (has_land) variables.insert(variables.begin(), {{"", 0}, {"", bed}});
  Columns columns = sample_plane(plane, snapshot, variables);
  mpi::on_root([&] {
    const Raster outline = outline_of(plane, columns.back(), output.show_patches);
    for (auto column = columns.begin() + (has_land ? 2 : 0); const Image& image : output.images) {
      Raster raster = outline;
      raster.values = std::move(*column++);
      blank_out(image, image.mask ? *column++ : std::vector<double>{}, raster);
      ColourScale scale = image.scale;
      if (has_land && image.variable.column < bed) {
        show_land(*equation.water, columns[0], columns[1], raster);
      }
      if (has_land && image.variable.name == "surface" && !scale.is_logarithmic) {
        scale = scale_of_surface(*equation.water, raster, scale);
      }
      const std::string title = fmt::format("{}    t = {:.6g}{}", image.variable.name,
                                            snapshot.time(), plane.place_in_words());
      const Canvas canvas = snapshot.mesh().domain().dim == 1
                                ? line_plot(title, plane.axis(0), raster, image.scale)
                                : colour_plot(title, plane.axis(0), plane.axis(1), raster, scale);
      canvas.save_png(folder.claim(file_names::image(image.name, frame)));
    }
  });
}

}  // namespace hugoniot
