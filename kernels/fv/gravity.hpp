// Well-balanced uniform gravity for a gas, by local hydrostatic reconstruction (Käppeli and
// Mishra). Each cell assumes a hydrostatic pressure, and only the deviation from it is
// reconstructed. With the acceleration g along the axis and the cell size h:
//
//   H[i] = rho[i] g h / 2                    the hydrostatic head from the centre to the upper face
//   deviation at cell i+1 = p[i+1] - p[i] - (H[i] + H[i+1])
//   p at the upper face   = p[i] + H[i] + the reconstructed deviation
//
// The work of gravity is g h / 2 times the mass flux on each side of a face, so the energy plus the
// potential energy is conserved. A gas is *cold* if its scale height is under half a cell. Its head
// then fades out, and its work is computed from its momentum.
#pragma once

#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::fv {

/// The gravity terms in the cells of one level, for an equation that sets `source_is_gravity`.
template <class Physics>
class Gravity {
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Flux = typename Physics::Flux;
  static constexpr int dim = Physics::dim;
  /// The index of the energy among the unknowns, and of the pressure among the primitives.
  static constexpr int energy = dim + 1;

 public:
  Gravity(const Physics& physics, const Grid& grid, int level) {
    if constexpr (Physics::Traits::has_gravity) {
      for (int axis = 0; axis < dim; ++axis) {
        drop_[axis] = physics.equation.acceleration[axis] *
                      static_cast<Real>(grid.spacing[axis] * power_of_two(-level - 1));
      }
    }
  }

  /// Returns the hydrostatic gain in pressure from the centre to the upper face. It fades to zero
  /// in a cold gas, whose pressure cannot bear its weight.
  Real head(const State& primitives, int axis) const {
    const Real weight = primitives[0] * drop_[axis];
    const Real most = max(Real(0), primitives[energy] - fabs(weight));
    return min(most, max(-most, weight));
  }

  /// Returns the first-order state at a cell's lower (-1) or upper (1) face.
  State at_face(const Physics& physics, const State& q, int way, int axis) const {
    return pressed(physics, q, Real(way) * head(primitives(physics, q), axis));
  }

  /// Returns the face states: the reconstructed deviation plus the cell's hydrostatic head.
  template <int Reach>
  Edges<State> edges(const Physics& physics, const auto& at, int axis,
                     const auto& reconstruct) const {
    constexpr int reach = Reach - 1;
    const auto head_in = [&](int i) {
      return head(reach > 1 ? primitives(physics, at(i)) : at(i), axis);
    };
    const auto with_more = [&](State sample, Real pressure) {
      if constexpr (reach > 1) return pressed(physics, sample, pressure);
      sample[energy] += pressure;
      return sample;
    };
    Vector<State, 2 * reach + 1> levelled{};
    levelled[reach] = at(0);
    HUGONIOT_UNROLL
    for (int way = -1; way <= 1; way += 2) {
      Real heads = 0;
      HUGONIOT_UNROLL
      for (int n = 1; n <= reach; ++n) {
        heads += head_in(way * (n - 1)) + head_in(way * n);
        levelled[reach + way * n] = with_more(at(way * n), Real(-way) * heads);
      }
    }
    const Edges<State> found = reconstruct([&](int i) { return levelled[reach + i]; });
    return {with_more(found.lower, -head_in(0)), with_more(found.upper, head_in(0))};
  }

  /// Returns the ghost cell at `depth` behind a wall, given its state without gravity. `inside(n)`
  /// is the nth cell from the wall. Each ghost face gets the pressure jump of its mirror image.
  State beyond_wall(const Physics& physics, const State& ghost, const auto& inside, int depth,
                    int outwards, int axis) const {
    const auto outer_head = [&](const State& w) { return Real(outwards) * head(w, axis); };
    State w = primitives(physics, inside(1));
    Real at_face = w[energy] + outer_head(w);
    for (int n = 1;; ++n) {
      const State image = w;
      w[energy] = centre_pressure(at_face, Real(outwards) * w[0] * drop_[axis]);
      if (n == depth) {
        return pressed(physics, ghost, w[energy] - primitives(physics, ghost)[energy]);
      }
      at_face = w[energy] + outer_head(w);
      w = primitives(physics, inside(n + 1));
      const Real jump = (w[energy] + outer_head(w)) - (image[energy] - outer_head(image));
      at_face = max(at_face + jump, Real(0.1) * at_face);
    }
  }

  /// Returns the ghost cell at `depth` beyond an outflow side. It repeats the last cell, and
  /// continues the pressure hydrostatically to the extent that the last two cells are hydrostatic.
  State beyond_opening(const Physics& physics, const State& last, const State& before, int depth,
                       int outwards, int axis) const {
    const State w = primitives(physics, last);
    const Real seen = w[energy] - primitives(physics, before)[energy];
    const Real weight = Real(2 * outwards) * head(w, axis);
    // The share saturates at both ends: an atmosphere's differences may fall short of its weight,
    // and those of a falling gas are only noise.
    const Real share =
        weight != 0 ? min(Real(1), max(Real(0), 2 * seen / weight - Real(0.5))) : Real(0);
    const Real gain = share * weight;
    return pressed(physics, last, max(Real(depth) * gain, Real(-0.9) * w[energy]));
  }

