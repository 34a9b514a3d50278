#include "case/read_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "base/error.hpp"
#include "case/coordinates.hpp"
#include "case/layers.hpp"
#include "case/limits.hpp"
#include "case/method.hpp"
#include "case/read_spacetime.hpp"
#include "case/read_water.hpp"
#include "case/schema.hpp"
#include "case/sections.hpp"
#include "case/sides.hpp"

namespace hugoniot {
namespace {

/// The search for a steady state has no true time, so it ends by its residual or its steps.
void read_steady(const Entry& table, Scope& scope, const Case& so_far, Time& time) {
  const auto steady = table.find("steady");
  if (!steady || !steady->truth()) {
    if (const auto residual = table.find("residual")) residual->reject("needs steady = true");
    return;
  }
  if (!so_far.scheme.finds_steady_states) steady->reject(R"(needs method = "fv")");
  if (so_far.equation.has("implicit_source") || so_far.domain.chart.merged != 0) {
    steady->reject(
        "cannot give each cell its own step in shallow water, with an implicit source, or with "
        "cells that are merged around an axis; give a late 'end'");
  }
  for (const char* key : {"start", "end", "step", "stepping"}) {
    if (const auto entry = table.find(key)) {
      entry->reject(
          "has no meaning with steady = true, where each cell takes its own step; 'steps' limits "
          "the search");
    }
  }
  const bool is_single = so_far.compute.single_precision;
  time.residual = scope.positive_number(table.get_or("residual", is_single ? 1e-6 : 1e-7));
  time.limits_search = table.find("steps").has_value();
  table.get_or("steps", 1'000'000);
}

double read_start(const Entry& table, Scope& scope, const Case& so_far) {
  const auto entry = table.find("start");
  if (!entry) return 0;
  const double start = scope.number(*entry);
  if (start == 0) return 0;
  if (start < 0) entry->reject("cannot be negative; shift the times in the case instead");
  if (so_far.tetrahedra) entry->reject("must be 0 on tetrahedra");
  return start;
}

Time read_time(const Entry& table, Scope& scope, const Case& so_far) {
  Time time;
  time.origin = table.origin();
  read_steady(table, scope, so_far, time);
  time.start = read_start(table, scope, so_far);
  if (const auto steps = table.find("steps")) time.steps = scope.integer(*steps, 0, limits::steps);
  if (const auto step = table.find("step")) time.step = scope.positive_number(*step);
  if (time.steps && !table.find("end")) return time;
  const Entry end = table.require("end");
  time.end = scope.number(end);
  if (*time.end < time.start) {
    end.reject(fmt::format("a run starts at {}, and cannot end at {}", time.start, *time.end));
  }
  if (time.step && !time.steps && time.duration_or(0) / *time.step > limits::steps) {
    table.require("step").reject(
        fmt::format("would take {:.3g} steps to the end", time.duration_or(0) / *time.step));
  }
  return time;
}

Time::Stepping read_stepping(const Entry& root, const Case& so_far) {
  using enum Time::Stepping;
  const auto entry = root.require("time").find("stepping");
  const auto wanted =
      entry ? static_cast<Time::Stepping>(choose(*entry, {"global", "local", "auto"})) : automatic;
  if (wanted == global || so_far.domain.levels == 0) return global;
  const std::string obstacle = !so_far.scheme.can_step_locally ? so_far.scheme.title
                               : so_far.compute.is_packed()    ? "a packed state"
                                                               : "";
  if (wanted == local) {
    if (entry && !obstacle.empty()) {
      entry->reject(obstacle + R"( has no local steps; use "global")");
    }
    return local;
  }
  // A mesh that only follows fronts soon has most of its cells on the finest level.
  const bool may_gain =
      so_far.spacetime || root.find("solid") ||
      std::ranges::any_of(Names{"region", "zone", "tolerance"}, [&](const std::string& key) {
        return root.require("refinement").find(key).has_value();
      });
  return may_gain && obstacle.empty() && !so_far.time.step && !so_far.time.steps ? automatic
                                                                                 : global;
}

double read_bytes(const Entry& entry, Scope& scope) {
  if (entry.as_number()) return scope.positive_number(entry);
  const Names units{"b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib"};
  std::istringstream words(lower_case(entry.text()));
  double count = 0;
  std::string unit;
  const bool whole = words >> count >> unit && (words >> std::ws).eof();
  const int index = find_name(units, unit);
  if (!whole || count <= 0 || index < 0) entry.reject_type(R"(a size such as "8 GiB" or "500 MB")");
  return count * (index <= 4 ? std::pow(1000.0, index) : std::pow(1024.0, index - 4));
}

std::string one_of(const Entry& entry, const Names& words) { return words[choose(entry, words)]; }

int read_mantissa(const Entry& entry, Scope& scope, bool single_precision) {
  const auto bits = static_cast<int>(scope.integer(entry, least_mantissa, full_mantissa));
  if (single_precision && bits < full_mantissa) {
    entry.reject("shortens the numbers of f64, so it cannot go with precision = \"f32\"");
  }
  return bits;
}

std::optional<int> read_count_or_auto(const Entry& entry, Scope& scope, int most) {
  if (lower_case(entry.as_text().value_or("")) == "auto") return std::nullopt;
  try {
    return static_cast<int>(scope.integer(entry, 1, most));
  } catch (const InputError& error) {
    fail<InputError>("{} (it may also be \"auto\")", error.what());
  }
}

void read_residency(const Entry& table, Scope& scope, Compute& compute) {
  compute.residency = static_cast<Compute::Residency>(
      choose(table.get_or("residency", "auto"), {"auto", "resident", "offload", "stream"}));
  if (const auto budget = table.find("device_memory")) {
    compute.device_memory = read_bytes(*budget, scope);
  }
  if (const auto budget = table.find("host_memory")) {
    compute.host_memory = read_bytes(*budget, scope);
  }
  compute.batch = read_count_or_auto(table.get_or("batch", "auto"), scope, limits::batch);
  compute.queues = read_count_or_auto(table.get_or("queues", "auto"), scope, limits::queues);
  compute.steps_per_pass =
      read_count_or_auto(table.get_or("steps_per_pass", "auto"), scope, limits::steps_per_pass);
  compute.keep_on_device = table.get_or("keep_on_device", true).truth();
  compute.skeleton_on_host = choose(table.get_or("skeleton", "device"), {"device", "host"}) == 1;
}

Compute read_compute(const Entry& table, Scope& scope) {
  Compute compute;
  const Entry device = table.get_or("device", compute.device);
  compute.device = one_of(device, Compute::back_ends());
  compute.device_type =
      one_of(table.get_or("device_type", compute.device_type), Compute::device_types());
  if (const auto number = table.find("device_number")) {
    compute.device_number = static_cast<int>(scope.integer(*number, 0, limits::threads));
  }
  compute.device_origin = device.origin();
  compute.single_precision = choose(table.get_or("precision", "f64"), {"f64", "f32"}) == 1;
  compute.mantissa_bits =
      read_mantissa(table.get_or("mantissa_bits", full_mantissa), scope, compute.single_precision);
  compute.threads = static_cast<int>(scope.integer(table.get_or("threads", 0), 0, limits::threads));
  Names flavours = Compute::flavours();
  flavours.emplace_back("auto");
  const int flavour = choose(table.get_or("kernel", "auto"), flavours);
  compute.flavour_is_given = flavours[flavour] != "auto";
  if (compute.flavour_is_given) compute.flavour = static_cast<Compute::Flavour>(flavour);
  compute.temporaries =
      one_of(table.get_or("temporaries", compute.temporaries), Compute::temporary_orders());
  read_residency(table, scope, compute);
  compute.overlap = table.get_or("overlap", true).truth();
  return compute;
}

/// Reads the scratch folder, and records it in the resolved case as an absolute path.
std::string read_scratch(const Entry& table, const std::filesystem::path& folder) {
  const auto entry = table.find("scratch");
  if (!entry) return "";
  if (entry->text().empty()) entry->reject("needs the name of a folder");
  if (entry->text().starts_with('~')) entry->reject("only a shell expands ~; write the folder out");
  std::string path = std::filesystem::absolute(folder / entry->text()).lexically_normal();
  table.assign("scratch", path);
  return path;
}

/// The scheme depends on a header, which is therefore read first. Other equations are left empty.
EquationSpec read_any_header(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                             const Describer& describe) {
  const Entry table = root.require("equation");
  if (has_tetrahedra(root)) {
    const auto name = table.find("name");
    if (!name || lower_case(name->text()) != "elastic") {
      name.value_or(table).reject(
          "tetrahedra have only name = \"elastic\"; s_speed = 0 makes that a fluid");
    }
  }
  const bool has_header = !table.find("unknowns") && (table.find("name") || table.find("file"));
  return has_header ? read_header_equation(table, scope, folder, describe) : EquationSpec{};
}

void read_mesh_and_scheme(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                          std::optional<double> finest_size, Case& result) {
  if (has_tetrahedra(root)) {
    result.scheme = read_scheme_of_tetrahedra(root.get_or_table("scheme"), scope);
    read_tetrahedra(root, scope, folder, result);
  } else {
    refuse_keys_of_tetrahedra(root);
    result.scheme =
        read_scheme(root.get_or_table("scheme"), scope, result.equation.is_second_order());
    result.domain = read_domain(root, scope, result.scheme, finest_size);
  }
}

void complete_equation(const Entry& table, Scope& scope, Case& result) {
  const Method* method = result.scheme.method.get();
  if (auto own = method != nullptr ? method->read_equation(table) : std::nullopt) {
    result.equation = *own;
  } else if (result.equation.files.empty()) {
    if (!table.find("unknowns")) refuse_missing_equation(table);
    result.equation = read_inline_equation(table, scope);
  }
  result.equation.origin = table.origin();
  if (!table.find("unknowns")) scope.add_variables(result.equation.variables);
}

/// Gives t its value at the start, in the expressions of the initial state.
void set_start_in(const Entry& initial, Case& result) {
  if (result.time.start == 0) return;
  std::map<Expression, Expression> known;
  const std::function<Expression(const Expression&)> at_start = [&](const Expression& node) {
    if (!node->uses.time) return node;
    if (node->kind == Node::Kind::time) return make_number(result.time.start);
    if (node->kind != Node::Kind::operation) {
      initial.reject("cannot use a series, or a raster that varies in time, with time.start");
    }
    if (!known.contains(node)) {
      std::vector<Expression> operands(node->operands.size());
      std::ranges::transform(node->operands, operands.begin(), at_start);
      known[node] = with_operands(node, std::move(operands));
    }
    return known[node];
  };
  for (Expression& value : result.initial.values) value = at_start(value);
  for (Addition& addition : result.additions) addition.shape = at_start(addition.shape);
}

void read_conditions(const Entry& root, Scope& scope, Case& result) {
  const Variables& variables = result.equation.variables;
  const bool may_rest = std::ranges::all_of(variables.unknowns, &Component::defaults_to_zero);
  const Entry initial = may_rest ? root.get_or_table("initial") : root.require("initial");
  result.initial = read_state(initial, scope, variables, {"add"});
  if (result.tetrahedra) {
    if (const auto add = initial.find("add")) add->reject("is not available on tetrahedra");
    read_surfaces(root, scope, result);
  } else {
    result.additions = read_additions(initial, scope, variables);
    set_start_in(initial, result);
    read_boundaries(root, scope, result);
  }
  result.geography = read_geography(root.require("domain"), result);
  if (const auto& map = result.geography->projection) result.map_system = map->system();
  if (const auto list = root.find("point_source")) {
    result.point_sources = read_point_sources(*list, scope, result);
  }
}

/// Reads the files that expressions name, and makes the checks that need them.
void complete_with_files(const Entry& root, Scope& scope, const std::filesystem::path& folder,
                         Case& result) {
  scope.check_names_are_used(names_of(result.equation.variables.fields));
  if (scope.uses_depth()) result.geography->require_vertical("the depth below the ground");
  read_lookups(scope, folder, result);
  check_series_last(scope, result);
  complete_water(root, result);
  check_magnitudes(result);
  check_rules_hold_somewhere(result);
  if (result.refinement) check_zones_hold_somewhere(root.require("refinement"), result);
  check_layers_are_empty(result);
  tabulate_metric(result);
  if (result.domain.chart.merged != 0 && result.compute.residency == Compute::Residency::stream) {
    root.require("compute")
        .require("residency")
        .reject(
            R"(a mesh whose cells are merged around its axis cannot be streamed; use "offload")");
  }
}

/// Records the resolved case and its files. There, an attachment lies beside the case file.
void record_text(const Document& document, Case& result) {
  document.rename_files([&](const std::filesystem::path& file) {
    const bool is_attached = file.filename().string().starts_with("attached_to_case_");
    (is_attached ? result.attachments : result.inputs).insert(file);
    return is_attached ? file.filename().string() : file.string();
  });
  result.resolved_text =
      "# The case as it was run, with every default filled in.\n" + document.text(section_names());
  result.settings = document.settings();
}

}  // namespace

Case read_case(const CaseSource& source, const Describer& describe) {
  const std::filesystem::path& file = source.file;
  const Document document(source);
  const Entry root = document.root();
  check_fixed_keys(root);
  const Entry equation = root.require("equation");
  const Names inline_unknowns = read_inline_unknowns(equation);
  Scope scope(root, read_chart(root.require("domain")), inline_unknowns, file.parent_path());

  Case result;
  result.name = file.empty() ? "case" : file.stem().string();
  result.constants = scope.constants();
  SpacetimeReader spacetime(root, scope);
  result.equation = read_any_header(root, scope, file.parent_path(), describe);
  spacetime.give_defaults(result.equation);
  read_mesh_and_scheme(root, scope, file.parent_path(), spacetime.finest_cell_size(), result);
  if (!result.scheme.discretises_equation) root.require("time").get_or("step", 1);
  result.compute = read_compute(root.get_or_table("compute"), scope);
  result.time = read_time(root.require("time"), scope, result);
  result.compute.scratch = read_scratch(root.require("compute"), file.parent_path());
  complete_equation(equation, scope, result);
  const Variables& variables = result.equation.variables;
  (result.tetrahedra ? read_media : read_fields)(root, scope, result);
  read_conditions(root, scope, result);
  if (result.tetrahedra) read_earthquake(root, scope, file.parent_path(), describe, result);
  spacetime.complete(result);
  if (result.spacetime && result.time.start != 0) {
    root.require("time").require("start").reject("must be 0 for black holes");
  }
  result.time.stepping = read_stepping(root, result);
  read_sources(root, scope, result);
  read_water(root, scope, file.parent_path(), result);
  if (const auto table = root.find("solid")) read_solid(*table, scope, file.parent_path(), result);
  complete_scheme(root, result);
  check_coordinates(root, result);
  result.output.derived = read_derived(root, scope, result);
  if (const auto table = root.find("refinement")) {
    result.refinement = read_refinement(*table, scope, result);
  }
  result.output = read_output(root.get_or_table("output"), scope, file.parent_path(), result);
  if (const auto table = root.find("checkpoint")) {
    result.checkpoints = read_checkpoints(*table, scope, result.time);
  }
  if (const auto exact = root.find("exact")) result.exact = read_exact(*exact, scope, variables);
  complete_with_files(root, scope, file.parent_path(), result);
  record_text(document, result);
  return result;
}

}  // namespace hugoniot
