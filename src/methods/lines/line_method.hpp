// What discontinuous Galerkin and finite differences share. Both hold values at points, and apply
// a one-dimensional operator along the lines of each axis.
#pragma once

#include "case/method.hpp"
#include "programs/program_text.hpp"

namespace hugoniot {

class LineMethod : public Method {
 public:
  void check(const Case& spec) const override;
  std::unique_ptr<MethodKernels> load_kernels(const Runtime& runtime, Queue& queue,
                                              int count) const override;

 protected:
  /// Refuses the terms that no such method has.
  static void admit_equation(const Entry& root, Case& spec);

  /// The layout of the cells as a work-group sees them.
  static std::string layout_type(const Case& spec);
  /// The sweep of that operator, and the passes that the case adds to it. Nodes are coupled to
  /// those within `coupled_rim` of their element.
  static KernelList step_kernels(const Case& spec, const std::string& header,
                                 const std::string& type, int coupled_rim);
};

/// What all such methods declare, for that many stages of a Runge-Kutta method.
Scheme line_scheme(const Entry& table, Scope& scope, int order, int stages);

}  // namespace hugoniot
