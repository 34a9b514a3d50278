#include "io/images.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/plot.hpp"

namespace hugoniot {
namespace {

/// Every cell along the axis, or one for each pixel if there are more.
int samples_along(const Domain& domain, int axis) {
  return std::min(domain.cells[axis], plot_pixels);
}

int sampled_cell(const Domain& domain, int axis, Index sample) {
  return static_cast<int>((2 * sample + 1) * domain.cells[axis] /
                          (2 * Index{samples_along(domain, axis)}));
}

std::vector<double> read_slice(const Snapshot& snapshot, int slot) {
  const Domain& domain = snapshot.mesh().domain();
  const Index columns = samples_along(domain, 0);
  std::vector<double> values;
  snapshot.sample(
      columns * samples_along(domain, 1),
      [&](Index i) {
        return snapshot.mesh().position_of({sampled_cell(domain, 0, i % columns),
                                            sampled_cell(domain, 1, i / columns),
                                            domain.cells[2] / 2});
      },
      [&](Index /*first*/, const Samples& samples) {
        values.insert(values.end(), samples.of(slot).begin(), samples.of(slot).end());
      });
  return values;
}

Canvas draw(const NamedVariable& variable, const Snapshot& snapshot) {
  const Domain& domain = snapshot.mesh().domain();
  std::string title = fmt::format("{}    t = {:.6g}", variable.name, snapshot.time());
  if (domain.dim == 3) {
    title +=
        fmt::format("    z = {:.6g}", snapshot.mesh().grid().cell_centre(2, domain.cells[2] / 2));
  }
  const std::vector<double> values = read_slice(snapshot, variable.slot);
  const Interval x{domain.lower[0], domain.upper[0]};
  if (domain.dim == 1) return line_plot(title, x, values);
  return colour_plot(title, x, {domain.lower[1], domain.upper[1]}, samples_along(domain, 0),
                     values);
}

}  // namespace

void write_images(const RunFolder& folder, const std::vector<NamedVariable>& variables,
                  const Snapshot& snapshot, int frame) {
  for (const NamedVariable& variable : variables) {
    draw(variable, snapshot).save_png(folder.claim(file_names::image(variable.name, frame)));
  }
}

}  // namespace hugoniot
