// Evaluates a case's expressions of the variables and their derivatives.
//
// A class of `Measures` has `count`, `has_derivatives`, and `at(variables, gradient, place)`.
//
// Derivatives are covariant and by length. They are central differences, and one-sided ones of the
// same order at the boundary and at level jumps, whose ghost cells would cost them an order or two.
// With elements, they are those of the polynomials, and beside a solid a least-squares fit.
#pragma once

#include "kernels/core/physics.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/numerics/averages.hpp"

namespace hugoniot {

/// A state and its primitives, or their derivatives.
template <class Physics>
struct StateAndPrimitives {
  typename Physics::State q;
  typename Physics::State w;

  static StateAndPrimitives of(const Physics& physics, const typename Physics::State& state) {
    return {state, physics.to_primitives(physics.derive(state))};
  }

  auto variables() const {
    return as_variables<Physics::unknowns, HasPrimitives<typename Physics::Equation>>(q, w);
  }
};

/// A point within a cell of a state: its centre, or with elements `shift` cells from that.
template <class Layout>
struct MeasuredPoint {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Values = StateAndPrimitives<Physics>;
  using Element = dg::Element<Layout>;

  const Context& context;
  const Physics& physics;
  const StateArrays& pool;
  const Patch& patch;
  Coordinates at;
  Point<3> shift;

  /// Returns the point of a cell's own value, which is its node.
  static MeasuredPoint of_cell(const Context& context, const Physics& physics,
                               const StateArrays& pool, const Patch& patch, const Coordinates& at) {
    return {context, physics, pool, patch, at, Box::of<Layout>(patch, at).node};
  }

  /// Evaluates the measures with the state `q`, which is the point's.
  template <class Measures>
  auto measure(const State& q, double time) const {
    const Values here = Values::of(physics, q);
    const auto variables = here.variables();
    Place place =
        Place::at(Layout::centre(context.grid, patch, at), time, context.parameters.constants);
    if constexpr (Layout::nodes > 1 || Physics::Traits::has_solid) {
      const Point<3> way = Layout::nodes > 1 ? shift : Layout::to_centroid(context.grid, patch, at);
      place = Box{Layout::indices(patch, at), patch.level, way}.place<Physics>(context, time);
    }
    place.cell = variables.values;
    if constexpr (Measures::has_derivatives) {
      return Measures::at(variables, gradient(here), place);
    } else {
      return Measures::at(variables, 0, place);
    }
  }

  State state() const {
    if constexpr (Layout::nodes > 1) {
      const auto spot = Element::spot_of(at, shift);
      return Element::value_at(spot.x, [&](int offset) { return node(spot.first, offset); });
    } else {
      return Layout::view(pool).load(Layout::locate(patch, at));
    }
  }

 private:
  State node(const Coordinates& first, int offset) const {
    return Layout::view(pool).load(patch.start + Layout::offset(first) + offset);
  }

  auto gradient(const Values& here) const {
    Vector<State, Physics::vector_dim> of_state{};
    Vector<State, Physics::vector_dim> of_primitives{};
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const auto scale = static_cast<Real>(context.grid.inverse_spacing[axis] *
                                           power_of_two(patch.level) / Layout::nodes);
      of_state[axis] = scale * change(axis, [](const State& q) { return q; });
      of_primitives[axis] =
          scale * change(axis, [&](const State& q) { return Values::of(physics, q).w; });
    }
    const auto geometry = Layout::geometry(context.grid, patch, at);
    Physics::StateCurvature::make_covariant(of_state, here.q, geometry);
    Physics::PrimitiveCurvature::make_covariant(of_primitives, here.w, geometry);
    Vector<decltype(here.variables()), Physics::vector_dim> all{};
    HUGONIOT_UNROLL
    for (int axis = 0; axis < all.size; ++axis) {
      all[axis] = Values{of_state[axis], of_primitives[axis]}.variables();
    }
    return all;
  }

  State change_at_solid(int status, int axis, const auto& value) const {
    State sum{};
    for (int side = 0; status != solid::inside && side < 2 * Layout::dim; ++side) {
      const solid::FittedFace& face = solid::table_of(context.grid).fitted(status).faces[side];
      if (!face.has_neighbour()) continue;
      const State beyond =
          Layout::view(pool).load(Layout::locate(patch, at, side / 2, outwards(side)));
      const double width = context.grid.spacing[axis] * power_of_two(-patch.level);
      sum = sum + Real(face.weights[axis] * width) * (value(beyond) - value(state()));
    }
    return sum;
  }

  /// Returns the derivative of `value(state)` along the axis, times the size of a cell or element.
  State change(int axis, const auto& value) const {
    if constexpr (Layout::nodes > 1) {
      const auto spot = Element::spot_of(at, shift);
      return Element::change_at(spot.x, axis,
                                [&](int offset) { return value(node(spot.first, offset)); });
    } else {
      if constexpr (Physics::Traits::has_solid) {
        const int status = Layout::status(context.grid, patch, at);
        if (status != solid::regular) return change_at_solid(status, axis, value);
      }
      const auto is_at_end = [&](bool upper) {
        if (at[axis] != (upper ? Layout::edge - 1 : 0)) return false;
        return (patch.ends >> side_of(axis, upper) & 1U) != 0 ||
               Layout::geometry(context.grid, patch, at).area_factor(axis, upper ? 1 : 0) == 0;
      };
      const auto next = [&](int distance) {
        return value(Layout::view(pool).load(Layout::locate(patch, at, axis, distance)));
      };
      const int way = is_at_end(false) ? 1 : is_at_end(true) ? -1 : 0;
      if (way == 0) return Real(0.5) * (next(1) - next(-1));
      return Real(way) * (Real(2) * (next(way) - next(0)) - Real(0.5) * (next(2 * way) - next(0)));
    }
  }
};

}  // namespace hugoniot
