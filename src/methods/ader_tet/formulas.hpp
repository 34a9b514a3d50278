// The kernels of ADER-DG for elastic waves on tetrahedra (Dumbser and Käser 2006), in strong form.
// Most are chains of matrix products. For dQ/dt = sum_d A_d dQ/dx_d at order N, the predictor is
// the Cauchy-Kovalevskaya procedure:
//
//   D_0    = Q(n),   D_k = dt/k sum_d A_d dD_{k-1}/dx_d      for k = 1, ..., N-1
//   I      = dt sum_k D_k / (k + 1)                          the integral of Q over the step
//   Q(n+1) = sum_k D_k + the upwind flux terms of I on the four faces
#pragma once

#include "case/case.hpp"
#include "mesh/tetrahedra/basis.hpp"
#include "products/chain.hpp"

namespace hugoniot::seismic {

enum class Formula : unsigned char {
  predict,
  correct,
  first_half,
  copy_wave,
  add_wave,
  copy_column,
  sample,
  deposit,
  stick,
  slip,
  copy_slip,
  relax,
  damp,
  to_nodes,
  from_nodes
};

/// The formulas that a case needs, and its programs: those of the formulas, the one with the
/// pointwise kernels, and those of the friction laws.
struct Recipes {
  Recipes(const Case& spec, const Compiler& compiler);

  std::map<Formula, products::Recipe> chains;
  std::vector<Program> programs;
};

/// Returns whether any boundary has an absorbing layer.
bool has_layers(const Tetrahedra& spec);

inline products::Precision precision_of(const Case& spec) {
  return spec.compute.single_precision ? products::Precision::f32 : products::Precision::f64;
}

/// Returns the quadrature rule at whose points friction is solved on each face of a fault.
inline std::vector<tetrahedra::WeightedPoint> fault_rule(const tetrahedra::Basis& basis) {
  return tetrahedra::triangle_rule(basis.order() + 1);
}

/// Returns the name of a numbered matrix, such as "O2".
inline std::string numbered(char name, int number) { return name + std::to_string(number); }

}  // namespace hugoniot::seismic
