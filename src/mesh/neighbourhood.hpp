#pragma once

#include <algorithm>
#include <vector>

#include "kernels/tables.hpp"
#include "mesh/forest.hpp"

namespace hugoniot {

/// A rank's leaves and their ghosts, numbered in that order, and found by place.
class Neighbourhood {
 public:
  /// Each component is -1, 0 or 1.
  using Direction = std::array<int, 3>;

  Neighbourhood(const Domain& domain, std::vector<Leaf> own, const std::vector<GhostLeaf>& ghosts);

  int size() const { return static_cast<int>(leaves_.size()); }
  int own_count() const { return own_count_; }
  bool is_own(int number) const { return number < own_count_; }
  const Leaf& leaf(int number) const { return leaves_[number]; }
  int rank_of_ghost(int number) const { return ghost_ranks_[number - own_count_]; }

  /// The leaf that is or contains the place; `none` if there is no such leaf here.
  int find(const Leaf& place) const { return std::max(descend(place), none); }

  /// The known leaves that touch one leaf in a direction, with x running fastest.
  struct Touching {
    std::array<int, 4> numbers;
    int count = 0;

    const int* begin() const { return numbers.data(); }
    const int* end() const { return begin() + count; }
  };

  Touching touching(int number, const Direction& direction) const;
  Touching across(int number, int side) const {
    Direction direction{};
    direction[side / 2] = outwards(side);
    return touching(number, direction);
  }

 private:
  /// The number of a leaf, `none`, or below that for the node at `none - 1 - link`.
  using Link = int;

  std::size_t root_of(const Leaf& place) const;
  static int child_towards(const Leaf& place, int shift);
  Link descend(const Leaf& place) const;
  void insert(int number);

  int dim_;
  int depth_;
  std::array<int, 3> patches_;
  std::array<bool, 3> periodic_;
  std::vector<Leaf> leaves_;
  int own_count_;
  std::vector<int> ghost_ranks_;
  /// One for each tree.
  std::vector<Link> roots_;
  std::vector<std::array<Link, 8>> nodes_;
};

}  // namespace hugoniot
