// Checks an equation against the interface, and reports what it declares.
#pragma once

#include "kernels/analysis/description.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/fd/jets.hpp"

namespace hugoniot {

template <class Physics>
struct Describe {
  using Arguments = DescriptionSink*;
  using Equation = typename Physics::Equation;
  using State = typename Physics::State;
  static constexpr Shape shape{};
  static constexpr int dim = Physics::dim;

  static_assert(State::size <= max_unknowns, "an equation may have at most 64 unknowns and fields");
  static_assert(Physics::with_fields(Equation::unknowns).count == State::size,
                "`unknowns` must name as many components as State has, together with any `fields`; "
                "a vector has Dim of them");
  static_assert(sizeof(typename Physics::Cell) % sizeof(typename Physics::Real) == 0,
                "every member of Cell must be a Real or a Vector of them");

  static_assert(HasFlux<Equation> || IsSecondOrder<Equation>,
                "an equation needs flux(), or with second derivatives time_derivative()");
  static_assert(
      !HasFlux<Equation> || !requires(Equation equation, typename Physics::Cell cell) {
        equation.time_derivative(cell, fd::Jets<Physics>{}, Point<dim>{}, 0.0);
      }, "time_derivative() must hold all terms, so it cannot go with flux()");

  static void run(DescriptionSink* sink, const Group& /*group*/) {
    for (const Variable& variable : Equation::unknowns) sink->unknown(variable);
    if constexpr (HasPrimitives<Equation>) {
      static_assert(Physics::with_fields(Equation::primitives).count == State::size,
                    "there must be as many primitives as unknowns");
      for (const Variable& variable : Equation::primitives) sink->primitive(variable);
    }
    if constexpr (HasFields<Equation>) {
      for (const Variable& variable : Equation::fields) sink->field(variable);
    }
    if constexpr (HasDiagnostics<Equation>) {
      for (const Variable& variable : Equation::diagnostics) sink->diagnostic(variable);
    }
    if constexpr (HasBoundaryKinds<Equation>) {
      for (const BoundaryKind& kind : Equation::boundary_kinds) sink->boundary_kind(kind);
    }
    if constexpr (HasParameters<Equation>) {
      ParameterReporter reporter{*sink};
      Equation{}.parameters(reporter);
    }
    if constexpr (HasRiemann<Equation>) sink->riemann_name(Equation::riemann_name);
    report_parts(sink);
  }

