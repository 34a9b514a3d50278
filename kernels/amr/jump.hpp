// Fills the ghost slabs on both sides of a level jump.
//
// It reads only interior cells, and no ghost cell that is made from them. So no slab waits for
// another, and one round of messages serves a stage.
#pragma once

#include "kernels/amr/blend.hpp"
#include "kernels/amr/interpolation.hpp"

namespace hugoniot::amr {

/// An item is a coarse cell at a jump. If `Deep`, fine ghosts may extend into the next coarse cell.
template <class Layout, bool Deep, Fills Which = Fills::both>
struct FillJump : EachItem<FillJump<Layout, Deep, Which>, JumpArguments> {
  using Sides = JumpSides<Layout, Which, 1>;
  using Physics = typename Layout::Physics;
  using State = typename Layout::State;
  static constexpr int dim = Layout::dim;

  static void apply(const JumpArguments& arguments, Index item) {
    if (!arguments.target.clock->running()) return;
    constexpr SlabShape covered{dim, Layout::edge / 2, 1};
    const Jump& jump = arguments.jumps[item / covered.cells()];
    if (Sides::skips(arguments, jump)) return;
    const Coordinates halved = covered.cell(jump.side, static_cast<int>(item % covered.cells()));
    const FillJump fill{{},
                        arguments,
                        Sides(arguments),
                        jump,
                        jump.shift + halved,
                        2 * Layout::offset(halved),
                        outwards(jump.side) * Layout::stride(jump.side / 2)};
    if (Which == Fills::both && arguments.target.marks != nullptr) return fill.spread_mark();
    const State coarse_ghost = fill.fill_coarse();
    if constexpr (Sides::fills_fine()) {
      fill.template fill_fine<0>(coarse_ghost);
      if (Deep && arguments.target.width > 2) fill.template fill_fine<1>({});
    }
  }

  const JumpArguments& arguments;
  Sides sides;
  const Jump& jump;
  /// The coarse cell's coordinates in its patch.
  Coordinates at;
  /// The offset of that cell's first child from the start of the fine patch.
  int first_child;
  /// The stride that leads from the fine patch into the coarse one.
  int out;

  State coarse_at(Address cell) const { return sides.coarse(cell).load(0); }
  Address coarse_cell() const { return jump.coarse.start + Layout::offset(at); }

  State parent_at(Address first) const {
    const auto parent = [&](const auto& view) {
      return balanced_parent_of<Layout>(sides.physics, view);
    };
    if constexpr (Which == Fills::coarse) return sides.plausible(first, parent);
    return parent(sides.fine(first));
  }

  /// Returns the coarse cell whose children become ghost cells. Its neighbours only limit its
  /// slopes.
  State coarse_mean(Address cell) const {
    if constexpr (Which == Fills::fine) {
      return sides.plausible(cell, [](const auto& view) { return view.load(0); });
    }
    return coarse_at(cell);
  }

  /// Fills the coarse ghost cells by restriction, and returns the one nearest to the side.
  State fill_coarse() const {
    const auto fill_layer = [&](int depth) {
      const State q = parent_at(jump.fine.start + first_child - 2 * depth * out);
      if (Sides::fills_coarse() && jump.coarse_patch != none) {
        sides.store(jump.coarse.beyond + Layout::offset(at) - depth * out, q);
      }
      return q;
    };
    const int width = Sides::fills_coarse() ? arguments.target.width : 1;
    for (int depth = 2; depth <= width; ++depth) fill_layer(depth);
    return fill_layer(1);
  }

  /// Fills fine ghost cells by prolongation from the coarse cell that is `Depth` behind this one.
  template <int Depth>
  void fill_fine(const State& coarse_ghost) const {
    const State mean = coarse_mean(coarse_cell() + Depth * out);
    Profile<Physics, HasReconstructed<typename Physics::Equation>> profile(sides.physics, mean);
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const auto next = [&](int step) {
        Coordinates there = at;
        if constexpr (Depth > 0) there[jump.side / 2] += Depth * outwards(jump.side);
        there[axis] += step;
        if (there[axis] >= 0 && there[axis] < Layout::edge) {
          return coarse_at(jump.coarse.start + Layout::offset(there));
        }
        return axis == jump.side / 2 ? coarse_ghost : in_flank(jump.flanks[axis], there, mean);
      };
      const State below = next(-1);
      const State above = next(1);
      // Under gravity, keep the stratification at the domain's boundary by a one-sided slope.
      const bool ends = Physics::Traits::has_gravity && axis != jump.side / 2 &&
                        jump.flanks[axis].kind == Jump::Flank::Kind::absent;
      profile.set_slope(axis, ends && at[axis] == 0 ? mean + (mean - above) : below,
                        ends && at[axis] == Layout::edge - 1 ? mean + (mean - below) : above);
    }
    profile.flatten_unless_admissible();
    for_fine_ghosts(Depth,
                    [&](int child, Address ghost) { sides.store(ghost, profile.child(child)); });
  }

  /// Returns a neighbour in the adjacent patch, restricted if that is finer. Outside the domain it
  /// returns `otherwise`, the cell itself, which makes the slope along that axis zero.
  State in_flank(const Jump::Flank& flank, const Coordinates& cell, const State& otherwise) const {
    if (flank.kind == Jump::Flank::Kind::absent) return otherwise;
    if (flank.kind == Jump::Flank::Kind::coarse) {
      return coarse_at(flank.beyond + Layout::offset(cell));
    }
    return parent_at(flank.beyond + 2 * Layout::offset(cell));
  }

  /// Copies the coarse cell's mark to the fine ghosts. The coarse side needs none, since refluxing
  /// replaces its flux at the jump.
  void spread_mark() const {
    unsigned char* marks = arguments.target.marks;
    for_fine_ghosts(0, [&](int /*child*/, Address ghost) {
      marks[Layout::cell_number(ghost)] = marks[Layout::cell_number(coarse_cell())];
    });
  }

  void for_fine_ghosts(int depth, const auto& visit) const {
    HUGONIOT_UNROLL
    for (int child = 0; child < Layout::children; ++child) {
      const bool far = child_bit(child, jump.side / 2) == jump.side % 2;
      if (far && arguments.target.width == 2 * depth + 1) continue;
      visit(child, jump.fine.beyond + first_child + 2 * depth * out + child_offset<Layout>(child));
    }
  }
};

}  // namespace hugoniot::amr
