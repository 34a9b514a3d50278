// Prolongation and restriction of point values, by Lagrange interpolation along each axis. This
// keeps fourth order, but is not conservative. It is cubic, but quartic across a level jump, since
// a gradient flux differentiates those ghost cells twice. A higher degree along a jump is unstable.
#pragma once

#include "kernels/amr/blend.hpp"
#include "kernels/amr/high_water.hpp"
#include "kernels/amr/sampling.hpp"

namespace hugoniot::fd {

/// Evaluates at x the polynomial that has the values `at(i)` at `place(i)`.
template <class Real, int Points>
auto polynomial(double x, const auto& place, const auto& at) {
  const auto first = at(0);
  auto sum = first;
  HUGONIOT_ROLLED
  for (int i = 1; i < Points; ++i) {
    double above = 1;
    double below = 1;
    for (int j = 0; j < Points; ++j) {
      above *= j == i ? 1 : x - place(j);
      below *= j == i ? 1 : place(i) - place(j);
    }
    sum = sum + Real(above / below) * (at(i) - first);
  }
  return sum;
}

/// Interpolates to x from the nearest few of `count` cells, centred at 0, 1 and so on.
template <class Real, int Points>
auto among_cells(double x, int count, const auto& at) {
  const int first = min(max(static_cast<int>(x) + 1 - Points / 2, 0), count - Points);
  return polynomial<Real, Points>(
      x - first, [](int i) { return 1.0 * i; }, [&](int i) { return at(first + i); });
}

/// Interpolates to a point from a patch's own cells. Along the axis `skipped`, the view must
/// already be at the point.
template <class Layout, int Axis = Layout::dim - 1>
typename Layout::State value_at(const auto& patch, const Point<3>& x, int skipped = none) {
  if constexpr (Axis < 0) {
    return patch.load(0);
  } else {
    if (Axis == skipped) return value_at<Layout, Axis - 1>(patch, x, skipped);
    return among_cells<typename Layout::Real, 4>(x[Axis], Layout::edge, [&](int i) {
      return value_at<Layout, Axis - 1>(patch + i * Layout::stride(Axis), x, skipped);
    });
  }
}

/// Fills the three layers of ghost cells on both sides. An item is a coarse cell at a jump.
template <class Layout, amr::Fills Which = amr::Fills::both>
struct FillJump : EachItem<FillJump<Layout, Which>, JumpArguments> {
  using Sides = amr::JumpSides<Layout, Which, most_blended>;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  static constexpr int width = 3;
  static constexpr int points = 5;

  static void apply(const JumpArguments& arguments, Index item) {
    if (!arguments.target.clock->running()) return;
    constexpr SlabShape covered{Layout::dim, Layout::edge / 2, 1};
    const Jump& jump = arguments.jumps[item / covered.cells()];
    if (Sides::skips(arguments, jump)) return;
    const int axis = jump.side / 2;
    Coordinates halved = covered.cell(jump.side, static_cast<int>(item % covered.cells()));
    halved[axis] = 0;
    const FillJump fill{{}, Sides(arguments), jump, axis, halved};
    if (Sides::fills_coarse() && jump.coarse_patch != none) fill.fill_coarse();
    if (!Sides::fills_fine() || jump.fine_patch == none) return;
    HUGONIOT_ROLLED
    for (int child = 0; child < Layout::children; ++child) {
      if (child_bit(child, axis) == 0) fill.fill_fine(child);
    }
  }

  Sides sides;
  const Jump& jump;
  int axis;
  /// The coarse cell's coordinates among those that face the fine patch, with 0 along the axis.
  Coordinates halved;

  /// Returns the offset of the layer of cells that lies `depth` inside one side of a patch.
  int layer(int side, int depth) const {
    return (side % 2 == 0 ? depth : Layout::edge - 1 - depth) * Layout::stride(axis);
  }

  void fill_coarse() const {
    const Point<3> x{2 * halved[0] + 0.5, 2 * halved[1] + 0.5, 2 * halved[2] + 0.5};
    State layers[2 * width];
    HUGONIOT_ROLLED
    for (int depth = 0; depth < 2 * width; ++depth) {
      layers[depth] =
          value_at<Layout>(sides.fine(jump.fine.start + layer(jump.side, depth)), x, axis);
    }
    Coordinates at = jump.shift + halved;
    at[axis] = 0;
    for (int depth = 0; depth < width; ++depth) {
      sides.store(
          jump.coarse.beyond + Layout::offset(at) + layer(opposite(jump.side), -1 - depth),
          among_cells<Real, points>(2 * depth + 0.5, 2 * width, [&](int i) { return layers[i]; }));
    }
  }

