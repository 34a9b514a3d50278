#pragma once

#include <functional>
#include <map>
#include <string>

#include "case/expression.hpp"

namespace hugoniot {

/// Turns expressions into the C++ statements of one function, each value computed once. Only
/// numbers, indices and the code of operations are written, so no text of a case gets through.
///
/// The statements read a `place` (kernels/problem.hpp) and the unknowns `q`.
class Emitter {
 public:
  using ConstantCode = std::function<std::string(int index)>;

  /// Computes in double, with the constants of `place`.
  Emitter();
  Emitter(std::string type, ConstantCode constant_code);

  /// The name of the variable that holds the expression's value.
  std::string value(const Expression& expression);

  /// Such as "{v3, v7}".
  std::string list(const std::vector<Expression>& expressions);

  /// What must precede the use of any value.
  const std::string& statements() const { return statements_; }

 private:
  std::string code_of(const Node& node);

  std::string type_;
  ConstantCode constant_code_;
  std::map<Expression, std::string> by_node_;
  std::map<std::string, std::string> by_code_;
  std::string statements_;
};

}  // namespace hugoniot
