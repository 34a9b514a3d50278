// The expressions of a case, as trees. Definitions are shared subtrees.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

class FunctionTable;

/// An operator, a function, or a table of the case.
struct Operation {
  std::string_view name;
  int arity;
  /// C++ with {0}, {1} and {2} for the operands, and {3} for the case's constants.
  std::string code;
  std::function<double(const double* operands)> evaluate;
  std::shared_ptr<const FunctionTable> table{};
};

/// Returns the operation of that name, or null. Negation is "unary -", and `c ? a : b` is "?".
const Operation* find_operation(std::string_view name);
Names function_names();

/// What an expression's value depends on, besides the constants.
struct Uses {
  bool place = false;
  bool unknowns = false;
  /// Whether the value depends on t. This implies `place`, which covers x, y, z and t.
  bool time = false;
  /// Whether the value varies in space, if only through a field.
  bool space = false;
  bool fields = false;
  /// A bit for each axis along which the expression takes a derivative.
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
    /// A field, whose operand is its definition.
    field,
    /// A spatial derivative of the operand, which is an unknown or a field.
    derivative,
    series,
    /// A raster. If it has an operand, that takes the place of z.
    raster,
    /// The depth below the ground, which only the host can evaluate.
    depth
  };

  Kind kind = Kind::number;
  /// The node's value, which is meaningful only if `uses` is empty.
  double value = 0;
  /// The index of the constant, axis, unknown or field. Series and rasters are numbered after the
  /// constants.
  int index = 0;
  const Operation* operation = nullptr;
  std::vector<Expression> operands;
  Uses uses;
  int depth = 1;
  /// This keeps the operation of a table alive.
  std::shared_ptr<const Operation> own_operation{};
};

/// An error in an expression. The caller adds where in the case the expression stands.
class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Expression make_number(double value);
Expression make_symbol(Node::Kind kind, int index, double value = 0);
/// Returns a raster whose third axis is the depth or the time.
Expression make_raster_by(Node::Kind third, int index);
Expression make_field(int index, const Expression& definition);
Expression make_derivative(int axis, const Expression& of);
Expression make_operation(std::string_view name, std::vector<Expression> operands);
Expression make_lookup(const std::shared_ptr<const Operation>& table,
                       std::vector<Expression> operands);
/// Returns the expression's operation with other operands.
Expression with_operands(const Expression& expression, std::vector<Expression> operands);

bool has_derivatives(const std::vector<Expression>& expressions);

/// Gives a name's meaning, or throws ExpressionError.
using Resolver = std::function<Expression(const std::string& name)>;

/// The tables that an expression may call, by name.
using TableOperations = std::map<std::string, std::shared_ptr<const Operation>>;

Expression parse_expression(std::string_view text, const Resolver& resolve,
                            const TableOperations& tables = {});

}  // namespace hugoniot
