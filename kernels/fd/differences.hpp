// Central differences of fourth order with Kreiss-Oliger dissipation, as an operator for a sweep.
#pragma once

#include "kernels/fd/derivative.hpp"
#include "kernels/fv/stage.hpp"
#include "kernels/lines/sheet.hpp"

namespace hugoniot::fd {

template <class LayoutType>
class Differences {
 public:
  using Layout = LayoutType;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;

  /// Of a cell, from two below the first on.
  struct Slot {
    Flux flux;
    Real speed;
  };
  using Source = lines::Source<Layout>;
  static constexpr int extra_slots = 4;
  static constexpr bool is_by_node = Physics::crowds_registers;
  /// A large system's slots would leave a GPU's local memory room for too few threads.
  static constexpr bool shares_slots = !is_by_node;
  static constexpr int reach = 3;
  static constexpr bool adds_source = true;
  static constexpr bool is_branch_free = true;
  template <class Other>
  using On = Differences<Other>;

  explicit Differences(const LineArguments& arguments)
      : pointwise_(arguments.stage, 0),
        input_(arguments.stage.input),
        damping_(static_cast<Real>(arguments.dissipation / 64)) {}

  const Physics& physics() const { return pointwise_.physics(); }
  Source source(int /*axis*/) const { return {input_}; }

  template <int Axis>
  Slot slot(const auto& q) const {
    const auto cell = physics().derive(q(-2));
    return {Physics::unknowns_of(physics().equation.flux(cell, Axis)),
            physics().equation.max_speed(cell, Axis)};
  }

  template <int Axis>
  Vector<Flux, 1> losses(const auto& q, const auto& slots) const {
    return {loss<Axis>(q, slots, 0)};
  }

  template <int Axis>
  Flux loss(const auto& q, const auto& slots, int /*node*/) const {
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
      return conservative_loss(near, slots) + product;
    } else {
      return conservative_loss(near, slots);
    }
  }

 private:
  /// Flux and dissipation are differences of terms at the faces, so they conserve.
  Flux conservative_loss(const auto& near, const auto& slots) const {
    Vector<Slot, 5> fluxes;
    HUGONIOT_UNROLL
    for (int i = 0; i < fluxes.size; ++i) fluxes[i] = slots(i);
    const Real below = damping_ * max(fluxes[1].speed, fluxes[2].speed);
    const Real above = damping_ * max(fluxes[2].speed, fluxes[3].speed);
    HUGONIOT_FORGET
    Flux loss;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      const auto at = [&](int i) { return near[i + reach][k]; };
      loss[k] = derivative<Real>([&](int i) { return fluxes[i + 2].flux[k]; }) -
                (above * fifth_below(at, 1) - below * fifth_below(at, 0));
    }
    return loss;
  }

  /// The fifth difference at the face below cell i.
  static Real fifth_below(const auto& at, int i) {
    return (at(i + 2) - at(i - reach)) - Real(5) * (at(i + 1) - at(i - 2)) +
           Real(10) * (at(i) - at(i - 1));
  }

  fv::FirstOrder<Layout, fv::Rusanov> pointwise_;
  const void* input_;
  Real damping_;
};

}  // namespace hugoniot::fd
