// An equation written in the case. It becomes a header like any other.
#include <fmt/format.h>

#include <algorithm>

#include "case/derivative.hpp"
#include "case/emitter.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {
namespace {

constexpr const char* header_template = R"(#pragma once
#include "kernels/problem/problem.hpp"

template <int Dim, class Real>
struct Equation {{
  using State = hugoniot::Vector<Real, {size}>;
  static constexpr hugoniot::Variable unknowns[] = {{{variables}}};
  hugoniot::Vector<double, {constants}> constants{{}};
  const double* lookups = nullptr;

  void parameters(auto& declare) {{
    declare("constants", constants);
    declare(lookups);
  }}
{functions}}};
)";

/// Returns whether the names from `first` on are those of a vector: v_x, v_y and so on.
bool starts_vector(const Names& names, int first, int dim) {
  if (!names[first].ends_with("_x") || first + dim > std::ssize(names)) return false;
  const std::string stem = names[first].substr(0, names[first].size() - 1);
  for (int axis = 1; axis < dim; ++axis) {
    if (names[first + axis] != stem + axis_names[axis]) return false;
  }
  return true;
}

/// Returns whether the name is that of an off-diagonal tensor component, such as s_xy.
bool is_off_diagonal(const std::string& name) {
  return std::ranges::any_of(Names{"_xy", "_xz", "_yz", "_yx", "_zx", "_zy"},
                             [&](const std::string& end) { return name.ends_with(end); });
}

IsVariable unknown(int number) {
  return [number](const Node& node) {
    return node.kind == Node::Kind::unknown && node.index == number;
  };
}

