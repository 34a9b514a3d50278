// An equation that is a C++ header: a built-in one, or the user's.
#include <algorithm>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "case/coordinates.hpp"
#include "case/header_files.hpp"
#include "case/read_water.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/core/arguments.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

void read_parameter(const Entry& table, Scope& scope, const ParameterDeclaration& parameter,
                    std::vector<double>& values) {
  const std::vector<double>& defaults = parameter.defaults;
  const Entry entry = parameter.is_list
                          ? table.get_or_list(parameter.name, {defaults.begin(), defaults.end()})
                          : table.get_or(parameter.name, defaults[0]);
  const std::vector<Entry> elements = entry.elements(max_parameter_values);
  // A vector may leave out its components along the axes that the mesh lacks.
  const bool is_short =
      std::ssize(defaults) == scope.vector_dim() && std::ssize(elements) == scope.dim();
  if (elements.size() != defaults.size() && !is_short) {
    entry.reject(fmt::format("needs {} number{} here, not {}", defaults.size(),
                             defaults.size() == 1 ? "" : "s", elements.size()));
  }
  for (const Entry& element : elements) {
    values.push_back(scope.number(element));
    const auto& bound = parameter.bound;
    if (bound &&
        (bound->is_allowed ? values.back() < bound->value : values.back() <= bound->value)) {
      element.reject(fmt::format("must be {} {}, not {}", bound->is_allowed ? "at least" : "above",
                                 bound->value, values.back()));
    }
  }
  values.insert(values.end(), defaults.begin() + std::ssize(elements), defaults.end());
}

bool takes_tracers(const Variables& variables) {
  return std::ranges::count(variables.unknowns, Variable::Kind::tracers, &Component::kind) > 0;
}

/// Replaces each tracer prefix by one component for each tracer.
void name_tracers(std::vector<Component>& components, const Names& tracers) {
  std::vector<Component> named;
  for (const Component& component : components) {
    if (component.kind != Variable::Kind::tracers) {
      named.push_back(component);
      continue;
    }
    for (const std::string& name : tracers) {
      named.push_back({component.name + name, component.kind});
    }
  }
  components = std::move(named);
}

void read_tracers(const Entry& table, EquationSpec& equation) {
  Variables& variables = equation.variables;
  if (!takes_tracers(variables)) return;
  Names tracers;
  const auto list = table.find("tracers");
  if (list && list->as_number()) list->reject_type(R"(a list of names, such as ["dye"])");
  for (const Entry& entry :
       list ? list->elements(max_unknowns + 1 - variables.state_size()) : std::vector<Entry>{}) {
    tracers.push_back(entry.text());
    const std::string& name = tracers.back();
    const bool clashes =
        std::ranges::count(tracers, name) > 1 || find_name(variables.shown_names(), name) >= 0;
    if (!is_identifier(name) || find_name(reserved_variable_names(), name) >= 0 || clashes) {
      entry.reject("a tracer needs a name of letters, digits and _ that no other variable has");
    }
  }
  name_tracers(variables.unknowns, tracers);
  name_tracers(variables.primitives, tracers);
  equation.tracers = static_cast<int>(tracers.size());
}

/// An equation of second order would ignore the parts that go with a flux.
void check_order(const Entry& header, const EquationSpec& equation) {
  if (!equation.is_second_order()) return;
  const Names allowed{
      "time_derivative", "advection",     "project",    "outgoing_speeds", "derive",
      "max_source_rate", "reflect",       "admissible", "is_linear",       "refinement_indicator",
      "diagnostics",     "is_branch_free"};
  for (const std::string& part : equation.parts) {
    if (find_name(allowed, part) >= 0) continue;
    header.reject(fmt::format(
        "the header has time_derivative(), which must hold all terms, so it cannot have '{}' too",
        part));
  }
}

void check_declarations(const Entry& header, const EquationSpec& equation) {
  check_order(header, equation);
  const Variables& variables = equation.variables;
  check_declared_names(header, names_of(variables.unknowns), reserved_variable_names());
  check_declared_names(header, names_of(variables.primitives), reserved_variable_names());
  check_declared_names(header, names_of(variables.fields), reserved_variable_names());
  check_declared_names(header, names_of(variables.fields), names_of(variables.unknowns));
  check_declared_names(header, names_of(variables.fields), names_of(variables.primitives));
  check_declared_names(header, names_of(equation.diagnostics), reserved_variable_names());
  check_declared_names(header, names_of(equation.diagnostics), variables.shown_names());
  if (!equation.riemann_name.empty()) {
    check_declared_names(header, {lower_case(equation.riemann_name)}, {"rusanov", "hll"});
  }
  Names kinds;
  for (const OwnBoundary& kind : equation.boundary_kinds) {
    kinds.push_back(lower_case(kind.name));
    check_declared_names(header, names_of(kind.values), reserved_variable_names());
    if (kind.values.size() > BoundaryKind::most_values) {
      header.reject(fmt::format("the boundary '{}' takes more than {} values", kind.name,
                                BoundaryKind::most_values));
    }
  }
  check_declared_names(header, kinds, common_boundary_kinds());
}

