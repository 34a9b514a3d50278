#include "analysis/analysis.hpp"

#include <cmath>

#include "analysis/checks.hpp"
#include "analysis/convexity.hpp"
#include "analysis/given_states.hpp"
#include "analysis/invariants.hpp"
#include "analysis/isotropy.hpp"
#include "analysis/low_waves.hpp"
#include "analysis/media.hpp"
#include "analysis/potential.hpp"
#include "analysis/rest.hpp"
#include "analysis/sampling_tree.hpp"
#include "analysis/second_order.hpp"
#include "analysis/thin_layers.hpp"
#include "analysis/walls.hpp"
#include "analysis/waters.hpp"
#include "base/error.hpp"
#include "case/method.hpp"
#include "programs/describe_equation.hpp"
#include "solid/tabulate.hpp"

namespace hugoniot {
namespace analysis {
namespace {

/// Returns whether the equation's fields vary in space and it leaves their jumps to the engine.
bool has_plain_medium(const EquationSpec& equation) {
  const Names own_ways{"meet_at_face", "riemann", "to_reconstructed", "seen_from", "refine_cell"};
  return std::ranges::any_of(equation.fields,
                             [](const Expression& field) { return field->uses.space; }) &&
         std::ranges::none_of(own_ways,
                              [&](const std::string& part) { return equation.has(part); });
}

void refuse_for(const std::string& fault, const Case& spec) {
  if (!fault.empty()) fail<InputError>("{}: {}", spec.equation.origin, fault);
}

/// Shortens the step by the coupling of neighbouring cells. A low-order step also amplifies the
/// waves that a medium scatters, unless it is short enough for the dissipation to damp them.
void allow_for_medium(double coupling, Scheme& scheme) {
  if (coupling < 1 + 1e-4) return;
  scheme.stable_courant /= coupling;
  if (scheme.order <= 2) scheme.cfl /= std::min(2.0, 1 + 50 * (coupling - 1));
}

void note_magnitudes(const std::vector<State>& states, int unknowns, Ranges& ranges) {
  for (const State& q : states) {
    for (int k = 0; k < unknowns; ++k) {
      ranges.magnitude[k] = std::max(ranges.magnitude[k], std::abs(q[k]));
    }
  }
}

void analyse_own_equation(Case& spec) {
  EquationTraits& traits = spec.equation.traits;
  const HostEquation equation(spec);
  const std::vector<State> all = given_states(equation);
  const std::vector<State> some = representative(all, states_to_check(spec));
  refuse_for(fault_in(equation, some), spec);
  if (spec.solid) refuse_for(fault_of_isotropy(equation, some), spec);
  check_thin_layers_of_source(equation);
  if (spec.equation.has("source_is_gravity") && spec.equation.added_source.empty()) {
    refuse_for(fault_of_gravity(equation, placed_states(equation, given_tables(spec).front())),
               spec);
  }
  // A scalar takes all values between its extremes; the states of a system need not mix.
  if (spec.equation.variables.state_size() == 1) {
    refuse_for(fault_in(equation, states_between(some, states_to_check(spec))), spec);
  }
  note_magnitudes(all, equation.unknowns(), traits.ranges);
  find_convexity(equation, representative(some, 12), traits);
  if (!has_plain_medium(spec.equation)) return;
  if (spec.equation.has("nonconservative_product")) {
    traits.level_shares = find_level_shares(equation, some);
  }
  if (spec.solid && !traits.level_shares.empty()) {
    refuse_for(
        "a solid would upset this equation's state of rest, in which an unknown balances a field",
        spec);
  }
  const MediumReport medium = examine_medium(equation, traits);
  refuse_for(medium.fault, spec);
  allow_for_medium(medium.coupling, spec.scheme);
}

void analyse_second_order(const Case& spec) {
  const bool projects = spec.equation.has("project") && !spec.computed_initial;
  if (!projects && !is_users_own(spec)) return;
  const HostEquation equation(spec);
  const std::vector<State> all = given_states(equation);
  for (const State& q : all) refuse_for(fault_of_projection(equation, q), spec);
  if (!is_users_own(spec)) return;
  refuse_for(fault_in(equation, representative(all, states_to_check(spec))), spec);
}

/// Returns the mask of the running maxima of the variable in that column.
Bits maxima_of(const Case& spec, int column) {
  Bits mask = 0;
  for (Bits bit = 1; const Tracked& maximum : spec.output.maxima) {
    if (!maximum.derived && maximum.columns[0] == column) mask |= bit;
    bit <<= 1U;
  }
  return mask;
}

EquationTraits traits_of(const Case& spec) {
  EquationTraits traits = spec.equation.traits;
  traits.fractions = find_fractions(spec);
  traits.ranges.front_scale = find_front_scale(spec);
  find_bounds(spec, traits);
  if (spec.equation.water) {
    // The depth is the first unknown, and the surface the first primitive.
    traits.maxima_of_depth = maxima_of(spec, 0);
    traits.maxima_of_surface = maxima_of(spec, spec.equation.variables.unknown_count());
  }
  traits.has_hazard = spec.output.hazard.has_value();
  return traits;
}

}  // namespace
}  // namespace analysis

Case analysed_case(const CaseSource& source) {
  Case spec = read_case(source, {describe_equation, describe_friction_law});
  if (spec.tetrahedra) return spec;
  analysis::make_threaded_walls_conducting(spec);
  spec.scheme.method->check(spec);
  if (!spec.scheme.discretises_equation) return spec;
  if (spec.equation.is_second_order()) {
    analysis::find_value_at_rest(spec);
    analysis::analyse_second_order(spec);
    return spec;
  }
  if (spec.solid) solid::tabulate(spec);
  analysis::prepare_open_water(spec);
  analysis::check_thin_layers(spec);
  analysis::keep_low_waves(spec);
  analysis::find_value_at_rest(spec);
  spec.sampling_tree = analysis::sampling_tree(spec);
  spec.equation.traits = analysis::traits_of(spec);
  analysis::check_potential(spec);
  if (analysis::is_users_own(spec)) {
    analysis::analyse_own_equation(spec);
  } else if (spec.equation.may_be_stiff()) {
    const analysis::HostEquation equation(spec);
    analysis::note_magnitudes(given_states(equation), equation.unknowns(),
                              spec.equation.traits.ranges);
  }
  return spec;
}

}  // namespace hugoniot
