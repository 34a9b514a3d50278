// What a case adds to any equation: `[source]`, and the gravity of `equation.potential`.
#include <fmt/format.h>

#include "case/coordinates.hpp"
#include "case/derivative.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

void check_source_keys(const Entry& table, const Variables& variables) {
  const Names unknowns = names_of(variables.unknowns);
  for (const std::string& key : table.keys()) {
    if (find_name(unknowns, key) >= 0 || find_name(names_of(variables.primitives), key) < 0) {
      continue;
    }
    table.require(key).reject("a source is the rate of change of an unknown: " + join(unknowns));
  }
  allow_keys(table, unknowns);
}

void read_added_source(const Entry& table, Scope& scope, EquationSpec& equation) {
  check_source_keys(table, equation.variables);
  if (table.keys().empty()) return;
  bool is_mild = !equation.may_be_stiff();
  equation.source.resize(equation.variables.unknowns.size(), make_number(0));
  for (std::size_t k = 0; const Component& unknown : equation.variables.unknowns) {
    const auto entry = table.find(unknown.name);
    const Expression term = entry ? scope.of_state(*entry, false) : make_number(0);
    equation.added_source.push_back(term);
    equation.source[k] = sum_of(equation.source[k], term);
    is_mild &= !term->uses.unknowns;
    ++k;
  }
  std::erase(equation.parts, "is_branch_free");
  // Its sweep adds the terms to the time derivative, of which they count as a part.
  if (equation.is_second_order()) return;
  std::erase(equation.parts, "source_is_mild");
  if (!equation.has("source")) equation.parts.emplace_back("source");
  if (is_mild) equation.parts.emplace_back("source_is_mild");
}

/// Gravity along an angle, or along an axis that the mesh lacks, has no potential.
void read_acceleration(const Entry& list, Scope& scope, EquationSpec& equation) {
  const Chart& chart = scope.chart();
  for (int axis = 0; const Entry& entry : list.elements(3)) {
    const bool is_length =
        axis < chart.dim && !chart.is_angle(axis) && chart.system != System::geographic;
    equation.acceleration[axis] = scope.number(entry);
    if (equation.acceleration[axis] != 0 && !is_length) {
      entry.reject(
          fmt::format("must be 0 along {}, which is an angle or no axis of the mesh; give a "
                      "'potential' instead",
                      meaning_of_axis(chart, axis)));
    }
    ++axis;
  }
}

}  // namespace

void read_sources(const Entry& root, Scope& scope, Case& result) {
  EquationSpec& equation = result.equation;
  const Entry of_equation = root.require("equation");
  if (equation.has("source_is_gravity")) {
    read_acceleration(of_equation.require("acceleration"), scope, equation);
    const auto entry = of_equation.find("potential");
    if (entry && equation.takes_potential) {
      if (!result.scheme.has_geometry) entry->reject(R"(needs method = "fv"; or give a [source])");
      equation.potential = scope.expression(*entry);
      equation.potential_origin = entry->origin();
    }
  }
  if (const auto table = root.find("source")) {
    if (result.tetrahedra) table->reject("tetrahedra take only point sources and finite sources");
    if (!result.scheme.discretises_equation) table->reject("a stencil has no rate of change");
    read_added_source(*table, scope, equation);
  }
}

}  // namespace hugoniot
