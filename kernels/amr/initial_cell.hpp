#pragma once

#include "kernels/amr/interpolation.hpp"
#include "kernels/numerics/averages.hpp"

namespace hugoniot::amr {

/// Returns a cell's initial state, restricted level by level from the finest cells within it. Only
/// on the finest level do the case's expressions see the fields without averaging.
template <class Layout, class Fields>
typename Layout::State initial_of_finest(const Context& context, const Box& box) {
  using Physics = typename Layout::Physics;
  using State = typename Layout::State;
  constexpr int dim = Layout::dim;
  const auto at = [&](const Box& finest) {
    State fields{};
    set_fields<Layout, Fields>(fields, context, finest);
    return rounded<typename Layout::Real>(initial_at<Physics, Fields>(context, finest, fields));
  };
  if constexpr (dim == 1 || Layout::is_pointwise || Fields::uniform) {
    return at(box);
  } else {
    const Physics physics(context.parameters);
    const int depth = context.grid.levels - box.level;
    // For each level, the children that are computed so far.
    Vector<State, Layout::children> waiting[max_field_sample_bits / dim];
    State q{};
    for (Bits sample = 0; sample < Bits{1} << (dim * depth); ++sample) {
      const auto child = [&](int up) {
        return static_cast<int>(sample >> (dim * up)) % Layout::children;
      };
      Box finest = box;
      for (int up = depth - 1; up >= 0; --up) finest = finest.child(child(up));
      q = at(finest);
      for (int up = 0; up < depth; ++up) {
        waiting[up][child(up)] = q;
        if (child(up) + 1 < Layout::children) break;
        q = balanced_mean<Layout>(physics, [&](int n) { return waiting[up][n]; });
      }
    }
    return q;
  }
}

}  // namespace hugoniot::amr
