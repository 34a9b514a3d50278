#include "case/derivative.hpp"

#include <map>
#include <span>

namespace hugoniot {
namespace {

bool is_literal(const Expression& expression, double value) {
  return expression->kind == Node::Kind::number && expression->value == value;
}

Expression product_of(const Expression& first, const Expression& second) {
  if (is_literal(first, 0) || is_literal(second, 1)) return first;
  if (is_literal(second, 0) || is_literal(first, 1)) return second;
  return make_operation("*", {first, second});
}

/// Sums the terms pairwise, which keeps the tree of a long sum shallow.
Expression total_of(std::span<const Expression> terms) {
  if (terms.size() == 1) return terms[0];
  return sum_of(total_of(terms.first(terms.size() / 2)), total_of(terms.subspan(terms.size() / 2)));
}

/// The partial derivatives of each operation with respect to its operands a and b, where f is the
/// operation's value. Unlisted operations are piecewise constant, or handled as choices below.
const std::map<std::string_view, std::vector<std::string_view>> partial_derivatives{
    {"+", {"1", "1"}},
    {"-", {"1", "-1"}},
    {"*", {"b", "a"}},
    {"/", {"1 / b", "-f / b"}},
    {"unary -", {"-1"}},
    {"abs", {"a < 0 ? -1 : 1"}},
    {"sqrt", {"0.5 / f"}},
    {"cbrt", {"1 / (3 * f^2)"}},
    {"pow", {"b * a^(b - 1)", "f * log(a)"}},
    {"hypot", {"f > 0 ? a / f : 0", "f > 0 ? b / f : 0"}},
    {"exp", {"f"}},
    {"log", {"1 / a"}},
    {"ln", {"1 / a"}},
    {"log2", {"1 / (a * log(2))"}},
    {"log10", {"1 / (a * log(10))"}},
    {"sin", {"cos(a)"}},
    {"cos", {"-sin(a)"}},
    {"tan", {"1 + f^2"}},
    {"asin", {"1 / sqrt(1 - a^2)"}},
    {"acos", {"-1 / sqrt(1 - a^2)"}},
    {"atan", {"1 / (1 + a^2)"}},
    {"atan2", {"b / (a^2 + b^2)", "-a / (a^2 + b^2)"}},
    {"sinh", {"cosh(a)"}},
    {"cosh", {"sinh(a)"}},
    {"tanh", {"1 - f^2"}},
    {"asinh", {"1 / sqrt(a^2 + 1)"}},
    {"acosh", {"1 / sqrt(a^2 - 1)"}},
    {"atanh", {"1 / (1 - a^2)"}},
    {"erf", {"exp(-a^2) / sqrt(atan(1))"}},
    {"erfc", {"-exp(-a^2) / sqrt(atan(1))"}},
    {"mod", {"1", "-floor(a / b)"}}};

class Differentiator {
 public:
  explicit Differentiator(const IsVariable& is_variable) : is_variable_(is_variable) {}

  Expression of(const Expression& expression) {
    if (is_variable_(*expression)) return make_number(1);
    if (expression->kind != Node::Kind::operation || !expression->uses.unknowns) {
      return make_number(0);
    }
    if (const auto found = known_.find(expression); found != known_.end()) return found->second;
    Expression derivative = of_operation(expression);
    return known_[expression] = std::move(derivative);
  }

 private:
  Expression of_operation(const Expression& expression) {
    const std::string_view name = expression->operation->name;
    const std::vector<Expression>& operands = expression->operands;
    if (expression->operation->table) fail<ExpressionError>("a table has no derivative");
    if (name == "?") return of_choice(operands[0], operands[1], operands[2]);
    if (name == "min" || name == "max") {
      return of_choice(make_operation(name == "min" ? "<" : ">", operands), operands[0],
                       operands[1]);
    }
    Expression sum = make_number(0);
    const auto rules = partial_derivatives.find(name);
    if (rules == partial_derivatives.end()) return sum;
    const auto resolve = [&](const std::string& symbol) {
      return symbol == "f" ? expression : operands[symbol == "a" ? 0 : 1];
    };
    for (std::size_t n = 0; n < operands.size(); ++n) {
      sum = sum_of(sum, product_of(parse_expression(rules->second[n], resolve), of(operands[n])));
    }
    return sum;
  }

  Expression of_choice(const Expression& condition, const Expression& then,
                       const Expression& otherwise) {
    if (is_literal(of(then), 0) && is_literal(of(otherwise), 0)) return make_number(0);
    return make_operation("?", {condition, of(then), of(otherwise)});
  }

  const IsVariable& is_variable_;
  std::map<Expression, Expression> known_;
};

}  // namespace

Expression differentiate(const Expression& expression, const IsVariable& is_variable) {
  return Differentiator(is_variable).of(expression);
}

Expression sum_of(const Expression& first, const Expression& second) {
  if (is_literal(first, 0)) return second;
  return is_literal(second, 0) ? first : make_operation("+", {first, second});
}

Expression eigenvalue_bound(const std::vector<std::vector<Expression>>& matrix) {
  const std::size_t size = matrix.size();
  const auto count = static_cast<double>(size);
  std::vector<Expression> diagonal(size);
  for (std::size_t i = 0; i < size; ++i) diagonal[i] = matrix[i][i];
  const Expression mean = product_of(make_number(1 / count), total_of(diagonal));
  if (size == 1) return make_operation("abs", {mean});
  // These terms sum to trace((A - mean I)^2).
  std::vector<Expression> squares;
  for (std::size_t i = 0; i < size; ++i) {
    const Expression centred = make_operation("-", {diagonal[i], mean});
    squares.push_back(product_of(centred, centred));
    for (std::size_t j = 0; j < i; ++j) {
      squares.push_back(product_of(make_number(2), product_of(matrix[i][j], matrix[j][i])));
    }
  }
  const Expression spread = product_of(make_number((count - 1) / count), total_of(squares));
  return sum_of(make_operation("abs", {mean}),
                make_operation("sqrt", {make_operation("abs", {spread})}));
}

}  // namespace hugoniot
