// Gravitational waves on a sphere, by their harmonics of spin weight -2.
#pragma once

#include <complex>
#include <span>
#include <vector>

namespace hugoniot::relativity {

using Complex = std::complex<double>;

struct Mode {
  int l;
  int m;
};

/// Returns the modes from l = 2 to 4, by l and then by m.
const std::vector<Mode>& wave_modes();

/// Returns the amplitude of each mode, from the values at the `sphere_nodes`.
std::vector<Complex> amplitudes_of(std::span<const Complex> values);

struct Strain {
  /// For each mode, r (h_plus - i h_cross) at each time.
  std::vector<std::vector<Complex>> modes;
  /// The energy that has been radiated until each time.
  std::vector<double> energy;
};

/// Integrates r psi4 twice in time. `psi4` has a series for each mode, at even intervals. Slower
/// waves than a cutoff count as that fast, so that noise does not drift (Reisswig and Pollney
/// 2011). The cutoff is `lowest` for m = 2, and in proportion to m for the other modes.
Strain strain_of(const std::vector<std::vector<Complex>>& psi4, double interval, double lowest);

}  // namespace hugoniot::relativity
