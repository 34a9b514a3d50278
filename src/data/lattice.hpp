#pragma once

#include <array>
#include <string>
#include <vector>

namespace hugoniot {

/// Values at the nodes of a rectilinear grid: a raster, or along one axis a series.
struct Lattice {
  /// The nodes' coordinates, in increasing order. An axis that the data lack has one node.
  std::array<std::vector<double>, 3> axes{{{0}, {0}, {0}}};
  /// Whether lookups take the nearest node's value instead of interpolating linearly.
  bool is_stepwise = false;
  /// The values, with the first axis running fastest; NaN in a hole.
  std::vector<double> values;

  /// Appends the lattice in the table format of `kernels/problem/lookup.hpp`.
  void append_to(std::vector<double>& all) const {
    for (const auto& nodes : axes) {
      all.push_back(static_cast<double>(nodes.size()) * (is_stepwise ? -1 : 1));
    }
    for (const auto& nodes : axes) all.insert(all.end(), nodes.begin(), nodes.end());
    all.insert(all.end(), values.begin(), values.end());
  }
};

}  // namespace hugoniot
