// Symbolic derivatives of expressions, and what an inline equation derives from them.
#pragma once

#include "case/expression.hpp"

namespace hugoniot {

/// Tells the one node, such as an unknown, that a derivative is taken by.
using IsVariable = std::function<bool(const Node&)>;

/// At a kink or a jump it is that of one side. Throws ExpressionError if it grows too deep.
Expression differentiate(const Expression& expression, const IsVariable& is_variable);

Expression sum_of(const Expression& first, const Expression& second);

/// A bound on the size of the eigenvalues of a square matrix, given row by row, if they are real.
/// It is Laguerre and Samuelson's, from their mean and variance, and is exact for up to two.
Expression eigenvalue_bound(const std::vector<std::vector<Expression>>& matrix);

}  // namespace hugoniot
