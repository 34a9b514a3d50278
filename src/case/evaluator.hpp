#pragma once

#include <span>

#include "case/tape.hpp"

namespace hugoniot {

/// Evaluates a case's expressions on the host, without compiling them. One thread at a time may
/// use it, and a copy is cheap.
class Evaluator {
 public:
  /// With `takes_fields`, the equation's fields are given with each point.
  Evaluator(const Case& spec, const std::vector<Expression>& expressions,
            bool takes_fields = false);

  /// Returns the values of the expressions, which stay valid until the next call.
  std::span<const double> at(const Vector3& x, double time = 0,
                             std::span<const double> fields = {});

 private:
  double value_of(const Tape::Instruction& instruction, const Vector3& x, double time,
                  std::span<const double> fields) const;

  Tape tape_;
  const Geography* geography_;
  std::vector<double> values_;
  std::vector<double> results_;
};

}  // namespace hugoniot
