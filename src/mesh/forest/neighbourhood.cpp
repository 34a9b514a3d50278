#include "mesh/forest/neighbourhood.hpp"

#include <algorithm>
#include <bit>

namespace hugoniot {
namespace {

/// For each direction, a bit for each child of the neighbour there that faces back.
constexpr auto facing_children = [] {
  std::array<unsigned, directions> all{};
  for (int direction = 0; direction < directions; ++direction) {
    for (int child = 0; child < 8; ++child) {
      bool faces = true;
      for (int axis = 0; axis < 3; ++axis) {
        faces &= step_along(direction, axis) != 2 * child_bit(child, axis) - 1;
      }
      if (faces) all[direction] |= 1U << child;
    }
  }
  return all;
}();

int child_towards(const Leaf& place, int shift) {
  const auto& [x, y, z] = place.position;
  return (x >> shift & 1) | (y >> shift & 1) << 1 | (z >> shift & 1) << 2;
}

}  // namespace

Neighbourhood::Neighbourhood(const Domain& domain, std::vector<Leaf> own,
                             const std::vector<GhostLeaf>& ghosts)
    : dim_(domain.dim),
      depth_(Forest::depth_of_trees(domain)),
      trees_(Forest::trees_along_axes(domain)),
      periodic_(domain.periodic),
      leaves_(std::move(own)),
      own_count_(size()),
      roots_(static_cast<std::size_t>(trees_[0]) * trees_[1] * trees_[2], none) {
  for (const GhostLeaf& ghost : ghosts) {
    leaves_.push_back(ghost.leaf);
    ghost_ranks_.push_back(ghost.rank);
  }
  branches_.reserve(leaves_.size());
  nodes_.reserve(leaves_.size() / (dim_ == 3 ? 6 : 2));
  for (const Leaf& leaf : leaves_) insert(leaf);
  // In 2D, only the directions within the plane are needed.
  const int first = dim_ == 3 ? 0 : directions / 3;
  for (Node& each : nodes_) {
    for (int direction = first; direction < directions - first; ++direction) {
      each.around[direction] = next_to(each.branch, direction);
    }
  }
}

int Neighbourhood::root_of(const Leaf& place) const {
  const auto tree = [&](int axis) { return place.position[axis] >> (depth_ + place.level); };
  return tree(0) + trees_[0] * (tree(1) + trees_[1] * tree(2));
}

Neighbourhood::Link& Neighbourhood::link_at(const Branch& branch) {
  return branch.parent == none ? roots_[branch.child]
                               : nodes_[none - 1 - branch.parent].children[branch.child];
}

/// The search starts from the deepest node that the leaf shares with the one before it, which is
/// near it on the curve.
void Neighbourhood::insert(const Leaf& place) {
  Branch branch{none, root_of(place)};
  int shift = depth_ + place.level - 1;
  if (!branches_.empty()) {
    const Leaf& last = leaves_[branches_.size() - 1];
    const int level = std::min(last.level, place.level);
    unsigned differing = 1;
    for (int axis = 0; axis < 3; ++axis) {
      differing |= (last.position[axis] >> (last.level - level)) ^
                   (place.position[axis] >> (place.level - level));
    }
    const int shared = level - static_cast<int>(std::bit_width(differing));
    if (shared >= -depth_) {
      branch = branches_.back();
      for (int up = last.level; up > shared; --up) branch = node(branch.parent).branch;
      shift = place.level - shared - 1;
    }
  }
  for (; shift >= 0; --shift) {
    if (link_at(branch) == none) {
      link_at(branch) = none - 1 - static_cast<int>(nodes_.size());
      nodes_.emplace_back(branch);
    }
    branch = {link_at(branch), child_towards(place, shift)};
  }
  link_at(branch) = static_cast<int>(branches_.size());
  branches_.push_back(branch);
}

int Neighbourhood::find(const Leaf& place) const {
  Link link = roots_[root_of(place)];
  for (int shift = depth_ + place.level - 1; shift >= 0 && link < none; --shift) {
    link = node(link).children[child_towards(place, shift)];
  }
  return std::max(link, none);
}

Neighbourhood::Link Neighbourhood::next_root(int root, int direction) const {
  int next = 0;
  for (int axis = 0, stride = 1; axis < 3; stride *= trees_[axis++]) {
    const int position = root / stride % trees_[axis] + step_along(direction, axis);
    if (!periodic_[axis] && (position < 0 || position == trees_[axis])) return none;
    next += (position + trees_[axis]) % trees_[axis] * stride;
  }
  return roots_[next];
}

Neighbourhood::Touching Neighbourhood::children_facing(Link link, int direction) const {
  Touching found{};
  for (int child = 0; child < 1 << dim_; ++child) {
    const Link leaf = node(link).children[child];
    if ((facing_children[direction] >> child & 1U) != 0 && leaf > none) {
      found.numbers[found.count++] = leaf;
    }
  }
  return found;
}

}  // namespace hugoniot