  /// Adds to each side's flux the work between its centre and the face. `left` and `right` are
  /// primitives. A cold gas has too little heat to lift the mass that the solver diffuses, so its
  /// work uses its momentum. `gain` is the gain in velocity by the middle of the stage.
  FaceFluxes<Flux> with_work(const Flux& flux, const State& left, const State& right, Real gain,
                             int axis) const {
    const Real cold = coldness(max(left[0], right[0]), min(left[energy], right[energy]), axis);
    const auto work = [&](const State& w) {
      return drop_[axis] * (flux[0] + cold * (w[0] * (w[1 + axis] + gain) - flux[0]));
    };
    FaceFluxes<Flux> both{flux, flux};
    both.left[energy] -= work(left);
    both.right[energy] += work(right);
    return both;
  }

  /// Zeroes all fluxes but that of the normal momentum between cells that are mirror images. Behind
  /// a wall the pressure is not mirrored, so a limiter could otherwise make the wall leak.
  FaceFluxes<Flux> sealed(FaceFluxes<Flux> face, const State& left, const State& right,
                          int axis) const {
    const bool is_wall =
        (drop_[axis] != 0) & (left[0] == right[0]) & (left[1 + axis] == -right[1 + axis]);
    for (int k = 0; k < Flux::size; ++k) {
      if (k == 1 + axis) continue;
      face.left[k] = is_wall ? 0 : face.left[k];
      face.right[k] = is_wall ? 0 : face.right[k];
    }
    return face;
  }

  /// Returns a child cell's flux, with the work done between its centre and its parent's. `child`
  /// is 1 along the axes on which it is the upper child.
  Flux seen_from_parent(Flux flux, const Coordinates& child) const {
    Real drop = 0;
    for (int axis = 0; axis < dim; ++axis) drop += Real(2 * child[axis] - 1) * drop_[axis];
    flux[energy] -= drop * flux[0];
    return flux;
  }

  /// Returns the amount by which a parent's energy must exceed its children's mean, so that both
  /// levels have the same energy plus potential energy. `child(n)` is a state of this level.
  State regrid_work(const auto& child) const {
    State work{};
    for (int axis = 0; axis < dim; ++axis) {
      Real excess = 0;
      for (int n = 0; n < 1 << dim; ++n) excess += Real(2 * child_bit(n, axis) - 1) * child(n)[0];
      work[energy] -= drop_[axis] * excess / (1 << dim);
    }
    return work;
  }

  /// Returns the source of gravity over a stage of that length, in which the density goes from
  /// `before` to `after`. The choice of the density makes free fall exact across a contact.
  template <int Reach>
  Flux pull(const Physics& physics, const State& centre, Real before, Real after,
            Real length) const {
    const State w = primitives(physics, centre);
    const Real density = Reach == 1 ? after : Reach == 2 ? Real(0.5) * (before + after) : w[0];
    Flux gain{};
    for (int axis = 0; axis < dim; ++axis) {
      const Real kick = length * physics.equation.acceleration[axis];
      gain[1 + axis] = density * kick;
      // This is the work that `with_work` leaves out, since it knows only the input's density.
      const Real velocity = w[1 + axis] + (Reach == 1 ? Real(0.5) * kick : 0);
      const Real growth = Reach == 2 ? Real(0.125) * kick * (after - before) : 0;
      gain[energy] +=
          coldness(w[0], w[energy], axis) * kick * ((density - w[0]) * velocity + growth);
    }
    return gain;
  }

 private:
  /// Returns a weight that rises from 0 to 1 as the scale height falls from half a cell to a
  /// quarter.
  Real coldness(Real density, Real pressure, int axis) const {
    return min(Real(1), max(Real(0), density * fabs(drop_[axis]) / pressure - 1));
  }

  /// Inverts `head`: returns the pressure at the centre, which is `at_face + weight` in a warm gas.
  static Real centre_pressure(Real at_face, Real weight) {
    if (weight > 0) return at_face >= weight ? at_face + weight : at_face;
    return max(at_face + weight, min(at_face, Real(0.5) * (at_face - weight)));
  }

  static State primitives(const Physics& physics, const State& q) {
    return physics.to_primitives(physics.derive(q));
  }

  static State pressed(const Physics& physics, State q, Real more) {
    State w = primitives(physics, q);
    w[energy] += more;
    q[energy] = physics.from_primitives(w)[energy];
    return q;
  }

  /// The work on a unit of mass from a cell's centre to its upper face, g h / 2, for each axis.
  Vector<Real, dim> drop_{};
};

}  // namespace hugoniot::fv
