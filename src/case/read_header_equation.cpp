// An equation that is a C++ header: a built-in one, or the user's.
#include <algorithm>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "case/header_files.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "kernels/arguments.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

std::vector<SourceFile> built_in_header(const Entry& name) {
  Names names;
  std::vector<SourceFile> headers;
  for (const EmbeddedFile& file : embedded_files()) {
    if (!file.path.starts_with("equations/")) continue;
    names.push_back(fs::path(file.path).stem().string());
    headers.push_back({std::string(file.path), std::string(file.text), ""});
  }
  return {headers[choose(name, names)]};
}

/// Puts the entry's origin before the message of an InputError.
template <class Function>
auto at_entry(const Entry& entry, const Function& function) {
  try {
    return function();
  } catch (const InputError& error) {
    entry.reject(error.what());
  }
}

void check_names(const Entry& entry, const Names& names, const Names& taken) {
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

void read_parameter(const Entry& table, Scope& scope, const ParameterDeclaration& parameter,
                    std::vector<double>& values) {
  const std::vector<double>& defaults = parameter.defaults;
  const Entry entry = parameter.is_list
                          ? table.get_or_list(parameter.name, {defaults.begin(), defaults.end()})
                          : table.get_or(parameter.name, defaults[0]);
  const std::vector<Entry> elements = entry.elements(max_parameter_values);
  if (elements.size() != defaults.size()) {
    entry.reject(fmt::format("needs {} number{} here, not {}", defaults.size(),
                             defaults.size() == 1 ? "" : "s", elements.size()));
  }
  for (const Entry& element : elements) {
    values.push_back(scope.number(element));
    if (parameter.above && values.back() <= *parameter.above) {
      element.reject(fmt::format("must be above {}, not {}", *parameter.above, values.back()));
    }
  }
}

std::vector<double> read_parameters(const Entry& table, Scope& scope, const Entry& header,
                                    const std::vector<ParameterDeclaration>& parameters) {
  Names keys;
  for (const ParameterDeclaration& parameter : parameters) keys.push_back(parameter.name);
  check_names(header, keys, {"name", "file", "unknowns"});
  keys.insert(keys.end(), {"name", "file"});
  allow_keys(table, keys);
  std::vector<double> values;
  for (const ParameterDeclaration& parameter : parameters) {
    read_parameter(table, scope, parameter, values);
  }
  if (values.size() > max_parameter_values) {
    header.reject(fmt::format("the parameters hold {} numbers, over the limit of {}", values.size(),
                              max_parameter_values));
  }
  return values;
}

void check_one_source(const Entry& table) {
  if (table.find("name") && table.find("file")) table.reject("give 'name' or 'file', not both");
  if (table.find("name") || table.find("file")) return;
  const Names sources{"name", "file", "unknowns"};
  for (const std::string& key : table.keys()) {
    if (is_slip_for(key, sources)) {
      table.require(key).reject("unknown key; " + suggest(key, sources));
    }
  }
  table.reject("needs 'name' (a built-in equation), 'file' (a header) or 'unknowns' (inline)");
}

}  // namespace

EquationSpec read_header_equation(const Entry& table, Scope& scope, const fs::path& folder,
                                  const Describer& describe) {
  check_one_source(table);
  EquationSpec equation;
  const char* key = table.find("name") ? "name" : "file";
  if (const auto file = table.find("file")) {
    const fs::path path = folder / file->text();
    equation.files = at_entry(*file, [&] { return read_header_files(path); });
  } else {
    equation.files = built_in_header(table.require("name"));
    equation.is_built_in = true;
  }

  const Entry header = table.require(key);
  const Declarations declared =
      at_entry(header, [&] { return describe(equation.files, scope.dim()); });
  check_names(header, names_of(declared.variables.unknowns), reserved_variable_names());
  check_names(header, names_of(declared.variables.primitives), reserved_variable_names());
  if (!declared.riemann_name.empty()) {
    check_names(header, {lower_case(declared.riemann_name)}, {"rusanov", "hll"});
  }
  equation.variables = declared.variables;
  equation.riemann_name = declared.riemann_name;
  equation.parts = declared.parts;
  equation.parameters = read_parameters(table, scope, header, declared.parameters);
  if (table.find("file")) table.assign("file", equation.files[0].origin);
  return equation;
}

}  // namespace hugoniot
