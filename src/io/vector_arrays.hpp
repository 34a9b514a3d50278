// Vector arrays for output. Viewers draw arrows and streamlines only from arrays of three columns.
#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

/// The values in some cells, with one column for each scalar array.
using Columns = std::vector<std::vector<double>>;

/// An array whose components repeat two or three scalar arrays.
struct VectorArray {
  std::string name;
  std::vector<int> components;

  /// Returns three values for each cell. A missing component is zero.
  std::vector<double> rows(const Columns& columns) const;
};

/// Returns a vector `v` for each pair `v_x` and `v_y`, with any `v_z`, unless its name is taken.
std::vector<VectorArray> vectors_among(const Names& scalars);

}  // namespace hugoniot
