#include "mesh/neighbourhood.hpp"

namespace hugoniot {

Neighbourhood::Neighbourhood(const Domain& domain, std::vector<Leaf> own,
                             const std::vector<GhostLeaf>& ghosts)
    : dim_(domain.dim),
      depth_(Forest::depth_of_trees(domain)),
      patches_{domain.patches_along(0), domain.patches_along(1), domain.patches_along(2)},
      periodic_(domain.periodic),
      leaves_(std::move(own)),
      own_count_(size()),
      roots_(root_of({0, {patches_[0] - 1, patches_[1] - 1, patches_[2] - 1}}) + 1, none) {
  for (const GhostLeaf& ghost : ghosts) {
    leaves_.push_back(ghost.leaf);
    ghost_ranks_.push_back(ghost.rank);
  }
  for (int number = 0; number < size(); ++number) insert(number);
}

std::size_t Neighbourhood::root_of(const Leaf& place) const {
  const auto tree = [&](int axis) -> std::size_t {
    return place.position[axis] >> (depth_ + place.level);
  };
  return tree(0) + (patches_[0] >> depth_) * (tree(1) + (patches_[1] >> depth_) * tree(2));
}

int Neighbourhood::child_towards(const Leaf& place, int shift) {
  const auto& [x, y, z] = place.position;
  return (x >> shift & 1) | (y >> shift & 1) << 1 | (z >> shift & 1) << 2;
}

void Neighbourhood::insert(int number) {
  const Leaf& place = leaves_[number];
  // So that the links stay where they are while nodes are added.
  if (nodes_.capacity() < nodes_.size() + depth_ + place.level) {
    nodes_.reserve(2 * nodes_.size() + depth_ + place.level);
  }
  Link* link = &roots_[root_of(place)];
  for (int shift = depth_ + place.level - 1; shift >= 0; --shift) {
    if (*link == none) {
      *link = none - 1 - static_cast<int>(nodes_.size());
      nodes_.emplace_back().fill(none);
    }
    link = &nodes_[none - 1 - *link][child_towards(place, shift)];
  }
  *link = number;
}

Neighbourhood::Link Neighbourhood::descend(const Leaf& place) const {
  Link link = roots_[root_of(place)];
  for (int shift = depth_ + place.level - 1; shift >= 0 && link < none; --shift) {
    link = nodes_[none - 1 - link][child_towards(place, shift)];
  }
  return link;
}

Neighbourhood::Touching Neighbourhood::touching(int number, const Direction& direction) const {
  Leaf place = leaves_[number];
  // The children that face back have these bits of their numbers set so.
  int fixed_bits = 0;
  int facing = 0;
  for (int axis = 0; axis < dim_; ++axis) {
    if (direction[axis] == 0) continue;
    fixed_bits |= 1 << axis;
    if (direction[axis] < 0) facing |= 1 << axis;
    const int count = patches_[axis] << place.level;
    int& position = place.position[axis];
    position += direction[axis];
    if (position >= 0 && position < count) continue;
    if (!periodic_[axis]) return {};
    position -= direction[axis] * count;
  }
  const Link link = descend(place);
  if (link >= none) return {{link}, link == none ? 0 : 1};
  Touching found{};
  for (int child = 0; child < 1 << dim_; ++child) {
    const Link leaf = nodes_[none - 1 - link][child];
    if ((child & fixed_bits) == facing && leaf > none) found.numbers[found.count++] = leaf;
  }
  return found;
}

}  // namespace hugoniot
