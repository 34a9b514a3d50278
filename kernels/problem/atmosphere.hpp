// The ghost cells of a gas under gravity, which continue its stratification; see `fv/gravity.hpp`.
#pragma once

#include "kernels/fv/gravity.hpp"

namespace hugoniot {

/// A line of cells that ends at a side. They are numbered outwards, with 0 for the last one inside.
template <class Physics>
struct Atmosphere {
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Gas = fv::GasPressure<Physics>;

  Gas gas;
  fv::GravityField<Physics> gravity;
  /// The indices of the last cell inside, among all cells of its level.
  Coordinates last;
  int side;

  /// Returns the ghost cell at `depth` behind a wall, given its state without gravity. `inside(n)`
  /// is the nth cell from the wall. Each ghost face gets the pressure jump of its mirror image.
  State beyond_wall(const State& ghost, const auto& inside, int depth) const {
    State q = inside(1);
    Real at_face = pressure_at_face(q, 0, 1);
    for (int n = 1;; ++n) {
      const State image = q;
      State w = gas.primitives(image);
      const Real pressure = centre_pressure(at_face, w, fall(image, n, -1));
      if (n == depth) return gas.pressed(ghost, pressure - gas.of(gas.primitives(ghost)));
      w = at_pressure(w, pressure);
      at_face = pressure + gas.head(w, fall(image, n, 1));
      q = inside(n + 1);
      const Real jump = pressure_at_face(q, -n, 1) - pressure_at_face(image, 1 - n, -1);
      at_face = max(at_face + jump, Real(0.1) * at_face);
    }
  }

  /// Returns the ghost cell at `depth` beyond an outflow side. It repeats the last cell, and
  /// continues the pressure hydrostatically to the extent that the last two cells are hydrostatic.
  State beyond_opening(const State& q, const State& before, int depth) const {
    const State w = gas.primitives(q);
    const Real seen = gas.of(w) - gas.of(gas.primitives(before));
    const Real weight = gas.head(w, fall(q, 0, 1)) - gas.head(w, fall(q, 0, -1));
    // The share saturates at both ends: an atmosphere's differences may fall short of its weight,
    // and those of a falling gas are only noise.
    const Real share =
        weight != 0 ? min(Real(1), max(Real(0), 2 * seen / weight - Real(0.5))) : Real(0);
    const Real gain = share * weight;
    return gas.pressed(without_infall(q), max(Real(depth) * gain, Real(-0.9) * gas.of(w)));
  }

  /// Returns the ghost cell at `depth` beyond a side on which the gas has the state `q`.
  State beyond_base(const State& q, int depth) const {
    State w = gas.primitives(q);
    const Real given = gas.of(w);
    Real at_face = given;
    for (int n = 1;; ++n) {
      const Real pressure = centre_pressure(at_face, w, fall(q, n, -1));
      if (n == depth) return gas.pressed(q, pressure - given);
      w = at_pressure(w, pressure);
      at_face = pressure + gas.head(w, fall(q, n, 1));
    }
  }

 private:
  /// Stops a ghost cell that would fall into a potential well. A copy of the last cell would feed
  /// the well ever faster.
  State without_infall(const State& q) const {
    if constexpr (!Physics::Traits::has_potential) return q;
    const int normal = 1 + side / 2;
    if (fall(q, 0, 1).of_gravity >= 0 || Real(outwards(side)) * q[normal] >= 0) return q;
    State w = gas.primitives(q);
    w[normal] = 0;
    return gas.physics.from_primitives(w);
  }

  /// Returns the fall from cell `number`, with the state `q`, outwards (1) or inwards (-1).
  fv::Fall<Real> fall(const State& q, int number, int way) const {
    const auto site = [&](int n) {
      return gravity.site(q, moved(last, side / 2, outwards(side) * n));
    };
    return gravity.fall(site(number), site(number + way), outwards(side) * way, side / 2);
  }

  Real pressure_at_face(const State& q, int number, int way) const {
    const State w = gas.primitives(q);
    return gas.of(w) + gas.head(w, fall(q, number, way));
  }

  State at_pressure(State w, Real pressure) const {
    if constexpr (Gas::has_energy()) {
      w[Gas::energy()] = pressure;
      return w;
    } else {
      return gas.raised(w, pressure - gas.of(w));
    }
  }

  /// Inverts the head: returns the pressure at the centre of a cell like `w`, from that at its
  /// face.
  Real centre_pressure(Real at_face, const State& w, const fv::Fall<Real>& to_face) const {
    const Real weight = -(w[0] * to_face.effective);
    if constexpr (!Gas::has_energy()) return at_face / (1 + gas.head(w, to_face) / gas.of(w));
    if (weight > 0) return at_face >= weight ? at_face + weight : at_face;
    return max(at_face + weight, min(at_face, Real(0.5) * (at_face - weight)));
  }
};

}  // namespace hugoniot
