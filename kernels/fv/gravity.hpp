// Well-balanced gravity for a gas, by local hydrostatic reconstruction (Käppeli and Mishra). Each
// cell assumes a hydrostatic pressure, and only the deviation from it is reconstructed. With the
// acceleration g along the axis and the cell size h:
//
//   H[i] = rho[i] g h / 2                    the hydrostatic head from the centre to the upper face
//   deviation at cell i+1 = p[i+1] - p[i] - (H[i] + H[i+1])
//   p at the upper face   = p[i] + H[i] + the reconstructed deviation
//
// With a potential, g comes from its differences to the neighbours. In curved coordinates, the head
// also has the centrifugal force, so that a rotating disc is balanced as well.
//
// The work of gravity is g h / 2 times the mass flux on each side of a face, so the energy plus the
// potential energy is conserved. A gas is *cold* if its scale height is under half a cell. Its head
// then fades out, and its work is computed from its momentum.
#pragma once

#include "kernels/fv/potential.hpp"
#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::fv {

template <class Physics>
using GravityField = typename Choice<Physics::Traits::has_potential, PotentialGravity<Physics>,
                                     UniformGravity<Physics>>::Type;

/// The gravity terms in the cells of one level, for an equation that sets `source_is_gravity`.
template <class Physics>
class Gravity : public GravityField<Physics> {
  using Field = GravityField<Physics>;
  using Gas = GasPressure<Physics>;
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Flux = typename Physics::Flux;
  static constexpr int dim = Physics::dim;

 public:
  using Field::Field;

  /// Returns the fall from one sample towards another.
  Fall<Real> between(const auto& from, const auto& to, int way, int axis) const {
    return this->fall(Field::site_of(from), Field::site_of(to), way, axis);
  }

  /// Returns the first-order state at a cell's face.
  static State at_face(const Physics& physics, const State& q, const Fall<Real>& fall) {
    const Gas gas{physics};
    return gas.pressed(q, gas.head(gas.primitives(q), fall));
  }

  /// Returns the face states: the reconstructed deviation plus the cell's hydrostatic head.
  template <int Reach>
  Edges<State> edges(const Physics& physics, const auto& at, int axis,
                     const auto& reconstruct) const {
    constexpr int reach = Reach - 1;
    const Gas gas{physics};
    const auto head_in = [&](int i, int way) {
      const State values = at(i);
      return gas.head(reach > 1 ? gas.primitives(values) : values,
                      between(at(i), at(i + way), way, axis));
    };
    const auto with_more = [&](State values, Real pressure) {
      if constexpr (reach > 1) return gas.pressed(values, pressure);
      values[Gas::has_energy() ? Gas::energy() : 0] += pressure;
      return values;
    };
    const auto own = [&](int i) { return reach > 1 ? State(at(i)) : gas.with_pressure(at(i)); };
    Vector<State, 2 * reach + 1> levelled{};
    levelled[reach] = own(0);
    HUGONIOT_UNROLL
    for (int way = -1; way <= 1; way += 2) {
      Real heads = 0;
      HUGONIOT_UNROLL
      for (int n = 1; n <= reach; ++n) {
        heads += head_in(way * (n - 1), way) - head_in(way * n, -way);
        levelled[reach + way * n] = with_more(own(way * n), -heads);
      }
    }
    const Edges<State> found = reconstruct([&](int i) { return levelled[reach + i]; });
    const auto edge = [&](const State& deviation, int way) {
      const State values = with_more(deviation, head_in(0, way));
      return reach > 1 ? values : gas.without_pressure(values);
    };
    return {edge(found.lower, -1), edge(found.upper, 1)};
  }

