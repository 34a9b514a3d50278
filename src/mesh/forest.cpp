#include "mesh/forest.hpp"

#include <p4est_extended.h>
#include <p4est_mesh.h>
#include <p8est_extended.h>
#include <p8est_mesh.h>

#include <algorithm>
#include <bit>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

using Counts = std::array<int, 3>;
using Periodic = std::array<bool, 3>;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

struct Quadtrees {
  static constexpr int dim = 2;
  static constexpr int finest_level = P4EST_MAXLEVEL;
  using Connectivity = p4est_connectivity_t;
  using Forest = p4est_t;
  using Tree = p4est_tree_t;
  using Quadrant = p4est_quadrant_t;

  static Owned<Connectivity> brick(const Counts& trees, const Periodic& periodic) {
    return {p4est_connectivity_new_brick(trees[0], trees[1], periodic[0], periodic[1]),
            p4est_connectivity_destroy};
  }
  static Owned<Forest> grow(Connectivity* brick, int level) {
    return {p4est_new_ext(mpi::world(), brick, 0, level, 1, 0, nullptr, nullptr), p4est_destroy};
  }
  static Owned<p4est_mesh_t> connect(Forest* forest) {
    const Owned<p4est_ghost_t> ghost(p4est_ghost_new(forest, P4EST_CONNECT_FACE),
                                     p4est_ghost_destroy);
    return {p4est_mesh_new(forest, ghost.get(), P4EST_CONNECT_FACE), p4est_mesh_destroy};
  }
  static Counts corner(const Quadrant& quadrant) { return {quadrant.x, quadrant.y, 0}; }
};

struct Octrees {
  static constexpr int dim = 3;
  static constexpr int finest_level = P8EST_MAXLEVEL;
  using Connectivity = p8est_connectivity_t;
  using Forest = p8est_t;
  using Tree = p8est_tree_t;
  using Quadrant = p8est_quadrant_t;

  static Owned<Connectivity> brick(const Counts& trees, const Periodic& periodic) {
    return {p8est_connectivity_new_brick(trees[0], trees[1], trees[2], periodic[0], periodic[1],
                                         periodic[2]),
            p8est_connectivity_destroy};
  }
  static Owned<Forest> grow(Connectivity* brick, int level) {
    return {p8est_new_ext(mpi::world(), brick, 0, level, 1, 0, nullptr, nullptr), p8est_destroy};
  }
  static Owned<p8est_mesh_t> connect(Forest* forest) {
    const Owned<p8est_ghost_t> ghost(p8est_ghost_new(forest, P8EST_CONNECT_FACE),
                                     p8est_ghost_destroy);
    return {p8est_mesh_new(forest, ghost.get(), P8EST_CONNECT_FACE), p8est_mesh_destroy};
  }
  static Counts corner(const Quadrant& quadrant) { return {quadrant.x, quadrant.y, quadrant.z}; }
};

template <class T>
const T& element(const sc_array_t& array, std::size_t index) {
  return *reinterpret_cast<const T*>(array.array + index * array.elem_size);
}

template <class Api>
class ForestOf : public Forest {
 public:
  ForestOf(const Counts& patches, const Periodic& periodic)
      : base_level_(deepest_tiling(patches)),
        brick_(Api::brick(
            {patches[0] >> base_level_, patches[1] >> base_level_, patches[2] >> base_level_},
            periodic)),
        forest_(Api::grow(brick_.get(), base_level_)) {}

  std::vector<Leaf> leaves() const override {
    std::vector<Leaf> result;
    result.reserve(forest_->local_num_quadrants);
    for (auto tree = forest_->first_local_tree; tree <= forest_->last_local_tree; ++tree) {
      const sc_array_t& quadrants = element<typename Api::Tree>(*forest_->trees, tree).quadrants;
      for (std::size_t i = 0; i < quadrants.elem_count; ++i) {
        result.push_back(place(tree, element<typename Api::Quadrant>(quadrants, i)));
      }
    }
    connect(result);
    return result;
  }

 private:
  static constexpr int sides = 2 * Api::dim;

  static int deepest_tiling(const Counts& patches) {
    int level = Api::finest_level - 1;
    for (int axis = 0; axis < Api::dim; ++axis) {
      level = std::min(level, std::countr_zero<unsigned>(patches[axis]));
    }
    return level;
  }

  Leaf place(std::size_t tree, const typename Api::Quadrant& quadrant) const {
    // A brick's vertices have whole coordinates, one unit a tree.
    const std::size_t vertex = brick_->tree_to_vertex[tree << Api::dim];
    Leaf leaf{.level = quadrant.level - base_level_};
    for (int axis = 0; axis < Api::dim; ++axis) {
      leaf.position[axis] =
          (static_cast<int>(brick_->vertices[3 * vertex + axis]) << quadrant.level) +
          (Api::corner(quadrant)[axis] >> (Api::finest_level - quadrant.level));
    }
    return leaf;
  }

  void connect(std::vector<Leaf>& leaves) const {
    const auto mesh = Api::connect(forest_.get());
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      leaves[i].neighbours.fill(Leaf::no_neighbour);
      for (int side = 0; side < sides; ++side) {
        // At a boundary a leaf meets its own side; any neighbour in a brick shows the opposite one.
        const std::size_t entry = i * sides + side;
        if (mesh->quad_to_face[entry] != side) {
          leaves[i].neighbours[side] = mesh->quad_to_quad[entry];
        }
      }
    }
  }

  int base_level_;
  Owned<typename Api::Connectivity> brick_;
  Owned<typename Api::Forest> forest_;
};

}  // namespace

std::unique_ptr<Forest> Forest::uniform(int dim, const Counts& patches, const Periodic& periodic) {
  sc_set_log_defaults(stderr, nullptr, SC_LP_ERROR);
  if (dim == 3) return std::make_unique<ForestOf<Octrees>>(patches, periodic);
  return std::make_unique<ForestOf<Quadtrees>>(patches, periodic);
}

}  // namespace hugoniot
