#include "case/evaluator.hpp"

#include "kernels/problem/lookup.hpp"

namespace hugoniot {

Evaluator::Evaluator(const Case& spec, const std::vector<Expression>& expressions,
                     bool takes_fields)
    : tape_(spec, expressions, takes_fields ? spec.equation.fields : std::vector<Expression>{}),
      geography_(spec.geography.get()),
      values_(tape_.instructions().size()),
      results_(expressions.size()) {}

double Evaluator::value_of(const Tape::Instruction& instruction, const Vector3& x, double time,
                           std::span<const double> fields) const {
  const Node& node = *instruction.node;
  if (instruction.field >= 0) return fields[instruction.field];
  if (!node.uses.anything()) return node.value;
  const auto [a, b, c] = instruction.operands;
  const std::array operands{values_[a], values_[b], values_[c]};
  switch (node.kind) {
    case Node::Kind::coordinate:
      return x[node.index];
    case Node::Kind::time:
      return time;
    case Node::Kind::series:
      return lookup::in_series(tape_.table_of(node), time);
    case Node::Kind::raster:
      return lookup::in_mosaic(tape_.table_of(node),
                               Vector3{x[0], x[1], instruction.arity > 0 ? operands[0] : x[2]});
    case Node::Kind::depth:
      return geography_->depth_of(x);
    case Node::Kind::operation:
      return node.operation->evaluate(operands.data());
    default:
      return operands[0];  // A field's definition.
  }
}

std::span<const double> Evaluator::at(const Vector3& x, double time,
                                      std::span<const double> fields) {
  for (std::size_t n = 0; n < values_.size(); ++n) {
    values_[n] = value_of(tape_.instructions()[n], x, time, fields);
  }
  for (std::size_t n = 0; n < results_.size(); ++n) results_[n] = values_[tape_.results()[n]];
  return results_;
}

}  // namespace hugoniot
