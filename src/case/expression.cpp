#include "case/expression.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "case/limits.hpp"
#include "kernels/core/functions.hpp"

namespace hugoniot {
namespace {

double truth(bool condition) { return condition ? 1 : 0; }

#define OPERATION(name, arity, code, value)                            \
  Operation {                                                          \
    name, arity, code, [](const double* a) -> double { return value; } \
  }
#define ARITHMETIC(sign) OPERATION(#sign, 2, "{0} " #sign " {1}", a[0] sign a[1])
#define COMPARISON(sign) OPERATION(#sign, 2, "{0} " #sign " {1} ? 1 : 0", truth(a[0] sign a[1]))
#define UNARY(name, function) OPERATION(#name, 1, #function "({0})", function(a[0]))
#define BINARY(name, function) OPERATION(#name, 2, #function "({0}, {1})", function(a[0], a[1]))

// clang-format off
const std::array operations{
    ARITHMETIC(+), ARITHMETIC(-), ARITHMETIC(*), ARITHMETIC(/),
    COMPARISON(<), COMPARISON(<=), COMPARISON(>), COMPARISON(>=), COMPARISON(==), COMPARISON(!=),
    OPERATION("&&", 2, "({0} != 0) & ({1} != 0) ? 1 : 0", truth(a[0] != 0 && a[1] != 0)),
    OPERATION("||", 2, "({0} != 0) | ({1} != 0) ? 1 : 0", truth(a[0] != 0 || a[1] != 0)),
    OPERATION("!", 1, "{0} == 0 ? 1 : 0", truth(a[0] == 0)),
    OPERATION("unary -", 1, "-{0}", -a[0]),
    OPERATION("?", 3, "{0} != 0 ? {1} : {2}", a[0] != 0 ? a[1] : a[2]),
    UNARY(abs, fabs), UNARY(sign, hugoniot::functions::sign),
    UNARY(floor, floor), UNARY(ceil, ceil), UNARY(round, round),
    UNARY(sqrt, sqrt), UNARY(cbrt, cbrt), BINARY(pow, pow), BINARY(hypot, hypot),
    UNARY(exp, exp), UNARY(log, log), UNARY(ln, log), UNARY(log2, log2), UNARY(log10, log10),
    UNARY(sin, sin), UNARY(cos, cos), UNARY(tan, tan),
    UNARY(asin, asin), UNARY(acos, acos), UNARY(atan, atan), BINARY(atan2, atan2),
    UNARY(sinh, sinh), UNARY(cosh, cosh), UNARY(tanh, tanh),
    UNARY(asinh, asinh), UNARY(acosh, acosh), UNARY(atanh, atanh),
    UNARY(erf, erf), UNARY(erfc, erfc),
    BINARY(min, hugoniot::functions::min_or_nan), BINARY(max, hugoniot::functions::max_or_nan),
    BINARY(mod, hugoniot::functions::mod)};
// clang-format on

/// Small whole powers become products, which are faster than pow and vectorise.
Expression whole_power(const Expression& base, int exponent) {
  if (exponent < 0) return make_operation("/", {make_number(1), whole_power(base, -exponent)});
  if (exponent == 1) return base;
  const Expression half = whole_power(base, exponent / 2);
  const Expression square = make_operation("*", {half, half});
  return exponent % 2 == 0 ? square : make_operation("*", {square, base});
}

bool is_small_whole_number(const Node& node) {
  return node.kind == Node::Kind::number && node.value == std::round(node.value) &&
         node.value != 0 && std::abs(node.value) <= 8;
}

Expression applied(const Operation& operation, std::shared_ptr<const Operation> owner,
                   std::vector<Expression> operands) {
  Node node;
  node.kind = Node::Kind::operation;
  node.operation = &operation;
  node.own_operation = std::move(owner);
  std::vector<double> values;
  for (const Expression& operand : operands) {
    node.uses.place |= operand->uses.place;
    node.uses.time |= operand->uses.time;
    node.uses.unknowns |= operand->uses.unknowns;
    node.uses.space |= operand->uses.space;
    node.uses.fields |= operand->uses.fields;
    node.uses.derivatives |= operand->uses.derivatives;
    node.depth = std::max(node.depth, operand->depth + 1);
    values.push_back(operand->value);
  }
  if (node.depth > limits::expression_chain) {
    fail<ExpressionError>("more than the limit of {} operations follow one another",
                          limits::expression_chain);
  }
  node.value = node.operation->evaluate(values.data());
  node.operands = std::move(operands);
  return std::make_shared<const Node>(std::move(node));
}

}  // namespace

const Operation* find_operation(std::string_view name) {
  const auto* found = std::ranges::find(operations, name, &Operation::name);
  return found == operations.end() ? nullptr : found;
}

Names function_names() {
  Names names;
  for (const Operation& operation : operations) {
    if (is_identifier(operation.name)) names.emplace_back(operation.name);
  }
  return names;
}

Expression make_number(double value) { return make_symbol(Node::Kind::number, 0, value); }

Expression make_symbol(Node::Kind kind, int index, double value) {
  Node node;
  node.kind = kind;
  node.index = index;
  node.value = value;
  node.uses.space =
      kind == Node::Kind::coordinate || kind == Node::Kind::raster || kind == Node::Kind::depth;
  node.uses.time = kind == Node::Kind::time || kind == Node::Kind::series;
  node.uses.place = node.uses.space || node.uses.time;
  node.uses.unknowns = kind == Node::Kind::unknown;
  return std::make_shared<const Node>(std::move(node));
}

Expression make_raster_by(Node::Kind third, int index) {
  Node node = *make_symbol(Node::Kind::raster, index);
  node.operands = {make_symbol(third, 0)};
  node.uses.time = third == Node::Kind::time;
  return std::make_shared<const Node>(std::move(node));
}

Expression make_field(int index, const Expression& definition) {
  const Uses uses{.space = definition->uses.space, .fields = true};
  return std::make_shared<const Node>(Node{Node::Kind::field,
                                           definition->value,
                                           index,
                                           nullptr,
                                           {definition},
                                           uses,
                                           definition->depth + 1});
}

Expression make_derivative(int axis, const Expression& of) {
  const Uses uses{.unknowns = true, .derivatives = 1U << axis};
  return std::make_shared<const Node>(Node{Node::Kind::derivative, 0, axis, nullptr, {of}, uses});
}

Expression make_operation(std::string_view name, std::vector<Expression> operands) {
  const Node& last = *operands.back();
  if (name == "unary -" && last.kind == Node::Kind::number) return make_number(-last.value);
  if (name == "pow" && is_small_whole_number(last) && operands[0]->uses.anything()) {
    return whole_power(operands[0], static_cast<int>(last.value));
  }
  return applied(*find_operation(name), nullptr, std::move(operands));
}

bool has_derivatives(const std::vector<Expression>& expressions) {
  return std::ranges::any_of(expressions,
                             [](const Expression& each) { return each->uses.derivatives != 0; });
}

Expression make_lookup(const std::shared_ptr<const Operation>& table,
                       std::vector<Expression> operands) {
  return applied(*table, table, std::move(operands));
}

Expression with_operands(const Expression& expression, std::vector<Expression> operands) {
  if (expression->own_operation) return make_lookup(expression->own_operation, std::move(operands));
  return make_operation(expression->operation->name, std::move(operands));
}

}  // namespace hugoniot
