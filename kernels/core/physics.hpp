// An equation with its optional parts filled in, so that no kernel needs to ask for them.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/components.hpp"
#include "kernels/core/parts.hpp"
#include "kernels/core/traits.hpp"
#include "kernels/geometry/curvature.hpp"
#include "kernels/problem/lookup.hpp"

namespace hugoniot {

template <class E>
struct CellOf {
  using Type = typename E::State;
};
template <HasDerive E>
struct CellOf<E> {
  using Type = typename E::Cell;
};

/// Lists a state and its primitives as variables: the unknowns, the primitives if they count, and
/// the fields.
template <int Unknowns, bool WithPrimitives, class State>
auto as_variables(const State& q, const State& w) {
  constexpr int before_fields = WithPrimitives ? 2 * Unknowns : Unknowns;
  Vector<double, before_fields + State::size - Unknowns> values{};
  HUGONIOT_UNROLL_ALL
  for (int k = 0; k < before_fields; ++k) values[k] = k < Unknowns ? q[k] : w[k - Unknowns];
  for (int k = Unknowns; k < State::size; ++k) values[before_fields + k - Unknowns] = q[k];
  return values;
}

inline double rate_on_level(double rate_on_coarsest, int level) {
  return min(rate_on_coarsest * power_of_two(level), inadmissible_rate);
}

/// Sets an equation's parameters as it declares them.
struct ParameterLoader {
  const Parameters& parameters;
  int next = 0;

  template <class Real, class Bound = Above>
  void operator()(const char* /*name*/, Real& value, Bound /*bound*/ = {}) {
    value = static_cast<Real>(parameters.values[next++]);
  }
  template <class Real, int Size, class Bound = Above>
  void operator()(const char* name, Vector<Real, Size>& values, Bound /*bound*/ = {}) {
    for (int i = 0; i < Size; ++i) (*this)(name, values[i]);
  }
  /// A table's parameter is its number among the lookups.
  template <int Inputs>
  void operator()(const char* /*name*/, Table<Inputs>& table) {
    table.entries =
        lookup::table_at(parameters.constants, static_cast<int>(parameters.values[next++]));
  }
  /// Passes the case's constants and lookups, for the code that its expressions become.
  void operator()(const double*& constants) const { constants = parameters.constants; }
};

template <template <int, class> class EquationTemplate, int Dim, class RealType,
          class TraitsType = DefaultTraits>
struct Physics {
  using Real = RealType;
  using Traits = TraitsType;
  using Geometry = typename Traits::Geometry;
  /// The equation's dimension, which exceeds the mesh's if the coordinates have a symmetry.
  static constexpr int vector_dim = Geometry::vector_dim(Dim);
  using Equation = EquationTemplate<vector_dim, Real>;
  /// The unknowns, and then the fields.
  using State = typename Equation::State;
  /// A state with the quantities that the equation derives from it.
  using Cell = typename CellOf<Equation>::Type;
  template <class Other>
  using In = Physics<EquationTemplate, Dim, Other, Traits>;
  using InDouble = In<double>;

  static constexpr int dim = Dim;
  static constexpr int unknowns = Components{}.with(Equation::unknowns, vector_dim).count;
  static constexpr int fields = State::size - unknowns;
  /// The number of variables: the unknowns, the primitives if there are any, and the fields.
  static constexpr int variables = State::size + (HasPrimitives<Equation> ? unknowns : 0);

  /// Whether the state is so large that no compiler vectorises a loop over cells, and each use of a
  /// term takes long to compile.
  static constexpr bool is_large = State::size > 16;
  /// Whether the state is large and on a GPU, whose registers then hold only a few states.
  static constexpr bool crowds_registers = is_large && dialect::cell_items.threads > 1;

  /// A flux or a change of the unknowns. Fields have neither.
  using Flux = Vector<Real, unknowns>;

  template <int Size>
  static constexpr Components with_fields(const Variable (&list)[Size]) {
    if constexpr (HasFields<Equation>) {
      return Components{}.with(list, vector_dim).with(Equation::fields, vector_dim);
    } else {
      return Components{}.with(list, vector_dim);
    }
  }

  /// The components of the primitives, or of the state if there are none.
  static constexpr Components primitive_components() {
    if constexpr (HasPrimitives<Equation>) {
      return with_fields(Equation::primitives);
    } else {
      return with_fields(Equation::unknowns);
    }
  }

