#include "mesh/tables.hpp"

#include <algorithm>
#include <optional>

#include "mesh/reads.hpp"

namespace hugoniot {
namespace {

class Builder {
 public:
  Builder(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves)
      : domain_(domain),
        stencil_(stencil),
        leaves_(leaves),
        sides_(2 * domain.dim),
        strides_{1, domain.patch, Index{domain.patch} * domain.patch},
        block_size_(Index{stencil.cell_values()} * domain.patch_cells()),
        copies_(leaves.size() - leaves.own_count()) {
    tables_.blocks = leaves.own_count();
    tables_.in_skeleton.resize(leaves.own_count());
    tables_.halos.resize(stencil.ghost_width);
    for (Halo& halo : tables_.halos) {
      halo.route.unit_bytes = Index{domain.face_cells()} * stencil.components * stencil.real_bytes;
    }
  }

  Tables build() && {
    const Reads reads = find_reads(leaves_, domain_.dim, stencil_.needs_diagonals);
    for (const Read& read : reads.from_others) receive(read);
    for (const Read& read : reads.by_others) send(read);
    tables_.patches.reserve(leaves_.own_count());
    if (domain_.levels > 0) tables_.jumps.reserve(2 * tables_.patches.capacity());
    for (int number = 0; number < leaves_.own_count(); ++number) add_row(number);
    for (int number = 0; number < leaves_.own_count(); ++number) {
      for (int side = 0; side < sides_; ++side) connect(number, side);
    }
    for (int number = 0; stencil_.needs_diagonals && number < leaves_.own_count(); ++number) {
      add_diagonals(number);
    }
    tables_.own_coarse_jumps = std::ssize(tables_.jumps);
    tables_.jumps.insert(tables_.jumps.end(), foreign_jumps_.begin(), foreign_jumps_.end());
    return std::move(tables_);
  }

 private:
  /// The block that slabs along an axis are being stacked in.
  struct Stack {
    Index start = 0;
    int free_layers = 0;
  };

  int level(int number) const { return leaves_.leaf(number).level; }

  /// What stands for a patch's `start` if its layers from `first` on lie in a new slab.
  Index new_slab(int axis, int first, int layers) {
    Stack& stack = stacks_[axis];
    if (stack.free_layers < layers) stack = {block_size_ * tables_.blocks++, domain_.patch};
    const int taken = domain_.patch - stack.free_layers;
    stack.free_layers -= layers;
    return stack.start + (taken - first) * strides_[axis];
  }

  /// Returns the `beyond` for that side.
  Index new_ghost_slab(int side) { return new_ghost_slab(side, stencil_.ghost_width); }
  Index new_ghost_slab(int side, int width) {
    return new_slab(side / 2, side % 2 == 0 ? -width : domain_.patch, width);
  }

  /// The `start` of a leaf, which for a ghost holds only near that side.
  Index start_of(int number, int side) const {
    if (leaves_.is_own(number)) return block_size_ * number;
    return copies_[number - leaves_.own_count()][side];
  }

  /// Lists the layers in every halo.
  void list_layers(const Read& read, std::vector<Layer> Halo::* layers,
                   Route::Messages Route::* messages) {
    const int axis = read.side / 2;
    const int outermost = read.side % 2 == 0 ? 0 : domain_.patch - 1;
    for (int width = 1; Halo & halo : tables_.halos) {
      const int count = read.layers(width++);
      (halo.route.*messages).add(read.rank, count);
      for (int depth = 0; depth < count; ++depth) {
        const Index offset = (outermost - depth * outwards(read.side)) * strides_[axis];
        (halo.*layers).push_back({start_of(read.patch, read.side) + offset, axis});
      }
    }
  }

  void receive(const Read& read) {
    const int layers = read.layers(stencil_.ghost_width);
    copies_[read.patch - leaves_.own_count()][read.side] =
        new_slab(read.side / 2, read.side % 2 == 0 ? 0 : domain_.patch - layers, layers);
    list_layers(read, &Halo::received, &Route::receives);
  }

  void send(const Read& read) {
    list_layers(read, &Halo::sent, &Route::sends);
    tables_.in_skeleton[read.patch] = true;
  }

  /// The `beyond` of a side that has a leaf of its own level there. Coordinate -1 is the lower
  /// neighbour's last, and the one past our last is the upper's 0.
  Index beyond_in(int neighbour, int side) const {
    return start_of(neighbour, opposite(side)) + wrap(side);
  }

  void add_row(int number) {
    const Leaf& leaf = leaves_.leaf(number);
    Patch& patch = tables_.patches.emplace_back();
    patch.start = block_size_ * number;
    for (int axis = 0; axis < 3; ++axis) {
      patch.first_cell[axis] = leaf.position[axis] * domain_.patch;
    }
    patch.level = leaf.level;
    std::ranges::fill(patch.first_jump, none);
  }

