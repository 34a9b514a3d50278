#pragma once

#include <map>
#include <tuple>

#include "case/case.hpp"

namespace hugoniot {

/// Expressions flattened into a list of instructions, in which operands come before their uses and
/// equal subexpressions appear once.
class Tape {
 public:
  /// One node of the tape. Its position in the list also identifies its value.
  struct Instruction {
    const Node* node;
    /// The positions of the operands; unused entries are 0.
    std::array<int, 3> operands;
    int arity;
    /// The node's index among the given fields, or -1.
    int field;
  };

  /// The `given_fields` become inputs, and their definitions are not expanded.
  Tape(const Case& spec, std::vector<Expression> expressions,
       const std::vector<Expression>& given_fields = {});

  const std::vector<Instruction>& instructions() const { return instructions_; }
  /// Returns the position of each expression's result.
  const std::vector<int>& results() const { return results_; }
  /// Returns the table of a series or the mosaic of a raster, as `kernels/problem/lookup.hpp` reads
  /// it.
  const double* table_of(const Node& node) const;

 private:
  using Spelling = std::tuple<Node::Kind, int, const Operation*, std::array<int, 3>, std::uint64_t>;
  struct Known {
    std::map<Expression, int> by_node;
    std::map<Spelling, int> by_spelling;
  };

  int add(const Expression& expression, const std::vector<Expression>& given, Known& known);

  const Case* spec_;
  std::vector<Expression> expressions_;
  std::vector<Instruction> instructions_;
  std::vector<int> results_;
};

}  // namespace hugoniot
