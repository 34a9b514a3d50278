// Evaluates the state and its derivatives at any point, by the polynomial through the cells
// around it.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/padding/sides.hpp"

namespace hugoniot::padding {

/// An item is one value of the state at one point.
template <class Layout>
struct Interpolate : EachItem<Interpolate<Layout>, PointArguments> {
  using Box = PaddedLayout<Layout>;
  static constexpr int size = Layout::State::size;
  static constexpr int nodes = 2 * Layout::padding;
  /// The weights of a node along one axis, for the value and its two derivatives.
  using Weights = Vector<double, 3>;

  static void apply(const PointArguments& arguments, Index item) {
    const Context& context = arguments.padded.context;
    const PointInPatch& point = arguments.points[item / size];
    const int k = static_cast<int>(item % size);
    const int row = point.row - arguments.first_row;
    Coordinates first{};
    Vector<Weights, nodes> weights[3]{{{{1}}}, {{{1}}}, {{{1}}}};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      first[axis] = static_cast<int>(point.within[axis] + 1) - Layout::padding;
      const double scale = context.grid.inverse_spacing[axis] *
                           power_of_two(context.patches[row].level) *
                           (Components::has(point.mirrored, axis) ? -1 : 1);
      for (int node = 0; node < nodes; ++node) {
        const Weights found = lagrange_jet<nodes>(node, point.within[axis] - first[axis]);
        weights[axis][node] = {found[0], scale * found[1], scale * scale * found[2]};
      }
    }
    const Bits odd = odd_values(typename Layout::Physics(context.parameters), point.mirrored);
    arguments.jets[item] = jet_of(Box::view(arguments.padded, row).address(Box::offset(first), k),
                                  weights, Components::has(odd, k) ? -1 : 1);
  }

  static Jet jet_of(const typename Layout::Real* first, const Vector<Weights, nodes> (&weights)[3],
                    double sign) {
    // Sum (i, j) holds the derivatives along x of the i-th along y and the j-th along z.
    Weights sums[3][3]{};
    for (int z = 0; z < min(nodes, Box::planes); ++z) {
      for (int y = 0; y < min(nodes, Box::rows); ++y) {
        Weights line{};
        for (int x = 0; x < nodes; ++x) {
          line = line + sign * first[Box::offset({x, y, z})] * weights[0][x];
        }
        HUGONIOT_UNROLL_ALL
        for (int n = 0; n < 9; ++n) {
          Weights& sum = sums[n % 3][n / 3];
          sum = sum + weights[1][y][n % 3] * weights[2][z][n / 3] * line;
        }
      }
    }
    return {
        sums[0][0][0],
        {sums[0][0][1], sums[1][0][0], sums[0][1][0]},
        {sums[0][0][2], sums[2][0][0], sums[0][2][0], sums[1][0][1], sums[1][1][0], sums[0][1][1]}};
  }
};

}  // namespace hugoniot::padding
