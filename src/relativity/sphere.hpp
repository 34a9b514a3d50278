// Quadrature and harmonics on the unit sphere.
#pragma once

#include "data/raw_mesh.hpp"

namespace hugoniot::relativity {

/// Returns the angle whose cosine is Chebyshev's node n.
double angle_of(int n, int count);
/// Returns the weight of Chebyshev's node n in Fejér's rule for a mean over [-1, 1].
double fejer_weight(int n, int count);

struct SphereNode {
  double theta;
  double phi;
  /// The solid angle that it stands for.
  double weight;
  /// The unit vectors along r, theta and phi.
  std::array<Vector3, 3> frame;
};

/// Returns nodes that are even in theta and in phi. Their rule is exact to degree 19.
const std::vector<SphereNode>& sphere_nodes();

/// Returns the harmonic of spin weight s at phi = 0, with the signs of Goldberg et al. as numerical
/// relativity uses them (Ajith et al. 2007). Elsewhere it has the factor exp(i m phi).
double harmonic(int s, int l, int m, double theta);

}  // namespace hugoniot::relativity
