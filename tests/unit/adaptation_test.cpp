// Seeded property tests of adaptive meshes and of what passes between their levels.
#include "mesh/forest/adaptation.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "device/host/host.hpp"
#include "emulated_groups.hpp"
#include "kernels/amr/jump.hpp"
#include "kernels/amr/transfer.hpp"
#include "stepping/resident_tables.hpp"

namespace hugoniot {

template <int Dim, class Real>
struct AtRest {
  using State = Vector<Real, 1>;
  static constexpr Variable unknowns[] = {scalar("u")};

  static Real max_speed(const State& /*q*/, int /*axis*/) { return 0; }
};

namespace {

constexpr int edge = 4;

struct NoFields {};

Mesh random_coarse_mesh(std::mt19937& random, int dim, bool may_wrap) {
  Domain domain;
  domain.dim = dim;
  domain.patch = edge;
  domain.levels = 3;
  const int tree_width = 1 << random() % 2;
  for (int axis = 0; axis < dim; ++axis) {
    domain.cells[axis] = edge * tree_width * static_cast<int>(1 + random() % 2);
    domain.periodic[axis] = may_wrap && random() % 2 == 0;
  }
  return {domain, {{1}, 2}, Forest::uniform(domain)};
}

std::optional<Adaptation> adapt_at_random(std::mt19937& random, const Mesh& mesh) {
  std::vector<Bits> tags(mesh.patches().size());
  for (int i = 0; i < 2; ++i) tags[random() % tags.size()] = tag::refine;
  return adapt(mesh, wanted_levels(mesh, tags, Coarsening::allowed));
}

/// By geometry alone: whether `other` overlaps the place next to `leaf` and touches it there.
bool touches(const Domain& domain, const Leaf& leaf, const Leaf& other, int direction) {
  for (int axis = 0; axis < domain.dim; ++axis, direction /= 3) {
    const int step = direction % 3 - 1;
    const int size = 1 << (domain.levels - leaf.level);
    const int all = domain.patches_along(axis) << domain.levels;
    int first = leaf.position[axis] * size + (step < 0 ? -1 : step * size);
    if (domain.periodic[axis]) first = (first + all) % all;
    const int other_size = 1 << (domain.levels - other.level);
    const int other_first = other.position[axis] * other_size;
    if (first + (step == 0 ? size : 1) <= other_first || other_first + other_size <= first) {
      return false;
    }
  }
  return true;
}

void check_neighbours(const Mesh& mesh, int number) {
  const Neighbourhood& leaves = mesh.leaves();
  const int first = mesh.domain().dim == 3 ? 0 : directions / 3;
  for (int direction = first; direction < directions - first; ++direction) {
    std::vector<int> expected;
    for (int other = 0; other < leaves.size(); ++other) {
      if (!touches(mesh.domain(), leaves.leaf(number), leaves.leaf(other), direction)) continue;
      expected.push_back(other);
      ASSERT_LE(std::abs(leaves.leaf(number).level - leaves.leaf(other).level), 1);
    }
    const Neighbourhood::Touching found = leaves.touching(number, direction);
    ASSERT_EQ(std::vector(found.begin(), found.end()), expected);
  }
}

TEST(Adaptation, MeshesAreBalancedAndTheirNeighboursAreThoseOfGeometry) {
  std::mt19937 random(11);
  int deepest = 0;
  for (int round = 0; round < 16; ++round) {
    Mesh mesh = random_coarse_mesh(random, 2 + round % 2, true);
    for (int regrid = 0; regrid < 6; ++regrid) {
      if (auto plan = adapt_at_random(random, mesh)) mesh = std::move(plan->mesh);
    }
    for (int number = 0; number < mesh.leaves().size(); ++number) {
      check_neighbours(mesh, number);
      deepest = std::max(deepest, mesh.leaves().leaf(number).level);
    }
    EXPECT_EQ(Forest::of_leaves(mesh.domain(), mesh.forest().leaves())->leaves(),
              mesh.forest().leaves());
  }
  EXPECT_EQ(deepest, 3);
}

/// A pool that holds a linear function, which every transfer of second order must keep.
template <int Dim>
struct Ramp {
  using Cells = Layout<Physics<AtRest, Dim, double>, edge>;

  static double at(const Mesh& mesh, const Patch& patch, const Coordinates& cell) {
    const Point<Dim> x = Cells::centre(mesh.grid(), patch, cell);
    return x[0] - 2 * x[1] + (Dim > 2 ? 4 * x[Dim - 1] : 0);
  }

  static void for_ghosts(const Mesh& mesh, const Patch& patch, int side, const auto& visit) {
    for (int number = 0; number < mesh.slab_shape().cells(); ++number) {
      const Coordinates cell = mesh.slab_shape().cell(side, number);
      visit(cell, Cells::cell_number(Cells::locate(patch, cell)), at(mesh, patch, cell));
    }
  }

