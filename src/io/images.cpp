#include "io/images.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/agreement.hpp"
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
    raster.blank.push_back(!point);
    if (!shows_patches) continue;
    raster.regions.push_back(point ? plane.patch_of(*point, static_cast<int>(levels[i])) : none);
  }
  return raster;
}

}  // namespace

void write_images(const RunFolder& folder, const Output& output, const Snapshot& snapshot,
                  int frame) {
  if (output.images.empty()) return;
  const PicturePlane plane(snapshot.workspace().spec(), snapshot.mesh());
  Columns columns = sample_plane(plane, snapshot, variables_of(output.images));
  mpi::on_root([&] {
    const Raster outline = outline_of(plane, columns.back(), output.show_patches);
    for (auto column = columns.begin(); const Image& image : output.images) {
      Raster raster = outline;
      raster.values = std::move(*column++);
      for (Index i = 0; image.mask && i < plane.size(); ++i) {
        if ((*column)[i] != 0) raster.blank[i] = true;
      }
      if (image.mask) ++column;
      for (Index i = 0; image.scale.is_logarithmic && i < plane.size(); ++i) {
        if (raster.values[i] < 0) raster.blank[i] = true;
      }
      const std::string title = fmt::format("{}    t = {:.6g}{}", image.variable.name,
                                            snapshot.time(), plane.place_in_words());
      const Canvas canvas =
          snapshot.mesh().domain().dim == 1
              ? line_plot(title, plane.axis(0), raster, image.scale)
              : colour_plot(title, plane.axis(0), plane.axis(1), raster, image.scale);
      canvas.save_png(folder.claim(file_names::image(image.name, frame)));
    }
  });
}

}  // namespace hugoniot
