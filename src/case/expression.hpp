// The expressions of a case, as trees. Definitions are shared subtrees.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

/// An operator or a function.
struct Operation {
  std::string_view name;
  int arity;
  /// C++ with {0}, {1} and {2} for the operands.
  std::string_view code;
  double (*evaluate)(const double* operands);
};

/// Null if there is none of that name. Negation is "unary -", and `c ? a : b` is "?".
const Operation* find_operation(std::string_view name);
Names function_names();

/// What an expression's value depends on, besides the constants.
struct Uses {
  bool place = false;
  bool unknowns = false;
  /// Implies `place`, which stands for x, y, z and t.
  bool time = false;
  /// Whether it varies in space, if only through a field.
  bool space = false;
  bool fields = false;
  /// A bit for each axis along which it takes a derivative.
  unsigned derivatives = 0;

  bool anything() const { return place || unknowns || fields; }
};

struct Node;
using Expression = std::shared_ptr<const Node>;

struct Node {
  enum class Kind : unsigned char {
    number,
    constant,
    coordinate,
    time,
    unknown,
    operation,
    /// Its operand is its definition.
    field,
    /// Of its operand, an unknown or a field.
    derivative,
    series,
    raster
  };

  Kind kind = Kind::number;
  /// Meaningful if it uses nothing.
  double value = 0;
  /// Of the constant, axis, unknown or field; for a series or raster, its number among the
  /// constants.
  int index = 0;
  const Operation* operation = nullptr;
  std::vector<Expression> operands;
  Uses uses;
  int depth = 1;
};

/// Says what is wrong with an expression; the caller knows where it stands.
class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Expression make_number(double value);
Expression make_symbol(Node::Kind kind, int index, double value = 0);
Expression make_field(int index, const Expression& definition);
Expression make_derivative(int axis, const Expression& of);
Expression make_operation(std::string_view name, std::vector<Expression> operands);

/// Gives a name's meaning, or throws ExpressionError.
using Resolver = std::function<Expression(const std::string& name)>;

Expression parse_expression(std::string_view text, const Resolver& resolve);

}  // namespace hugoniot
