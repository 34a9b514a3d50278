#include "programs/problem_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "case/emitter.hpp"
#include "case/sides.hpp"
#include "programs/programs.hpp"
#include "subgrid/cut_sources.hpp"

namespace hugoniot {
namespace {

Emitter emitter(const Case& spec) {
  return Emitter([&equation = spec.equation](const Expression& field) {
    const auto found = std::ranges::find(equation.fields, field);
    if (found == equation.fields.end()) return -1;
    return equation.variables.unknown_count() + static_cast<int>(found - equation.fields.begin());
  });
}

std::string given(Emitter& code, const StateSpec& state) {
  return fmt::format("{{{}, {}}}", code.list(state.values), state.are_primitives);
}

std::string returning(const Emitter& code, const std::string& value) {
  return fmt::format("{{\n{}    return {};\n  }}\n", code.statements(), value);
}

/// Returns a function body that runs one of the blocks, chosen by the value of a variable.
std::string switch_over(std::string_view variable, const Names& blocks) {
  std::string body = "{\n";
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    body += fmt::format("  if ({} == {}) {}", variable, i, blocks[i]);
  }
  return body + "    return {};\n  }\n";
}

/// Returns the definition of a class of `Measures`; see `kernels/sampling/derived.hpp`.
std::string measures(const Case& spec, std::string_view name, std::vector<Expression> values) {
  const std::size_t count = values.size();
  if (count == 0) values.push_back(make_number(0));
  Emitter code = emitter_of_variables(spec.equation);
  const std::string list = code.list(values);
  return fmt::format(
      "struct {} {{\n  static constexpr int count = {};\n"
      "  static constexpr bool has_derivatives = {};\n"
      "  static Vector<double, {}> at(const auto& q, const auto& gradient, const Place& place) "
      "{}}};\n",
      name, count, has_derivatives(values), values.size(), returning(code, list));
}

std::string quadrature(const Case& spec) {
  const bool has_means = !spec.scheme.has_point_values && !spec.equation.traits.has_central_values;
  return fmt::format("  static constexpr int quadrature = {};\n",
                     spec.scheme.order > 2 && has_means ? 3 : 1);
}

std::string initial(const Case& spec) {
  Emitter code = emitter(spec);
  const std::string value = given(code, spec.initial);
  return "  static Given<Model::unknowns> initial(const Place& place) " + returning(code, value);
}

std::string additions(const Case& spec) {
  Names unknowns;
  Names shapes;
  for (const Addition& addition : spec.additions) {
    unknowns.push_back(fmt::format("return {};\n", addition.unknown));
    Emitter code = emitter(spec);
    const std::string value = code.value(addition.shape);
    shapes.push_back(returning(code, value));
  }
  return fmt::format(
      "  static constexpr int additions = {};\n"
      "  static int added_unknown(int addition) {}"
      "  static double shape(int addition, const Place& place) {}",
      spec.additions.size(), switch_over("addition", unknowns), switch_over("addition", shapes));
}

/// Returns the mask of the first component of each vector.
Bits vectors_among(const std::vector<Component>& values) {
  Bits mask = 0;
  for (Bits bit = 1; const Component& value : values) {
    if (value.has_direction() && value.name.ends_with("_x")) mask |= bit;
    bit <<= 1U;
  }
  return mask;
}

std::string rule_block(const Case& spec, const BoundaryRule& rule) {
  Emitter code = emitter(spec);
  std::string value = rule.kind == BoundaryRule::Kind::wall ? "{Rule::wall}" : "{Rule::outflow}";
  if (rule.kind == BoundaryRule::Kind::axis) value = "{Rule::axis}";
  if (rule.kind == BoundaryRule::Kind::prescribed) {
    value = fmt::format("{{Rule::prescribed, {}, 0, {{}}, {{}}, 0, {}}}", given(code, rule.state),
                        rule.fixes_inflow);
  }
  if (rule.kind == BoundaryRule::Kind::own) {
    const OwnBoundary& own = spec.equation.boundary_kinds[rule.own_kind];
    value = fmt::format("{{Rule::own, {{}}, {}, BoundaryKind::{}, {}, {}, false, {}U}}",
                        rule.own_kind, own.mirrors ? "mirrored" : "nearest",
                        code.list(rule.state.values), rule.row, vectors_among(own.values));
  }
  if (!rule.where) return returning(code, value);
  Emitter test = emitter(spec);
  const std::string applies = test.value(rule.where);
  return fmt::format("{{\n{}    if ({} != 0) {}  }}\n", test.statements(), applies,
                     returning(code, value));
}

std::string boundary(const Case& spec) {
  Names sides;
  for (const std::vector<BoundaryRule>& rules : spec.boundaries) {
    std::string block = "{\n";
    for (const BoundaryRule& rule : rules) {
      // A periodic side has no slabs.
      if (rule.kind != BoundaryRule::Kind::periodic) block += rule_block(spec, rule);
    }
    sides.push_back(block + "  }\n");
  }
  return fmt::format(
      "  static constexpr double start = {:#};\n"
      "  static constexpr bool boundary_varies = {};\n"
      "  static Condition<Model::unknowns> boundary(int side, const Place& place) {}",
      spec.time.start, boundary_varies(spec), switch_over("side", sides));
}

std::string inlets(const Case& spec) {
  Names sides;
  for (const std::vector<BoundaryRule>& rules : spec.boundaries) {
    Names rows;
    for (const BoundaryRule& rule : rules) {
      if (spec.own_kind_of(rule) != "discharge") continue;
      rows.push_back(fmt::format("return {};\n", rule.row));
    }
    sides.push_back(switch_over("number", rows));
  }
  return "  static int inlet_row(int side, int number) " + switch_over("side", sides);
}

std::string exact(const Case& spec) {
  std::vector<Expression> values(spec.equation.variables.columns(), make_number(0));
  for (const ExactSolution& solution : spec.exact) {
    values[solution.variable.column] = solution.value;
  }
  Emitter code = emitter(spec);
  const std::string value = code.list(values);
  return fmt::format(
      "  static constexpr int own_diagnostics = {};\n"
      "  static Vector<double, {}> exact(const Place& place) {}",
      spec.equation.variables.diagnostics.size() - spec.output.derived.size(), values.size(),
      returning(code, value));
}

std::string point_sources(const Case& spec) {
  Names rates;
  for (const PointSource& source : spec.point_sources) {
    Emitter code;
    const std::string value = code.value(source.rate);
    rates.push_back(returning(code, value));
  }
  return "  static double source_rate(int source, const Place& place) " +
         switch_over("source", rates);
}

std::string maxima(const Case& spec) {
  std::vector<Expression> values;
  for (const Tracked& tracked : spec.output.maxima) {
    Expression value = tracked.derived;
    for (const int column : tracked.columns) {
      const Expression own = make_symbol(Node::Kind::unknown, column);
      const Expression term = tracked.is_magnitude ? make_operation("*", {own, own}) : own;
      value = value ? make_operation("+", {value, term}) : term;
    }
    values.push_back(tracked.is_magnitude ? make_operation("sqrt", {value}) : value);
  }
  const std::optional<Hazard>& hazard = spec.output.hazard;
  return measures(spec, "Maxima", values) +
         (hazard ? fmt::format("  static constexpr double wet = {:#}, arrival = {:#};\n",
                               hazard->wet, hazard->arrival)
                 : "");
}

std::string refinement(const Case& spec) {
  if (!spec.refinement) return "";
  const Refinement& rule = *spec.refinement;
  std::vector<Expression> variable;
  if (rule.variable) {
    variable = {rule.derived ? rule.derived
                             : make_symbol(Node::Kind::unknown, rule.variable->column)};
  }
  const auto function = [&](const Expression& expression) {
    Emitter code = emitter(spec);
    const std::string value = code.value(expression ? expression : make_number(0));
    return returning(code, value);
  };
  return fmt::format(
      "{}  static constexpr bool has_variable = {};\n"
      "  static constexpr bool refines_by_positive = {}, has_region = {}, region_moves = {};\n"
      "  static constexpr bool has_tolerance = {};\n"
      "  static double region(const Place& place) {}  static double rest(const Place& place) {}",
      measures(spec, "Criterion", variable), rule.variable.has_value(), rule.variable_is_positive,
      rule.region != nullptr, rule.region && rule.region->uses.time, rule.tolerance.has_value(),
      function(rule.region), function(rule.rest));
}

std::string problem_source(const Case& spec) {
  return "struct Problem {\n" + quadrature(spec) + initial(spec) + additions(spec) +
         boundary(spec) + inlets(spec) + point_sources(spec) + refinement(spec) + "};\n";
}

}  // namespace