  /// Whether the first unknown is an amount that cannot be negative, such as a density or a depth.
  static constexpr bool has_mass() {
    constexpr Components all = with_fields(Equation::unknowns);
    return Components::has(all.positive | all.non_negative | primitive_components().positive, 0);
  }

  using StateCurvature = Curvature<Geometry, with_fields(Equation::unknowns).vectors>;
  using PrimitiveCurvature = Curvature<Geometry, primitive_components().vectors>;

  static Flux unknowns_of(const State& q) {
    Flux result{};
    for (int k = 0; k < unknowns; ++k) result[k] = q[k];
    return result;
  }

  static State with_unknowns(State q, const State& from) {
    for (int k = 0; k < unknowns; ++k) q[k] = from[k];
    return q;
  }

  Equation equation{};

  explicit Physics(const Parameters& parameters) {
    if constexpr (HasParameters<Equation>) {
      ParameterLoader loader{parameters};
      equation.parameters(loader);
    }
    if constexpr (Traits::bounded != 0) {
      for (int k = 0; k < unknowns; ++k) {
        lowest_[k] = static_cast<Real>(parameters.ranges->lowest[k]);
        highest_[k] = static_cast<Real>(parameters.ranges->highest[k]);
      }
    }
    if constexpr (Traits::speed_peaks) {
      for (int axis = 0; axis < Dim; ++axis) {
        peak_speed_[axis] = static_cast<Real>(parameters.ranges->peak_speed[axis]);
      }
    }
  }

  Cell derive(const State& q) const {
    if constexpr (HasDerive<Equation>) {
      return equation.derive(q);
    } else {
      return q;
    }
  }

  static const State& state_of(const Cell& cell) {
    if constexpr (HasDerive<Equation>) {
      return cell.q;
    } else {
      return cell;  // NOLINT(bugprone-return-const-ref-from-parameter): as `cell.q` does
    }
  }

  State to_primitives(const Cell& cell) const {
    if constexpr (HasPrimitives<Equation>) {
      return equation.to_primitives(cell);
    } else {
      return state_of(cell);
    }
  }

  Vector<double, variables> variables_of(const State& q) const {
    return as_variables<unknowns, HasPrimitives<Equation>>(q, to_primitives(derive(q)));
  }

  State from_primitives(const State& w) const {
    if constexpr (HasPrimitives<Equation>) {
      return equation.from_primitives(w);
    } else {
      return w;
    }
  }

  Cell cell_of_primitives(const State& w) const {
    if constexpr (HasCellOfPrimitives<Equation>) {
      return equation.cell_of_primitives(w);
    } else {
      return derive(from_primitives(w));
    }
  }

