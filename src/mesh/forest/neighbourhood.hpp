#pragma once

#include <vector>

#include "kernels/core/mesh.hpp"
#include "mesh/forest/forest.hpp"

namespace hugoniot {

/// Where a step from a child leads: the direction from its parent, and the child that it reaches.
struct Hop {
  unsigned char direction;
  unsigned char child;
};

inline constexpr auto hops = [] {
  std::array<std::array<Hop, directions>, 8> all{};
  for (int child = 0; child < 8; ++child) {
    for (int direction = 0; direction < directions; ++direction) {
      for (int axis = 0; axis < 3; ++axis) {
        const int reached = 2 + child_bit(child, axis) + step_along(direction, axis);
        all[child][direction].direction += reached / 2 * direction_stride(axis);
        all[child][direction].child += reached % 2 << axis;
      }
    }
  }
  return all;
}();

/// An index of a rank's own leaves and then its ghost leaves, for neighbour searches. A GPU idles
/// while a regrid looks up neighbours, so each lookup takes a few loads, however deep the trees
/// are.
class Neighbourhood {
 public:
  Neighbourhood(const Domain& domain, std::vector<Leaf> own, const std::vector<GhostLeaf>& ghosts);

  int size() const { return static_cast<int>(leaves_.size()); }
  int own_count() const { return own_count_; }
  bool is_own(int number) const { return number < own_count_; }
  const Leaf& leaf(int number) const { return leaves_[number]; }
  int rank_of_ghost(int number) const { return ghost_ranks_[number - own_count_]; }

  /// Returns the leaf that is or contains the place, or `none` if this rank knows no such leaf.
  int find(const Leaf& place) const;

  /// The known leaves that touch one leaf in a direction, with x running fastest.
  struct Touching {
    std::array<int, 4> numbers;
    int count = 0;

    const int* begin() const { return numbers.data(); }
    const int* end() const { return begin() + count; }
  };

  Touching touching(int number, int direction) const {
    const Link link = next_to(branches_[number], direction);
    return link >= none ? Touching{{link}, link == none ? 0 : 1} : children_facing(link, direction);
  }
  Touching across(int number, int side) const {
    return touching(number, no_direction + turn_towards(side));
  }

 private:
  /// A leaf's number, `none`, or a value below `none` for the node at index `none - 1 - link`.
  using Link = int;

  /// The place of a leaf or a node in its tree.
  struct Branch {
    /// A node, or `none` for a tree's root.
    Link parent;
    /// The index among the parent's children or, for a root, in `roots_`.
    int child;
  };

  struct Node {
    /// It leaves `around` unset, since clearing that would take most of an insertion.
    explicit Node(Branch place) : branch(place) { children.fill(none); }

    Branch branch;
    std::array<Link, 8> children;
    /// The neighbour in each direction: the node of the same level, or the leaf that covers it.
    std::array<Link, directions> around;
  };

  const Node& node(Link link) const { return nodes_[none - 1 - link]; }
  int root_of(const Leaf& place) const;
  Link& link_at(const Branch& branch);
  void insert(const Leaf& place);
  Link next_to(const Branch& branch, int direction) const {
    if (branch.parent == none) return next_root(branch.child, direction);
    const Hop hop = hops[branch.child][direction];
    const Link uncle = node(branch.parent).around[hop.direction];
    return uncle < none ? node(uncle).children[hop.child] : uncle;
  }
  Touching children_facing(Link link, int direction) const;
  Link next_root(int root, int direction) const;

  int dim_;
  int depth_;
  std::array<int, 3> trees_;
  std::array<bool, 3> periodic_;
  std::vector<Leaf> leaves_;
  int own_count_;
  std::vector<int> ghost_ranks_;
  /// The place of each leaf in its tree.
  std::vector<Branch> branches_;
  /// The root of each tree, with x running fastest.
  std::vector<Link> roots_;
  /// Parents come before their children.
  std::vector<Node> nodes_;
};

}  // namespace hugoniot
