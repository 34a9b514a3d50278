// The cells and faces that a jump or a narrow peak of an expression passes through, and the
// quadrature samples that resolve them. The host finds both by interval arithmetic.
#pragma once

#include "kernels/core/mesh.hpp"

namespace hugoniot {

struct Subsample {
  /// The offset from the cell's centre or node, in cells.
  Point<3> shift;
  /// The weights of a cell's samples add up to 1.
  double weight;
};

struct Cut {
  int level;
  /// The cell's coordinates among all cells of its level.
  Coordinates cell;
  /// The range of the cell's samples in `Cuts::samples`.
  int first;
  int count;

  bool precedes(const Cut& other) const {
    if (level != other.level) return level < other.level;
    for (int axis = 2; axis > 0; --axis) {
      if (cell[axis] != other.cell[axis]) return cell[axis] < other.cell[axis];
    }
    return cell[0] < other.cell[0];
  }
};

struct Cuts {
  /// The cuts, sorted by `Cut::precedes`.
  const Cut* cuts = nullptr;
  Index count = 0;
  const Subsample* samples = nullptr;

  /// Returns the index of the first cut that does not precede the cell.
  Index first_from(const Cut& cell) const {
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = (low + high) / 2;
      if (cuts[middle].precedes(cell)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Returns the cell's cut, or null if it is not cut.
  const Cut* find(const Coordinates& cell, int level) const {
    const Cut wanted{level, cell, 0, 0};
    const Index first = first_from(wanted);
    return first < count && !wanted.precedes(cuts[first]) ? cuts + first : nullptr;
  }

  /// Returns the mean of `value(shift)` over a cut. A first pass finds the values' range, and a
  /// second rounds the terms so that their sum is exact. So the samples' order changes no bit.
  auto mean(const Cut& cut, const auto& value) const {
    using Values = decltype(value(Point<3>{}));
    Values least{};
    Values most{};
    Values sum{};
    for (int n = 0; n < 2 * cut.count; ++n) {
      const Subsample& sample = samples[cut.first + n % cut.count];
      const Values here = value(sample.shift);
      for (int k = 0; k < Values::size; ++k) {
        least[k] = n == 0 ? here[k] : min(least[k], here[k]);
        most[k] = n == 0 ? here[k] : max(most[k], here[k]);
        const double large = 2 * max(-least[k], most[k]);
        const double term = sample.weight * here[k];
        const double size = (fabs(term) + large) - large;
        if (n >= cut.count) sum[k] += term < 0 ? -size : size;
      }
    }
    // Clamping to the range makes a constant exact, and keeps a NaN.
    for (int k = 0; k < Values::size; ++k) {
      sum[k] = sum[k] < least[k] ? least[k] : sum[k] > most[k] ? most[k] : sum[k];
    }
    return sum;
  }
};

}  // namespace hugoniot