  /// Returns the work between a cell's centre and its face, along the axis. `w` has the primitives
  /// on that side of the face, and `gain` is their gain in velocity by the middle of the stage.
  ///
  /// A cold gas has too little heat to lift the mass that the solver diffuses, so its work uses its
  /// momentum. The flux of angular momentum takes the centrifugal work from the mass flux too, so
  /// that is replaced as well.
  static Real work(const auto& sample, const State& w, Real mass_flux, Real of_gravity, Real cold,
                   Real gain, int axis) {
    const Real excess = cold * (w[0] * (w[1 + axis] + gain) - mass_flux);
    if constexpr (Physics::Traits::has_potential) {
      return of_gravity * mass_flux + sample.site.effective[axis] * excess;
    } else {
      return of_gravity * (mass_flux + excess);
    }
  }

  /// Adds that work to each side's flux. `left` and `right` are the primitives at the face, and
  /// `lead` is the time from them to the middle of the stage.
  FaceFluxes<Flux> with_work(const Physics& physics, const Flux& flux, const auto& left_centre,
                             const State& left, const State& right, const auto& right_centre,
                             Real lead, int axis) const {
    FaceFluxes<Flux> both{flux, flux};
    if constexpr (Gas::has_energy()) {
      constexpr int energy = Gas::energy();
      const Fall<Real> fall = across(left_centre, right_centre, axis);
      const Real cold =
          coldness(max(left[0], right[0]), min(left[energy], right[energy]), fall.effective);
      const auto of_side = [&](const auto& centre, const State& w) {
        const Real gain = lead * pull_along(physics, centre, axis).effective;
        return work(centre, w, flux[0], fall.of_gravity, cold, gain, axis);
      };
      both.left[energy] -= of_side(left_centre, left);
      both.right[energy] += of_side(right_centre, right);
    }
    return both;
  }

  /// Closes a face between cells that are mirror images. Behind a wall the pressure is not
  /// mirrored, so a limiter could otherwise make the wall leak.
  FaceFluxes<Flux> sealed(FaceFluxes<Flux> face, const auto& left, const auto& right,
                          int axis) const {
    const bool is_wall = is_at_wall(left, right, axis);
    for (int k = 0; k < Flux::size; ++k) {
      if (passes_wall(k, axis)) continue;
      face.left[k] = is_wall ? 0 : face.left[k];
      face.right[k] = is_wall ? 0 : face.right[k];
    }
    return face;
  }

  /// Returns the flux of a cell of this level, with the work between its centre and its parent's.
  Flux seen_from_parent(Flux flux, const Coordinates& cell) const {
    if constexpr (Gas::has_energy()) flux[Gas::energy()] += this->above_parent(cell) * flux[0];
    return flux;
  }

  /// Returns the amount by which a parent's energy must exceed its children's mean, so that both
  /// levels have the same energy plus potential energy. `mass(n)` is the density of a cell of this
  /// level, times its volume over the mean of its siblings'.
  State regrid_work(const Coordinates& parent, const auto& mass) const {
    State work{};
    if constexpr (Gas::has_energy() && Physics::Traits::has_potential) {
      for (int n = 0; n < 1 << dim; ++n) {
        work[Gas::energy()] += this->above_parent(child_of(parent, n)) * mass(n) / (1 << dim);
      }
    } else if constexpr (Gas::has_energy()) {
      for (int axis = 0; axis < dim; ++axis) {
        Real excess = 0;
        for (int n = 0; n < 1 << dim; ++n) excess += Real(2 * child_bit(n, axis) - 1) * mass(n);
        work[Gas::energy()] -= this->fall({}, {}, 1, axis).of_gravity * excess / (1 << dim);
      }
    }
    return work;
  }

