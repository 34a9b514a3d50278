// Formulas of matrix products in index notation, such as "C[ij] += 2 D[ik] A[lk] B[lj]".
#pragma once

#include "base/text.hpp"

namespace hugoniot::products {

struct Factor {
  std::string name;
  bool is_transposed = false;
};

struct Summand {
  double number = 1;
  Names scalars{};
  /// The factors in the order of an ordinary product. With none, the term has a 1 in every entry.
  std::vector<Factor> matrices{};
};

/// An assignment of a sum to a matrix. With `+=` and `-=`, the target is also the first summand.
struct Statement {
  std::string text;
  std::string target;
  std::vector<Summand> summands;
};

/// Parses a formula, or throws InputError.
std::vector<Statement> parse_formula(const std::string& formula);

[[noreturn]] void reject(const Statement& statement, std::string_view cause);

}  // namespace hugoniot::products