  /// Returns the primitives of the states `at(i)`. It loads them all first, since a GPU's compiler
  /// moves no load across the branch in a division.
  template <int Count>
  Vector<State, Count> primitives_of(const auto& at) const {
    Vector<State, Count> all;
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Count; ++i) all[i] = at(i);
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < Count; ++i) all[i] = to_primitives(derive(all[i]));
    return all;
  }

  /// Returns the variables that a scheme of that order reconstructs. Above order 2 they must be
  /// linear in the state, so that their cell averages follow from the state's.
  State to_reconstructed(const State& q, int order) const {
    if constexpr (HasReconstructed<Equation>) {
      return equation.to_reconstructed(derive(q), order);
    } else {
      return with_levels(order > 2 ? q : to_primitives(derive(q)), 1);
    }
  }

  State from_reconstructed(const State& values, int order) const {
    if constexpr (HasReconstructed<Equation>) {
      return equation.from_reconstructed(values, order);
    } else {
      return order > 2 ? with_levels(values, -1) : from_primitives(with_levels(values, -1));
    }
  }

  /// Adds to each unknown the fields that make it constant at rest, as the bed does for the depth.
  /// A sign of -1 subtracts them.
  static State with_levels(State q, int sign) {
    if constexpr (Traits::has_levels) {
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < unknowns; ++k) {
        HUGONIOT_UNROLL_ALL
        for (int field = unknowns; field < State::size; ++field) {
          const double share = Traits::level_share(k, field);
          if (share != 0) q[k] += static_cast<Real>(sign * share) * q[field];
        }
      }
    }
    return q;
  }

  /// Returns the non-conservative product B(q) * change along the axis.
  Flux product(const Cell& cell, const State& change, int axis) const {
    if constexpr (is_large) {
      return outlined_product(cell, change, axis);
    } else {
      return unknowns_of(equation.nonconservative_product(cell, change, axis));
    }
  }

  /// Returns the source at a point of the mesh. A spherical mesh of one axis lies in the equator.
  State source(const Cell& cell, const Point<Dim>& x, double t) const {
    Point<vector_dim> point{};
    if constexpr (Geometry::chart().system == System::spherical) point[1] = 1.5707963267948966;
    for (int axis = 0; axis < Dim; ++axis) point[axis] = x[axis];
    return equation.source(cell, point, t);
  }

  bool holds_nothing(const State& q) const {
    if constexpr (HasEmptyCells<Equation>) {
      return equation.holds_nothing(q);
    } else {
      return false;
    }
  }

  /// Returns the largest speed of the waves in the cell, and between the cell and its neighbours.
  Real max_speed(const Cell& cell, int axis) const {
    if constexpr (Traits::speed_peaks) {
      return max(peak_speed_[axis], equation.max_speed(cell, axis));
    } else {
      return equation.max_speed(cell, axis);
    }
  }

  WaveSpeeds<Real> wave_speeds(const Cell& cell, int axis) const {
    if constexpr (HasWaveSpeeds<Equation> && !Traits::speed_peaks) {
      return equation.wave_speeds(cell, axis);
    } else {
      const Real speed = max_speed(cell, axis);
      return {-speed, speed};
    }
  }

  /// Returns the mirror state behind a wall that is normal to the axis.
  State reflect(State q, int axis) const {
    if constexpr (HasReflect<Equation>) {
      return equation.reflect(q, axis);
    } else {
      constexpr Components components = with_fields(Equation::unknowns);
      for (int k = 0; k < State::size; ++k) {
        q[k] = Components::has(components.odd[axis], k) ? -q[k] : q[k];
      }
      return q;
    }
  }

  /// For an equation of second order, returns `max_speed` without the advection.
  Real speed_in_medium(const Cell& cell, int axis) const {
    return max_speed(cell, axis) - fastest_advection(cell, axis);
  }

  /// Returns the state with the equation's algebraic constraints restored.
  State project(const State& q) const {
    if constexpr (IsSecondOrder<Equation> && HasProjection<Equation>) {
      return equation.project(q);
    } else {
      return q;
    }
  }

  /// Returns the sum over the axes of speed / spacing, or `inadmissible_rate`. Sweeps pass the
  /// coarsest spacing, which is a constant of the launch, and apply `rate_on_level` to their
  /// maximum.
  Real rate(const State& q, const Vector<Real, Dim>& inverse_spacing) const {
    const Cell cell = derive(q);
    return checked(cell, wave_rate(cell, inverse_spacing));
  }

  Real rate(const State& q, Vector<Real, Dim> inverse_spacing, const Geometry& geometry) const {
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Dim; ++axis) {
      inverse_spacing[axis] *= static_cast<Real>(geometry.inverse_length_factor(axis));
    }
    const Cell cell = derive(q);
    return checked(cell, with_rotation(wave_rate(cell, inverse_spacing), cell, geometry));
  }

  /// Returns the rate of a cell on its own level.
  double rate(const State& q, const Grid& grid, const Geometry& geometry) const {
    return rate_on_level(rate(q, inverse_spacing(grid), geometry), geometry.level);
  }

  // `&` instead of `&&` keeps vector loops free of branches.
  auto is_physical(const Cell& cell) const {
    const State& q = state_of(cell);
    auto good = is_finite(q);
    constexpr Components of_unknowns = with_fields(Equation::unknowns);
    require_signs(good, q, of_unknowns.positive, of_unknowns.non_negative);
    if constexpr (HasPrimitives<Equation>) {
      constexpr Components of_primitives = Components{}.with(Equation::primitives, vector_dim);
      require_signs(good, to_primitives(cell), of_primitives.positive, of_primitives.non_negative);
    }
    if constexpr (HasAdmissible<Equation>) good &= equation.admissible(cell);
    return good;
  }

  /// Returns whether the cell is physical and its bounded primitives lie within their ranges.
  auto admissible(const Cell& cell) const {
    auto good = is_physical(cell);
    if constexpr (Traits::bounded != 0) {
      const State w = to_primitives(cell);
      for (int k = 0; k < unknowns; ++k) {
        if (Components::has(Traits::bounded, k)) good &= within_bounds(k, w[k]) == w[k];
      }
    }
    return good;
  }

  /// Clamps a value of primitive k to its range, if it has one.
  Real within_bounds(int k, Real value) const {
    if (!Components::has(Traits::bounded, k)) return value;
    return min(highest_[k], max(lowest_[k], value));
  }

  static auto is_finite(const State& q) {
    Real sum = q[0];
    for (int k = 1; k < State::size; ++k) sum += q[k];
    return sum - sum == 0;  // NOLINT(misc-redundant-expression): false for NaN and infinity
  }

  static Vector<Real, Dim> inverse_spacing(const Grid& grid) {
    Vector<Real, Dim> result{};
    for (int axis = 0; axis < Dim; ++axis) {
      result[axis] = static_cast<Real>(grid.inverse_spacing[axis]);
    }
    return result;
  }

 private:
  Real wave_rate(const Cell& cell, const Vector<Real, Dim>& inverse_spacing) const {
    if constexpr (IsSecondOrder<Equation>) return second_order_rate(cell, inverse_spacing);
    Real sum = max_speed(cell, 0) * inverse_spacing[0];
    for (int axis = 1; axis < Dim; ++axis) sum += max_speed(cell, axis) * inverse_spacing[axis];
    return sum;
  }

  Real checked(const Cell& cell, Real rate) const {
    constexpr Real worst = inadmissible_rate;
    // The comparisons are such that a NaN fails them.
    return (admissible(cell) & (rate >= 0)) ? min(rate, worst) : worst;
  }

  /// Adds three times the angular velocity to a rate, since a step must follow the epicycles of a
  /// rotating flow even if the mesh has few cells around the axis, or none.
  Real with_rotation(Real rate, const Cell& cell, const Geometry& geometry) const {
    constexpr int azimuth = Geometry::chart().azimuth();
    if constexpr (StateCurvature::matters() && Geometry::chart().has_radius() &&
                  !Geometry::chart().merges_along(max(azimuth, 0))) {
      const auto [slowest, fastest] = wave_speeds(cell, azimuth);
      const Real drift = HasWaveSpeeds<Equation> ? Real(0.5) * fabs(slowest + fastest)
                                                 : max(fastest - max_speed(cell, 0), Real(0));
      return rate + drift * static_cast<Real>(3 * power_of_two(-geometry.level) *
                                              geometry.inverse_width_factor(azimuth));
    } else {
      return rate;
    }
  }

  Real fastest_advection(const Cell& cell, int axis) const {
    Real fastest = 0;
    if constexpr (HasAdvection<Equation>) {
      const State velocity = equation.advection(cell, axis);
      for (int k = 0; k < unknowns; ++k) fastest = max(fastest, Real(fabs(velocity[k])));
    }
    return fastest;
  }

  /// The frequencies of second derivatives add in squares, and those of advection add as they are.
  Real second_order_rate(const Cell& cell, const Vector<Real, Dim>& inverse_spacing) const {
    Real squares = 0;
    Real of_advection = 0;
    for (int axis = 0; axis < Dim; ++axis) {
      const Real wave = speed_in_medium(cell, axis) * inverse_spacing[axis];
      squares += wave * wave;
      of_advection += fastest_advection(cell, axis) * inverse_spacing[axis];
    }
    return sqrt(squares) + Real(upwind_weight) * of_advection;
  }

  HUGONIOT_OUTLINE Flux outlined_product(const Cell& cell, const State& change, int axis) const {
    return unknowns_of(equation.nonconservative_product(cell, change, axis));
  }

  static void require_signs(auto& good, const State& values, Bits positive, Bits non_negative) {
    for (int k = 0; k < State::size; ++k) {
      if (Components::has(positive, k)) good &= values[k] > 0;
      if (Components::has(non_negative, k)) good &= values[k] >= 0;
    }
  }

  Vector<Real, Traits::bounded != 0 ? unknowns : 1> lowest_{};
  Vector<Real, Traits::bounded != 0 ? unknowns : 1> highest_{};
  Vector<Real, Dim> peak_speed_{};
};

}  // namespace hugoniot
