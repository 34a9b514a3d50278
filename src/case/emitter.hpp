#pragma once

#include <functional>
#include <map>
#include <string>

#include "case/expression.hpp"

namespace hugoniot {

/// Turns expressions into the C++ statements of one function, each value computed once. Only
/// numbers, indices and the code of operations are written, so no text of a case gets through.
///
/// The statements read a `place` (kernels/problem/problem.hpp) and, in an equation, the state `q`
/// and its `gradient`.
class Emitter {
 public:
  using ConstantCode = std::function<std::string(int index)>;

  /// Gives a field's index in the state, or -1 if the state does not hold it.
  using FieldIndex = std::function<int(const Expression& field)>;

  static int no_field(const Expression& /*field*/) { return -1; }

  /// Makes an emitter that computes in double, with the constants and the cell of `place`.
  explicit Emitter(FieldIndex field_index = no_field);
  /// Makes an emitter for an equation's functions, which compute in `type`.
  Emitter(std::string type, ConstantCode constant_code, FieldIndex field_index);

  /// Emits the expression, and returns the name of the variable that holds its value.
  std::string value(const Expression& expression);

  /// Emits the expressions, and returns a braced list such as "{v3, v7}".
  std::string list(const std::vector<Expression>& expressions);

  /// Returns the statements emitted so far, which must precede the use of any value.
  const std::string& statements() const { return statements_; }

 private:
  std::string code_of(const Expression& expression);
  std::string field_code(const Expression& field);

  std::string type_;
  ConstantCode constant_code_;
  FieldIndex field_index_;
  bool has_state_ = true;
  std::map<Expression, std::string> by_node_;
  std::map<std::string, std::string> by_code_;
  std::string statements_;
};

}  // namespace hugoniot
