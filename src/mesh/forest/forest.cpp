#include "mesh/forest/forest.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "base/mpi.hpp"
#include "mesh/forest/p4est_api.hpp"

namespace hugoniot {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
std::span<T> elements(const sc_array_t& array) {
  return {reinterpret_cast<T*>(array.array), array.elem_count};
}

template <class Api>
class ForestOf : public Forest {
  using Quadrant = typename Api::Quadrant;
  using Tree = typename Api::Tree;

 public:
  /// Builds the forest of the given leaves, or a uniform forest if `leaves` is null.
  ForestOf(const Domain& domain, const std::vector<Leaf>* leaves)
      : depth_(depth_of_trees(domain)),
        adaptive_(domain.levels > 0),
        brick_(Api::brick(trees_along_axes(domain), domain.periodic), Api::destroy_brick),
        forest_(leaves != nullptr
                    ? inflate(*leaves)
                    : Api::create(mpi::world(), brick_.get(), 0, depth_, 1, 0, nullptr, nullptr),
                Api::destroy) {
    ForestOf::repartition({});
  }

  ForestOf(const ForestOf& other)
      : depth_(other.depth_),
        adaptive_(other.adaptive_),
        brick_(other.brick_),
        forest_(Api::copy(other.forest_.get(), 0), Api::destroy) {}

  std::vector<Leaf> leaves() const override {
    std::vector<Leaf> result;
    result.reserve(forest_->local_num_quadrants);
    for (int tree = forest_->first_local_tree; tree <= forest_->last_local_tree; ++tree) {
      const std::array<int, 3> origin = tree_position(tree);
      for (const Quadrant& quadrant : quadrants_of(tree)) result.push_back(place(origin, quadrant));
    }
    return result;
  }

  std::vector<Index> partition() const override {
    return {forest_->global_first_quadrant, forest_->global_first_quadrant + forest_->mpisize + 1};
  }

  std::unique_ptr<Forest> adapted(const std::vector<int>& wanted_levels) const override {
    auto next = std::make_unique<ForestOf>(*this);
    next->adapt(wanted_levels);
    return next;
  }

  void repartition(const std::vector<int>& weights) override {
    if (mpi::size() == 1) return;
    if (weights.empty()) return Api::partition(forest_.get(), adaptive_, nullptr);
    for_quadrants(
        [&](Quadrant& quadrant) { quadrant.p.user_int = weights[quadrant.level - depth_]; });
    Api::partition(
        forest_.get(), adaptive_,
        [](typename Api::Forest*, p4est_topidx_t, Quadrant* leaf) { return leaf->p.user_int; });
  }

  std::vector<GhostLeaf> find_ghosts() override {
    if (mpi::size() == 1) return {};
    ghosts_.reset(Api::find_ghosts(forest_.get(), Api::corners_too));
    std::vector<GhostLeaf> result;
    int rank = 0;
    for (const Quadrant& ghost : elements<Quadrant>(ghosts_->ghosts)) {
      while (std::ssize(result) >= ghosts_->proc_offsets[rank + 1]) ++rank;
      result.push_back({place(tree_position(ghost.p.piggy3.which_tree), ghost), rank});
    }
    return result;
  }

  std::vector<Bits> values_of_ghosts(std::vector<Bits> values) const override {
    if (mpi::size() == 1) return {};
    std::vector<void*> mirrored;
    for (const Quadrant& mirror : elements<Quadrant>(ghosts_->mirrors)) {
      mirrored.push_back(&values[mirror.p.piggy3.local_num]);
    }
    std::vector<Bits> result(ghosts_->ghosts.elem_count);
    Api::exchange(forest_.get(), ghosts_.get(), sizeof(Bits), mirrored.data(), result.data());
    return result;
  }

 private:
  std::span<Quadrant> quadrants_of(int tree) const {
    return elements<Quadrant>(elements<Tree>(*forest_->trees)[tree].quadrants);
  }

  void for_quadrants(const auto& visit) const {
    for (int tree = forest_->first_local_tree; tree <= forest_->last_local_tree; ++tree) {
      std::ranges::for_each(quadrants_of(tree), visit);
    }
  }

  /// A brick's vertices have integer coordinates, one unit per tree.
  std::array<int, 3> tree_position(std::size_t tree) const {
    const double* vertex =
        brick_->vertices + 3 * std::size_t{1} * brick_->tree_to_vertex[tree << Api::dim];
    return {static_cast<int>(vertex[0]), static_cast<int>(vertex[1]), static_cast<int>(vertex[2])};
  }

