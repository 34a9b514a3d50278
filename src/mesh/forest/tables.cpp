#include "mesh/forest/tables.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/forest/surroundings.hpp"

namespace hugoniot {
namespace {

/// A leaf's row in a table, `none`, or a value below `none` for the copy at `none - 1 - link`.
using Link = int;

/// Appends the layers of a read at that ghost width, starting with the outermost.
void list_layers(const Domain& domain, const Read& read, Address start, int level, int width,
                 std::vector<Layer>& layers) {
  const int axis = read.side / 2;
  const int stride = axis == 0 ? 1 : axis == 1 ? domain.patch : domain.patch * domain.patch;
  const int outermost = read.side % 2 == 0 ? 0 : domain.patch - 1;
  for (int depth = 0; depth < read.layers(width); ++depth) {
    layers.push_back({start + (outermost - depth * outwards(read.side)) * stride, axis, level});
  }
}

class Builder {
 public:
  /// Each member gets a row. `links` maps every leaf to its row, or to one of `copies` copies.
  Builder(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves,
          std::span<const int> members, const std::vector<Link>& links, int copies)
      : domain_(domain),
        stencil_(stencil),
        leaves_(leaves),
        members_(members),
        links_(links),
        sides_(2 * domain.dim),
        strides_{1, domain.patch, domain.patch * domain.patch} {
    tables_.blocks = std::ssize(members);
    tables_.in_skeleton.resize(members.size());
    tables_.copies.resize(copies);
    tables_.halos.resize(stencil.ghost_width);
    for (Halo& halo : tables_.halos) {
      halo.route.unit_bytes =
          Index{domain.face_cells()} * stencil.format.state_words() * stencil.format.word_bytes();
    }
  }

  Tables build(const Reads& reads) && {
    for (const Read& read : reads.from_others) receive(read);
    for (const Read& read : reads.by_others) send(read);
    tables_.patches.resize(members_.size());
    if (domain_.levels > 0) tables_.jumps.reserve(2 * members_.size());
    for (const int number : members_) add_row(number);
    for (const int number : members_) {
      for (int side = 0; side < sides_; ++side) connect(number, side);
    }
    for (const int number : members_.first(stencil_.needs_diagonals() ? members_.size() : 0)) {
      add_diagonals(number);
    }
    tables_.own_coarse_jumps = std::ssize(tables_.jumps);
    tables_.jumps.insert(tables_.jumps.end(), foreign_jumps_.begin(), foreign_jumps_.end());
    if (!has_jump_slabs()) link_fine_patches();
    if (stencil_.padding > 0) {
      add_surroundings(domain_, leaves_, members_, std::bind_front(&Builder::start_of, this),
                       tables_);
    }
    if (stencil_.steps_by_level) sort_by_level();
    return std::move(tables_);
  }

 private:
  /// The block that slabs along an axis are being stacked in.
  struct Stack {
    Address start{};
    int free_layers = 0;
  };

  int level(int number) const { return leaves_.leaf(number).level; }
  bool is_member(int number) const { return links_[number] > none; }
  Patch& row(int number) { return tables_.patches[links_[number]]; }

  /// Allocates a slab for a patch's layers from `first` on, and returns the `start` to address it.
  Address new_slab(int axis, int first, int layers) {
    Stack& stack = stacks_[axis];
    if (stack.free_layers < layers) {
      stack = {{static_cast<int>(tables_.blocks++), 0}, domain_.patch};
    }
    const int taken = domain_.patch - stack.free_layers;
    // Kernels count on elements being aligned as they are in a patch.
    stack.free_layers -= round_up(layers, domain_.nodes);
    return stack.start + (taken - first) * strides_[axis];
  }

  /// Allocates a slab of ghost cells, and returns the `beyond` address for that side.
  Address new_ghost_slab(int side) { return new_ghost_slab(side, stencil_.ghost_width); }
  Address new_ghost_slab(int side, int width) {
    return new_slab(side / 2, side % 2 == 0 ? -width : domain_.patch, width);
  }

  /// Elements meet at a mortar, and padded patches have tables of their own.
  bool has_jump_slabs() const { return domain_.nodes == 1 && stencil_.padding == 0; }
  /// Without a slab, what a sweep reads there is unused.
  Address new_jump_slab(int side) {
    return has_jump_slabs() ? new_ghost_slab(side) : Address{0, wrap(side)};
  }

