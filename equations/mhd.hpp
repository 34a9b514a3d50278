// Ideal magnetohydrodynamics with hyperbolic (GLM) divergence cleaning (Dedner and others 2002):
//
//     d(rho)/dt   + div(rho v)                         = 0
//     d(rho v)/dt + div(rho v v^T - B B^T + P I)       = rho g
//     dE/dt       + div((E + P) v - (v . B) B + psi B) = rho v . g
//     dB/dt       + div(B v^T - v B^T + psi I)         = 0
//     d(psi)/dt   + cleaning_speed^2 div B             = -decay_rate psi
//
// The total pressure is P = p + |B|^2 / 2, and p = (gamma - 1) (E - rho |v|^2 / 2 - |B|^2 / 2).
#pragma once

#include <hugoniot/equation.hpp>

#include "equations/shared/carbuncle.hpp"
#include "equations/shared/low_mach.hpp"
#include "equations/shared/plasma_waves.hpp"
#include "equations/shared/weight.hpp"
#include "kernels/numerics/reciprocal.hpp"

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 9>;
  static constexpr hugoniot::Variable unknowns[] = {
      hugoniot::scalar("density"), hugoniot::vector3("momentum"), hugoniot::scalar("energy"),
      hugoniot::vector3("magnetic"), hugoniot::zero_by_default("psi")};
  static constexpr hugoniot::Variable primitives[] = {
      hugoniot::positive("density"), hugoniot::vector3("velocity"), hugoniot::positive("pressure"),
      hugoniot::vector3("magnetic"), hugoniot::zero_by_default("psi")};
  static constexpr const char* riemann_name = "hlld";
  static constexpr hugoniot::BoundaryKind boundary_kinds[] = {
      {"conducting", hugoniot::BoundaryKind::mirrored}};
  static constexpr hugoniot::Variable diagnostics[] = {hugoniot::scalar("div_b")};
  static constexpr bool source_is_gravity = true;
  static constexpr bool source_is_mild = true;
  static constexpr int energy = 4;
  static constexpr int magnetic = 5;
  static constexpr int psi = 8;
  static constexpr int divergence_cleaner = psi;

  Real gamma = 5.0 / 3;
  /// The decay rate of psi, times the time that a cleaning wave takes to cross a cell.
  Real damping = 0.2;
  hugoniot::Vector<Real, Dim> acceleration{};

  void parameters(auto& declare) {
    declare("gamma", gamma, hugoniot::Above{1});
    declare("damping", damping, hugoniot::AtLeast{0});
    declare("acceleration", acceleration);
  }

  Real cleaning_speed = 1;
  Real cleaning_slowness = 1;
  Real decay_rate = 0;

  void set_fastest_wave(Real speed, Real spacing) {
    cleaning_speed = speed;
    cleaning_slowness = 1 / speed;
    decay_rate = damping * speed / spacing;
  }

  struct Cell {
    State q;
    Real inverse_density;
    Real pressure;

    Real velocity(int i) const { return q[1 + i] * inverse_density; }
    Real field(int i) const { return q[magnetic + i]; }
    Real total_pressure() const { return fma(Real(0.5), dot(q, magnetic, q, magnetic), pressure); }
  };

  /// Returns the dot product of the vectors at a[i] and b[j]. Swapping x and y changes no bit.
  static Real dot(const State& a, int i, const State& b, int j) {
    return fma(a[i + 2], b[j + 2], a[i] * b[j] + a[i + 1] * b[j + 1]);
  }

  Cell derive(const State& q) const {
    const Real inverse_density = hugoniot::inverse(q[0]);
    const Real twice_other = dot(q, 1, inverse_density * q, 1) + dot(q, magnetic, q, magnetic);
    return {q, inverse_density, (gamma - 1) * fma(Real(-0.5), twice_other, q[energy])};
  }

  State to_primitives(const Cell& cell) const {
    State w = cell.q;
    for (int i = 0; i < 3; ++i) w[1 + i] = cell.velocity(i);
    w[energy] = cell.pressure;
    return w;
  }

  /// A perfectly conducting wall with line tying: the field is copied, and the velocity reversed.
  State ghost_state(const hugoniot::Ghost<State>& ghost) const {
    State q = ghost.inside;
    for (int i = 0; i < 3; ++i) q[1 + i] = -q[1 + i];
    q[psi] = -q[psi];
    return q;
  }

  State from_primitives(const State& w) const {
    State q = w;
    for (int i = 0; i < 3; ++i) q[1 + i] = w[0] * w[1 + i];
    const Real twice_other = dot(q, 1, w, 1) + dot(w, magnetic, w, magnetic);
    q[energy] = fma(Real(0.5), twice_other, w[energy] * hugoniot::inverse(gamma - 1));
    return q;
  }

  State flux(const Cell& cell, int axis) const {
    return with_cleaning(ideal_flux(cell, axis), cell, axis);
  }

  static State ideal_flux(const Cell& cell, int axis) {
    const Real u = cell.velocity(axis);
    const Real normal = cell.field(axis);
    State f{cell.q[1 + axis]};
    for (int i = 0; i < 3; ++i) {
      f[1 + i] = fma(u, cell.q[1 + i], -normal * cell.field(i));
      f[magnetic + i] = fma(u, cell.field(i), -normal * cell.velocity(i));
    }
    f[1 + axis] += cell.total_pressure();
    f[energy] = u * (cell.q[energy] + cell.total_pressure()) -
                normal * cell.inverse_density * dot(cell.q, 1, cell.q, magnetic);
    return f;
  }

  State with_cleaning(State f, const Cell& cell, int axis) const {
    f[magnetic + axis] = cell.q[psi];
    // Cleaning moves magnetic energy, which would otherwise be taken from the internal energy.
    f[energy] += cell.q[psi] * cell.field(axis);
    f[psi] = cleaning_speed * cleaning_speed * cell.field(axis);
    return f;
  }

  Real fast_speed(const Cell& cell, int axis) const {
    const Real sound = gamma * cell.pressure * cell.inverse_density;
    const Real alfven = dot(cell.q, magnetic, cell.q, magnetic) * cell.inverse_density;
    const Real across = (cell.field((axis + 1) % 3) * cell.field((axis + 1) % 3) +
                         cell.field((axis + 2) % 3) * cell.field((axis + 2) % 3)) *
                        cell.inverse_density;
    const Real split =
        hugoniot::square_root(fma(alfven - sound, alfven - sound, 4 * sound * across));
    return hugoniot::square_root(Real(0.5) * (alfven + sound + split));
  }

  Real max_speed(const Cell& cell, int axis) const {
    return fabs(cell.velocity(axis)) + fast_speed(cell, axis);
  }

  hugoniot::WaveSpeeds<Real> wave_speeds(const Cell& cell, int axis) const {
    return {cell.velocity(axis) - fast_speed(cell, axis),
            cell.velocity(axis) + fast_speed(cell, axis)};
  }

  State source(const Cell& cell, const hugoniot::Point<Dim>& /*x*/, double /*t*/) const {
    return weight_and_work(cell.q, acceleration, energy);
  }

  State implicit_source(State q, Real step) const {
    q[psi] *= 1 / (1 + step * decay_rate);
    return q;
  }

  Real normal_field(const Cell& left, const Cell& right, int axis) const {
    return Real(0.5) * fma(-cleaning_slowness, right.q[psi] - left.q[psi],
                           left.field(axis) + right.field(axis));
  }

  /// Janhunen's source term, -v div B in the induction equation, which advects the divergence.
  /// Without it the pressure can become negative. Mass, momentum and energy stay conserved.
  State repair_term(const Cell& below, const Cell& cell, const Cell& above, int axis) const {
    const Real divergence = normal_field(cell, above, axis) - normal_field(below, cell, axis);
    State term{};
    for (int i = 0; i < 3; ++i) term[magnetic + i] = cell.velocity(i) * divergence;
    return term;
  }

  hugoniot::Vector<Real, 1> diagnose(const Cell& /*cell*/,
                                     const hugoniot::Vector<State, Dim>& gradient) const {
    Real divergence = 0;
    for (int axis = 0; axis < Dim; ++axis) divergence += gradient[axis][magnetic + axis];
    return {divergence};
  }

  static Real shock_flattening(const State& below, const State& above, int axis) {
    const auto stream = [axis](const State& w) {
      return Stream<Real>{w[0], w[1 + axis],
                          fma(Real(0.5), dot(w, magnetic, w, magnetic), w[energy])};
    };
    return slow_shock_share(stream(below), stream(above));
  }

  /// Solves the linear Riemann problem of the normal field and psi. Both sides take its solution,
  /// and keep their gas pressure.
  void meet_at_face(Cell& left, Cell& right, int axis) const {
    const Real normal = normal_field(left, right, axis);
    const Real potential = Real(0.5) * fma(-cleaning_speed, right.field(axis) - left.field(axis),
                                           left.q[psi] + right.q[psi]);
    const auto take = [&](Cell& cell) {
      cell.q[energy] += Real(0.5) * (normal - cell.field(axis)) * (normal + cell.field(axis));
      cell.q[magnetic + axis] = normal;
      cell.q[psi] = potential;
    };
    take(left);
    take(right);
  }

  /// An intermediate state of HLLD, between a fast wave and the contact.
  struct Star {
    Real density;
    Real root_of_density;
    Real energy;
    hugoniot::Vector<Real, 3> velocity;
    hugoniot::Vector<Real, 3> field;

    Real work() const {
      return fma(velocity[2], field[2], velocity[0] * field[0] + velocity[1] * field[1]);
    }
  };

  static Star behind_fast_wave(const Cell& cell, Real wave, Real contact, Real total_pressure,
                               int axis) {
    const Real u = cell.velocity(axis);
    const Real normal = cell.field(axis);
    const Real mass = cell.q[0] * (wave - u);
    const Real inverse_gap = hugoniot::inverse(wave - contact);
    const Real denominator = fma(mass, wave - contact, -normal * normal);
    // Where the fast and Alfvén waves coincide, the transverse components do not jump.
    const bool regular = fabs(denominator) > Real(1e-5) * total_pressure;
    const Real inverse = hugoniot::inverse(regular ? denominator : Real(1));
    const Real turning = regular ? normal * (contact - u) * inverse : Real(0);
    const Real growth = regular ? fma(mass, wave - u, -normal * normal) * inverse : Real(1);
    Star star{mass * inverse_gap, hugoniot::square_root(mass * inverse_gap), 0, {}, {}};
    for (int i = 0; i < 3; ++i) {
      star.velocity[i] = i == axis ? contact : fma(-turning, cell.field(i), cell.velocity(i));
      star.field[i] = i == axis ? normal : growth * cell.field(i);
    }
    const Real work = cell.inverse_density * dot(cell.q, 1, cell.q, magnetic);
    star.energy = inverse_gap * (((wave - u) * cell.q[energy] - cell.total_pressure() * u) +
                                 (total_pressure * contact + normal * (work - star.work())));
    return star;
  }

  /// Returns one side's state between its Alfvén wave and the contact; `side` is -1 for the left.
  static Star behind_alfven_wave(Star star, const Star& left, const Star& right, Real side,
                                 int axis) {
    const Real sign = star.field[axis] < 0 ? -1 : 1;
    const Real a = left.root_of_density;
    const Real b = right.root_of_density;
    const Real inverse = hugoniot::inverse(a + b);
    const Real work = star.work();
    for (int i = 0; i < 3; ++i) {
      if (i == axis) continue;
      star.velocity[i] = inverse * ((a * left.velocity[i] + b * right.velocity[i]) +
                                    sign * (right.field[i] - left.field[i]));
      star.field[i] = inverse * ((a * right.field[i] + b * left.field[i]) +
                                 sign * (a * b) * (right.velocity[i] - left.velocity[i]));
    }
    star.energy += side * sign * star.root_of_density * (work - star.work());
    return star;
  }

  static State state_of(const Star& star) {
    State q{star.density};
    for (int i = 0; i < 3; ++i) {
      q[1 + i] = star.density * star.velocity[i];
      q[magnetic + i] = star.field[i];
    }
    q[energy] = star.energy;
    return q;
  }

  /// Selects member by member, since a choice between whole structs would be a branch.
  template <class T>
  static T either(bool first, const T& a, const T& b) {
    T chosen;
    for (unsigned k = 0; k < sizeof(T) / sizeof(Real); ++k) {
      const Real of_a = reinterpret_cast<const Real*>(&a)[k];
      const Real of_b = reinterpret_cast<const Real*>(&b)[k];
      reinterpret_cast<Real*>(&chosen)[k] = first ? of_a : of_b;
    }
    return chosen;
  }

  /// The HLLD flux (Miyoshi and Kusano 2005). It has no branch: the upwind side is selected, and
  /// the jump across each of its waves counts if that wave has passed the face.
  State riemann(const Cell& left, const Cell& right, int axis) const {
    const Real slowest =
        hugoniot::min(wave_speeds(left, axis).slowest, wave_speeds(right, axis).slowest);
    const Real fastest =
        hugoniot::max(wave_speeds(left, axis).fastest, wave_speeds(right, axis).fastest);
    const Real mass_left = left.q[0] * (slowest - left.velocity(axis));
    const Real mass_right = right.q[0] * (fastest - right.velocity(axis));
    const Real contact = (fma(-mass_right, right.velocity(axis), right.total_pressure()) -
                          fma(-mass_left, left.velocity(axis), left.total_pressure())) *
                         hugoniot::inverse(mass_left - mass_right);
    const Real total_pressure =
        Real(0.5) * (fma(mass_left, contact - left.velocity(axis), left.total_pressure()) +
                     fma(mass_right, contact - right.velocity(axis), right.total_pressure()));
    const Star of_left = behind_fast_wave(left, slowest, contact, total_pressure, axis);
    const Star of_right = behind_fast_wave(right, fastest, contact, total_pressure, axis);

    const bool from_left = contact >= 0;
    const Real side = from_left ? -1 : 1;
    const Cell outer = either(from_left, left, right);
    const Star star = either(from_left, of_left, of_right);
    const Star inner = behind_alfven_wave(star, of_left, of_right, side, axis);
    const auto if_passed = [side](Real wave) { return side * wave > 0 ? wave : Real(0); };
    const Real alfven =
        contact + side * fabs(outer.field(axis)) * hugoniot::inverse(star.root_of_density);
    const State f = ideal_flux(outer, axis) +
                    if_passed(from_left ? slowest : fastest) * (state_of(star) - outer.q) +
                    if_passed(alfven) * (state_of(inner) - state_of(star));
    return with_cleaning(f, outer, axis);
  }

  State shock_shear(const Cell& left, const Cell& right, int axis) const {
    const Real strength =
        shock_strength<Dim>(left, right, left.total_pressure(), right.total_pressure());
    return shear_flux<State, Dim>(left, right, impedance(left, right, axis), strength, energy,
                                  axis);
  }

  /// The Alfvén speed counts as a speed of the flow, so a strong field keeps all dissipation.
  State low_mach_flux(const Cell& left, const Cell& right, int axis) const {
    const State sum = left.q + right.q;
    const Real of_sound = impedance(left, right, axis) -
                          hugoniot::square_root(sum[0] * dot(sum, magnetic, sum, magnetic));
    const Real push = spare_pressure<3>(left, right, of_sound,
                                        right.total_pressure() - left.total_pressure(), axis);
    return pressure_flux<State>(left, right, push, energy, axis);
  }

  PlasmaWaves<State, Real> characteristics(const Cell& cell, const State& across, int axis) const {
    return {cell, across, gamma, axis};
  }

  Real impedance(const Cell& left, const Cell& right, int axis) const {
    return hugoniot::min(left.q[0] * fast_speed(left, axis), right.q[0] * fast_speed(right, axis));
  }
};
