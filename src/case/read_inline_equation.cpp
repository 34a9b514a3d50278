// An equation written in the case. It becomes a header like any other.
#include <fmt/format.h>

#include <algorithm>

#include "case/emitter.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/arguments.hpp"

namespace hugoniot {
namespace {

constexpr const char* header_template = R"(#pragma once
#include "kernels/problem.hpp"

template <int Dim, class Real>
struct Equation {{
  using State = hugoniot::Vector<Real, {unknowns}>;
  static constexpr hugoniot::Variable unknowns[] = {{{variables}}};
  hugoniot::Vector<double, {constants}> constants{{}};

  void parameters(auto& declare) {{ declare("constants", constants); }}
{functions}}};
)";

/// Whether the names from `first` on are those of a vector: v_x, v_y and so on.
bool starts_vector(const Names& names, int first, int dim) {
  if (!names[first].ends_with("_x") || first + dim > std::ssize(names)) return false;
  const std::string stem = names[first].substr(0, names[first].size() - 1);
  for (int axis = 1; axis < dim; ++axis) {
    if (names[first + axis] != stem + axis_names[axis]) return false;
  }
  return true;
}

const char* name_of(Variable::Kind kind) {
  switch (kind) {
    case Variable::Kind::positive:
      return "positive";
    case Variable::Kind::non_negative:
      return "non_negative";
    case Variable::Kind::vector:
      return "vector";
    default:
      return "scalar";
  }
}

class InlineEquation {
 public:
  InlineEquation(const Entry& table, Scope& scope)
      : table_(table), scope_(scope), names_(read_inline_unknowns(table)) {}

  EquationSpec read() {
    check_keys();
    EquationSpec equation;
    const std::string variables = declare_unknowns(equation.variables.unknowns);
    std::string functions = flux();
    functions += speed();
    functions += source();
    if (table_.find("source")) equation.parts = {"source"};
    if (used_constants_.size() > max_parameter_values) {
      table_.reject(fmt::format("uses {} constants, over the limit of {}", used_constants_.size(),
                                max_parameter_values));
    }
    for (const int index : used_constants_) {
      equation.parameters.push_back(scope_.constants()[index].value);
    }
    const std::string header = fmt::format(
        header_template, fmt::arg("unknowns", names_.size()), fmt::arg("variables", variables),
        fmt::arg("constants", std::max<std::size_t>(used_constants_.size(), 1)),
        fmt::arg("functions", functions));
    equation.files = {{"inline_equation.hpp", header, ""}};
    return equation;
  }

 private:
  static std::string key(std::string_view part, int axis) {
    return fmt::format("{}_{}", part, axis_names[axis]);
  }

  void check_keys() const {
    Names keys{"unknowns", "positive", "non_negative", "source"};
    for (int axis = 0; axis < 3; ++axis) {
      for (const std::string& name : {key("flux", axis), key("speed", axis)}) {
        const auto entry = table_.find(name);
        if (axis < scope_.dim()) {
          keys.push_back(name);
        } else if (entry) {
          entry->reject(fmt::format("a {}D domain has no {} axis", scope_.dim(), axis_names[axis]));
        }
      }
    }
    allow_keys(table_, keys);
  }

  /// The kind of each unknown, which for a scalar the keys of the same names may narrow.
  std::vector<Variable::Kind> kinds() const {
    using Kind = Variable::Kind;
    std::vector<Kind> result;
    while (result.size() < names_.size()) {
      const bool is_vector = starts_vector(names_, static_cast<int>(result.size()), scope_.dim());
      result.insert(result.end(), is_vector ? scope_.dim() : 1,
                    is_vector ? Kind::vector : Kind::scalar);
    }
    for (const Kind kind : {Kind::non_negative, Kind::positive}) {
      const auto list = table_.find(name_of(kind));
      for (const Entry& entry : list ? list->elements(max_unknowns) : std::vector<Entry>{}) {
        Kind& chosen = result[choose(entry, names_)];
        if (chosen == Kind::vector) {
          entry.reject("a component of a vector cannot be held to one sign");
        }
        chosen = kind;
      }
    }
    return result;
  }