  Leaf place(const std::array<int, 3>& tree, const Quadrant& quadrant) const {
    const auto along = [&, corner = Api::corner(quadrant)](int axis) {
      return (tree[axis] << quadrant.level) +
             (corner[axis] >> (Api::finest_level - quadrant.level));
    };
    return {quadrant.level - depth_, {along(0), along(1), along(2)}};
  }

  bool lies_in(const Leaf& leaf, int tree) const {
    for (int axis = 0; axis < Api::dim; ++axis) {
      if (leaf.position[axis] >> (leaf.level + depth_) != tree_position(tree)[axis]) return false;
    }
    return true;
  }

  typename Api::Forest* inflate(const std::vector<Leaf>& leaves) const {
    std::vector<p4est_gloidx_t> by_rank(mpi::size() + 1);
    by_rank[mpi::rank() + 1] = std::ssize(leaves);
    std::vector<p4est_gloidx_t> by_tree(brick_->num_trees + 1);
    std::vector<p4est_qcoord_t> quadrants;
    int tree = 0;
    for (const Leaf& leaf : leaves) {
      while (tree + 1 < brick_->num_trees && !lies_in(leaf, tree)) ++tree;
      ++by_tree[tree + 1];
      const int level = leaf.level + depth_;
      for (int axis = 0; axis < Api::dim; ++axis) {
        quadrants.push_back(leaf.position[axis] % (1 << level) << (Api::finest_level - level));
      }
      quadrants.push_back(level);
    }
    for (auto* counts : {&by_rank, &by_tree}) {
      mpi::reduce(*counts, MPI_SUM);
      std::partial_sum(counts->begin(), counts->end(), counts->begin());
    }
    sc_array_t view;
    sc_array_init_data(&view, quadrants.data(), sizeof(p4est_qcoord_t), quadrants.size());
    return Api::inflate(mpi::world(), brick_.get(), by_rank.data(), by_tree.data(), &view, nullptr,
                        nullptr);
  }

  /// Each quadrant's `user_int` carries its wanted change of level.
  void adapt(const std::vector<int>& wanted_levels) {
    auto wanted = wanted_levels.begin();
    for_quadrants(
        [&](Quadrant& quadrant) { quadrant.p.user_int = *wanted++ + depth_ - quadrant.level; });
    using Raw = typename Api::Forest;
    const auto settled = [](Raw*, p4est_topidx_t, Quadrant* made) { made->p.user_int = 0; };
    const auto finer = [](Raw*, p4est_topidx_t, Quadrant* leaf) -> int {
      return leaf->p.user_int > 0;
    };
    const auto coarser = [](Raw*, p4est_topidx_t, Quadrant** family) -> int {
      return std::all_of(family, family + (1 << Api::dim),
                         [](const Quadrant* leaf) { return leaf->p.user_int < 0; });
    };
    Api::coarsen(forest_.get(), 0, coarser, settled);
    Api::refine(forest_.get(), 0, finer, settled);
  }

  int depth_;
  bool adaptive_;
  std::shared_ptr<typename Api::Connectivity> brick_;
  Owned<typename Api::Forest> forest_;
  Owned<typename Api::Ghosts> ghosts_{nullptr, Api::destroy_ghosts};
};

std::unique_ptr<Forest> make_forest(const Domain& domain, const std::vector<Leaf>* leaves) {
  sc_set_log_defaults(stderr, nullptr, SC_LP_ERROR);
  if (domain.dim == 3) return std::make_unique<ForestOf<Octrees>>(domain, leaves);
  return std::make_unique<ForestOf<Quadtrees>>(domain, leaves);
}

}  // namespace

int Forest::depth_of_trees(const Domain& domain) {
  int depth = (domain.dim == 3 ? Octrees::finest_level : Quadtrees::finest_level) - 1;
  for (int axis = 0; axis < std::max(domain.dim, 2); ++axis) {
    depth = std::min(depth, std::countr_zero<unsigned>(domain.patches_along(axis)));
  }
  return depth;
}

std::array<int, 3> Forest::trees_along_axes(const Domain& domain) {
  const auto along = [&](int axis) {
    return std::max(domain.patches_along(axis) >> depth_of_trees(domain), 1);
  };
  return {along(0), along(1), along(2)};
}

std::unique_ptr<Forest> Forest::uniform(const Domain& domain) {
  return make_forest(domain, nullptr);
}

std::unique_ptr<Forest> Forest::of_leaves(const Domain& domain, const std::vector<Leaf>& leaves) {
  return make_forest(domain, &leaves);
}

}  // namespace hugoniot