IsVariable derivative_of(int number, int axis) {
  return [number, axis](const Node& node) {
    return node.kind == Node::Kind::derivative && node.index == axis &&
           unknown(number)(*node.operands[0]);
  };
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

/// Returns whether the term's form is linear in the derivatives. Any other non-conservative product
/// would depend on the cell size.
bool is_linear_in_derivatives(const Expression& term, std::set<Expression>& known) {
  if (term->uses.derivatives == 0) return !term->uses.anything() && term->value == 0;
  if (term->kind == Node::Kind::derivative || known.contains(term)) return true;
  const std::string_view name = term->operation->name;
  const auto linear = [&](int n) { return is_linear_in_derivatives(term->operands[n], known); };
  const auto factor = [&](int n) { return term->operands[n]->uses.derivatives == 0; };
  const bool is_linear = name == "unary -"            ? linear(0)
                         : name == "+" || name == "-" ? linear(0) && linear(1)
                         : name == "*" ? (factor(0) ? linear(1) : factor(1) && linear(0))
                         : name == "/" ? factor(1) && linear(0)
                                       : name == "?" && factor(0) && linear(1) && linear(2);
  if (is_linear) known.insert(term);
  return is_linear;
}

class InlineEquation {
 public:
  InlineEquation(const Entry& table, Scope& scope)
      : table_(table), scope_(scope), names_(read_inline_unknowns(table)) {}

  EquationSpec read() {
    check_keys();
    EquationSpec equation;
    const std::string variables = declare_unknowns(equation.variables.unknowns);
    scope_.add_variables(equation.variables);
    std::string functions = flux();
    functions += source(equation);
    functions += product(equation.parts);
    functions += speed();
    functions += gradient_flux(equation.parts);
    functions += reflect(equation);
    functions += declare_fields(equation);
    if (const auto linear = table_.find("is_linear"); linear && linear->truth()) {
      equation.parts.emplace_back("is_linear");
      functions += "  static constexpr bool is_linear = true;\n";
    }
    if (used_constants_.size() > max_parameter_values) {
      table_.reject(fmt::format("uses {} constants, over the limit of {}", used_constants_.size(),
                                max_parameter_values));
    }
    for (const int index : used_constants_) {
      equation.parameters.push_back(scope_.constants()[index].value);
    }
    const std::string header =
        fmt::format(header_template, fmt::arg("size", equation.variables.state_size()),
                    fmt::arg("variables", variables),
                    fmt::arg("constants", std::max<std::size_t>(used_constants_.size(), 1)),
                    fmt::arg("functions", functions));
    equation.files = {{EquationSpec::inline_header, header, ""}};
    return equation;
  }

 private:
  static constexpr Uses of_state{.unknowns = true, .fields = true};

  static std::string key(std::string_view part, int axis) {
    return fmt::format("{}_{}", part, axis_names[axis]);
  }

  void check_keys() const {
    if (const auto entry = table_.find("potential")) {
      entry->reject(
          "is for a gas, such as euler or mhd; give this equation its forces in 'source'");
    }
    Names keys{"unknowns", "positive", "non_negative", "source", "diffusivity", "is_linear"};
    for (int axis = 0; axis < 3; ++axis) {
      for (const std::string& name : {key("flux", axis), key("speed", axis), key("product", axis),
                                      key("gradient_flux", axis)}) {
        const auto entry = table_.find(name);
        if (axis < scope_.vector_dim()) {
          keys.push_back(name);
        } else if (entry) {
          entry->reject(fmt::format("a {}D domain has no {} axis", scope_.dim(), axis_names[axis]));
        }
      }
    }
    allow_keys(table_, keys);
  }

  /// Refuses a vector that lacks the components along the axes that the mesh lacks.
  void check_not_short(int first) const {
    if (!starts_vector(names_, first, scope_.dim())) return;
    const std::string stem = names_[first].substr(0, names_[first].size() - 1);
    table_.require("unknowns")
        .reject(fmt::format("in these coordinates a vector has {} components, so the unknowns go "
                            "on to {}{} and the "
                            "fluxes to flux_{}",
                            scope_.vector_dim(), stem, axis_names[scope_.vector_dim() - 1],
                            axis_names[scope_.vector_dim() - 1]));
  }

  /// Returns the number of axes that need terms. Scalars have none along an axis of symmetry.
  int axes() const {
    return std::ranges::count(kinds(), Variable::Kind::vector) > 0 ? scope_.vector_dim()
                                                                   : scope_.dim();
  }

  /// Returns the kind of each unknown. The keys `positive` and `non_negative` narrow a scalar's.
  std::vector<Variable::Kind> kinds() const {
    using Kind = Variable::Kind;
    std::vector<Kind> result;
    while (result.size() < names_.size()) {
      const bool is_vector =
          starts_vector(names_, static_cast<int>(result.size()), scope_.vector_dim());
      if (!is_vector) check_not_short(static_cast<int>(result.size()));
      result.insert(result.end(), is_vector ? scope_.vector_dim() : 1,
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
      k += components[k].kind == Variable::Kind::vector ? scope_.vector_dim() : 1;
    }
    return join(declarations);
  }

  std::string declare_fields(EquationSpec& equation) const {
    if (names_.size() + used_fields_.size() > max_unknowns) {
      table_.reject(fmt::format("has more than {} unknowns and fields", max_unknowns));
    }
    equation.fields = used_fields_;
    Names declarations;
    for (const Expression& field : used_fields_) {
      equation.variables.fields.push_back({scope_.name_of_field(field)});
      declarations.emplace_back(R"(hugoniot::scalar("field"))");
    }
    if (declarations.empty()) return "";
    return fmt::format("  static constexpr hugoniot::Variable fields[] = {{{}}};\n",
                       join(declarations));
  }

  template <class T>
  static int place_among(std::vector<T>& used, const T& value) {
    if (std::ranges::count(used, value) == 0) used.push_back(value);
    return static_cast<int>(std::ranges::find(used, value) - used.begin());
  }

  /// Returns an emitter that turns the constants and fields in use into parameters and fields.
  Emitter emitter(const std::string& type) {
    return {type,
            [this](int index) {
              return fmt::format("constants[{}]", place_among(used_constants_, index));
            },
            [this](const Expression& field) {
              return static_cast<int>(names_.size()) + place_among(used_fields_, field);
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

  /// Returns a function body with a branch for each axis, which inlining removes.
  std::string by_axis(const std::function<std::string(Emitter&, int axis)>& result) {
    std::string body;
    for (int axis = 0; axis < axes(); ++axis) {
      Emitter code = emitter("Real");
      const std::string value = result(code, axis);
      const std::string test = axis + 1 < axes() ? fmt::format("if (axis == {})", axis) : "";
      body += fmt::format("  {} {{\n{}    return {};\n  }}\n", test, code.statements(), value);
    }
    return body;
  }

  std::string flux() {
    const std::string body = by_axis([&](Emitter& code, int axis) {
      return code.list(terms_[key("flux", axis)] =
                           per_unknown(table_.require(key("flux", axis)), of_state));
    });
    return fmt::format("  State flux(const State& q, int axis) const {{\n{}  }}\n", body);
  }

  /// Bounds the eigenvalues of the summed Jacobians of `parts`. A flux is differentiated with
  /// respect to the unknowns, and the other parts with respect to their derivatives.
  Expression derived_bound(std::string_view what, int axis, const Names& parts) const {
    std::vector matrix(names_.size(), std::vector(names_.size(), make_number(0)));
    try {
      for (const std::string& part : parts) {
        const auto terms = terms_.find(key(part, axis));
        for (int j = 0; terms != terms_.end() && j < std::ssize(names_); ++j) {
          for (std::size_t i = 0; i < names_.size(); ++i) {
            const IsVariable by = part == "flux" ? unknown(j) : derivative_of(j, axis);
            matrix[i][j] = sum_of(matrix[i][j], differentiate(terms->second[i], by));
          }
        }
      }
      return eigenvalue_bound(matrix);
    } catch (const ExpressionError& error) {
      table_.reject(fmt::format("its {} cannot be derived, so give it: {}", what, error.what()));
    }
  }

  Expression derived_diffusivity() const {
    Expression most = derived_bound("diffusivity", 0, {"gradient_flux"});
    for (int axis = 1; axis < scope_.dim(); ++axis) {
      most = make_operation("max", {most, derived_bound("diffusivity", axis, {"gradient_flux"})});
    }
    if (most->uses.derivatives != 0) {
      table_.reject(
          "needs a 'diffusivity', since its gradient flux is not linear in the derivatives");
    }
    return most;
  }

  /// Emits `reflect` if there are tensors, whose components need not be adjacent as a vector's are.
  std::string reflect(EquationSpec& equation) const {
    if (std::ranges::none_of(names_, is_off_diagonal)) return "";
    equation.parts.emplace_back("reflect");
    std::string body;
    for (int axis = 0; axis < scope_.dim(); ++axis) {
      for (std::size_t k = 0; k < names_.size(); ++k) {
        const int indices = is_off_diagonal(names_[k])                       ? 2
                            : equation.variables.unknowns[k].has_direction() ? 1
                                                                             : 0;
        if (names_[k].find(axis_names[axis], names_[k].size() - indices) == std::string::npos) {
          continue;
        }
        body += fmt::format("    if (axis == {0}) q[{1}] = -q[{1}];\n", axis, k);
      }
    }
    return fmt::format("  State reflect(State q, int axis) const {{\n{}    return q;\n  }}\n",
                       body);
  }

  std::string speed() {
    const std::string body = by_axis([&](Emitter& code, int axis) {
      const auto given = table_.find(key("speed", axis));
      return code.value(given ? make_operation("abs", {scope_.expression(*given, of_state)})
                              : derived_bound("speed", axis, {"flux", "product"}));
    });
    return fmt::format("  Real max_speed(const State& q, int axis) const {{\n{}  }}\n", body);
  }

  /// Returns the body of a term, which is zero along an axis without the key; "" if no axis has it.
  std::string term_with_derivatives(const char* part, bool along_any_axis) {
    bool given = false;
    const std::string body = by_axis([&](Emitter& code, int axis) -> std::string {
      const auto entry = table_.find(key(part, axis));
      if (!entry) return "{}";
      given = true;
      Uses allowed = of_state;
      allowed.derivatives = along_any_axis ? ~0U : 1U << axis;
      const std::vector<Expression>& terms = terms_[key(part, axis)] = per_unknown(*entry, allowed);
      for (std::set<Expression> known; const Expression& term : terms) {
        if (along_any_axis || is_linear_in_derivatives(term, known)) continue;
        entry->reject(fmt::format(
            "each entry must be 0, or a sum of factors times derivatives such as d{}_{}",
            axis_names[axis], names_[0]));
      }
      return code.list(terms);
    });
    return given ? body : "";
  }

  std::string product(Names& parts) {
    const std::string body = term_with_derivatives("product", false);
    if (body.empty()) return "";
    parts.emplace_back("nonconservative_product");
    return fmt::format(
        "  State nonconservative_product(const State& q, const State& change, int axis) const {{\n"
        "    const State gradient[] = {{change, change, change}};\n{}  }}\n",
        body);
  }

  std::string gradient_flux(Names& parts) {
    const std::string body = term_with_derivatives("gradient_flux", true);
    if (body.empty()) {
      if (const auto entry = table_.find("diffusivity")) {
        entry->reject("bounds a gradient_flux_x, and there is none");
      }
      return "";
    }
    parts.emplace_back("gradient_flux");
    Emitter code = emitter("Real");
    const auto given = table_.find("diffusivity");
    const std::string bound =
        code.value(given ? scope_.expression(*given, of_state) : derived_diffusivity());
    return fmt::format(
        "  State gradient_flux(const State& q, const hugoniot::Vector<State, Dim>& gradient, int "
        "axis) const {{\n{}  }}\n"
        "  Real max_diffusivity(const State& q) const {{\n{}    return {};\n  }}\n",
        body, code.statements(), bound);
  }

  std::string source(EquationSpec& spec) {
    const auto entry = table_.find("source");
    if (!entry) return "";
    const std::vector<Expression>& terms = spec.source =
        per_unknown(*entry, {.place = true, .unknowns = true, .fields = true});
    const bool mild =
        std::ranges::none_of(terms, [](const Expression& term) { return term->uses.unknowns; });
    spec.parts.emplace_back("source");
    if (mild) spec.parts.emplace_back("source_is_mild");
    // A source that uses the coordinates or the time is computed in double.
    const bool placed =
        std::ranges::any_of(terms, [](const Expression& term) { return term->uses.place; });
    Emitter code = emitter(placed ? "double" : "Real");
    const std::string value = code.list(terms);
    return fmt::format(
        "  static constexpr bool source_is_mild = {};\n"
        "  State source(const State& q, const hugoniot::Point<Dim>& x, double t) const {{\n"
        "    const auto place = hugoniot::Place::at(x, t, lookups);\n{}"
        "    return hugoniot::rounded<Real>(hugoniot::Vector<double, State::size>{});\n  }}\n",
        mild, code.statements(), value);
  }

  const Entry& table_;
  Scope& scope_;
  Names names_;
  /// The expressions that have been read, by their keys, such as "flux_x".
  std::map<std::string, std::vector<Expression>> terms_;
  std::vector<int> used_constants_;
  std::vector<Expression> used_fields_;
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