  std::string declare_unknowns(std::vector<Component>& components) const {
    for (const Variable::Kind kind : kinds()) {
      components.push_back({names_[components.size()], kind});
    }
    Names declarations;
    for (std::size_t k = 0; k < components.size();) {
      declarations.push_back(fmt::format("hugoniot::{}(\"q{}\")", name_of(components[k].kind), k));
      k += components[k].kind == Variable::Kind::vector ? scope_.dim() : 1;
    }
    return join(declarations);
  }

  /// The constants that the equation uses become its parameters.
  Emitter emitter(const std::string& type) {
    return {type, [this](int index) {
              if (std::ranges::count(used_constants_, index) == 0) used_constants_.push_back(index);
              return fmt::format("constants[{}]", std::ranges::find(used_constants_, index) -
                                                      used_constants_.begin());
            }};
  }

  std::vector<Expression> per_unknown(const Entry& entry, Uses allowed) const {
    std::vector<Expression> expressions;
    for (const Entry& element : entry.elements(limits::list_entries)) {
      expressions.push_back(scope_.expression(element, allowed));
    }
    if (expressions.size() != names_.size()) {
      entry.reject(fmt::format("needs one expression for each unknown: {}, not {}", names_.size(),
                               expressions.size()));
    }
    return expressions;
  }

  /// A function's body with a branch for each axis, which inlining removes.
  std::string by_axis(const std::function<std::string(Emitter&, int axis)>& result) {
    std::string body;
    for (int axis = 0; axis < scope_.dim(); ++axis) {
      Emitter code = emitter("Real");
      const std::string value = result(code, axis);
      const std::string test = axis + 1 < scope_.dim() ? fmt::format("if (axis == {})", axis) : "";
      body += fmt::format("  {} {{\n{}    return {};\n  }}\n", test, code.statements(), value);
    }
    return body;
  }

  std::string flux() {
    const std::string body = by_axis([&](Emitter& code, int axis) {
      return code.list(per_unknown(table_.require(key("flux", axis)), {.unknowns = true}));
    });
    return fmt::format("  State flux(const State& q, int axis) const {{\n{}  }}\n", body);
  }

  std::string speed() {
    const std::string body = by_axis([&](Emitter& code, int axis) {
      const Expression speed =
          scope_.expression(table_.require(key("speed", axis)), {.unknowns = true});
      return code.value(make_operation("abs", {speed}));
    });
    return fmt::format("  Real max_speed(const State& q, int axis) const {{\n{}  }}\n", body);
  }

  std::string source() {
    const auto entry = table_.find("source");
    if (!entry) return "";
    const std::vector<Expression> terms = per_unknown(*entry, {.place = true, .unknowns = true});
    // Coordinates and time keep their precision.
    const bool placed =
        std::ranges::any_of(terms, [](const Expression& term) { return term->uses.place; });
    Emitter code = emitter(placed ? "double" : "Real");
    const std::string value = code.list(terms);
    return fmt::format(
        "  State source(const State& q, const hugoniot::Point<Dim>& x, double t) const {{\n"
        "    const auto place = hugoniot::Place::at(x, t, nullptr);\n{}"
        "    return hugoniot::rounded<Real>(hugoniot::Vector<double, State::size>{});\n  }}\n",
        code.statements(), value);
  }

  const Entry& table_;
  Scope& scope_;
  Names names_;
  std::vector<int> used_constants_;
};

}  // namespace

Names read_inline_unknowns(const Entry& equation) {
  const auto list = equation.find("unknowns");
  if (!list) return {};
  if (equation.find("name") || equation.find("file")) {
    list->reject("an inline equation cannot also have a 'name' or a 'file'");
  }
  Names names;
  for (const Entry& entry : list->elements(max_unknowns)) {
    const std::string name = entry.text();
    if (!is_identifier(name)) {
      entry.reject("a name is made of letters, digits and _, with no digit first");
    }
    if (find_name(reserved_variable_names(), name) >= 0) {
      entry.reject(fmt::format("'{}' is reserved", name));
    }
    if (find_name(names, name) >= 0) entry.reject(fmt::format("'{}' is named twice", name));
    names.push_back(name);
  }
  if (names.empty()) list->reject("needs at least one name");
  return names;
}

EquationSpec read_inline_equation(const Entry& table, Scope& scope) {
  return InlineEquation(table, scope).read();
}

}  // namespace hugoniot
