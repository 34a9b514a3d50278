// Reads the physics that only tetrahedra have: attenuation, plasticity, faults and finite sources.
#include <hugoniot/friction.hpp>

#include "case/header_files.hpp"
#include "case/limits.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"

namespace hugoniot {
namespace {

Plasticity read_plasticity(const Entry& table, Scope& scope) {
  Plasticity result{{steady_expression(table.require("cohesion"), scope),
                     steady_expression(table.require("friction"), scope)},
                    scope.positive_number(table.require("relaxation_time")),
                    table.origin()};
  for (const std::optional<Entry>& entry : read_symmetric_tensor(table.require("stress"), scope)) {
    result.values.push_back(entry ? steady_expression(*entry, scope) : make_number(0));
  }
  return result;
}

class FaultReader {
 public:
  FaultReader(Scope& scope, std::filesystem::path folder, const Describer& describe,
              const Case& so_far)
      : scope_(scope), folder_(std::move(folder)), describe_(describe), so_far_(so_far) {}

  Fault read(const Entry& table, const std::string& name) {
    if (!table.is_table()) {
      table.reject_type("a section such as [fault.NAME], with the name of a surface");
    }
    Fault fault;
    fault.name = name;
    fault.origin = table.origin();
    read_law(table, fault);
    read_stress(table, fault.values);
    if (const auto towards = table.find("towards")) {
      const auto [x, y, z] = scope_.position(*towards);
      fault.towards = {x, y, z};
      if (norm(*fault.towards) == 0) towards->reject("must be a direction, and not zero");
    }
    return fault;
  }

 private:
  static constexpr const char* laws = "equations/friction";

  std::vector<SourceFile> headers_of(const Entry& table) const {
    const auto law = table.find("law");
    if (!table.find("file")) {
      return law ? built_in_header(*law, laws) : built_in_header("slip_weakening", laws);
    }
    if (law) law->reject("cannot go with 'file', which is a law too");
    const std::filesystem::path path = read_path(table, "file", folder_);
    return at_entry(table.require("file"), [&] { return read_header_files(path); });
  }

  void read_law(const Entry& table, Fault& fault) {
    fault.law = headers_of(table);
    const auto choice = table.find(table.find("law") ? "law" : "file");
    const Entry header = choice.value_or(table);
    const Declarations declared =
        at_entry(header, [&] { return describe_.friction_law(fault.law); });
    if (find_name(declared.parts, "state") >= 0) fault.law_with_state = fault.law[0].name;
    for (const ParameterDeclaration& parameter : declared.parameters) {
      if (parameter.is_list) header.reject("a law's parameter is one number, and no Vector");
      fault.parameters.push_back(parameter.name);
    }
    Names keys{"law", "file", "stress", "towards"};
    check_declared_names(header, fault.parameters, keys);
    keys.insert(keys.end(), fault.parameters.begin(), fault.parameters.end());
    allow_keys(table, keys);
    // Stored checkpoints have only this default of the default law, and a restart compares them.
    if (!choice) table.get_or("cohesion", 0);
    for (const auto& [name, is_list, defaults, bound, table_inputs] : declared.parameters) {
      if (table_inputs > 0) table.reject("a friction law cannot declare a table");
      const bool is_required = defaults[0] == no_default;
      if (choice && !is_required) table.get_or(name, defaults[0]);
      fault.values.push_back(is_required || table.find(name)
                                 ? scope_.expression(table.require(name))
                                 : make_number(defaults[0]));
    }
  }

  /// Without a stress of its own, a fault has that of the rock around it.
  void read_stress(const Entry& table, std::vector<Expression>& values) {
    const Names of_traction{"strike", "dip", "normal"};
    const std::optional<Plasticity>& plasticity = so_far_.tetrahedra->plasticity;
    if (plasticity && !table.find("stress")) {
      values.insert(values.end(), plasticity->values.begin() + Plasticity::stress,
                    plasticity->values.end());
      values.resize(values.size() + of_traction.size(), make_number(0));
      return;
    }
    const Entry stress = table.require("stress");
    std::vector<std::optional<Entry>> entries = read_symmetric_tensor(stress, scope_, of_traction);
    for (const std::string& key : of_traction) {
      const std::optional<Entry>& entry = entries.emplace_back(stress.find(key));
      if (entry && key != "normal") so_far_.geography->require_vertical(entry->origin());
    }
    for (const std::optional<Entry>& entry : entries) {
      values.push_back(entry ? scope_.expression(*entry) : make_number(0));
    }
  }

  Scope& scope_;
  std::filesystem::path folder_;
  const Describer& describe_;
  const Case& so_far_;
};

FiniteSource read_finite_source(const Entry& table, const std::filesystem::path& folder,
                                const Case& so_far) {
  allow_keys(table, {"file"});
  so_far.geography->require_vertical(table.origin());
  const std::filesystem::path file = read_path(table, "file", folder);
  return {at_entry(table.require("file"), [&] { return read_srf(file); }), table.origin()};
}

}  // namespace

void read_attenuation(const Entry& root, Scope& scope, Tetrahedra& spec) {
  const auto table = root.find("attenuation");
  if (!table) return;
  const Entry band = table->require("band");
  const std::vector<Entry> ends = band.elements(limits::list_entries);
  if (ends.size() != 2) band.reject("needs the lowest and the highest frequency");
  Attenuation& result = spec.attenuation.emplace();
  result.band = {scope.positive_number(ends[0]), scope.positive_number(ends[1])};
  if (result.band[0] >= result.band[1]) band.reject("needs the lowest frequency first");
  result.reference_frequency = scope.positive_number(table->get_or("reference_frequency", 1));
  if (const auto count = table->find("mechanisms")) {
    result.mechanisms = static_cast<int>(scope.integer(*count, 1, limits::mechanisms));
  }
  result.origin = table->origin();
}

void read_earthquake(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                     const Describer& describe, Case& result) {
  Tetrahedra& spec = *result.tetrahedra;
  if (const auto table = root.find("plasticity")) spec.plasticity = read_plasticity(*table, scope);
  if (const auto faults = root.find("fault")) {
    FaultReader reader(scope, folder, describe, result);
    for (const std::string& key : faults->keys()) {
      spec.faults.push_back(reader.read(faults->require(key), key));
      add_surface(spec, faults->require(key), key, FaceKind::fault).fault =
          static_cast<int>(spec.faults.size()) - 1;
    }
  }
  if (const auto list = root.find("finite_source")) {
    for (const Entry& table : list->elements(limits::list_entries)) {
      spec.finite_sources.push_back(read_finite_source(table, folder, result));
    }
  }
}

}  // namespace hugoniot
