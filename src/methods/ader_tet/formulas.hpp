// The kernels for tetrahedra. Most are chains of products.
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
  copy_state,
  sample,
  deposit,
  stick,
  slip,
  copy_slip
};

/// Those that the case needs, and their programs, after which comes that of the other kernels.
struct Recipes {
  Recipes(const Case& spec, Traversal traversal);

  std::map<Formula, products::Recipe> chains;
  std::vector<Program> programs;
};

inline products::Precision precision_of(const Case& spec) {
  return spec.compute.single_precision ? products::Precision::f32 : products::Precision::f64;
}

/// Where friction is solved on each face of a fault.
inline std::vector<tetrahedra::WeightedPoint> fault_rule(const tetrahedra::Basis& basis) {
  return tetrahedra::triangle_rule(basis.order() + 1);
}

/// Such as "O2".
inline std::string numbered(char name, int number) { return name + std::to_string(number); }

}  // namespace hugoniot::seismic