  static void report_parts(DescriptionSink* sink) {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HUGONIOT_REPORT(concept_name, member) \
  if (concept_name<Equation>) sink->part(#member);
    HUGONIOT_OPTIONAL_MEMBERS(HUGONIOT_REPORT)
    HUGONIOT_OPTIONAL_FLAGS(HUGONIOT_REPORT)
    HUGONIOT_REPORT(HasDiagnostics, diagnostics)
    HUGONIOT_REPORT(IsSecondOrder, time_derivative)
#undef HUGONIOT_REPORT
  }

  // These functions are never run. Compiling them finds the header's mistakes once, for any device.

  static State use_terms(Physics physics, const State& q) {
    const Equation& equation = physics.equation;
    const auto cell = physics.derive(physics.from_primitives(q));
    State sum = physics.to_primitives(cell);
    if constexpr (!IsSecondOrder<Equation>) sum = sum + equation.flux(cell, 0);
    sum[0] += physics.rate(q, {}) + physics.wave_speeds(cell, 0).fastest;
    if constexpr (HasProduct<Equation>) sum = sum + equation.nonconservative_product(cell, q, 0);
    if constexpr (HasGradientFlux<Equation>) {
      sum = sum + equation.gradient_flux(cell, Vector<State, dim>{}, 0);
      sum[0] += equation.max_diffusivity(cell);
    }
    if constexpr (HasSource<Equation>) sum = sum + equation.source(cell, Point<dim>{}, 0.0);
    if constexpr (HasSourceRate<Equation>) sum[0] += equation.max_source_rate(cell);
    if constexpr (HasImplicitSource<Equation>) sum = sum + equation.implicit_source(q, 1.0);
    if constexpr (HasFastestWave<Equation>) physics.equation.set_fastest_wave(1.0, 1.0);
    return sum;
  }

  static State use_derivatives(const Physics& physics, const State& q) {
    const Equation& equation = physics.equation;
    const auto cell = physics.derive(q);
    State sum = physics.project(q);
    if constexpr (IsSecondOrder<Equation>) {
      if constexpr (HasAdvection<Equation>) sum = sum + equation.advection(cell, 0);
      if constexpr (HasOutgoingSpeeds<Equation>) sum = sum + equation.outgoing_speeds(cell);
      sum = sum + equation.time_derivative(cell, fd::Jets<Physics>{}, Point<dim>{}, 0.0);
    }
    if constexpr (HasDiagnostics<Equation> && IsSecondOrder<Equation>) {
      count_diagnostics(equation.diagnose(cell, fd::Jets<Physics>{}, Point<dim>{}));
    } else if constexpr (HasDiagnostics<Equation>) {
      count_diagnostics(equation.diagnose(cell, Vector<State, dim>{}));
    }
    return sum;
  }

  template <class Found>
  static void count_diagnostics(const Found& /*found*/) {
    static_assert(Found::size == Components{}.with(Equation::diagnostics, dim).count,
                  "diagnose() gives as many values as `diagnostics` has components");
  }

  static State use_numerics(const Physics& physics, const State& q) {
    const Equation& equation = physics.equation;
    auto cell = physics.derive(q);
    State sum = physics.from_reconstructed(physics.to_reconstructed(physics.reflect(q, 0), 2), 2);
    if constexpr (HasMeetAtFace<Equation>) equation.meet_at_face(cell, cell, 0);
    if constexpr (HasCellOfPrimitives<Equation>) cell = equation.cell_of_primitives(q);
    if constexpr (HasShockSensor<Equation>) sum[0] += equation.shock_flattening(q, q, 0);
    if constexpr (HasShockShear<Equation>) sum = sum + equation.shock_shear(cell, cell, 0);
    if constexpr (HasLowMachFlux<Equation>) sum = sum + equation.low_mach_flux(cell, cell, 0);
    if constexpr (HasCharacteristics<Equation>) {
      const auto waves = equation.characteristics(cell, q, 0);
      sum = waves.change(waves.strengths(sum));
    }
    if constexpr (HasRepairTerm<Equation>) sum = sum + equation.repair_term(cell, cell, cell, 0);
    if constexpr (HasShoreSlopes<Equation>) {
      if (equation.is_at_shore(q, q, q)) sum = sum + equation.slopes_at_shore(q, q, q, q, 0);
    }
    if constexpr (HasForcesAtStep<Equation>) {
      sum = sum + equation.forces_at_step(cell, cell, q, 0, 1).left;
    }
    if constexpr (HasStageBound<Equation>) sum = sum + equation.bound_stage(q, q, cell, true);
    if constexpr (HasSeenFrom<Equation>) sum = sum + equation.seen_from(q, q, 0);
    if constexpr (HasInverseProduct<Equation>) sum = sum + equation.invert_product(cell, q, 0);
    if constexpr (HasRiemann<Equation>) {
      using Result = typename Choice<HasProduct<Equation>, FaceFluxes<State>, State>::Type;
      static_assert(sizeof(equation.riemann(cell, cell, 0)) == sizeof(Result),
                    "riemann() gives a State, or FaceFluxes<State> if there is a product");
      equation.riemann(cell, cell, 0);
    }
    if constexpr (HasBoundaryKinds<Equation>) sum = sum + equation.ghost_state(Ghost<State>{});
    if constexpr (HasIndicator<Equation>) {
      sum[0] += equation.refinement_indicator(cell, cell, cell, 0);
    }
    CellFamily<State, dim> family{};
    family.must_conserve = physics.holds_nothing(q);
    if constexpr (HasRefineCell<Equation>) equation.refine_cell(family);
    if constexpr (HasCoarsenCells<Equation>) sum = sum + equation.coarsen_cells(family.children, q);
    return sum;
  }
};

}  // namespace hugoniot
