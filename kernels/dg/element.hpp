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

  /// Returns the coordinates in the patch of an element's first node.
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
  /// Returns a node's offset in a pool from the element's first node.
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

  /// Returns the point that lies `shift` cells from the centre of a cell.
  static Spot spot_of(const Coordinates& cell, const Point<3>& shift) {
    Spot spot{};
    for (int axis = 0; axis < dim; ++axis) {
      spot.first[axis] = cell[axis] / edge * edge;
      spot.x[axis] = (cell[axis] % edge - 0.5 * (edge - 1) + shift[axis]) / edge;
    }
    return spot;
  }

  /// Returns the node's quadrature weight, as a fraction of the element's volume.
  static double volume(int node) { return Layout::weight(within(node)) / nodes; }

  /// Evaluates the polynomial through the nodal values `at(offset)` at x, whose coordinates run
  /// from -1/2 to 1/2. A constant is reproduced exactly.
  static auto value_at(const Point<3>& x, const auto& at) { return at(0) + change_at(x, none, at); }

  /// Returns the polynomial's derivative along an axis, or for `none` its value minus `at(0)`.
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

/// The prolongation and restriction matrices between a unit element with n nodes and its two
/// halves, which have 2 n *fine* nodes or subcells.
struct Halves {
  /// Prolongation: the weight of each coarse value in each fine value, by polynomial interpolation
  /// and by averaging over subcells.
  double interpolated[2 * most_nodes][most_nodes] = {};
  double averaged[2 * most_nodes][most_nodes] = {};
  /// Conservative restriction uses the prolongation weights times this ratio of volumes.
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
