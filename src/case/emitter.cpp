#include "case/emitter.hpp"

#include <fmt/format.h>

#include <array>

namespace hugoniot {

Emitter::Emitter(FieldIndex field_index)
    : type_("double"),
      constant_code_([](int index) { return fmt::format("place.constants[{}]", index); }),
      field_index_(std::move(field_index)),
      has_state_(false) {}

Emitter::Emitter(std::string type, ConstantCode constant_code, FieldIndex field_index)
    : type_(std::move(type)),
      constant_code_(std::move(constant_code)),
      field_index_(std::move(field_index)) {}

std::string Emitter::value(const Expression& expression) {
  if (const auto known = by_node_.find(expression); known != by_node_.end()) return known->second;
  const std::string code = code_of(expression);
  const auto [entry, is_new] = by_code_.emplace(code, fmt::format("v{}", by_code_.size()));
  if (is_new) statements_ += fmt::format("    const {} {} = {};\n", type_, entry->second, code);
  return by_node_[expression] = entry->second;
}

std::string Emitter::list(const std::vector<Expression>& expressions) {
  Names values;
  for (const Expression& expression : expressions) values.push_back(value(expression));
  return fmt::format("{{{}}}", join(values));
}

std::string Emitter::field_code(const Expression& field) {
  const int index = field_index_(field);
  if (has_state_) return fmt::format("q[{}]", index);
  std::string at_point = value(field->operands[0]);
  if (index < 0) return at_point;
  return fmt::format("place.cell != nullptr ? place.cell[{}] : {}", index, at_point);
}

std::string Emitter::code_of(const Expression& expression) {
  const Node& node = *expression;
  switch (node.kind) {
    case Node::Kind::number:
      return fmt::format("{:#}", node.value);
    case Node::Kind::constant:
      return constant_code_(node.index);
    case Node::Kind::coordinate:
      return fmt::format("place.x[{}]", node.index);
    case Node::Kind::time:
      return "place.t";
    case Node::Kind::unknown:
      return fmt::format("q[{}]", node.index);
    case Node::Kind::field:
      return field_code(expression);
    case Node::Kind::derivative: {
      const Expression& of = node.operands[0];
      return fmt::format("gradient[{}][{}]", node.index,
                         of->kind == Node::Kind::field ? field_index_(of) : of->index);
    }
    case Node::Kind::series:
      return fmt::format("hugoniot::lookup::series(place.constants, {}, place.t)", node.index);
    case Node::Kind::raster:
      return fmt::format(
          "hugoniot::lookup::raster(place.constants, {}, {{place.x[0], place.x[1], {}}})",
          node.index, node.operands.empty() ? "place.x[2]" : value(node.operands[0]));
    case Node::Kind::depth:
      throw std::logic_error("a kernel cannot find the depth below the ground");
    case Node::Kind::operation:
      break;
  }
  std::array<std::string, 3> operands;
  for (std::size_t i = 0; i < node.operands.size(); ++i) operands[i] = value(node.operands[i]);
  return fmt::format(fmt::runtime(node.operation->code), operands[0], operands[1], operands[2],
                     has_state_ ? "lookups" : "place.constants");
}

}  // namespace hugoniot
