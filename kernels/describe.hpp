// Checks an equation against the interface, and reports what it declares.
#pragma once

#include "kernels/description.hpp"
#include "kernels/physics.hpp"

namespace hugoniot {

struct ParameterReporter {
  DescriptionSink& sink;

  template <class T>
  void report(const char* name, const T& value, const Above* bound) const {
    static_assert(__is_same(T, double), "a parameter must be a Real or a Vector of them");
    sink.parameter(name, &value, 0, bound);
  }
  template <int Size>
  void report(const char* name, const Vector<double, Size>& values, const Above* bound) const {
    sink.parameter(name, values.values, Size, bound);
  }
  void operator()(const char* name, auto& value) const { report(name, value, nullptr); }
  void operator()(const char* name, auto& value, Above bound) const { report(name, value, &bound); }
};

template <class Physics>
struct Describe {
  using Arguments = DescriptionSink*;
  using Equation = typename Physics::Equation;
  using State = typename Physics::State;
  static constexpr Shape shape{};

  static_assert(State::size <= max_unknowns, "an equation may have at most 64 unknowns");
  static_assert(Components(Equation::unknowns, Physics::dim).count == State::size,
                "`unknowns` must name as many components as State has; a vector has Dim of them");
  static_assert(sizeof(typename Physics::Cell) % sizeof(typename Physics::Real) == 0,
                "every member of Cell must be a Real or a Vector of them");

  static void run(DescriptionSink* sink, const Group& /*group*/) {
    for (const Variable& variable : Equation::unknowns) sink->unknown(variable);
    if constexpr (HasPrimitives<Equation>) {
      static_assert(Components(Equation::primitives, Physics::dim).count == State::size,
                    "there must be as many primitives as unknowns");
      for (const Variable& variable : Equation::primitives) sink->primitive(variable);
    }
    if constexpr (HasParameters<Equation>) {
      ParameterReporter reporter{*sink};
      Equation{}.parameters(reporter);
    }
    if constexpr (HasRiemann<Equation>) sink->riemann_name(Equation::riemann_name);
    if (HasDerive<Equation>) sink->part("derive");
    if (HasSource<Equation>) sink->part("source");
    if (HasWaveSpeeds<Equation>) sink->part("wave_speeds");
    if (HasRiemann<Equation>) sink->part("riemann");
    if (HasReflect<Equation>) sink->part("reflect");
    if (HasAdmissible<Equation>) sink->part("admissible");
    if (HasIndicator<Equation>) sink->part("refinement_indicator");
  }

  /// Never run. Compiling it finds the header's mistakes once, whatever the device.
  static State use_everything(const Physics& physics, const State& q) {
    const auto cell = physics.derive(physics.from_primitives(physics.reflect(q, 0)));
    State sum = physics.equation.flux(cell, 0) + physics.to_primitives(cell);
    sum[0] += physics.rate(q, {}) + physics.wave_speeds(cell, 0).fastest;
    if constexpr (HasRiemann<Equation>) sum = sum + physics.equation.riemann(cell, cell, 0);
    if constexpr (HasSource<Equation>) {
      sum = sum + physics.equation.source(cell, Point<Physics::dim>{}, 0.0);
    }
    if constexpr (HasIndicator<Equation>) {
      sum[0] += physics.equation.refinement_indicator(cell, cell, cell, 0);
    }
    return sum;
  }
};

}  // namespace hugoniot
