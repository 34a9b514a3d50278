#include "mesh/forest/numbering.hpp"

#include "kernels/numerics/gauss.hpp"

namespace hugoniot {
namespace {

NumberedCell cell_of(const Mesh& mesh, const Patch& patch, Address start, const Coordinates& at) {
  const Domain& domain = mesh.domain();
  NumberedCell result{start + mesh.offset(at), {}, patch.level};
  const GaussRule rule(domain.nodes);
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double to_node = 0.5 + rule.shift((at[axis] + rule.size * domain.patch) % rule.size);
    result.centre[axis] =
        mesh.grid().coordinate(axis, patch.first_cell[axis] + at[axis] + to_node, patch.level);
  }
  return result;
}

}  // namespace

NumberedCell numbered_cell(const Mesh& mesh, Index number) {
  const Domain& domain = mesh.domain();
  const Patch& patch = mesh.patches()[number / domain.patch_cells()];
  const auto within = static_cast<int>(number % domain.patch_cells());
  const int edge = domain.patch;
  return cell_of(mesh, patch, patch.start,
                 {within % edge, within / edge % edge, within / edge / edge});
}

BoundarySlab slab_of_ghost(const Mesh& mesh, Index number) {
  const Domain& domain = mesh.domain();
  const Index side = number / mesh.slab_shape().cells();
  return {static_cast<int>(side / 2 / domain.dim), static_cast<int>(side % (2 * domain.dim))};
}

NumberedCell numbered_ghost(const Mesh& mesh, Index number, const Patch& row) {
  const int side = slab_of_ghost(mesh, number).side;
  return cell_of(
      mesh, row, row.beyond[side],
      mesh.slab_shape().cell(side, static_cast<int>(number % mesh.slab_shape().cells())));
}

}  // namespace hugoniot
