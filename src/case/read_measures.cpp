// What a run measures by expressions: derived variables, the history, and the masks of pictures.
#include <fmt/format.h>

#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "case/tape.hpp"

namespace hugoniot {
namespace {

Expression read_measure(const Entry& entry, Scope& scope, const Case& so_far) {
  if (so_far.tetrahedra) entry.reject("is not available on tetrahedra");
  Expression value = scope.of_state(entry, true);
  const Tape tape(so_far, {value});
  for (const Tape::Instruction& instruction : tape.instructions()) {
    if (instruction.node->kind != Node::Kind::derivative) continue;
    const Expression& of = instruction.node->operands[0];
    if (of->kind == Node::Kind::field && so_far.equation.column_of(of) < 0) {
      entry.reject(fmt::format("the equation does not use the field {}, so it has no derivative",
                               scope.name_of_field(of)));
    }
  }
  return value;
}

void check_table_of_measures(const Entry& table) {
  if (!table.is_table()) table.reject_type(R"(a table such as { name = "expression" })");
  if (table.keys().size() > limits::measures) {
    table.reject(fmt::format("has more than the limit of {} entries", limits::measures));
  }
}

std::vector<NamedExpression> read_measures(const Entry& table, Scope& scope, const Case& so_far) {
  std::vector<NamedExpression> all;
  for (const std::string& name : table.keys()) {
    const Entry entry = table.require(name);
    const Expression value = read_measure(entry, scope, so_far);
    const auto number = entry.as_number();
    all.push_back({name, value, number ? fmt::format("{}", *number) : entry.text()});
  }
  return all;
}

ColourScale read_scale(const Entry& table, Scope& scope) {
  ColourScale scale;
  if (const auto log = table.find("log")) scale.is_logarithmic = log->truth();
  const auto range = table.find("range");
  if (!range) return scale;
  const std::vector<Entry> ends = range->elements(limits::list_entries);
  if (ends.size() != 2) range->reject("needs the lowest and the highest value");
  const double low = scope.number(ends[0]);
  const double high = scope.number(ends[1]);
  if (low >= high) range->reject("needs the lowest value first, and then a higher one");
  if (scale.is_logarithmic && low <= 0) range->reject("must be positive on a logarithmic scale");
  return {low, high, scale.is_logarithmic};
}

std::array<Position, 2> read_window(const Entry& table, Scope& scope, const Case& so_far) {
  const Domain& domain = so_far.domain;
  if (so_far.tetrahedra || domain.dim == 1 || !domain.chart.is_uniform()) {
    table.reject("needs patches of equal Cartesian cells, in 2D or 3D");
  }
  if (!table.is_table()) table.reject_type("a table such as { lower = [0, 0], upper = [2, 1] }");
  allow_keys(table, {"lower", "upper"});
  const std::array corners{read_point(table.require("lower"), scope, domain),
                           read_point(table.require("upper"), scope, domain)};
  if (corners[0][0] >= corners[1][0] || corners[0][1] >= corners[1][1]) {
    table.reject("needs 'upper' above 'lower' in x and y");
  }
  return corners;
}

}  // namespace

void require_resident(const Entry& entry, const Compute& compute) {
  using enum Compute::Residency;
  if (compute.residency == offload || compute.residency == stream) {
    entry.reject("needs a state that stays on the device");
  }
}

std::vector<NamedExpression> read_derived(const Entry& root, Scope& scope, const Case& so_far) {
  const auto output = root.find("output");
  const auto table = output ? output->find("derived") : std::nullopt;
  if (!table) return {};
  check_table_of_measures(*table);
  for (const std::string& name : table->keys()) {
    require_resident(*table, so_far.compute);
    if (find_name(so_far.equation.variables.shown_names(), name) >= 0 ||
        find_name({"level", "rank", "vtkGhostType"}, name) >= 0) {
      table->require(name).reject("there is such a variable already");
    }
  }
  scope.add_derived(*table);
  return read_measures(*table, scope, so_far);
}

Names own_history_columns(const Case& spec) {
  Names names;
  for (int axis = 0; spec.solid && axis < spec.domain.dim; ++axis) {
    names.push_back(fmt::format("force_{}", axis_names[axis]));
  }
  for (int axis = spec.domain.dim == 2 ? 2 : 0; spec.solid && axis < 3; ++axis) {
    names.push_back(fmt::format("moment_{}", axis_names[axis]));
  }
  if (spec.time.residual) names.emplace_back("residual");
  return names;
}

void read_history(const Entry& table, Scope& scope, const Case& so_far, Output& output) {
  const auto history = table.find("history");
  const Names own = own_history_columns(so_far);
  if (history) {
    check_table_of_measures(*history);
    for (const std::string& name : history->keys()) {
      if (find_name(own, name) >= 0) {
        history->require(name).reject("the history has this column already");
      }
      if (is_identifier(name) && name != "t") continue;
      history->require(name).reject(
          "a column's name is made of letters, digits and _, and is not t");
    }
    output.history = read_measures(*history, scope, so_far);
  }
  if (!output.history.empty() || !own.empty()) output.tables.emplace_back(Output::history_file);
  if (so_far.solid) output.tables.emplace_back(Output::wall_file);
  if (output.flows) output.tables.emplace_back(Output::flows_file);
  if (const auto every = table.find("history_every")) {
    if (!history && own.empty() && !output.flows) every->reject("the case has no output.history");
    output.history_every = scope.number(*every);
    if (output.history_every < 0) every->reject("is a time, or 0 for a row after every step");
  }
}

void read_images(const Entry& table, Scope& scope, Case& so_far, Output& output) {
  if (const auto window = table.find("window")) output.window = read_window(*window, scope, so_far);
  Variables& variables = so_far.equation.variables;
  const std::vector<NamedVariable> shown = variables.shown();
  std::set<std::string> taken;
  for (const Entry& entry : table.get_or_list("images", {}).elements(limits::list_entries)) {
    if (!entry.is_table()) {
      const NamedVariable& variable = shown[choose(entry, names_of(shown))];
      if (taken.insert(variable.name).second) output.images.push_back({variable.name, variable});
      continue;
    }
    allow_keys(entry, {"variable", "name", "range", "log", "mask"});
    const NamedVariable& variable = shown[choose(entry.require("variable"), names_of(shown))];
    const auto name = entry.find("name");
    Image image{name ? name->text() : variable.name, variable, read_scale(entry, scope)};
    if (!name && taken.contains(image.name)) {
      entry.reject("a second picture of a variable needs a 'name'");
    }
    take_name(name.value_or(entry), image.name, taken);
    if (const auto mask = entry.find("mask")) {
      require_resident(*mask, so_far.compute);
      image.mask = variables.columns();
      output.derived.push_back({"", read_measure(*mask, scope, so_far)});
      variables.diagnostics.push_back({""});
    }
    output.images.push_back(image);
  }
}

}  // namespace hugoniot
