// The part of a patch that a launch works on.
#pragma once

#include "kernels/core/arguments.hpp"

namespace hugoniot {

/// The range of a patch's cells that a launch updates. The steps of a streamed pass trail one
/// another by a few cells, so their launches end within patches, along the last two axes at most.
/// Without streaming, the range is the whole patch and is known at compile time.
template <class Layout>
class Clip {
 public:
  Clip(const Context& context, const Patch& patch) : reports_(!patch.is_halo) {
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (!is_cut(axis)) continue;
      const int origin = patch.first_cell[axis] + patch.laps[axis] * context.grid.cells[axis];
      const auto within = [origin](int cell) {
        return min(max(cell, origin), origin + Layout::edge) - origin;
      };
      first_[axis] = within(context.extent.lower[axis]);
      end_[axis] = within(context.extent.upper[axis]);
    }
  }

  int first(int axis) const { return is_cut(axis) ? first_[axis] : 0; }
  int end(int axis) const {
    return is_cut(axis) ? end_[axis] : axis < Layout::dim ? Layout::edge : 1;
  }

  bool has(int axis, int at) const {
    return !is_cut(axis) || (at >= first_[axis] && at < end_[axis]);
  }
  bool has(const Coordinates& at) const { return has(0, at[0]) && has(1, at[1]) && has(2, at[2]); }
  bool is_empty() const { return first(0) >= end(0) || first(1) >= end(1) || first(2) >= end(2); }

  /// Returns whether findings in the patch's cells are reported to the clock.
  bool reports() const { return !Layout::is_streamed || reports_; }

 private:
  static constexpr bool is_cut(int axis) {
    return Layout::is_streamed && axis >= Layout::dim - 2 && axis < Layout::dim;
  }

  Coordinates first_{};
  Coordinates end_{};
  bool reports_;
};

}  // namespace hugoniot
