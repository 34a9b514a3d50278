#pragma once

#include "kernels/amr/sampling.hpp"

namespace hugoniot::amr {

/// Returns the initial state of a cell on or below the sampling level.
template <class Layout, class Fields>
typename Layout::State initial_of_sample(const Context& context, const Box& box, int sampling) {
  const auto fields =
      with_fields<Layout>({}, fields_of_sample<Layout, Fields>(context, box, sampling));
  return rounded<typename Layout::Real>(
      initial_at<typename Layout::Physics, Fields>(context, box, fields));
}

/// Returns a cell's initial state, restricted level by level from the sampling level. Only there do
/// the case's expressions see the fields without averaging.
template <class Layout, class Fields>
typename Layout::State initial_of_finest(const Context& context, const Box& box) {
  using Physics = typename Layout::Physics;
  if constexpr (Fields::uniform || Layout::is_pointwise || Fields::most_levels == 0) {
    typename Layout::State fields{};
    set_fields<Layout, Fields>(fields, context, box);
    return rounded<typename Layout::Real>(initial_at<Physics, Fields>(context, box, fields));
  } else {
    const Physics physics(context.parameters);
    return restricted_samples<Layout, Fields::most_levels>(
        context, box,
        [&](const Box& at, int sampling) {
          return initial_of_sample<Layout, Fields>(context, at, sampling);
        },
        [&](const auto& children, const auto& volumes) {
          const auto child = [&](int n) { return children[n]; };
          return balanced_mean<Layout>(physics, child, volumes.mean(child));
        });
  }
}

}  // namespace hugoniot::amr
