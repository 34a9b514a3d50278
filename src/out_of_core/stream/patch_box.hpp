// Boxes of patches. Streaming always uses three axes, of which the domain's axes are the last ones.
#pragma once

#include <algorithm>
#include <array>

#include "case/case.hpp"

namespace hugoniot::stream {

/// The axis that is never cut.
inline constexpr int whole_axis = 0;
/// The axis that is cut into tiles if a slab would not fit.
inline constexpr int tiled_axis = 1;
/// The axis along which slabs advance.
inline constexpr int streamed_axis = 2;

/// Returns the domain's axis for a streaming axis, or a negative number if the domain lacks it.
inline int domain_axis(const Domain& domain, int axis) { return axis - 3 + domain.dim; }

inline int patches_along(const Domain& domain, int axis) {
  return domain_axis(domain, axis) < 0 ? 1 : domain.patches_along(domain_axis(domain, axis));
}

inline bool is_periodic(const Domain& domain, int axis) {
  return domain_axis(domain, axis) >= 0 && domain.periodic[domain_axis(domain, axis)];
}

/// A patch's coordinates. Outside the domain along a periodic axis, they denote a periodic image.
using Spot = std::array<int, 3>;

inline Spot spot_of_cell(const Domain& domain, const auto& cell) {
  Spot spot{};
  for (int axis = 3 - domain.dim; axis < 3; ++axis) {
    spot[axis] = cell[domain_axis(domain, axis)] / domain.patch;
  }
  return spot;
}

struct PatchBox {
  Spot lower{};
  Spot upper{};

  int size(int axis) const { return std::max(upper[axis] - lower[axis], 0); }
  Index count() const { return Index{size(0)} * size(1) * size(2); }
  bool has(int axis, int at) const { return at >= lower[axis] && at < upper[axis]; }

  /// Returns a patch's index within the box, with the first axis running fastest.
  Index index_of(const Spot& at) const {
    return at[0] - lower[0] + size(0) * (at[1] - lower[1] + Index{size(1)} * (at[2] - lower[2]));
  }

  /// Returns the part of the box within that range along the axis.
  PatchBox cut(int axis, int from, int to) const {
    PatchBox part = *this;
    part.lower[axis] = std::max(lower[axis], from);
    part.upper[axis] = std::min(upper[axis], to);
    return part;
  }

  PatchBox layer(int at) const { return cut(streamed_axis, at, at + 1); }

  /// Visits the patches in the order of their indices.
  void for_each(const auto& visit) const {
    Spot at{};
    for (at[2] = lower[2]; at[2] < upper[2]; ++at[2]) {
      for (at[1] = lower[1]; at[1] < upper[1]; ++at[1]) {
        for (at[0] = lower[0]; at[0] < upper[0]; ++at[0]) visit(at);
      }
    }
  }
};

}  // namespace hugoniot::stream
