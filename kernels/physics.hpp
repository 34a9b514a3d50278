// An equation with its optional parts filled in, so that no kernel needs to ask for them.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/arguments.hpp"

namespace hugoniot {

/// The components of a list of variables, with one bit for each in every mask.
struct Components {
  int count = 0;
  Bits positive = 0;
  Bits non_negative = 0;
  Bits along[3] = {};

  template <int Size>
  constexpr Components(const Variable (&variables)[Size], int dim) {
    for (const Variable& variable : variables) {
      if (variable.kind == Variable::Kind::vector) {
        for (int axis = 0; axis < dim; ++axis) along[axis] |= next_bit();
        continue;
      }
      const Bits bit = next_bit();
      if (variable.kind == Variable::Kind::positive) positive |= bit;
      if (variable.kind == Variable::Kind::non_negative) non_negative |= bit;
    }
  }

 private:
  constexpr Bits next_bit() { return Bits{1} << (count++ % max_unknowns); }
};

// Parts are found by name alone. One with the wrong arguments is then an error, and is not taken
// to be absent.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HUGONIOT_HAS_MEMBER(concept_name, member)          \
  struct concept_name##Probe {                             \
    int member;                                            \
  };                                                       \
  template <class E>                                       \
  struct concept_name##Lookup : E, concept_name##Probe {}; \
  template <class E>                                       \
  concept concept_name = !requires { &concept_name##Lookup<E>::member; }
// NOLINTEND(bugprone-macro-parentheses)

HUGONIOT_HAS_MEMBER(HasParameters, parameters);
HUGONIOT_HAS_MEMBER(HasDerive, derive);
HUGONIOT_HAS_MEMBER(HasPrimitives, primitives);
HUGONIOT_HAS_MEMBER(HasWaveSpeeds, wave_speeds);
HUGONIOT_HAS_MEMBER(HasRiemann, riemann);
HUGONIOT_HAS_MEMBER(HasSource, source);
HUGONIOT_HAS_MEMBER(HasReflect, reflect);
HUGONIOT_HAS_MEMBER(HasAdmissible, admissible);
HUGONIOT_HAS_MEMBER(HasIndicator, refinement_indicator);

#undef HUGONIOT_HAS_MEMBER

template <class E>
struct CellOf {
  using Type = typename E::State;
};
template <HasDerive E>
struct CellOf<E> {
  using Type = typename E::Cell;
};

inline double rate_on_level(double rate_on_coarsest, int level) {
  return min(rate_on_coarsest * power_of_two(level), inadmissible_rate);
}

/// Sets an equation's parameters as it declares them.
struct ParameterLoader {
  const Parameters& parameters;
  int next = 0;

  template <class Real>
  void operator()(const char* /*name*/, Real& value, Above /*bound*/ = {}) {
    value = static_cast<Real>(parameters.values[next++]);
  }
  template <class Real, int Size>
  void operator()(const char* name, Vector<Real, Size>& values, Above /*bound*/ = {}) {
    for (int i = 0; i < Size; ++i) (*this)(name, values[i]);
  }
};

template <template <int, class> class EquationTemplate, int Dim, class RealType>
struct Physics {
  using Real = RealType;
  using Equation = EquationTemplate<Dim, Real>;
  using State = typename Equation::State;
  /// A state with the quantities that the equation derives from it.
  using Cell = typename CellOf<Equation>::Type;
  using InDouble = Physics<EquationTemplate, Dim, double>;

  static constexpr int dim = Dim;
  static constexpr int unknowns = State::size;
  /// The unknowns, followed by the primitives if there are any.
  static constexpr int variables = HasPrimitives<Equation> ? 2 * unknowns : unknowns;

  Equation equation{};

  explicit Physics(const Parameters& parameters) {
    if constexpr (HasParameters<Equation>) {
      ParameterLoader loader{parameters};
      equation.parameters(loader);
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

  State from_primitives(const State& w) const {
    if constexpr (HasPrimitives<Equation>) {
      return equation.from_primitives(w);
    } else {
      return w;
    }
  }

  WaveSpeeds<Real> wave_speeds(const Cell& cell, int axis) const {
    if constexpr (HasWaveSpeeds<Equation>) {
      return equation.wave_speeds(cell, axis);
    } else {
      const Real speed = equation.max_speed(cell, axis);
      return {-speed, speed};
    }
  }

  /// The state behind a wall that is normal to the axis.
  State reflect(State q, int axis) const {
    if constexpr (HasReflect<Equation>) {
      return equation.reflect(q, axis);
    } else {
      constexpr Components components(Equation::unknowns, Dim);
      for (int k = 0; k < unknowns; ++k) q[k] = has(components.along[axis], k) ? -q[k] : q[k];
      return q;
    }
  }

  /// The sum over the axes of speed / spacing, or `inadmissible_rate`. Sweeps pass the coarsest
  /// spacing, which is a constant of the launch, and apply `rate_on_level` to their maximum.
  Real rate(const State& q, const Vector<Real, Dim>& inverse_spacing) const {
    const Cell cell = derive(q);
    Real sum = equation.max_speed(cell, 0) * inverse_spacing[0];
    for (int axis = 1; axis < Dim; ++axis) {
      sum += equation.max_speed(cell, axis) * inverse_spacing[axis];
    }
    constexpr Real worst = inadmissible_rate;
    // The comparisons are such that a NaN fails them.
    return (admissible(cell) & (sum >= 0)) ? min(sum, worst) : worst;
  }

  double rate(const State& q, const Grid& grid, int level) const {
    return rate_on_level(rate(q, inverse_spacing(grid)), level);
  }

  // `&` instead of `&&` keeps vector loops free of branches.
  bool admissible(const Cell& cell) const {
    const State& q = state_of(cell);
    bool good = is_finite(q);
    constexpr Components of_unknowns(Equation::unknowns, Dim);
    good &= has_signs(q, of_unknowns.positive, of_unknowns.non_negative);
    if constexpr (HasPrimitives<Equation>) {
      constexpr Components of_primitives(Equation::primitives, Dim);
      good &= has_signs(to_primitives(cell), of_primitives.positive, of_primitives.non_negative);
    }
    if constexpr (HasAdmissible<Equation>) good &= equation.admissible(cell);
    return good;
  }

  static bool is_finite(const State& q) {
    Real sum = q[0];
    for (int k = 1; k < unknowns; ++k) sum += q[k];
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
  static constexpr bool has(Bits mask, int k) { return (mask >> k & 1U) != 0; }

  static bool has_signs(const State& values, Bits positive, Bits non_negative) {
    bool good = true;
    for (int k = 0; k < unknowns; ++k) {
      if (has(positive, k)) good &= values[k] > 0;
      if (has(non_negative, k)) good &= values[k] >= 0;
    }
    return good;
  }
};

}  // namespace hugoniot
