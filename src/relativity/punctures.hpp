// Initial data for black holes with momentum and spin (Bowen and York 1980; Brandt and Brügmann
// 1997).
//
// The metric is psi^4 times the flat one, and the extrinsic curvature is A_ij / psi^2. With
// psi = 1 + sum m / (2 r) + u, the Hamiltonian constraint is Laplace u = -A_ij A_ij / (8 psi^7).
#pragma once

#include <optional>

#include "relativity/spheroidal_poisson.hpp"

namespace hugoniot::relativity {

struct Puncture {
  Vector3 at;
  /// The bare mass, which must be positive.
  double mass;
  Vector3 momentum{};
  Vector3 spin{};
};

class PunctureData {
 public:
  /// Solves the constraint. Throws InputError for punctures at one place, for more than two of
  /// which any moves or spins, and if the solution does not converge.
  explicit PunctureData(std::vector<Puncture> punctures);

  /// Returns the rows of A_ij.
  std::array<Vector3, 3> curvature(const Vector3& x) const;
  double psi(const Vector3& x) const;

  double adm_mass() const;
  /// Returns the ADM mass at the other end of a puncture, which is close to that of its horizon.
  double mass_of(std::size_t puncture) const;

 private:
  /// Returns psi without u, and without the term of one puncture if that is given.
  double bare_psi(const Vector3& x, const Puncture* without = nullptr) const;
  double correction(const Vector3& x) const;
  void solve(int size);
  void refine_until_converged();

  std::vector<Puncture> punctures_;
  /// Empty if nothing moves or spins, since u is then 0.
  std::optional<SpheroidalPoisson> poisson_;
  std::vector<double> coefficients_;
  std::vector<double> table_;
};

}  // namespace hugoniot::relativity
