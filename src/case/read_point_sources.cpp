#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "base/error.hpp"
#include "case/evaluator.hpp"
#include "case/forcing.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/numerics/gauss.hpp"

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

/// Reads the moment tensor of a slip that is given by its strike, dip and rake.
Tensor read_double_couple(const Entry& table, Scope& scope, const Compass& compass) {
  const auto magnitude = table.find("magnitude");
  const auto moment = table.find("moment");
  if (magnitude.has_value() == moment.has_value()) {
    table.reject("needs either a 'magnitude' or a 'moment', which is then one number");
  }
  const double dip = scope.number(table.require("dip"));
  if (dip < 0 || dip > 90) table.require("dip").reject("must be from 0 to 90 degrees");
  if (magnitude && scope.number(*magnitude) > 12) {
    magnitude->reject("is a moment magnitude; give a moment in N m as 'moment'");
  }
  const FaultAxes axes = FaultAxes::of_angles(compass, scope.number(table.require("strike")), dip);
  return (moment ? scope.positive_number(*moment) : moment_of(scope.number(*magnitude))) *
         symmetric_product(axes.normal, axes.along_rake(scope.number(table.require("rake"))));
}

bool is_double_couple(const Entry& source) {
  return std::ranges::any_of(Names{"strike", "dip", "rake", "magnitude"},
                             [&](const std::string& key) { return source.find(key).has_value(); });
}

/// Reads a source's moment tensor as a stress glut, which is subtracted from the equation's stress.
void read_moment(const Entry& source, Scope& scope, const Case& so_far, const Compass& compass,
                 std::vector<double>& amplitudes) {
  const auto& unknowns = so_far.equation.variables.unknowns;
  const auto tensor =
      std::ranges::find(unknowns, Variable::Kind::symmetric_tensor, &Component::kind);
  if (tensor == unknowns.end()) {
    source.find("moment").value_or(source).reject(
        "needs an equation with a stress tensor; give an 'amplitude' instead");
  }
  auto place = tensor - unknowns.begin();
  if (!is_double_couple(source)) {
    for (const auto& entry : read_symmetric_tensor(source.require("moment"), scope)) {
      amplitudes[place++] -= entry ? scope.number(*entry) : 0;
    }
    return;
  }
  if (scope.dim() < 3) source.reject("a strike, a dip and a rake need a 3D domain");
  so_far.geography->require_vertical(source.origin());
  for (const double entry : read_double_couple(source, scope, compass).values) {
    amplitudes[place++] -= entry;
  }
}

/// Reads the rate, or makes it from the duration: a raised cosine with a unit integral.
Expression read_rate(const Entry& table, Scope& scope) {
  const auto duration = table.find("duration");
  if (!duration) {
    Expression rate = scope.expression(table.require("rate"), {.place = true});
    if (rate->uses.space) table.require("rate").reject("is a function of t alone");
    return rate;
  }
  if (table.find("rate")) duration->reject("cannot go with a 'rate', since it makes one");
  const std::map<std::string, Expression> names{
      {"t", make_symbol(Node::Kind::time, 0)},
      {"T", make_number(scope.positive_number(*duration))},
      {"pi", make_number(std::numbers::pi)}};
  return parse_expression("t < T ? (1 - cos(2 * pi * t / T)) / T : 0",
                          [&](const std::string& name) { return names.at(name); });
}

/// Throws InputError if the rate's integral passes 1, or has settled below 1 by the end.
void check_unit_integral(const Case& spec, const PointSource& source, double end) {
  constexpr int least_parts = 1000;
  constexpr double tolerance = 0.02;
  static constexpr GaussRule rule(3);
  Evaluator rate(spec, {source.rate});
  Forcing forcing(spec, source.rate);
  const double duration = end - spec.time.start;
  double integral = 0;
  double largest = 0;
  for (Range part = Range::of(spec.time.start); part.upper < end;) {
    part = {part.upper,
            forcing.end_of_step(part.upper, std::min(part.upper + duration / least_parts, end))};
    for (int node = 0; node < rule.size; ++node) {
      integral += part.width() * rule.weight[node] * rate.at({}, part.at(0.5 + rule.node[node]))[0];
    }
    largest = std::max(largest, std::abs(integral));
  }
  const bool has_settled = std::abs(rate.at({}, end)[0]) * duration < tolerance * largest;
  if (largest > 1 + tolerance || (has_settled && largest < 1 - tolerance)) {
    fail<InputError>(
        "{0}: with a magnitude, the rate must have the integral 1, but it has {1:.4g}; divide it "
        "by that, or give a 'duration' in its place",
        source.origin, largest);
  }
}

PointSource read_point_source(const Entry& table, Scope& scope, const Case& so_far) {
  allow_keys(table, {"at", "longitude", "latitude", "depth", "amplitude", "moment", "strike", "dip",
                     "rake", "magnitude", "rate", "duration"});
  const Variables& variables = so_far.equation.variables;
  const auto [at, compass] = read_place(table, scope, so_far);
  PointSource source{std::to_array(at.values), std::vector<double>(variables.unknown_count()),
                     read_rate(table, scope),  table.find("moment") || is_double_couple(table),
                     table.origin(),           table.find("magnitude").has_value()};
  const auto amplitude = table.find("amplitude");
  if (!amplitude && !source.has_moment) table.reject("needs an 'amplitude' or a 'moment'");
  if (amplitude) {
    const Names unknowns = names_of(variables.unknowns);
    allow_keys(*amplitude, unknowns);
    for (const std::string& key : amplitude->keys()) {
      source.amplitudes[find_name(unknowns, key)] = scope.number(amplitude->require(key));
    }
  }
  if (source.has_moment) read_moment(table, scope, so_far, compass, source.amplitudes);
  return source;
}

}  // namespace

std::vector<std::optional<Entry>> read_symmetric_tensor(const Entry& table, Scope& scope,
                                                        const Names& other_keys) {
  const int dim = scope.dim();
  Names keys;
  for (int n = 0; n < dim * dim; ++n) {
    keys.push_back(std::string(axis_names[n / dim]) + axis_names[n % dim]);
  }
  keys.insert(keys.end(), other_keys.begin(), other_keys.end());
  allow_keys(table, keys);
  std::vector<std::optional<Entry>> components(dim * (dim + 1) / 2);
  for (const std::string& key : table.keys()) {
    const int n = find_name(keys, key);
    if (n >= dim * dim) continue;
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

void check_magnitudes(const Case& spec) {
  for (const PointSource& source : spec.point_sources) {
    if (source.has_magnitude && spec.time.end) check_unit_integral(spec, source, *spec.time.end);
  }
}

}  // namespace hugoniot
