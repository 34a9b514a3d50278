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
  /// Refuses the equation's terms that neither DG nor finite differences support.
  static void admit_equation(const Entry& root, Case& spec);
  /// Lets a gradient flux limit the step. The rate of decay is that along one axis, for unit cells
  /// and a unit diffusivity.
  static void limit_by_diffusion(Case& spec, double fastest_decay, int time_order);

  /// Returns the type of the cells' layout, as a work-group sees it.
  static std::string layout_type(const Case& spec);
  /// Returns the kernel `sweep`, and the passes that the case adds to it. The survey of the medium
  /// includes `coupled_rim` nodes beyond each end of an element.
  static KernelList step_kernels(const Case& spec, const std::string& header,
                                 const std::string& sweep, int coupled_rim);
};

/// Returns the part of a `Scheme` that DG and finite differences share, for that many stages.
Scheme line_scheme(const Entry& table, Scope& scope, int order, int stages);

}  // namespace hugoniot