  /// Returns the source of gravity over a stage of that length, in which the density goes from
  /// `before` to `after`. The choice of the density makes free fall exact across a contact.
  template <int Reach>
  Flux pull(const Physics& physics, const auto& sample, const State& centre, Real before,
            Real after, Real length) const {
    const State w = Gas{physics}.primitives(centre);
    const Real density = Reach == 1 ? after : Reach == 2 ? Real(0.5) * (before + after) : w[0];
    Flux gain{};
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const Pull pull = pull_along(physics, sample, axis);
      const Real kick = length * pull.effective;
      if constexpr (Physics::Traits::has_potential) {
        // The centrifugal force has the input's density, so the gravity that it cancels must too.
        gain[1 + axis] = w[0] * length * pull.acceleration + (density - w[0]) * kick;
      } else {
        gain[1 + axis] = density * kick;
      }
      if constexpr (Gas::has_energy()) {
        // This is the work that `with_work` leaves out, since it knows only the input's density.
        const Real velocity = w[1 + axis] + (Reach == 1 ? Real(0.5) * kick : 0);
        const Real growth = Reach == 2 ? Real(0.125) * kick * (after - before) : 0;
        const Real cold = coldness(w[0], w[Gas::energy()], pull.drop);
        gain[Gas::energy()] += cold * kick * ((density - w[0]) * velocity + growth);
      }
    }
    return gain;
  }

 private:
  /// The acceleration along an axis, the same with the centrifugal one, and that one's fall.
  struct Pull {
    Real acceleration;
    Real effective;
    Real drop;
  };

  /// Returns the fall from either centre to the face, with the mean of their centrifugal forces.
  Fall<Real> across(const auto& left, const auto& right, int axis) const {
    const Fall<Real> up = between(left, right, 1, axis);
    if constexpr (!Physics::Traits::has_potential) return up;
    return {up.of_gravity, Real(0.5) * (up.effective - between(right, left, -1, axis).effective)};
  }

  Pull pull_along(const Physics& physics, const auto& sample, int axis) const {
    if constexpr (Physics::Traits::has_potential) {
      const Real factor = sample.site.inverse_half_width[axis];
      const Real drop = sample.site.effective[axis];
      return {factor * sample.site.drop[axis], factor * drop, drop};
    } else {
      const Real acceleration = physics.equation.acceleration[axis];
      return {acceleration, acceleration, this->fall({}, {}, 1, axis).effective};
    }
  }

  bool is_at_wall(const auto& left, const auto& right, int axis) const {
    const State below = values_of(left);
    const State above = values_of(right);
    bool is_wall = false;
    if constexpr (Physics::Traits::has_potential) {
      is_wall = left.site.outside != right.site.outside;
    } else {
      is_wall = this->fall({}, {}, 1, axis).of_gravity != 0;
    }
    if constexpr (Gas::has_energy()) {
      const bool same_density = below[0] == above[0];
      const bool opposite_speeds = below[1 + axis] == -above[1 + axis];
      return is_wall & same_density & opposite_speeds;
    } else {
      // A ghost's density follows its pressure, so its velocity is mirrored only to round-off. The
      // sample holds the velocity or the momentum.
      const Real rounding = sizeof(Real) == sizeof(float) ? Real(1e-6) : Real(1e-15);
      const auto cancel = [&](Real a, Real b) { return fabs(a + b) <= rounding * fabs(a); };
      const bool of_velocity = cancel(below[1 + axis], above[1 + axis]);
      const bool of_momentum = cancel(below[1 + axis] * above[0], above[1 + axis] * below[0]);
      return is_wall & (of_velocity | of_momentum);
    }
  }

  static State values_of(const State& values) { return values; }
  static State values_of(const auto& cell)
    requires requires { cell.q; }
  {
    return cell.q;
  }

  /// Only the normal momentum passes a wall, unless a magnetic field threads it.
  static constexpr bool passes_wall(int k, int axis) {
    constexpr Bits vectors = Physics::with_fields(Physics::Equation::unknowns).vectors;
    constexpr bool has_more_vectors = (vectors & (vectors - 1)) != 0;
    if (has_more_vectors) return k != 0 && !(Gas::has_energy() && k == Gas::energy());
    return k == 1 + axis;
  }

  /// Returns a weight that rises from 0 to 1 as the scale height falls from half a cell to a
  /// quarter.
  static Real coldness(Real density, Real pressure, Real drop) {
    return min(Real(1), max(Real(0), density * fabs(drop) / pressure - 1));
  }
};

}  // namespace hugoniot::fv
