// Drucker-Prager viscoplasticity (Andrews 2005; Duvaut and Lions 1976). With the cohesion c, the
// angle of friction phi and the second invariant J2 of the deviator of the whole stress,
//
//   yield stress Y = max(c cos(phi) - mean stress sin(phi), 0)
//
// Where sqrt(J2) > Y, the deviator shrinks so that the excess decays in the relaxation time.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/tet/split_stress.hpp"

namespace hugoniot::seismic {

/// An item is a node of an element.
template <class Real>
struct Yield : EachItem<Yield<Real>, YieldArguments> {
  static void apply(const YieldArguments& arguments, Index item) {
    const Index nodes = arguments.nodes;
    const Index element = item / nodes;
    Real* change = static_cast<Real*>(arguments.stress) + (item + element * nodes * (stresses - 1));
    const Real* rock =
        static_cast<const Real*>(arguments.rock) + (item + element * nodes * (Rock::rows - 1));
    Vector<Real, stresses> whole{};
    for (int k = 0; k < stresses; ++k)
      whole[k] = rock[(Rock::stress + k) * nodes] + change[k * nodes];
    const SplitStress<Real> split(whole);
    const Real limit =
        split.yield_stress(rock[Rock::cohesion * nodes], rock[Rock::friction * nodes]);
    Real share = 0;
    if (split.second_invariant > limit * limit) {
      const Real shear = sqrt(split.second_invariant);
      const double drop = arguments.flowing[arguments.clusters[element]] * (shear - limit);
      static_cast<Real*>(arguments.plastic_strain)[item] +=
          static_cast<Real>(drop * arguments.compliances[element]);
      share = arguments.compliances[element] > 0 ? static_cast<Real>(drop / shear) : 0;
    }
    for (int k = 0; k < stresses; ++k) change[k * nodes] = -share * split.deviator[k];
  }
};

}  // namespace hugoniot::seismic
