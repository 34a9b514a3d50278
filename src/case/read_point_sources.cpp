#include <fmt/format.h>

#include <algorithm>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

bool are_equal(const Entry& a, const Entry& b, Scope& scope) {
  const Expression first = scope.expression(a);
  const Expression second = scope.expression(b);
  if (first->uses.anything() || second->uses.anything()) {
    return a.as_text() && a.as_text() == b.as_text();
  }
  return first->value == second->value;
}

/// Reads a moment tensor as a stress glut, which is subtracted from the equation's stress tensor.
void read_moment(const Entry& table, Scope& scope, const Variables& variables,
                 std::vector<double>& amplitudes) {
  const auto& unknowns = variables.unknowns;
  const auto tensor =
      std::ranges::find(unknowns, Variable::Kind::symmetric_tensor, &Component::kind);
  if (tensor == unknowns.end()) {
    table.reject("needs an equation with a stress tensor; give an 'amplitude' instead");
  }
  for (auto place = tensor - unknowns.begin();
       const auto& entry : read_symmetric_tensor(table, scope)) {
    amplitudes[place++] -= entry ? scope.number(*entry) : 0;
  }
}

PointSource read_point_source(const Entry& table, Scope& scope, const Case& so_far) {
  allow_keys(table, {"at", "amplitude", "moment", "rate"});
  const Variables& variables = so_far.equation.variables;
  PointSource source{read_point(table.require("at"), scope, so_far.domain),
                     std::vector<double>(variables.unknown_count()),
                     scope.expression(table.require("rate"), {.place = true}), false,
                     table.origin()};
  if (source.rate->uses.space) table.require("rate").reject("is a function of t alone");
  const auto amplitude = table.find("amplitude");
  const auto moment = table.find("moment");
  if (!amplitude && !moment) table.reject("needs an 'amplitude' or a 'moment'");
  if (amplitude) {
    const Names unknowns = names_of(variables.unknowns);
    allow_keys(*amplitude, unknowns);
    for (const std::string& key : amplitude->keys()) {
      source.amplitudes[find_name(unknowns, key)] = scope.number(amplitude->require(key));
    }
  }
  if (moment) read_moment(*moment, scope, variables, source.amplitudes);
  source.has_moment = moment.has_value();
  return source;
}

}  // namespace

std::vector<std::optional<Entry>> read_symmetric_tensor(const Entry& table, Scope& scope) {
  const int dim = scope.dim();
  Names keys;
  for (int n = 0; n < dim * dim; ++n) {
    keys.push_back(std::string(axis_names[n / dim]) + axis_names[n % dim]);
  }
  allow_keys(table, keys);
  std::vector<std::optional<Entry>> components(dim * (dim + 1) / 2);
  for (const std::string& key : table.keys()) {
    const int n = find_name(keys, key);
    const Entry entry = table.require(key);
    std::optional<Entry>& component = components[tensor_index(dim, n / dim, n % dim)];
    if (component && !are_equal(*component, entry, scope)) {
      entry.reject(
          fmt::format("must equal {}{}, or be left out: the tensor is symmetric", key[1], key[0]));
    }
    component = entry;
  }
  return components;
}

std::vector<PointSource> read_point_sources(const Entry& list, Scope& scope, const Case& so_far) {
  std::vector<PointSource> sources;
  for (const Entry& table : list.elements(limits::list_entries)) {
    sources.push_back(read_point_source(table, scope, so_far));
  }
  return sources;
}

}  // namespace hugoniot