  /// Where a jump meets the boundary, the last coarse cell has no slope along the side.
  static bool is_flattened(const Mesh& mesh, const Patch& patch, int side,
                           const Coordinates& cell) {
    for (int axis = 0; axis < Dim; ++axis) {
      const int coarse = (patch.first_cell[axis] + cell[axis]) / 2;
      const int last = (mesh.domain().cells[axis] << patch.level) / 2 - 1;
      if (axis != side / 2 && (coarse == 0 || coarse == last)) return true;
    }
    return false;
  }

  void fill_slabs(const Mesh& mesh) {
    const std::vector<Jump>& jumps = mesh.tables().jumps;
    const JumpArguments arguments{{&clock, {pool.data()}, nullptr, 2}, {}, jumps.data()};
    for (Index item = 0; item < std::ssize(jumps) * (Cells::face_cells >> (Dim - 1)); ++item) {
      amr::FillJump<Cells, false>::apply(arguments, item);
    }
    for (const Jump& jump : jumps) {
      const Patch& fine = mesh.patches()[jump.fine.start.block];
      for_ghosts(mesh, fine, jump.side, [&](const Coordinates& cell, Index ghost, double value) {
        if (is_flattened(mesh, fine, jump.side, cell)) pool[ghost] = value;
      });
    }
    for (const BoundarySlab& slab : mesh.slabs()) {
      for_ghosts(mesh, mesh.patches()[slab.patch], slab.side,
                 [&](const Coordinates&, Index ghost, double value) { pool[ghost] = value; });
    }
  }

  void transfer(const Mesh& old, const Adaptation& plan) {
    std::vector<double> next(plan.mesh.tables().blocks * Cells::cells, NAN);
    const Context context{old.patches().data(), &clock, old.grid(), {}};
    const TransferArguments arguments{
        context, plan.transfers.data(), {{pool.data()}}, {{next.data()}}, nullptr};
    for (Index item = 0; item < plan.mesh.cell_count() / Cells::children; ++item) {
      amr::TransferPatch<Cells, NoFields>::apply(arguments, item);
    }
    pool = std::move(next);
  }

  void check(const Mesh& mesh) const {
    for (const Patch& patch : mesh.patches()) {
      for (int cell = 0; cell < Cells::cells; ++cell) {
        ASSERT_EQ(pool[Cells::cell_number(patch.start + cell)],
                  at(mesh, patch, Cells::coordinates(cell)));
      }
      for (int side = 0; side < 2 * Dim; ++side) {
        for_ghosts(mesh, patch, side, [&](const Coordinates&, Index ghost, double value) {
          ASSERT_EQ(pool[ghost], value);
        });
      }
    }
  }

  void follow_regrids(std::mt19937& random) {
    Mesh mesh = random_coarse_mesh(random, Dim, false);
    pool.assign(mesh.tables().blocks * Cells::cells, NAN);
    for (Index number = 0; number < mesh.cell_count(); ++number) {
      pool[number] = at(mesh, mesh.patches()[number / Cells::cells],
                        Cells::coordinates(static_cast<int>(number % Cells::cells)));
    }
    for (int regrid = 0; regrid < 12; ++regrid) {
      fill_slabs(mesh);
      check(mesh);
      auto plan = adapt_at_random(random, mesh);
      if (!plan) continue;
      transfer(mesh, *plan);
      for (const Transfer& each : plan->transfers) changes.insert(each.change);
      mesh = std::move(plan->mesh);
    }
  }

  Clock clock;
  std::vector<double> pool;
  std::set<int> changes;
};

TEST(Skeleton, IsThePatchesThatOtherRanksReadAndIsSweptFirst) {
  Domain domain;
  domain.dim = 2;
  domain.patch = edge;
  domain.cells = {4 * edge, 4 * edge, 1};
  // The lower half is this rank's, and the row above it holds its ghosts.
  std::vector<Leaf> own = Forest::uniform(domain)->leaves();
  std::vector<GhostLeaf> ghosts;
  for (const Leaf& leaf : own) {
    if (leaf.position[1] == 2) ghosts.push_back({leaf, 1});
  }
  own.resize(8);
  const Tables tables = lay_out(domain, {{1}, 2}, Neighbourhood(domain, own, ghosts));
  const std::unique_ptr<Device> device = host::open_device({.threads = 1});
  ResidentTables on_device(*device);
  on_device.upload(*device->make_queue(), tables, {}, true);
  ASSERT_EQ(on_device.view().skeleton.size(), 4);
  ASSERT_EQ(on_device.view().enclave.size(), 4);
  for (int row = 0; row < 8; ++row) {
    EXPECT_EQ(on_device.view().skeleton[row].first_cell[1], row < 4 ? edge : 0);
  }
  on_device.upload(*device->make_queue(), tables, {}, false);
  EXPECT_EQ(on_device.view().enclave.size(), 0);
}

TEST(Adaptation, TransfersAndGhostCellsKeepALinearFunctionExactly) {
  std::mt19937 random(12);
  Ramp<2> flat;
  Ramp<3> solid;
  for (int round = 0; round < 5; ++round) {
    flat.follow_regrids(random);
    solid.follow_regrids(random);
  }
  EXPECT_EQ(flat.changes, (std::set{-1, 0, 1}));
  EXPECT_EQ(solid.changes, (std::set{-1, 0, 1}));
}

}  // namespace
}  // namespace hugoniot
