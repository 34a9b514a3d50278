#include "mesh/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hugoniot {
namespace {

Grid grid_of(const Domain& domain) {
  Grid grid{};
  for (int axis = 0; axis < 3; ++axis) {
    grid.centre[axis] = std::midpoint(domain.lower[axis], domain.upper[axis]);
    grid.spacing[axis] = domain.spacing(axis);
    grid.inverse_spacing[axis] = 1 / domain.spacing(axis);
    grid.cells[axis] = domain.cells[axis];
  }
  return grid;
}

CellCoordinates first_cell_of(const Patch& patch) { return std::to_array(patch.first_cell); }

}  // namespace

MeshSize mesh_size(const Domain& domain, int ghost_width) {
  MeshSize size{.patches = domain.cell_count() / domain.patch_cells()};
  size.blocks = size.patches;
  const int slabs_per_block = domain.patch / ghost_width;
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double slabs = domain.periodic[axis] ? 0 : 2 * size.patches / domain.patches_along(axis);
    size.slabs += slabs;
    size.blocks += std::ceil(slabs / slabs_per_block);
  }
  return size;
}

Mesh::Mesh(const Domain& domain, int unknowns, int ghost_width)
    : domain_(domain),
      unknowns_(unknowns),
      ghost_width_(ghost_width),
      grid_(grid_of(domain)),
      forest_(Forest::uniform(
          domain.dim, {domain.patches_along(0), domain.patches_along(1), domain.patches_along(2)},
          domain.periodic)) {
  const std::vector<Leaf> leaves = forest_->leaves();
  build_table(leaves);
  for (int axis = 0; axis < domain.dim; ++axis) place_slabs(leaves, axis);
  by_place_.resize(patches_.size());
  std::iota(by_place_.begin(), by_place_.end(), 0);
  std::ranges::sort(by_place_, {}, [this](int patch) { return first_cell_of(patches_[patch]); });
}

Index Mesh::stride(int axis) const { return axis == 0 ? 1 : domain_.patch * stride(axis - 1); }

void Mesh::build_table(const std::vector<Leaf>& leaves) {
  patches_.reserve(leaves.size());
  for (const Leaf& leaf : leaves) {
    Patch patch{
        .start = block_start(blocks_++), .beyond = {}, .first_cell = {}, .level = leaf.level};
    for (int axis = 0; axis < domain_.dim; ++axis) {
      patch.first_cell[axis] = leaf.position[axis] * domain_.patch;
      // Coordinate -1 is the lower neighbour's last, and the one past our last is the upper's 0.
      const Index across = domain_.patch * stride(axis);
      const int lower = side_of(axis, false);
      const int upper = side_of(axis, true);
      patch.beyond[lower] = block_start(leaf.neighbours[lower]) + across;
      patch.beyond[upper] = block_start(leaf.neighbours[upper]) - across;
    }
    patches_.push_back(patch);
  }
}

/// Points the sides that have no neighbour at slabs, which are stacked along the axis in new
/// blocks.
void Mesh::place_slabs(const std::vector<Leaf>& leaves, int axis) {
  int layer = domain_.patch;
  for (int patch = 0; patch < std::ssize(leaves); ++patch) {
    for (const bool upper : {false, true}) {
      const int side = side_of(axis, upper);
      if (leaves[patch].neighbours[side] != Leaf::no_neighbour) continue;
      if (layer + ghost_width_ > domain_.patch) {
        ++blocks_;
        layer = 0;
      }
      const int first_ghost = upper ? domain_.patch : -ghost_width_;
      patches_[patch].beyond[side] =
          block_start(blocks_ - 1) + (layer - first_ghost) * stride(axis);
      slabs_.push_back({patch, side});
      layer += ghost_width_;
    }
  }
}

Mesh::Cell Mesh::cell_of(const Patch& patch, Index start, const Coordinates& at) const {
  Cell result{start + offset(at), {}, patch.level};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    result.centre[axis] = grid_.cell_centre(axis, patch.first_cell[axis] + at[axis]);
  }
  return result;
}

Mesh::Cell Mesh::cell(Index number) const {
  const Patch& patch = patches_[number / domain_.patch_cells()];
  const auto within = static_cast<int>(number % domain_.patch_cells());
  const int edge = domain_.patch;
  return cell_of(patch, patch.start, {within % edge, within / edge % edge, within / edge / edge});
}

Mesh::Cell Mesh::ghost(Index number) const {
  const BoundarySlab slab = slabs_[number / slab_shape().cells()];
  const Patch& patch = patches_[slab.patch];
  return cell_of(patch, patch.beyond[slab.side],
                 slab_shape().cell(slab.side, static_cast<int>(number % slab_shape().cells())));
}

Index Mesh::position_of(const CellCoordinates& cell) const {
  Coordinates within{};
  CellCoordinates first{};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    within[axis] = cell[axis] % domain_.patch;
    first[axis] = cell[axis] - within[axis];
  }
  const int patch = *std::ranges::lower_bound(by_place_, first, {},
                                              [this](int i) { return first_cell_of(patches_[i]); });
  return patches_[patch].start + offset(within);
}

Index Mesh::position_at(const Position& point) const {
  // So that rounding does not decide on which side of a face a point lies.
  constexpr double nudge = 1e-6;
  CellCoordinates cell{};
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const double cells_in = (point[axis] - domain_.lower[axis]) / domain_.spacing(axis) + nudge;
    cell[axis] = std::clamp(static_cast<int>(cells_in), 0, domain_.cells[axis] - 1);
  }
  return position_of(cell);
}

}  // namespace hugoniot