void read_parameters(const Entry& table, Scope& scope, const Entry& header,
                     const Declarations& declared, EquationSpec& equation) {
  const std::vector<ParameterDeclaration>& parameters = declared.parameters;
  Names keys;
  if (takes_tracers(declared.variables)) keys.emplace_back("tracers");
  for (const ParameterDeclaration& parameter : parameters) {
    if (parameter.table_inputs == 0) keys.push_back(parameter.name);
  }
  check_declared_names(header, keys, {"name", "file", "unknowns"});
  keys.insert(keys.end(), {"name", "file"});
  if (find_name(declared.parts, "source_is_gravity") >= 0) {
    keys.emplace_back("potential");
  } else if (const auto entry = table.find("potential");
             entry && find_name(keys, "potential") < 0) {
    entry->reject("is for a gas, such as euler or mhd; give this equation its forces in [source]");
  }
  for (const std::string& name : names_of(declared.variables.fields)) {
    const auto entry = table.find(name);
    if (entry && find_name(keys, name) < 0) entry->reject("is a field; give it in [fields]");
  }
  if (equation.water) std::ranges::copy(keys_of_water(), std::back_inserter(keys));
  allow_keys(table, keys);
  std::vector<double>& values = equation.parameters;
  for (const ParameterDeclaration& parameter : parameters) {
    if (parameter.table_inputs > 0) {
      values.push_back(scope.table_for_header(header, parameter.name, parameter.table_inputs));
    } else if (equation.water && parameter.name == "manning") {
      // It may be a map, and `read_water` reads it.
      equation.water->manning_parameter = values.size();
      values.push_back(parameter.defaults[0]);
    } else {
      read_parameter(table, scope, parameter, values);
    }
  }
  if (values.size() > max_parameter_values) {
    header.reject(fmt::format("the parameters hold {} numbers, over the limit of {}", values.size(),
                              max_parameter_values));
  }
}

Declarations declarations_of(const Entry& header, const EquationSpec& equation, const Chart& chart,
                             const Describer& describe) {
  try {
    return describe.equation(equation.files, chart.vector_dim());
  } catch (const InputError& error) {
    if (chart.vector_dim() == chart.dim) header.reject(error.what());
    header.reject(fmt::format(
        "in {} coordinates a vector has {} components, so the equation must compile for that "
        "dimension{}. {}",
        system_names()[static_cast<int>(chart.system)], chart.vector_dim(),
        chart.dim == 1 && chart.vector_dim() == 3 ? R"(; "polar" has 2)" : "", error.what()));
  }
}

}  // namespace

void refuse_missing_equation(const Entry& table) {
  const Names sources{"name", "file", "unknowns"};
  for (const std::string& key : table.keys()) {
    if (is_typo_of(key, sources)) {
      table.require(key).reject("unknown key; " + suggest(key, sources));
    }
  }
  table.reject("needs 'name' (a built-in equation), 'file' (a header) or 'unknowns' (inline)");
}

std::vector<SourceFile> built_in_header(const Entry& name, std::string_view folder) {
  Names names;
  for (const EmbeddedFile& file : embedded_files()) {
    const fs::path path(file.path);
    if (path.parent_path() == folder) names.push_back(path.stem().string());
  }
  return built_in_header(names[choose(name, names)], folder);
}

std::vector<SourceFile> built_in_header(std::string_view name, std::string_view folder) {
  const std::string path = fmt::format("{}/{}.hpp", folder, name);
  return {{path, std::string(std::ranges::find(embedded_files(), path, &EmbeddedFile::path)->text),
           ""}};
}

void check_declared_names(const Entry& entry, const Names& names, const Names& taken) {
  for (const std::string& name : names) {
    if (!is_identifier(name)) {
      entry.reject(fmt::format(
          "the header declares {}, but a name is made of letters, digits and _", quote(name)));
    }
    if (std::ranges::count(names, name) > 1) {
      entry.reject(fmt::format("the header declares '{}' twice", name));
    }
    if (find_name(taken, name) >= 0) {
      entry.reject(fmt::format("the header declares '{}', which is reserved", name));
    }
  }
}

EquationSpec read_header_equation(const Entry& table, Scope& scope, const fs::path& folder,
                                  const Describer& describe) {
  if (table.find("name") && table.find("file")) table.reject("give 'name' or 'file', not both");
  EquationSpec equation;
  const char* key = table.find("name") ? "name" : "file";
  if (const auto file = table.find("file")) {
    const fs::path path = folder / file->text();
    equation.files = at_entry(*file, [&] { return read_header_files(path); });
  } else {
    equation.files = built_in_header(table.require("name"), "equations");
    equation.is_built_in = true;
  }

  const Entry header = table.require(key);
  const Declarations declared = declarations_of(header, equation, scope.chart(), describe);
  equation.variables = declared.variables;
  equation.riemann_name = declared.riemann_name;
  equation.parts = declared.parts;
  equation.boundary_kinds = declared.boundary_kinds;
  equation.diagnostics = declared.diagnostics;
  read_tracers(table, equation);
  check_declarations(header, equation);
  if (equation.has("is_shallow_water")) equation.water.emplace();
  read_parameters(table, scope, header, declared, equation);
  equation.has_coded_source = equation.has("source") && !equation.has("source_is_gravity");
  equation.takes_potential =
      equation.has("source_is_gravity") &&
      std::ranges::count(declared.parameters, "potential", &ParameterDeclaration::name) == 0;
  if (auto& water = equation.water) {
    water->gravity = scope.number(table.require("gravity"));
    water->dry_depth = scope.number(table.require("dry_depth"));
    water->sea_level = scope.number(table.require("sea_level"));
  }
  if (table.find("file")) table.assign("file", equation.files[0].origin);
  return equation;
}

}  // namespace hugoniot