Program problem_program(const Case& spec, Clips clips, const KernelList& of_method) {
  Names headers{"problem/boundary", "problem/initial", "problem/point_sources"};
  std::string body = problem_source(spec) + fields_source(spec) +
                     kernel("initialise", "Initialise<Patches, Problem, Fields>") +
                     kernel("fill_boundary", fmt::format("FillBoundary<Patches, Problem, {}>",
                                                         stencil_of(spec).ghost_width));
  if (!spec.additions.empty()) body += kernel("sum_shape", "SumShape<Patches, Problem>");
  if (stencil_of(spec).around != Around::sides) {
    body += kernel("fill_strips", fmt::format("FillStrips<Patches, Problem, {}>",
                                              stencil_of(spec).diagonal_depth()));
  }
  if (!spec.point_sources.empty()) {
    body += kernel("add_point_sources", "AddPointSources<Patches, Problem>");
  }
  if (has_cut_sources(spec)) {
    headers.emplace_back("problem/cut_sources");
    body += kernel("correct_cut_sources", "CorrectCutSources<Patches>");
  }
  headers.insert(headers.end(), of_method.headers.begin(), of_method.headers.end());
  body += of_method.text;
  if (spec.refinement) {
    headers.emplace_back("amr/tags");
    body += kernel("find_magnitude", "amr::FindMagnitude<Patches, Problem>") +
            kernel("collect_tags", "amr::CollectTags<Patches, Problem>") +
            kernel("seek_hidden", "amr::SeekHidden<Patches, Problem, Fields>");
  }
  return make_program(spec, clips, headers, body);
}

