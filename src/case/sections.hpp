// The readers of a case's sections, each given that section's table.
#pragma once

#include "case/read_case.hpp"
#include "case/scope.hpp"

namespace hugoniot {

int read_dimension(const Entry& domain);
Domain read_domain(const Entry& table, Scope& scope, const std::optional<Entry>& refinement);

/// Nothing if there are no levels.
std::optional<Refinement> read_refinement(const Entry& table, Scope& scope, const Case& so_far);

/// Names that expressions or the tables of a state need for themselves.
inline Names reserved_variable_names() {
  return {"x", "y", "z", "t", "pi", "add", "kind", "where"};
}

/// None unless the equation is written inline.
Names read_inline_unknowns(const Entry& equation);
EquationSpec read_inline_equation(const Entry& table, Scope& scope);
EquationSpec read_header_equation(const Entry& table, Scope& scope,
                                  const std::filesystem::path& folder, const Describer& describe);

/// The unknowns or the primitives, from a table that may also have the other keys.
StateSpec read_state(const Entry& table, Scope& scope, const Variables& variables,
                     const Names& other_keys);
std::vector<Addition> read_additions(const Entry& initial, Scope& scope,
                                     const Variables& variables);
std::vector<ExactSolution> read_exact(const Entry& table, Scope& scope, const Variables& variables);

/// Sets the case's boundaries and which axes are periodic.
void read_boundaries(const Entry& table, Scope& scope, Case& result);

Output read_output(const Entry& table, Scope& scope, const Case& so_far);
Checkpoints read_checkpoints(const Entry& table, Scope& scope, const Time& time);

}  // namespace hugoniot
