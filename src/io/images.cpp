#include "io/images.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/agreement.hpp"
#include "case/spacetime.hpp"
#include "io/plot.hpp"
#include "mesh/forest/location.hpp"

namespace hugoniot {
namespace {

/// The sample points of an image: the finest cells in the middle plane, or one per pixel if there
/// are more cells than pixels. The polynomials of elements are sampled more finely.
class Slice {
 public:
  explicit Slice(const Snapshot& snapshot)
      : domain_(snapshot.mesh().domain()), plane_(domain_.finest_cells(2) / 2) {
    // Black holes are shown at z = 0, where orbits usually lie.
    const auto& spacetime = snapshot.workspace().spec().spacetime;
    if (spacetime && !spacetime->punctures.empty()) plane_ = finest_cell_at(snapshot.mesh(), {})[2];
  }

  int columns() const { return samples_along(0); }
  Index size() const { return Index{columns()} * samples_along(1); }
  int plane() const { return plane_; }

  CellCoordinates cell(Index i) const {
    return {sampled(0, i % columns()), sampled(1, i / columns()), plane()};
  }

  MeshPoint spot(Index i) const {
    return {cell(i), {shift(0, i % columns()), shift(1, i / columns()), 0}};
  }

  /// Returns a label that identifies the patch that contains sample i.
  Index patch_of(Index i, int level) const {
    const int width = domain_.patch << (domain_.levels - level);
    const CellCoordinates at = cell(i);
    return Index{at[1] - at[1] % width} * domain_.finest_cells(0) + (at[0] - at[0] % width);
  }

 private:
  int samples_along(int axis) const {
    const Index in_cell = domain_.nodes > 1 && axis < domain_.dim ? 8 : 1;
    return static_cast<int>(std::min<Index>(in_cell * domain_.finest_cells(axis), plot_pixels));
  }

  double shift(int axis, Index sample) const {
    const double cells_in =
        (static_cast<double>(sample) + 0.5) * domain_.finest_cells(axis) / samples_along(axis);
    return cells_in - (sampled(axis, sample) + 0.5);
  }

  int sampled(int axis, Index sample) const {
    return static_cast<int>((2 * sample + 1) * domain_.finest_cells(axis) /
                            (2 * Index{samples_along(axis)}));
  }

  const Domain& domain_;
  int plane_;
};

Canvas draw(const std::string& name, const Snapshot& snapshot, const Raster& raster) {
  const Domain& domain = snapshot.mesh().domain();
  std::string title = fmt::format("{}    t = {:.6g}", name, snapshot.time());
  if (domain.dim == 3) {
    title += fmt::format("    z = {:.6g}", snapshot.mesh().grid().cell_centre(
                                               2, Slice(snapshot).plane(), domain.levels));
  }
  const Interval x{domain.lower[0], domain.upper[0]};
  if (domain.dim == 1) return line_plot(title, x, raster.values);
  return colour_plot(title, x, {domain.lower[1], domain.upper[1]}, raster);
}

}  // namespace

void write_images(const RunFolder& folder, const Output& output, const Snapshot& snapshot,
                  int frame) {
  if (output.images.empty()) return;
  const Slice slice(snapshot);
  std::vector<std::vector<double>> values(output.images.size());
  Raster raster{slice.columns(), {}, {}};
  snapshot.gather(
      slice.size(), [&](Index i) { return slice.spot(i); }, output.images,
      [&](Index first, const Samples& samples) {
        int column = 0;
        for (std::vector<double>& image : values) {
          std::ranges::copy(samples.of(column++), std::back_inserter(image));
        }
        for (Index i = 0; output.show_patches && i < samples.count; ++i) {
          raster.regions.push_back(
              slice.patch_of(first + i, static_cast<int>(samples.of(column)[i])));
        }
      });
  mpi::on_root([&] {
    for (std::size_t n = 0; n < values.size(); ++n) {
      const std::string& name = output.images[n].name;
      raster.values = std::move(values[n]);
      draw(name, snapshot, raster).save_png(folder.claim(file_names::image(name, frame)));
    }
  });
}

}  // namespace hugoniot