  void sort_by_level() {
    std::vector<int>& starts = tables_.level_starts;
    starts.resize(domain_.levels + 2);
    for (const Patch& patch : tables_.patches) ++starts[patch.level + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    tables_.by_level.resize(tables_.patches.size());
    for (std::vector<int> next = starts; const Patch& patch : tables_.patches) {
      tables_.by_level[next[patch.level]++] = patch;
    }
  }

  /// Links each fine patch to its jump, since a mortar corrects the patches on both its sides.
  void link_fine_patches() {
    for (int number = 0; number < std::ssize(tables_.jumps); ++number) {
      const Jump& jump = tables_.jumps[number];
      if (jump.fine_patch == none) continue;
      tables_.patches[jump.fine_patch].first_jump[jump.side] = Patch::fine_link(number);
      tables_.in_skeleton[jump.fine_patch] = true;
    }
  }

  /// Returns a leaf's `start`. For a copy, it is valid only for the layers at that side.
  Address start_of(int number, int side) const {
    if (is_member(number)) return {links_[number], 0};
    return tables_.copies[none - 1 - links_[number]][side];
  }

  void list_in_every_halo(const Read& read, std::vector<Layer> Halo::* layers,
                          Route::Messages Route::* messages) {
    for (int width = 1; Halo & halo : tables_.halos) {
      (halo.route.*messages).add(read.rank, read.layers(width));
      list_layers(domain_, read, start_of(read.patch, read.side), level(read.patch), width++,
                  halo.*layers);
    }
  }

  void receive(const Read& read) {
    const int layers = read.layers(stencil_.ghost_width);
    tables_.copies[none - 1 - links_[read.patch]][read.side] =
        new_slab(read.side / 2, read.side % 2 == 0 ? 0 : domain_.patch - layers, layers);
    list_in_every_halo(read, &Halo::received, &Route::receives);
  }

  void send(const Read& read) {
    list_in_every_halo(read, &Halo::sent, &Route::sends);
    tables_.in_skeleton[links_[read.patch]] = true;
  }

  /// Returns the `beyond` of a side whose neighbour has the same level. Coordinate -1 then reaches
  /// the lower neighbour's last cell, and the coordinate past the end the upper neighbour's first.
  Address beyond_in(int neighbour, int side) const {
    return start_of(neighbour, opposite(side)) + wrap(side);
  }

  void add_row(int number) {
    const Leaf& leaf = leaves_.leaf(number);
    Patch& patch = row(number);
    patch.start = {links_[number], 0};
    patch.number = number;
    for (int axis = 0; axis < 3; ++axis) {
      patch.first_cell[axis] = leaf.position[axis] * domain_.patch;
    }
    patch.level = leaf.level;
    std::ranges::fill(patch.first_jump, none);
  }

  void connect(int number, int side) {
    const Neighbourhood::Touching beyond = leaves_.across(number, side);
    Patch& patch = row(number);
    const int first = *beyond.begin();
    if (beyond.count == 0 ? !domain_.is_on_axis(side) : level(first) != patch.level) {
      patch.ends |= 1U << side;
    }
    if (beyond.count == 0) {
      patch.beyond[side] = new_ghost_slab(side);
      tables_.slabs.push_back({links_[number], side});
    } else if (level(first) == patch.level) {
      patch.beyond[side] = beyond_in(first, side);
    } else if (level(first) > patch.level) {
      patch.beyond[side] = new_jump_slab(side);
      patch.first_jump[side] = static_cast<int>(tables_.jumps.size());
      for (const int fine : beyond) tables_.jumps.push_back(new_jump(fine, opposite(side), number));
      tables_.in_skeleton[links_[number]] = true;
    } else if (!is_member(first)) {
      foreign_jumps_.push_back(new_jump(number, side, first));
    }
  }

  int wrap(int side) const { return hugoniot::wrap(domain_, side); }

  void add_diagonals(int number) {
    unsigned ends = 0;
    for (int side = 0; side < sides_; ++side) {
      if (leaves_.across(number, side).count == 0) ends |= 1U << side;
    }
    tables_.diagonals.push_back(
        diagonals_of(domain_, stencil_.around, row(number).start, ends,
                     [&](int towards, int side) { return find_beyond(number, towards, side); }));
  }

  /// Returns the `beyond` for `diagonals_of`. The patches on both sides of a face find the same
  /// cells, and so compute the same flux.
  std::optional<Address> find_beyond(int number, int towards, int side) {
    const auto is_level = [&](int direction) {
      const Neighbourhood::Touching found = leaves_.touching(number, direction);
      return found.count > 0 && level(*found.begin()) == level(number);
    };
    const bool is_end = leaves_.across(number, side).count == 0;
    if (towards == no_direction) {
      const bool is_apart = is_end && stencil_.gradient_depth > 0;
      return is_apart ? new_ghost_slab(side, stencil_.gradient_depth) : row(number).beyond[side];
    }
    if (!is_level(towards)) return std::nullopt;
    if (is_end) {
      tables_.strips.push_back({{links_[number], side}, towards});
      return new_ghost_slab(side, stencil_.diagonal_depth());
    }
    const int direction = towards + turn_towards(side);
    if (!is_level(Diagonals::number(side)) || !is_level(direction)) return std::nullopt;
    return beyond_in(*leaves_.touching(number, direction).begin(), side);
  }

  /// Makes a level jump. The fine side gets a slab even if another rank owns it, since refluxing
  /// needs its flux here.
  Jump new_jump(int fine, int side, int coarse) {
    Jump jump{{start_of(fine, side), new_jump_slab(side)},
              {start_of(coarse, opposite(side)), {}},
              {},
              {},
              side,
              none,
              is_member(fine) ? links_[fine] : none,
              level(coarse),
              none};
    if (is_member(fine)) row(fine).beyond[side] = jump.fine.beyond;
    if (is_member(coarse)) {
      jump.coarse.beyond = row(coarse).beyond[opposite(side)];
      jump.coarse_patch = links_[coarse];
      jump.coarse_side = row(coarse).first_jump[opposite(side)] >> (domain_.dim - 1);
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
    if (leaf == none) return {{}, Kind::absent};
    if (level(leaf) < level(fine)) return {beyond_in(leaf, end), Kind::coarse};
    // The flank is one patch away from the fine patch through `side`, and one through `end`.
    Address beyond = beyond_in(leaf, end) + wrap(jump.side);
    for (int each = 0; each < domain_.dim; ++each) {
      beyond.cell -= 2 * strides_[each] * jump.shift[each];
    }
    return {beyond, Kind::fine};
  }

  const Domain& domain_;
  const Stencil& stencil_;
  const Neighbourhood& leaves_;
  std::span<const int> members_;
  const std::vector<Link>& links_;
  int sides_;
  std::array<int, 3> strides_;
  std::array<Stack, 3> stacks_;
  std::vector<Jump> foreign_jumps_;
  Tables tables_;
};

}  // namespace

Halo Halo::of_level(int level) const {
  Halo part{.route = {.unit_bytes = route.unit_bytes, .sends = {}, .receives = {}},
            .sent = {},
            .received = {}};
  const auto select = [&](std::vector<Layer> Halo::* layers, Route::Messages Route::* messages) {
    auto layer = (this->*layers).begin();
    for (const auto& [rank, units] : (route.*messages).list()) {
      for (const auto end = layer + units; layer != end; ++layer) {
        if (layer->level != level) continue;
        (part.*layers).push_back(*layer);
        (part.route.*messages).add(rank, 1);
      }
    }
  };
  select(&Halo::sent, &Route::sends);
  select(&Halo::received, &Route::receives);
  return part;
}

std::size_t Tables::bytes() const {
  const auto bytes_of = [](const auto& values) { return std::span(values).size_bytes(); };
  std::size_t sum = bytes_of(patches) + bytes_of(by_level) + bytes_of(slabs) + bytes_of(jumps) +
                    bytes_of(diagonals) + bytes_of(strips) + bytes_of(surroundings) +
                    bytes_of(restrictions);
  for (const Halo& halo : halos) sum += bytes_of(halo.sent) + bytes_of(halo.received);
  return sum;
}

Tables lay_out(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves) {
  const int own = leaves.own_count();
  std::vector<Link> links(leaves.size());
  for (int number = 0; number < leaves.size(); ++number) {
    links[number] = number < own ? number : none - 1 - (number - own);
  }
  return Builder(domain, stencil, leaves, std::span(links).first(own), links, leaves.size() - own)
      .build(find_reads(leaves, domain, stencil));
}

PartLayouts::PartLayouts(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves,
                         const Tables& whole)
    : domain_(domain),
      stencil_(stencil),
      leaves_(leaves),
      whole_(whole),
      links_(leaves.size(), none) {}

Tables PartLayouts::lay_out(std::span<const int> members) {
  for (int row = 0; const int number : members) links_[number] = row++;
  const Reads reads{{}, find_reads(leaves_, domain_, stencil_, members, [this](int number) {
                      return links_[number] == none;
                    })};
  int copies = 0;
  for (const Read& read : reads.from_others) {
    if (links_[read.patch] == none) links_[read.patch] = none - 1 - copies++;
  }
  Tables tables = Builder(domain_, stencil_, leaves_, members, links_, copies).build(reads);
  for (int width = 1; Halo & halo : tables.halos) halo.sent = in_whole(reads.from_others, width++);
  // The flux registers are the whole rank's.
  for (Jump& jump : std::span(tables.jumps).first(tables.own_coarse_jumps)) {
    const Patch& coarse = whole_.patches[members[jump.coarse_patch]];
    jump.coarse_side = whole_.jumps[coarse.first_jump[opposite(jump.side)]].coarse_side;
  }
  for (const int number : members) links_[number] = none;
  for (const Read& read : reads.from_others) links_[read.patch] = none;
  return tables;
}

std::vector<std::vector<Layer>> PartLayouts::rim_of_first(int count) const {
  std::vector<int> readers(leaves_.size() - count);
  std::iota(readers.begin(), readers.end(), count);
  const std::vector<Read> reads = find_reads(leaves_, domain_, stencil_, readers,
                                             [count](int number) { return number < count; });
  std::vector<std::vector<Layer>> rim(stencil_.ghost_width);
  for (int width = 1; std::vector<Layer> & layers : rim) layers = in_whole(reads, width++);
  return rim;
}

std::vector<Layer> PartLayouts::in_whole(const std::vector<Read>& reads, int width) const {
  std::vector<Layer> layers;
  for (const Read& read : reads) {
    const Address start = leaves_.is_own(read.patch)
                              ? whole_.patches[read.patch].start
                              : whole_.copies[read.patch - leaves_.own_count()][read.side];
    list_layers(domain_, read, start, leaves_.leaf(read.patch).level, width, layers);
  }
  return layers;
}

}  // namespace hugoniot
