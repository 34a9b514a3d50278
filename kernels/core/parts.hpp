// Which optional parts an equation has. docs/equations.md describes each.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot {

// Parts are found by name alone, so a wrong signature is an error and not a missing part.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HUGONIOT_HAS_MEMBER(concept_name, member)          \
  struct concept_name##Probe {                             \
    int member;                                            \
  };                                                       \
  template <class E>                                       \
  struct concept_name##Lookup : E, concept_name##Probe {}; \
  template <class E>                                       \
  concept concept_name = !requires { &concept_name##Lookup<E>::member; };
#define HUGONIOT_HAS_FLAG(concept_name, flag) \
  template <class E>                          \
  concept concept_name = requires { requires E::flag; };
// NOLINTEND(bugprone-macro-parentheses)

HUGONIOT_HAS_MEMBER(HasParameters, parameters)
HUGONIOT_HAS_MEMBER(HasPrimitives, primitives)
HUGONIOT_HAS_MEMBER(HasFlux, flux)
HUGONIOT_HAS_MEMBER(HasTimeDerivative, time_derivative)

/// Calls `X(concept, member)` for each optional function. The library learns of them by name.
#define HUGONIOT_OPTIONAL_MEMBERS(X)         \
  X(HasDerive, derive)                       \
  X(HasAdvection, advection)                 \
  X(HasProjection, project)                  \
  X(HasOutgoingSpeeds, outgoing_speeds)      \
  X(HasSource, source)                       \
  X(HasSourceRate, max_source_rate)          \
  X(IsIsothermal, isothermal_sound_speed)    \
  X(HasWaveSpeeds, wave_speeds)              \
  X(HasRiemann, riemann)                     \
  X(HasReflect, reflect)                     \
  X(HasAdmissible, admissible)               \
  X(HasIndicator, refinement_indicator)      \
  X(HasProduct, nonconservative_product)     \
  X(HasGradientFlux, gradient_flux)          \
  X(HasTwoPointFlux, two_point_flux)         \
  X(HasCellOfPrimitives, cell_of_primitives) \
  X(HasShockSensor, shock_flattening)        \
  X(HasShockShear, shock_shear)              \
  X(HasLowMachFlux, low_mach_flux)           \
  X(HasCharacteristics, characteristics)     \
  X(HasRepairTerm, repair_term)              \
  X(HasShoreSlopes, slopes_at_shore)         \
  X(HasFronts, is_at_front)                  \
  X(HasStepSolver, riemann_at_step)          \
  X(HasForcesAtStep, forces_at_step)         \
  X(HasStageBound, bound_stage)              \
  X(HasImplicitSource, implicit_source)      \
  X(HasMeetAtFace, meet_at_face)             \
  X(HasSeenFrom, seen_from)                  \
  X(HasInverseProduct, invert_product)       \
  X(HasReconstructed, to_reconstructed)      \
  X(HasFastestWave, set_fastest_wave)        \
  X(HasBoundaryKinds, boundary_kinds)        \
  X(HasEmptyCells, holds_nothing)            \
  X(HasRefineCell, refine_cell)              \
  X(HasCoarsenCells, coarsen_cells)

/// Calls `X(concept, flag)` for each optional flag. The concept holds if the flag is true.
#define HUGONIOT_OPTIONAL_FLAGS(X)      \
  X(SourceIsMild, source_is_mild)       \
  X(SourceIsGravity, source_is_gravity) \
  X(IsShallowWater, is_shallow_water)   \
  X(HasCheapRiemann, riemann_is_cheap)  \
  X(IsLinear, is_linear)                \
  X(IsBranchFree, is_branch_free)

HUGONIOT_OPTIONAL_MEMBERS(HUGONIOT_HAS_MEMBER)
HUGONIOT_OPTIONAL_FLAGS(HUGONIOT_HAS_FLAG)
/// Whether the case's [source] wraps the equation; see `kernels/problem/added_source.hpp`.
HUGONIOT_HAS_FLAG(HasAddedSource, has_added_source)
#undef HUGONIOT_HAS_MEMBER
#undef HUGONIOT_HAS_FLAG

/// `fields` is also checked by type, since an equation may use this name for something else.
template <class E>
concept HasFields = requires { Variable(E::fields[0]); };

template <class E>
concept HasDiagnostics = requires { Variable(E::diagnostics[0]); };

template <class E>
concept IsSecondOrder = HasTimeDerivative<E> && !HasFlux<E>;

template <class E>
concept MayHaveStiffSource = HasSource<E> && !SourceIsMild<E>;

}  // namespace hugoniot
