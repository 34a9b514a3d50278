#pragma once

#include "case/case.hpp"
#include "kernels/analysis/terms.hpp"
#include "programs/host_program.hpp"

namespace hugoniot::analysis {

/// A state vector: the unknowns, and then the fields.
using State = std::vector<double>;

/// A case's equation, compiled for the host, one state at a time.
class HostEquation {
 public:
  /// Compiles the equation. Collective; the case must outlive this object.
  explicit HostEquation(const Case& spec);

  const Case& spec() const { return spec_; }
  int unknowns() const { return spec_.equation.variables.unknown_count(); }
  int dim() const { return spec_.domain.dim; }

  State term(Term which, const State& q, int axis = 0, const State& change = {}) const;
  State source(const State& q, const Position& x, double t) const;
  /// Evaluates an equation of second order at t = 0, with a jet for each value of the state.
  State time_derivative(const std::vector<Jet>& jets, const Position& x) const;
  /// These return whether the source of that state depends on the place, or on the time.
  bool source_reads_place(const State& q) const;
  bool source_reads_time(const State& q, const Position& x) const;

  struct Bounds {
    double speed;
    double slowest;
    double fastest;
    double diffusivity;
    double source_rate;
    /// Whether the state is admissible, and not empty.
    bool is_ordinary;
  };

  /// Returns the wave speeds and the diffusivity that the equation declares for a state.
  Bounds bounds(const State& q, int axis) const;

  /// Describes a state, such as "h = 2, m_x = 0".
  std::string in_words(const State& q) const;

 private:
  State evaluate(TermCall call, const State& q) const;

  const Case& spec_;
  HostProgram program_;
  std::vector<double> constants_;
  Parameters parameters_{};
  TermFunction function_ = nullptr;
};

/// Returns whether a case's equation is the user's own, and so is to be checked.
inline bool is_users_own(const Case& spec) {
  return !spec.equation.is_built_in && spec.scheme.discretises_equation;
}

}  // namespace hugoniot::analysis
