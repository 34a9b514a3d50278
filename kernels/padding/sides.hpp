// The cells of a padded patch that lie beyond the domain's sides.
#pragma once

#include "kernels/numerics/lagrange.hpp"
#include "kernels/padding/padded_layout.hpp"

namespace hugoniot::padding {

/// Returns a bit for each value of the state that changes sign in mirrors along those axes.
template <class Physics>
Bits odd_values(const Physics& physics, unsigned axes) {
  typename Physics::State ones{};
  for (auto& each : ones.values) each = 1;
  Bits odd = 0;
  HUGONIOT_UNROLL
  for (int axis = 0; axis < Physics::dim; ++axis) {
    const auto image = physics.reflect(ones, axis);
    Bits along = 0;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < image.size; ++k) along |= image[k] < 0 ? Bits{1} << k : 0;
    odd ^= Components::has(axes, axis) ? along : 0;
  }
  return odd;
}

/// The sides of the domain at which a box of `Size` cells an edge lies.
template <class Layout, int Size>
struct Ends {
  unsigned walls = 0;
  unsigned open = 0;

  Ends(const Surroundings& around, const SideKinds& kinds) {
    HUGONIOT_UNROLL
    for (int side = 0; side < 2 * Layout::dim; ++side) {
      open |= around.ends_at(side) ? 1U << side : 0;
    }
    walls = open & kinds.walls;
    open &= ~walls;
  }

  static bool is_beyond(unsigned sides, int axis, int at) {
    return (at < 0 || at >= Size) && Components::has(sides, side_of(axis, at > 0));
  }

  /// Moves a cell behind walls to its mirror image, and returns a bit for each axis of those walls.
  unsigned mirror(Coordinates& at) const {
    unsigned axes = 0;
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (!is_beyond(walls, axis, at[axis])) continue;
      at[axis] = (at[axis] < 0 ? 0 : 2 * Size) - 1 - at[axis];
      axes |= 1U << axis;
    }
    return axes;
  }

  /// Returns `load(at)`. Beyond an open side, that is extrapolated from `Nodes` cells.
  template <int Nodes, int Axis = Layout::dim - 1>
  auto extrapolated(Coordinates at, const auto& load) const {
    if constexpr (Axis < 0) {
      return load(at);
    } else {
      const int wanted = at[Axis];
      const int first = wanted < 0 ? 0 : Size - Nodes;
      const bool is_inside = !is_beyond(open, Axis, wanted);
      decltype(load(at)) sum{};
      HUGONIOT_ROLLED
      for (int node = 0; node < (is_inside ? 1 : Nodes); ++node) {
        at[Axis] = is_inside ? wanted : first + node;
        const double weight = is_inside ? 1 : lagrange_weight<Nodes>(node, wanted - first);
        sum = sum + typename Layout::Real(weight) * extrapolated<Nodes, Axis - 1>(at, load);
      }
      return sum;
    }
  }
};

/// Mirrors or extrapolates the cells outside the domain. All others must be filled.
template <class Layout>
struct Extend : EachPaddedPlane<Layout, PadArguments> {
  using Base = EachPaddedPlane<Layout, PadArguments>;
  using Box = PaddedLayout<Layout>;
  static constexpr int nodes = 3;

  static void run(const PadArguments& arguments, const Group& group) {
    const Padded& padded = arguments.padded;
    const Surroundings& around = padded.around(padded.context.patches[Base::row_of(group)]);
    if (padded.is_idle() || around.outside == 0) return;
    const typename Layout::Physics physics(padded.context.parameters);
    const Ends<Layout, Layout::edge> ends(around, padded.sides);
    const auto values = Box::view(padded, Base::row_of(group));
    Base::for_cells(group, [&](const Coordinates& at) {
      if (!around.has(around.outside, Neighbour<Layout, Layout::edge>(at).direction)) return;
      Coordinates image = at;
      const Bits odd = odd_values(physics, ends.mirror(image));
      auto q = ends.template extrapolated<nodes>(
          image, [&](const Coordinates& inside) { return values.load(Box::offset(inside)); });
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < q.size; ++k) q[k] = Components::has(odd, k) ? -q[k] : q[k];
      values.store(Box::offset(at), q);
    });
  }
};

}  // namespace hugoniot::padding
