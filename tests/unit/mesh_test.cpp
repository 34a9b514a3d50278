#include "mesh/forest/mesh.hpp"
#include "mesh/forest/location.hpp"
#include "mesh/forest/numbering.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

namespace hugoniot {
namespace {

constexpr int unknowns = 3;

Mesh uniform_mesh(const Domain& domain, int ghost_width) {
  return {domain, {{unknowns}, ghost_width}, Forest::uniform(domain)};
}

Domain random_domain(std::mt19937& random) {
  Domain domain;
  domain.dim = 1 + static_cast<int>(random() % 3);
  domain.patch = 4 + static_cast<int>(random() % 4);
  const int tree_width = 1 << random() % 2;
  for (int axis = 0; axis < domain.dim; ++axis) {
    domain.cells[axis] = domain.patch * tree_width * static_cast<int>(1 + random() % 3);
    domain.upper[axis] = domain.cells[axis];
    domain.periodic[axis] = random() % 2 == 0;
  }
  return domain;
}

/// Follows the table beyond one side, and returns the positions that lie in slabs.
std::vector<Address> check_side(const Mesh& mesh, const Patch& patch, int side) {
  const Domain& domain = mesh.domain();
  const int axis = side / 2;
  std::vector<Address> in_slabs;
  for (int number = 0; number < mesh.slab_shape().cells(); ++number) {
    const Coordinates at = mesh.slab_shape().cell(side, number);
    const Address position =
        patch.beyond[side] + at[0] + domain.patch * (at[1] + domain.patch * at[2]);
    CellCoordinates cell{};
    for (int d = 0; d < 3; ++d) cell[d] = patch.first_cell[d] + at[d];
    if (domain.periodic[axis]) cell[axis] = (cell[axis] + domain.cells[axis]) % domain.cells[axis];
    if (cell[axis] < 0 || cell[axis] >= domain.cells[axis]) {
      in_slabs.push_back(position);
    } else {
      EXPECT_EQ(position, find_cell(mesh, cell).position);
    }
  }
  return in_slabs;
}

void check_slabs_are_apart(const Mesh& mesh, const std::vector<Address>& ghosts) {
  const Index patch_cells = mesh.domain().patch_cells();
  EXPECT_EQ(std::set(ghosts.begin(), ghosts.end()).size(), ghosts.size());
  EXPECT_EQ(ghosts.size(), mesh.slabs().size() * mesh.slab_shape().cells());
  for (const Address position : ghosts) {
    EXPECT_GE(position.block, std::ssize(mesh.patches()));
    EXPECT_LT(position.block, mesh.tables().blocks);
    EXPECT_GE(position.cell, 0);
    EXPECT_LT(position.cell, patch_cells);
  }
}

TEST(Mesh, TheTableLeadsToTheNeighbourOrToASlabOfItsOwn) {
  std::mt19937 random(2);
  for (int round = 0; round < 60; ++round) {
    const Domain domain = random_domain(random);
    const int ghost_width = 1 + round % 2;
    const Mesh mesh = uniform_mesh(domain, ghost_width);
    std::vector<Address> ghosts;
    for (const Patch& patch : mesh.patches()) {
      for (int side = 0; side < 2 * domain.dim; ++side) {
        for (const Address position : check_side(mesh, patch, side)) ghosts.push_back(position);
      }
    }
    check_slabs_are_apart(mesh, ghosts);
    EXPECT_EQ(uniform_mesh_size(domain, ghost_width).blocks, mesh.tables().blocks);
  }
}

TEST(Mesh, EveryCellIsFoundAtItsCentre) {
  std::mt19937 random(3);
  for (int round = 0; round < 20; ++round) {
    const Mesh mesh = uniform_mesh(random_domain(random), 1);
    ASSERT_EQ(mesh.cell_count(), mesh.domain().cell_count());
    for (Index number = 0; number < mesh.cell_count(); ++number) {
      const NumberedCell cell = numbered_cell(mesh, number);
      ASSERT_EQ(find_cell(mesh, finest_cell_at(mesh, cell.centre)).position, cell.position);
    }
  }
}

TEST(Mesh, PositionsPass32Bits) {
  Domain domain;
  domain.dim = 3;
  domain.cells = {2048, 2048, 1024};
  domain.patch = 64;
  const Mesh mesh = uniform_mesh(domain, 2);
  EXPECT_EQ(mesh.cell_count(), Index{1} << 32);
  const Index last = mesh.cell_count() - 1;
  EXPECT_EQ(numbered_cell(mesh, last).position.word(unknowns * 64 * 64 * 64),
            unknowns * (last + 1) - (unknowns - 1) * Index{64 * 64 * 64} - 1);
  EXPECT_EQ(find_cell(mesh, {2047, 2047, 1023}).position, numbered_cell(mesh, last).position);
}

}  // namespace
}  // namespace hugoniot
