// Fourth-order central differences D with Kreiss-Oliger dissipation (Kreiss and Oliger 1973), as an
// operator for `lines::Sweep`. Along each axis:
//
//     dq_i/dt   = -D F_i - B(q_i) D q_i + dissipation / (64 h) (K_(i+1/2) - K_(i-1/2))
//     K_(i+1/2) = a (q_(i+3) - 5 q_(i+2) + 10 q_(i+1) - 10 q_i + 5 q_(i-1) - q_(i-2))
//
// a is the larger wave speed of cells i and i + 1. Orders 1 and 2 in time add a viscosity.
#pragma once

#include "kernels/fd/derivative.hpp"
#include "kernels/fd/dissipation.hpp"
#include "kernels/fv/stage.hpp"
#include "kernels/lines/sheet.hpp"

namespace hugoniot::fd {

/// `TimeOrder` is that of the Runge-Kutta method, but at most 3.
template <class LayoutType, int TimeOrder>
class Differences {
 public:
  using Layout = LayoutType;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;

  /// The flux and the wave speed at one cell. A line's flux points start two cells before the line.
  struct FluxPoint {
    Flux flux;
    Real speed;
  };
  using Source = lines::Source<Layout>;
  static constexpr int extra_points = 4;
  static constexpr bool is_by_node = Physics::crowds_registers;
  /// A large system's flux points would leave a GPU's local memory room for too few threads.
  static constexpr bool shares_points = !is_by_node;
  static constexpr int reach = 3;
  static constexpr int line_bytes = sizeof(typename Source::Values);
  static constexpr bool adds_source = true;
  static constexpr bool is_branch_free = true;
  template <class Other>
  using On = Differences<Other, TimeOrder>;

  Differences(const LineArguments& arguments, const Patch& patch)
      : pointwise_(arguments.stage, 0),
        input_(arguments.stage.input),
        damping_(static_cast<Real>(dissipation_in<Layout>(arguments, patch) / 64)),
        viscosity_(static_cast<Real>(viscosity_for(*arguments.stage.context.clock))) {}

  const Physics& physics() const { return pointwise_.physics(); }
  Source source(int /*axis*/) const { return {input_}; }

  template <int Axis>
  FluxPoint flux_point(const auto& q) const {
    const auto cell = physics().derive(q(-2));
    return {Physics::unknowns_of(physics().equation.flux(cell, Axis)),
            physics().equation.max_speed(cell, Axis)};
  }

  template <int Axis>
  Vector<Flux, 1> losses(const auto& q, const auto& points) const {
    return {loss<Axis>(q, points, 0)};
  }

  template <int Axis>
  Flux loss(const auto& q, const auto& points, int /*node*/) const {
    Vector<decltype(q(0)), 2 * reach + 1> near;
    HUGONIOT_UNROLL
    for (int i = 0; i < near.size; ++i) near[i] = q(i - reach);
    if constexpr (fv::two_sided<Physics>) {
      State slope;
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < State::size; ++k) {
        slope[k] = derivative<Real>([&](int i) { return near[i + reach][k]; });
      }
      const Flux product = physics().product(physics().derive(near[reach]), slope, Axis);
      HUGONIOT_FORGET
      return conservative_loss(near, points) + product;
    } else {
      return conservative_loss(near, points);
    }
  }

 private:
  /// Returns the loss by flux and dissipation. Both are in conservative form.
  Flux conservative_loss(const auto& near, const auto& points) const {
    Vector<FluxPoint, 5> fluxes;
    HUGONIOT_UNROLL
    for (int i = 0; i < fluxes.size; ++i) fluxes[i] = points(i);
    const Real speed_below = max(fluxes[1].speed, fluxes[2].speed);
    const Real speed_above = max(fluxes[2].speed, fluxes[3].speed);
    const Real below = damping_ * speed_below;
    const Real above = damping_ * speed_above;
    HUGONIOT_FORGET
    Flux loss;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      const auto at = [&](int i) { return near[i + reach][k]; };
      loss[k] = derivative<Real>([&](int i) { return fluxes[i + 2].flux[k]; }) -
                (above * fifth_below(at, 1) - below * fifth_below(at, 0));
      if constexpr (TimeOrder < 3) {
        loss[k] -=
            viscosity_ * (speed_above * viscous_below(at, 1) - speed_below * viscous_below(at, 0));
      }
    }
    return loss;
  }

  /// Returns the coefficient of the stabilising viscosity. At the Courant number C, orders 1 and 2
  /// in time amplify a wave of k radians per cell by (C k)^2 / 2 and (C k)^4 / 8 in each step. A
  /// second or a fourth difference outweighs that, and keeps the order.
  static double viscosity_for(const Clock& clock) {
    const double courant = clock.step * clock.rate;
    return TimeOrder == 1 ? courant * 2 / 3 : courant * courant * courant / 4;
  }

  static Real viscous_below(const auto& at, int i) {
    const Real first = at(i) - at(i - 1);
    return TimeOrder == 1 ? first : Real(3) * first - (at(i + 1) - at(i - 2));
  }

  /// Returns the fifth difference at the face below cell i.
  static Real fifth_below(const auto& at, int i) {
    return (at(i + 2) - at(i - reach)) - Real(5) * (at(i + 1) - at(i - 2)) +
           Real(10) * (at(i) - at(i - 1));
  }

  fv::FirstOrder<Layout, fv::Rusanov> pointwise_;
  StateArrays input_;
  Real damping_;
  Real viscosity_;
};

}  // namespace hugoniot::fd
