#include "out_of_core/stream/ring.hpp"

namespace hugoniot::stream {

Ring::Ring(const Case& spec, const Spot& size)
    : domain_(spec.domain),
      size_(size),
      around_(stencil_of(spec).around),
      ghost_width_(spec.scheme.ghost_width),
      slab_layers_(ghost_width_ + (around_ == Around::edges ? 1 : 0)),
      strides_{1, domain_.patch, domain_.patch * domain_.patch} {
  first_slab_block_[0] = patch_blocks();
  for (int axis = 0; axis < 3; ++axis) {
    const bool has_ends = domain_axis(domain_, axis) >= 0 && !is_periodic(domain_, axis);
    const Index slabs = has_ends ? 2 * Index{size[(axis + 1) % 3]} * size[(axis + 2) % 3] : 0;
    first_slab_block_[axis + 1] =
        first_slab_block_[axis] + divide_up<Index>(slabs, domain_.patch / slab_layers_);
    ghost_slabs_ += slabs;
  }
}

Spot Ring::spot_in_ring(const Slab& slab, const Spot& at) const {
  const Spot& first = slab.live.lower;
  return {at[0] - first[0], at[1] - first[1],
          static_cast<int>((slab.first_layer + at[2] - first[2] + layers()) % layers())};
}

bool Ring::ends_at(const Spot& at, int side) const {
  const int last = side % 2 == 0 ? 0 : domain_.patches_along(side / 2) - 1;
  return !domain_.periodic[side / 2] && at[axis_of(side)] == last;
}

/// Returns the neighbour beyond a side. At a tile's end any patch will do, since no valid cell
/// reads it.
Spot Ring::next_to(const Bounds& bounds, const Slab& slab, Spot at, int side) const {
  const int axis = axis_of(side);
  const int next = at[axis] + outwards(side);
  if (bounds.wraps[axis]) {
    at[axis] = (next + bounds.all.size(axis)) % bounds.all.size(axis);
  } else if (axis == streamed_axis || slab.live.has(axis, next)) {
    at[axis] = next;
  }
  return at;
}

Address Ring::beyond(const Bounds& bounds, const Slab& slab, const Spot& at, int side,
                     bool for_gradients) const {
  if (!ends_at(at, side)) {
    return start_of(slab, next_to(bounds, slab, at, side)) + wrap(domain_, side);
  }
  const int axis = axis_of(side);
  const Spot in_ring = spot_in_ring(slab, at);
  const int one = (axis + 1) % 3;
  const int other = (axis + 2) % 3;
  const Index number = 2 * (in_ring[one] + Index{size_[one]} * in_ring[other]) + side % 2;
  const int per_block = domain_.patch / slab_layers_;
  const bool is_apart = for_gradients && slab_layers_ > ghost_width_;
  const int first_layer =
      static_cast<int>(number % per_block) * slab_layers_ + (is_apart ? ghost_width_ : 0);
  const int first_ghost = side % 2 != 0 ? domain_.patch : is_apart ? -1 : -ghost_width_;
  return {static_cast<int>(first_slab_block_[axis] + number / per_block),
          (first_layer - first_ghost) * strides_[side / 2]};
}

void Ring::add_row(const Subdomain& subdomain, const Slab& slab, const Spot& at,
                   Tables& tables) const {
  const auto row = static_cast<int>(tables.patches.size());
  Patch& patch = tables.patches.emplace_back();
  patch.start = start_of(slab, at);
  patch.number = subdomain.patch_in(subdomain.block_at(at));
  patch.is_halo = !subdomain.is_own(at);
  std::ranges::fill(patch.first_jump, none);
  for (int side = 0; side < 2 * domain_.dim; ++side) {
    patch.beyond[side] = beyond(subdomain.bounds(), slab, at, side, false);
    if (ends_at(at, side)) tables.slabs.push_back({row, side});
  }
  for (int axis = 0; axis < domain_.dim; ++axis) {
    const int laps = subdomain.laps(at, axis_of(2 * axis));
    patch.laps[axis] = static_cast<signed char>(laps);
    patch.first_cell[axis] = at[axis_of(2 * axis)] * domain_.patch - laps * domain_.cells[axis];
  }
}

/// At the boundary, diagonals lead into the next patch's ghost slab, so no strips are needed.
Diagonals Ring::diagonals(const Bounds& bounds, const Slab& slab, const Spot& at) const {
  unsigned ends = 0;
  for (int side = 0; side < 2 * domain_.dim; ++side) ends |= ends_at(at, side) ? 1U << side : 0;
  const auto of_next = [&](int towards, int side) -> std::optional<Address> {
    Spot next = at;
    for (int axis = 0; axis < domain_.dim; ++axis) {
      const int step = step_along(towards, axis);
      if (step != 0) next = next_to(bounds, slab, next, side_of(axis, step > 0));
    }
    return beyond(bounds, slab, next, side, true);
  };
  return diagonals_of(domain_, around_, start_of(slab, at), ends, of_next);
}

/// Inside a row, a patch's diagonals are its predecessor's, shifted by one block. Deriving each
/// from scratch would take longer than a pass.
void Ring::list_diagonals(const Bounds& bounds, const Slab& slab, int layer, Diagonals* to) const {
  const int along = axis_of(0);
  const PatchBox box = slab.live.layer(layer);
  box.for_each([&](const Spot& at) {
    const bool follows = box.has(along, at[along] - 2) && box.has(along, at[along] + 1);
    if (follows && to[-1].ends == 0) {
      *to = to[-1];
      for (Address& position : to->beyond) ++position.block;
    } else {
      *to = diagonals(bounds, slab, at);
    }
    ++to;
  });
}

}  // namespace hugoniot::stream