  /// Fills fine ghost cells by interpolating between the fine patch's last cells and three coarse
  /// cells, so that nothing is extrapolated across the jump.
  void fill_fine(int child) const {
    Coordinates at{};
    Point<3> x{};
    for (int each = 0; each < Layout::dim; ++each) {
      at[each] = 2 * halved[each] + child_bit(child, each);
      x[each] = jump.shift[each] + 0.5 * at[each] - 0.25;
    }
    constexpr int own = points - width;
    State known[points];
    HUGONIOT_ROLLED
    for (int i = 0; i < own; ++i) {
      known[i] = sides.fine(jump.fine.start).load(Layout::offset(at) + layer(jump.side, i));
    }
    HUGONIOT_ROLLED
    for (int depth = 0; depth < width; ++depth) {
      known[own + depth] = value_at<Layout>(
          sides.coarse(jump.coarse.start + layer(opposite(jump.side), depth)), x, axis);
    }
    const auto place = [](int i) { return i < own ? -0.5 - i : 2.0 * (i - own) + 1; };
    for (int depth = 0; depth < width; ++depth) {
      sides.store(jump.fine.beyond + Layout::offset(at) + layer(jump.side, -1 - depth),
                  polynomial<Real, points>(depth + 0.5, place, [&](int i) { return known[i]; }));
    }
  }
};

/// Transfers the state to a new mesh. An item is 2^dim cells of a new patch.
template <class Layout, class Fields>
struct TransferPatch : EachItem<TransferPatch<Layout, Fields>, TransferArguments> {
  static constexpr int items = Layout::cells / Layout::children;
  static constexpr int half = Layout::edge / 2;

  static void apply(const TransferArguments& arguments, Index item) {
    const Transfer& transfer = arguments.transfers[item / items];
    HUGONIOT_ROLLED
    for (int n = 0; n < Layout::children; ++n) {
      move(arguments, transfer, n * items + static_cast<int>(item % items),
           [](const auto& patch, const Point<3>& x) { return value_at<Layout>(patch, x); });
    }
  }

  /// Where a new cell lies: its source patch, its position there, and its coordinates on its level.
  struct Origin {
    int patch;
    Point<3> x;
    Coordinates cell;
  };

  static Origin origin_of(const Transfer& transfer, const Patch& first, const Coordinates& at) {
    Origin found{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (transfer.change > 0) {
        const int within = child_bit(transfer.child, axis) * Layout::edge + at[axis];
        found.x[axis] = 0.5 * within - 0.25;
        found.cell[axis] = 2 * first.first_cell[axis] + within;
      } else if (transfer.change < 0) {
        found.patch += at[axis] / half << axis;
        found.x[axis] = 2 * (at[axis] % half) + 0.5;
        found.cell[axis] = first.first_cell[axis] / 2 + at[axis];
      } else {
        found.x[axis] = at[axis];
      }
    }
    return found;
  }

  /// Makes one cell. If its level changes, it takes `interpolate(source patch, position)`.
  static void move(const TransferArguments& arguments, const Transfer& transfer, int cell,
                   const auto& interpolate) {
    const Context& context = arguments.context;
    const Patch* sources = &context.patches[transfer.source];
    const int level = sources->level + transfer.change;
    const Origin origin = origin_of(transfer, *sources, Layout::coordinates(cell));
    const auto from = Layout::record(arguments.old, sources[origin.patch].start);
    const auto to = Layout::destination(arguments, transfer);
    auto q = transfer.change == 0 ? from.load(cell) : interpolate(from, origin.x);
    if (transfer.change != 0) amr::set_fields<Layout, Fields>(q, context, {origin.cell, level});
    to.store(cell, q);
    to.store_carried(cell, transfer.change == 0
                               ? from.load_carried(cell)
                               : largest_around(from, origin.x, transfer.change < 0, q));
    const typename Layout::Physics physics(context.parameters);
    dialect::atomic_max(&context.clock->findings.rate,
                        physics.rate(q, context.grid, {context.grid, level, {}}));
  }

  /// Returns the nearest cell's running maxima, or the largest of all cells that meet at a corner.
  static auto largest_around(const auto& patch, const Point<3>& x, bool is_corner, const auto& q) {
    const auto nearest = [&](int axis, int child) {
      return static_cast<int>(x[axis] + 0.3) + child_bit(child, axis);
    };
    typename Layout::Record::Values largest{};
    for (int n = 0; Layout::carried > 0 && n < (is_corner ? Layout::children : 1); ++n) {
      const auto next = amr::inherited<Layout>(
          patch, Layout::offset({nearest(0, n), nearest(1, n), nearest(2, n)}), q);
      for (int k = 0; k < Layout::carried; ++k) {
        largest[k] = n == 0 ? next[k] : max(largest[k], next[k]);
      }
    }
    return largest;
  }
};

}  // namespace hugoniot::fd
