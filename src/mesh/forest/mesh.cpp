#include "mesh/forest/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/mpi.hpp"
#include "case/metric_tables.hpp"

namespace hugoniot {
namespace {

/// Returns a bound on the sum of the inverse lengths of a patch's cells, as if they were on the
/// coarsest level. Along each axis, the shortest cell lies at a corner.
double most_inverse_lengths(const Domain& domain, const Grid& grid, const Patch& patch) {
  Position most{};
  for (int corner = 0; corner < (domain.metric ? 1 << domain.dim : 1); ++corner) {
    Coordinates cell{};
    for (int axis = 0; axis < domain.dim; ++axis) {
      cell[axis] = patch.first_cell[axis] + child_bit(corner, axis) * (domain.patch - 1);
    }
    const CellMetric metric(grid, patch.level, cell, {domain.chart});
    for (int axis = 0; axis < domain.dim; ++axis) {
      most[axis] =
          std::max(most[axis], grid.inverse_spacing[axis] * metric.inverse_length_factor(axis));
    }
  }
  return most[0] + most[1] + most[2];
}

}  // namespace

Grid grid_of(const Domain& domain) {
  Grid grid{};
  for (int axis = 0; axis < 3; ++axis) {
    grid.centre[axis] = std::midpoint(domain.lower[axis], domain.upper[axis]);
    grid.spacing[axis] = domain.spacing(axis);
    grid.inverse_spacing[axis] = 1 / domain.spacing(axis);
    grid.cells[axis] = domain.cells[axis];
    grid.is_periodic[axis] = domain.periodic[axis];
    grid.lower[axis] = domain.lower[axis];
    grid.growth[axis] = domain.growth(axis);
  }
  grid.cell_volume = domain.cell_volume();
  if (domain.metric) domain.metric->enter_in(grid);
  grid.levels = domain.levels;
  return grid;
}

MeshSize uniform_mesh_size(const Domain& domain, int ghost_width) {
  MeshSize size{.patches = domain.cell_count() / domain.patch_cells()};
  size.blocks = size.patches;
  size.table_bytes = size.patches * sizeof(Patch);
  const int slabs_per_block = domain.patch / ghost_width;
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double slabs = domain.periodic[axis] ? 0 : 2 * size.patches / domain.patches_along(axis);
    size.table_bytes += slabs * sizeof(BoundarySlab);
    size.blocks += std::ceil(slabs / slabs_per_block);
  }
  return size;
}

Mesh::Mesh(const Domain& domain, const Stencil& stencil, std::unique_ptr<Forest> forest)
    : domain_(domain),
      stencil_(stencil),
      grid_(grid_of(domain)),
      forest_(std::move(forest)),
      leaves_(domain, forest_->leaves(), forest_->find_ghosts()),
      tables_(lay_out(domain, stencil, leaves_)) {
  const std::vector<Index> partition = forest_->partition();
  patches_before_ = partition[mpi::rank()];
  all_patches_ = partition.back();
  for (const Patch& patch : patches()) {
    grid_.finest_in_use = std::max(grid_.finest_in_use, patch.level);
    const double sum = most_inverse_lengths(domain, grid_, patch);
    grid_.most_on_coarsest = std::max(grid_.most_on_coarsest, sum);
    grid_.most_inverse_lengths = std::max(grid_.most_inverse_lengths, std::ldexp(sum, patch.level));
  }
  std::vector<double> most{1.0 * grid_.finest_in_use, grid_.most_on_coarsest,
                           grid_.most_inverse_lengths};
  mpi::reduce(most, MPI_MAX);
  grid_.finest_in_use = static_cast<int>(most[0]);
  grid_.most_on_coarsest = most[1];
  grid_.most_inverse_lengths = most[2];
}

MeshSize Mesh::size() const {
  MeshSize size{static_cast<double>(patches().size()), static_cast<double>(tables_.blocks),
                static_cast<double>(tables_.bytes() + all_register_bytes())};
  const Route& widest = tables_.halos.back().route;
  // With messages, the sweeps have a second table of patches, in which the skeleton comes first.
  if (!widest.empty()) size.table_bytes += size.patches * sizeof(Patch);
  size.message_bytes = static_cast<double>(widest.sent_bytes() + widest.received_bytes());
  return size;
}

std::size_t Mesh::lasting_message_bytes() const {
  const Route& widest = tables_.halos.back().route;
  return std::max<std::size_t>(2 * widest.sent_bytes() + 2 * widest.received_bytes(),
                               tables_.blocks * record_bytes() / 8);
}

std::vector<Index> Mesh::patches_by_level() const {
  std::vector<Index> counts(domain_.levels + 1);
  for (const Patch& patch : patches()) ++counts[patch.level];
  mpi::reduce(counts, MPI_SUM);
  return counts;
}

}  // namespace hugoniot
