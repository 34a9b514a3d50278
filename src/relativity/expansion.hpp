// The expansion of the light that leaves a surface r = h(theta, phi). It vanishes on an apparent
// horizon.
#pragma once

#include <span>

#include "kernels/padding/arguments.hpp"
#include "relativity/sphere.hpp"

namespace hugoniot::relativity {

/// A function on the unit sphere at one node: its value, its gradient along theta and phi, and its
/// covariant second derivatives theta-theta, theta-phi and phi-phi.
using SurfaceJet = Vector<double, 6>;

struct SurfaceElement {
  /// The expansion, with the weight of Gundlach (1998) that makes it 2 h - Laplace h in flat space.
  double residual;
  /// The area for each solid angle.
  double area;
  /// K_ij s^j, where s is the unit normal.
  Vector3 traction;
};

/// `state` has the jets of the unknowns at the radius `sampled`, which may differ a little from h.
SurfaceElement surface_element(const SphereNode& node, const SurfaceJet& h,
                               std::span<const Jet> state, double sampled);

}  // namespace hugoniot::relativity
