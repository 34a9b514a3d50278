#include "schemes/problem_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "case/emitter.hpp"

namespace hugoniot {
namespace {

std::string given(Emitter& code, const StateSpec& state) {
  return fmt::format("{{{}, {}}}", code.list(state.values), state.are_primitives);
}

std::string returning(const Emitter& code, const std::string& value) {
  return fmt::format("{{\n{}    return {};\n  }}\n", code.statements(), value);
}

/// A function's body that runs one of the blocks, by the value of a variable.
std::string switch_over(std::string_view variable, const Names& blocks) {
  std::string body = "{\n";
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    body += fmt::format("  if ({} == {}) {}", variable, i, blocks[i]);
  }
  return body + "    return {};\n  }\n";
}

std::string initial(const Case& spec) {
  Emitter code;
  const std::string value = given(code, spec.initial);
  return "  static Given<Model::unknowns> initial(const Place& place) " + returning(code, value);
}

std::string additions(const Case& spec) {
  Names unknowns;
  Names shapes;
  for (const Addition& addition : spec.additions) {
    unknowns.push_back(fmt::format("return {};\n", addition.unknown));
    Emitter code;
    const std::string value = code.value(addition.shape);
    shapes.push_back(returning(code, value));
  }
  return fmt::format(
      "  static constexpr int additions = {};\n"
      "  static int added_unknown(int addition) {}"
      "  static double shape(int addition, const Place& place) {}",
      spec.additions.size(), switch_over("addition", unknowns), switch_over("addition", shapes));
}

std::string rule_block(const BoundaryRule& rule) {
  Emitter code;
  std::string value =
      rule.kind == BoundaryRule::Kind::wall ? "{BoundaryKind::wall}" : "{BoundaryKind::outflow}";
  if (rule.kind == BoundaryRule::Kind::prescribed) {
    value = fmt::format("{{BoundaryKind::prescribed, {}}}", given(code, rule.state));
  }
  if (!rule.where) return returning(code, value);
  Emitter test;
  const std::string applies = test.value(rule.where);
  return fmt::format("{{\n{}    if ({} != 0) {}  }}\n", test.statements(), applies,
                     returning(code, value));
}

bool varies_in_time(const BoundaryRule& rule) {
  const auto uses_time = [](const Expression& value) { return value && value->uses.time; };
  return uses_time(rule.where) || std::ranges::any_of(rule.state.values, uses_time);
}

std::string boundary(const Case& spec) {
  Names sides;
  bool varies = false;
  for (const std::vector<BoundaryRule>& rules : spec.boundaries) {
    std::string block = "{\n";
    for (const BoundaryRule& rule : rules) {
      varies |= varies_in_time(rule);
      // A periodic side has no slabs.
      if (rule.kind != BoundaryRule::Kind::periodic) block += rule_block(rule);
    }
    sides.push_back(block + "  }\n");
  }
  return fmt::format(
      "  static constexpr bool boundary_varies = {};\n"
      "  static Condition<Model::unknowns> boundary(int side, const Place& place) {}",
      varies, switch_over("side", sides));
}

std::string exact(const Case& spec) {
  std::vector<Expression> values(spec.equation.variables.slots(), make_number(0));
  for (const ExactSolution& solution : spec.exact) values[solution.variable.slot] = solution.value;
  Emitter code;
  const std::string value = code.list(values);
  return "  static Vector<double, Model::variables> exact(const Place& place) " +
         returning(code, value);
}

std::string refinement(const Case& spec) {
  if (!spec.refinement) return "";
  const Refinement& rule = *spec.refinement;
  Emitter code;
  const std::string inside = code.value(rule.region ? rule.region : make_number(0));
  return fmt::format(
      "  static constexpr int refinement_slot = {};\n"
      "  static constexpr bool refines_by_positive = {}, has_region = {}, region_moves = {};\n"
      "  static double region(const Place& place) {}",
      rule.variable ? std::to_string(rule.variable->slot) : "none", rule.variable_is_positive,
      rule.region != nullptr, rule.region && rule.region->uses.time, returning(code, inside));
}

}  // namespace

std::string problem_source(const Case& spec) {
  return "struct Problem {\n" + initial(spec) + additions(spec) + boundary(spec) + exact(spec) +
         refinement(spec) + "};\n";
}

}  // namespace hugoniot
