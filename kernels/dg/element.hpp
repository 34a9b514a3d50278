// An element of a patch: the box of nodes that carries one polynomial.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/lines/work_group.hpp"

namespace hugoniot::dg {

template <class Layout>
struct Element {
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Layout::nodes;
  static constexpr int rows = dim > 1 ? edge : 1;
  static constexpr int planes = dim > 2 ? edge : 1;
  static constexpr int nodes = edge * rows * planes;
  static constexpr int face_nodes = nodes / edge;
  static constexpr int along_patch = Layout::edge / edge;
  static constexpr int in_patch = Layout::cells / nodes;

  /// The coordinates in the patch of an element's first node.
  static Coordinates first_node(int number) {
    return edge * Coordinates{number % along_patch, number / along_patch % along_patch,
                              number / along_patch / along_patch};
  }

  static Coordinates within(int node) {
    return {node % edge, node / edge % rows, node / edge / rows};
  }
  static int number(const Coordinates& at) { return at[0] + edge * (at[1] + rows * at[2]); }
  /// The lines along an axis are numbered like the nodes of a face.
  static Coordinates on_line(int axis, int along, int line) {
    return lines::on_line(axis, along, line % edge, line / edge);
  }
  /// From its first node, in a pool.
  static int offset(int node) { return Layout::offset(within(node)); }

  /// Whether the subcell limiter has acted on the element whose first node this is.
  static bool is_limited(const typename Layout::Record& element) {
    if constexpr (Layout::shows_limiter) return element.load_carried(0)[Layout::maxima] != 0;
    return false;
  }

  /// A point in an element.
  struct Spot {
    /// The element's first node, in the patch.
    Coordinates first;
    Point<3> x;
  };

  /// So many cells from the centre of one.
  static Spot spot_of(const Coordinates& cell, const Point<3>& shift) {
    Spot spot{};
    for (int axis = 0; axis < dim; ++axis) {
      spot.first[axis] = cell[axis] / edge * edge;
      spot.x[axis] = (cell[axis] % edge - 0.5 * (edge - 1) + shift[axis]) / edge;
    }
    return spot;
  }

  /// Its share of the element.
  static double volume(int node) { return Layout::weight(within(node)) / nodes; }

  /// Of the polynomial through the vectors `at(offset)`, at a point whose coordinates are from -1/2
  /// to 1/2. A constant keeps its bits.
  static auto value_at(const Point<3>& x, const auto& at) { return at(0) + change_at(x, none, at); }

  /// Likewise its derivative along an axis; for `none`, its value less that of the first node.
  static auto change_at(const Point<3>& x, int along, const auto& at) {
    using Real = typename Layout::Real;
    Real weights[3][edge] = {{1}, {1}, {1}};
    for (int axis = 0; axis < dim; ++axis) {
      for (int i = 0; i < edge; ++i) {
        weights[axis][i] = Real(axis == along ? gauss<edge>().slope_at(i, x[axis])
                                              : gauss<edge>().lagrange(i, x[axis]));
      }
    }
    const auto first = at(0);
    decltype(at(0)) sum{};
    HUGONIOT_ROLLED
    for (int node = 1; node < nodes; ++node) {
      const Coordinates n = within(node);
      const Real weight = weights[0][n[0]] * weights[1][n[1]] * weights[2][n[2]];
      sum = sum + weight * (at(Layout::offset(n)) - first);
    }
    return sum;
  }
};

/// The two halves of an element of length 1 have 2 n *fine* nodes, or subcells.
struct Halves {
  /// The share of each of the whole's values in a fine one's: through its polynomial, and as
  /// averages of subcells.
  double interpolated[2 * most_nodes][most_nodes] = {};
  double averaged[2 * most_nodes][most_nodes] = {};
  /// The way back, which conserves: a fine value's share is that, times this ratio of volumes.
  double ratio[2 * most_nodes][most_nodes] = {};

  constexpr explicit Halves(const GaussRule& rule) {
    for (int fine = 0; fine < 2 * rule.size; ++fine) {
      const int i = fine % rule.size;
      const double centre = fine < rule.size ? -0.25 : 0.25;
      for (int j = 0; j < rule.size; ++j) {
        const double overlap = min(centre + rule.border[i + 1] / 2, rule.border[j + 1]) -
                               max(centre + rule.border[i] / 2, rule.border[j]);
        interpolated[fine][j] = rule.lagrange(j, centre + rule.node[i] / 2);
        averaged[fine][j] = max(overlap, 0.0) / (rule.weight[i] / 2);
        ratio[fine][j] = rule.weight[i] / 2 / rule.weight[j];
      }
    }
  }
};

template <int Nodes>
const Halves& halves() {
  return tabulated<Halves, Nodes>();
}

}  // namespace hugoniot::dg
