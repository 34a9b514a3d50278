#include "case/tape.hpp"

#include <bit>

namespace hugoniot {

Tape::Tape(const Case& spec, std::vector<Expression> expressions,
           const std::vector<Expression>& given_fields)
    : spec_(&spec), expressions_(std::move(expressions)) {
  Known known;
  for (const Expression& each : expressions_) results_.push_back(add(each, given_fields, known));
}

int Tape::add(const Expression& expression, const std::vector<Expression>& given, Known& known) {
  if (const auto old = known.by_node.find(expression); old != known.by_node.end()) {
    return old->second;
  }
  const Node& node = *expression;
  const auto field = std::ranges::find(given, expression);
  Instruction next{
      &node, {}, 0, field == given.end() ? -1 : static_cast<int>(field - given.begin())};
  if (node.uses.anything() && next.field < 0) {
    for (const Expression& operand : node.operands) {
      next.operands[next.arity++] = add(operand, given, known);
    }
  }
  const Spelling spelling =
      node.uses.anything()
          ? Spelling{node.kind, node.index, node.operation, next.operands, 0}
          : Spelling{Node::Kind::number, 0, nullptr, {}, std::bit_cast<std::uint64_t>(node.value)};
  const auto [entry, is_new] =
      known.by_spelling.try_emplace(spelling, static_cast<int>(instructions_.size()));
  if (is_new) instructions_.push_back(next);
  return known.by_node[expression] = entry->second;
}

const double* Tape::table_of(const Node& node) const { return spec_->lookup(node.index); }

}  // namespace hugoniot