  void connect(int number, int side) {
    const Neighbourhood::Touching beyond = leaves_.across(number, side);
    Patch& patch = tables_.patches[number];
    const int first = *beyond.begin();
    if (beyond.count == 0) {
      patch.beyond[side] = new_ghost_slab(side);
      tables_.slabs.push_back({number, side});
    } else if (level(first) == patch.level) {
      patch.beyond[side] = beyond_in(first, side);
    } else if (level(first) > patch.level) {
      patch.beyond[side] = new_ghost_slab(side);
      patch.first_jump[side] = static_cast<int>(tables_.jumps.size());
      for (const int fine : beyond) tables_.jumps.push_back(new_jump(fine, opposite(side), number));
      tables_.in_skeleton[number] = true;
    } else if (!leaves_.is_own(first)) {
      foreign_jumps_.push_back(new_jump(number, side, first));
    }
  }

  /// What takes a coordinate just beyond the side to the far end of a patch.
  Index wrap(int side) const { return -strides_[side / 2] * domain_.patch * outwards(side); }

  void add_diagonals(int number) {
    Diagonals& diagonals = tables_.diagonals.emplace_back();
    for (int side = 0; side < sides_; ++side) {
      diagonals.sides[side] = leaves_.across(number, side).count == 0
                                  ? new_ghost_slab(side, 1)
                                  : tables_.patches[number].beyond[side];
    }
    for_pairs_of_sides(domain_.dim, [&](int side, int other) {
      const auto beyond = find_diagonal(number, side, other);
      if (!beyond) return;
      diagonals.beyond[Diagonals::number(side, other)] = *beyond;
      diagonals.present |= 1U << Diagonals::number(side, other);
    });
  }

  /// The patches on both sides of a face come to the same answer, and so to the same flux.
  std::optional<Index> find_diagonal(int number, int side, int other) {
    const auto is_level = [&](int direction) {
      const Neighbourhood::Touching found = leaves_.touching(number, no_direction + direction);
      return found.count > 0 && level(*found.begin()) == level(number);
    };
    if (leaves_.across(number, other).count == 0) std::swap(side, other);
    if (!is_level(turn_towards(other))) return std::nullopt;
    if (leaves_.across(number, side).count == 0) {
      tables_.strips.push_back({{number, side}, other});
      return new_ghost_slab(side, 1) + wrap(other);
    }
    const int both = turn_towards(side) + turn_towards(other);
    if (!is_level(turn_towards(side)) || !is_level(both)) return std::nullopt;
    return beyond_in(*leaves_.touching(number, no_direction + both).begin(), side) + wrap(other);
  }

  /// Also gives the fine side its slab, even if it is another rank's: its flux is needed here.
  Jump new_jump(int fine, int side, int coarse) {
    Jump jump{{start_of(fine, side), new_ghost_slab(side)},
              {start_of(coarse, opposite(side)), 0},
              {},
              {},
              side,
              none};
    if (leaves_.is_own(fine)) tables_.patches[fine].beyond[side] = jump.fine.beyond;
    if (leaves_.is_own(coarse)) {
      jump.coarse.beyond = tables_.patches[coarse].beyond[opposite(side)];
      jump.coarse_patch = coarse;
    }
    const int half = domain_.patch / 2;
    for (int axis = 0; axis < domain_.dim; ++axis) {
      jump.shift[axis] = leaves_.leaf(fine).position[axis] % 2 * half;
    }
    jump.shift[side / 2] = side % 2 == 0 ? domain_.patch : -half;
    for (int axis = 0; axis < domain_.dim; ++axis) {
      if (axis != side / 2) jump.flanks[axis] = find_flank(fine, jump, axis);
    }
    return jump;
  }

  Jump::Flank find_flank(int fine, const Jump& jump, int axis) const {
    using Kind = Jump::Flank::Kind;
    const auto [leaf, end] = flank_of(leaves_, fine, jump.side, axis);
    if (leaf == none) return {0, Kind::absent};
    if (level(leaf) < level(fine)) return {beyond_in(leaf, end), Kind::coarse};
    // It lies one patch from the fine one through the side, and one through the end.
    Index beyond = beyond_in(leaf, end) + wrap(jump.side);
    for (int each = 0; each < domain_.dim; ++each) beyond -= 2 * strides_[each] * jump.shift[each];
    return {beyond, Kind::fine};
  }

  const Domain& domain_;
  const Stencil& stencil_;
  const Neighbourhood& leaves_;
  int sides_;
  std::array<Index, 3> strides_;
  Index block_size_;
  /// For each ghost and side that this rank reads, what stands for its `start`.
  std::vector<std::array<Index, 6>> copies_;
  std::array<Stack, 3> stacks_;
  std::vector<Jump> foreign_jumps_;
  Tables tables_;
};

}  // namespace

Tables lay_out(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves) {
  return Builder(domain, stencil, leaves).build();
}

}  // namespace hugoniot
