// The tables whose keys are variables: initial, prescribed and exact states.
#include <fmt/format.h>

#include <algorithm>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

/// Returns the table's keys that name one of `components` and none of `others`.
Names keys_only_among(const Entry& table, const std::vector<Component>& components,
                      const std::vector<Component>& others) {
  Names keys = table.keys();
  std::erase_if(keys, [&](const std::string& key) {
    return find_name(names_of(components), key) < 0 || find_name(names_of(others), key) >= 0;
  });
  return keys;
}

bool uses_primitives(const Entry& table, const Variables& variables) {
  const Names unknowns = keys_only_among(table, variables.unknowns, variables.primitives);
  const Names primitives = keys_only_among(table, variables.primitives, variables.unknowns);
  if (!unknowns.empty() && !primitives.empty()) {
    table.require(unknowns[0])
        .reject(
            fmt::format("cannot be mixed with '{}'; give the unknowns ({}) or the primitives ({})",
                        primitives[0], join(names_of(variables.unknowns)),
                        join(names_of(variables.primitives))));
  }
  return unknowns.empty() && !variables.primitives.empty();
}

}  // namespace

std::vector<Expression> read_components(const Entry& table, Scope& scope,
                                        const std::vector<Component>& components) {
  std::vector<Expression> values;
  values.reserve(components.size());
  for (const Component& component : components) {
    values.push_back(scope.expression(component.defaults_to_zero()
                                          ? table.get_or(component.name, 0)
                                          : table.require(component.name)));
  }
  return values;
}

void check_sign(const Entry& table, const Component& component, const Expression& value) {
  if (value->uses.space || value->uses.time) return;
  const bool positive = component.kind == Variable::Kind::positive;
  if (positive ? value->value > 0
               : component.kind != Variable::Kind::non_negative || value->value >= 0) {
    return;
  }
  table.require(component.name)
      .reject(fmt::format("must {}, but is {}", positive ? "be positive" : "not be negative",
                          value->value));
}

StateSpec read_state(const Entry& table, Scope& scope, const Variables& variables,
                     const Names& other_keys) {
  Names keys = names_of(variables.evolving());
  keys.insert(keys.end(), other_keys.begin(), other_keys.end());
  allow_keys(table, keys);
  StateSpec state;
  state.are_primitives = uses_primitives(table, variables);
  state.values = read_components(table, scope,
                                 state.are_primitives ? variables.primitives : variables.unknowns);
  return state;
}

std::vector<Addition> read_additions(const Entry& initial, Scope& scope,
                                     const Variables& variables) {
  std::vector<Addition> additions;
  const auto list = initial.find("add");
  if (!list) return additions;
  for (const Entry& table : list->elements(limits::list_entries)) {
    allow_keys(table, {"variable", "total", "shape"});
    const Entry shape = table.get_or("shape", 1);
    additions.push_back({choose(table.require("variable"), names_of(variables.unknowns)),
                         scope.number(table.require("total")), scope.expression(shape),
                         shape.origin()});
  }
  return additions;
}

std::vector<ExactSolution> read_exact(const Entry& table, Scope& scope,
                                      const Variables& variables) {
  std::vector<NamedVariable> comparable = variables.evolving();
  for (int column = variables.cell_columns(); column < variables.columns(); ++column) {
    comparable.push_back({variables.at(column).name, column});
  }
  allow_keys(table, names_of(comparable));
  std::vector<ExactSolution> solutions;
  for (const NamedVariable& variable : comparable) {
    if (const auto entry = table.find(variable.name)) {
      solutions.push_back({variable, scope.expression(*entry)});
    }
  }
  return solutions;
}

}  // namespace hugoniot
