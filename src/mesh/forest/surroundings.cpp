#include "mesh/forest/surroundings.hpp"

#include <map>

#include "mesh/forest/tables.hpp"

namespace hugoniot {
namespace {

/// Returns the directions that equal or touch any of these.
unsigned with_adjacent(unsigned bits) {
  // Along each axis, the directions that have the step -1.
  constexpr std::array<unsigned, 3> lowest{0111111111, 0007007007, 0777};
  for (int axis = 0; axis < 3; ++axis) {
    const int stride = direction_stride(axis);
    bits |= (bits & ~lowest[axis]) >> stride | (bits & ~(lowest[axis] << 2 * stride)) << stride;
  }
  return bits;
}

/// A coarser leaf may also lie alongside, but not along an axis on which the step leaves the
/// parent.
int facing_side(const Leaf& reader, int direction, int finer_by) {
  int axis = 0;
  const auto faces = [&](int step) {
    return finer_by < 0 ? step == 2 * (reader.position[axis] % 2) - 1 : step != 0;
  };
  while (!faces(step_along(direction, axis))) ++axis;
  return side_of(axis, step_along(direction, axis) < 0);
}

class SurroundingsBuilder {
 public:
  SurroundingsBuilder(const Domain& domain, const Neighbourhood& leaves,
                      const std::function<Address(int, int)>& start_of, Tables& tables)
      : domain_(domain), leaves_(leaves), start_of_(start_of), tables_(tables) {}

  Surroundings of(int number) {
    Surroundings found{{}, {}, 0, ((1U << directions) - 1) ^ 1U << no_direction};
    std::ranges::fill(found.own_level, no_address);
    std::ranges::fill(found.coarse_level, no_address);
    found.own_level[no_direction] = start_of_(number, whole_side);
    for (const auto& [direction, leaf, finer_by, side, is_restricted] :
         padding_sources(leaves_, domain_.dim, number)) {
      found.outside &= ~(1U << direction);
      if (finer_by < 0) {
        found.coarser |= 1U << direction;
        found.coarse_level[direction] = start_of_(leaf, side) + octant(number, direction);
      } else if (finer_by > 0) {
        found.own_level[direction] = {restricted(leaf).block, 0};
      } else {
        found.own_level[direction] = start_of_(leaf, side);
        if (is_restricted) found.coarse_level[direction] = restricted(leaf);
      }
    }
    if (found.coarser != 0) found.coarse_level[no_direction] = restricted(number);
    if (domain_.dim < 3) found.outside &= domain_.dim == 2 ? 0777000U : 0070000U;
    return found;
  }

 private:
  struct Family {
    int block;
    unsigned listed = 0;
  };

  /// Returns the offset, within its parent, of the box next to a leaf.
  int octant(int number, int direction) const {
    int offset = 0;
    for (int axis = domain_.dim - 1; axis >= 0; --axis) {
      const int position = leaves_.leaf(number).position[axis] + step_along(direction, axis);
      offset = offset * domain_.patch + (position + 2) % 2 * domain_.patch / 2;
    }
    return offset;
  }

  /// Returns the place of a leaf's restricted copy, and lists it on the first call.
  Address restricted(int number) {
    const auto& [level, position] = leaves_.leaf(number);
    const auto& [x, y, z] = position;
    const auto [entry, is_new] = families_.try_emplace({level, x / 2, y / 2, z / 2},
                                                       Family{static_cast<int>(tables_.blocks)});
    if (is_new) ++tables_.blocks;
    Family& family = entry->second;
    const Address place{family.block, octant(number, no_direction)};
    const unsigned child = 1U << (x % 2 + y % 2 * 2 + z % 2 * 4);
    if ((family.listed & child) == 0) {
      tables_.restrictions.push_back({start_of_(number, whole_side), place, level});
    }
    family.listed |= child;
    return place;
  }

  const Domain& domain_;
  const Neighbourhood& leaves_;
  const std::function<Address(int, int)>& start_of_;
  Tables& tables_;
  std::map<std::array<int, 4>, Family> families_;
};

}  // namespace

std::vector<PaddingSource> padding_sources(const Neighbourhood& leaves, int dim, int reader) {
  const Leaf& own = leaves.leaf(reader);
  const int reach = dim == 3 ? no_direction : dim == 2 ? 4 : 1;
  std::vector<PaddingSource> sources;
  unsigned coarser = 0;
  for (int direction = no_direction - reach; direction <= no_direction + reach; ++direction) {
    if (direction == no_direction) continue;
    for (const int leaf : leaves.touching(reader, direction)) {
      const int finer_by = leaves.leaf(leaf).level - own.level;
      sources.push_back(
          {direction, leaf, finer_by, facing_side(own, direction, finer_by), finer_by > 0});
      if (finer_by < 0) coarser |= 1U << direction;
    }
  }
  // The prolongation reaches from a coarser neighbour into those that touch it.
  const unsigned reached = with_adjacent(coarser) & ~coarser;
  for (PaddingSource& source : sources) {
    source.is_restricted |= Surroundings::has(reached, source.direction);
  }
  return sources;
}

void add_surroundings(const Domain& domain, const Neighbourhood& leaves,
                      std::span<const int> members,
                      const std::function<Address(int, int)>& start_of, Tables& tables) {
  SurroundingsBuilder builder(domain, leaves, start_of, tables);
  for (const int number : members) tables.surroundings.push_back(builder.of(number));
  std::ranges::stable_sort(tables.restrictions, {}, &Restriction::level);
}

}  // namespace hugoniot
