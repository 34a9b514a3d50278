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

  /// Where a field lies in the state; -1 if it does not.
  using FieldIndex = std::function<int(const Expression& field)>;

  static int no_field(const Expression& /*field*/) { return -1; }

  /// For a place: it computes in double, with the constants and the cell of `place`.
  explicit Emitter(FieldIndex field_index = no_field);
  /// For an equation.
  Emitter(std::string type, ConstantCode constant_code, FieldIndex field_index);

  /// The name of the variable that holds the expression's value.
  std::string value(const Expression& expression);

  /// Such as "{v3, v7}".
  std::string list(const std::vector<Expression>& expressions);

  /// What must precede the use of any value.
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
