// Reads and writes the flux registers of local time steps.
#pragma once

#include "kernels/core/layout.hpp"

namespace hugoniot::amr {

/// The entry of one coarse cell's face in the registers.
template <class Layout>
class RegisterEntry {
 public:
  using Real = typename Layout::Real;
  using Flux = typename Layout::Physics::Flux;

  /// `at` are the coordinates of the coarse cell in its patch.
  RegisterEntry(const Registers& registers, const Jump& jump, const Coordinates& at)
      : registers_(registers) {
    const int axis = jump.side / 2;
    const int in_face = at[axis == 0 ? 1 : 0] + Layout::edge * at[axis == 2 ? 1 : 2];
    first_ = Index{jump.coarse_side} * Flux::size * Layout::face_cells + in_face;
  }

  /// Returns the fine flux that the coarse level's stage takes.
  Flux read() const {
    Flux sum{};
    HUGONIOT_ROLLED
    for (int n = 0; n < registers_.terms; ++n) {
      const Real* entry = static_cast<const Real*>(registers_.read[n]) + first_;
      for (int k = 0; k < Flux::size; ++k) {
        sum[k] += static_cast<Real>(registers_.shares[n]) * entry[k * Layout::face_cells];
      }
    }
    return sum;
  }

  /// Records the flux of a stage of the fine level.
  void write(const Flux& flux) const {
    Real* entry = static_cast<Real*>(registers_.written) + first_;
    for (int k = 0; k < Flux::size; ++k) {
      Real& value = entry[k * Layout::face_cells];
      value = (registers_.adds ? value : 0) + static_cast<Real>(registers_.weight) * flux[k];
    }
  }

 private:
  const Registers& registers_;
  Index first_;
};

}  // namespace hugoniot::amr
