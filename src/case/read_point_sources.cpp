#include <fmt/core.h>

#include <algorithm>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

/// A moment is a stress glut: it is taken from the equation's tensor.
void read_moment(const Entry& table, Scope& scope, const Variables& variables,
                 std::vector<double>& amplitudes) {
  const auto& unknowns = variables.unknowns;
  const auto tensor =
      std::ranges::find(unknowns, Variable::Kind::symmetric_tensor, &Component::kind);
  if (tensor == unknowns.end()) {
    table.reject("needs an equation with a stress tensor; give an 'amplitude' instead");
  }
  Names keys;
  std::vector<std::ptrdiff_t> places;
  for (int i = 0; i < scope.dim(); ++i) {
    for (int j = 0; j < scope.dim(); ++j) {
      keys.push_back(std::string(axis_names[i]) + axis_names[j]);
      places.push_back(tensor - unknowns.begin() + tensor_index(scope.dim(), i, j));
    }
  }
  allow_keys(table, keys);
  std::map<std::ptrdiff_t, double> given;
  for (const std::string& key : table.keys()) {
    const double value = scope.number(table.require(key));
    if (given.emplace(places[find_name(keys, key)], value).first->second != value) {
      table.require(key).reject(
          fmt::format("must equal {}{}, or be left out: a moment is symmetric", key[1], key[0]));
    }
  }
  for (const auto& [place, value] : given) amplitudes[place] -= value;
}

PointSource read_point_source(const Entry& table, Scope& scope, const Case& so_far) {
  allow_keys(table, {"at", "amplitude", "moment", "rate"});
  const Variables& variables = so_far.equation.variables;
  PointSource source{read_point(table.require("at"), scope, so_far.domain),
                     std::vector<double>(variables.unknown_count()),
                     scope.expression(table.require("rate"), {.place = true})};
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

std::vector<PointSource> read_point_sources(const Entry& list, Scope& scope, const Case& so_far) {
  std::vector<PointSource> sources;
  for (const Entry& table : list.elements(limits::list_entries)) {
    sources.push_back(read_point_source(table, scope, so_far));
  }
  return sources;
}

}  // namespace hugoniot
