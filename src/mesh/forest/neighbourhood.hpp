#pragma once

#include <vector>

#include "kernels/core/mesh.hpp"
#include "mesh/forest/forest.hpp"

namespace hugoniot {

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

  Touching touching(int number, int direction) const;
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
    Branch branch;
    std::array<Link, 8> children;
    /// The neighbour in each direction: the node of the same level, or the leaf that covers it.
    std::array<Link, directions> around;
  };

  const Node& node(Link link) const { return nodes_[none - 1 - link]; }
  int root_of(const Leaf& place) const;
  Link& link_at(const Branch& branch);
  void insert(const Leaf& place);
  Link next_to(const Branch& branch, int direction) const;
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
