// Symbolic derivatives of expressions, and what an inline equation derives from them.
#pragma once

#include "case/expression.hpp"

namespace hugoniot {

/// A predicate that identifies the variable of differentiation, such as an unknown.
using IsVariable = std::function<bool(const Node&)>;

/// Returns the derivative, which is one-sided at a kink or a jump. Throws ExpressionError if the
/// result is nested too deeply.
Expression differentiate(const Expression& expression, const IsVariable& is_variable);

Expression sum_of(const Expression& first, const Expression& second);

/// Returns a bound on the spectral radius of an n x n matrix A, given row by row, whose eigenvalues
/// are real. It is the Laguerre-Samuelson bound, which is exact for n <= 2:
///   |m| + sqrt((n - 1) / n * trace((A - m I)^2)), with m = trace(A) / n.
Expression eigenvalue_bound(const std::vector<std::vector<Expression>>& matrix);

}  // namespace hugoniot