std::string wall_source(const Case& spec) {
  std::string blocks;
  for (const BoundaryRule& rule : present(spec.solid).rules) blocks += rule_block(spec, rule);
  return fmt::format(
      "struct Wall {{\n  static Condition<Model::unknowns> at(const Place& place) {{\n{}  "
      "}}\n}};\n",
      blocks);
}

std::string results_source(const Case& spec) {
  return "struct Results {\n" + quadrature(spec) + exact(spec) + maxima(spec) +
         measures(spec, "Derived", values_of(spec.output.derived)) +
         measures(spec, "History", values_of(spec.output.history)) + "};\n";
}

std::string fields_source(const Case& spec) {
  const std::vector<Expression> fields = spec.equation.moving_fields();
  std::vector<Expression> state(spec.equation.variables.unknown_count(), make_number(0));
  state.insert(state.end(), fields.begin(), fields.end());
  Emitter code;
  const std::string value = code.list(state);
  return fmt::format(
      "struct Fields {{\n  static constexpr bool uniform = {};\n"
      "  static constexpr int most_levels = {};\n"
      "  static Model::InDouble::State at(const Place& place) {}{}}};\n",
      std::ranges::none_of(fields, [](const Expression& field) { return field->uses.space; }),
      // Rounding up lets cases with other levels share their kernels.
      fields.empty() ? 0 : round_up(spec.domain.levels, 4), returning(code, value),
      spec.equation.has("refine_cell") ? initial(spec) : "");
}

}  // namespace hugoniot
