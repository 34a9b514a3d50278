// Adapts the boundary faces of finite differences to `CorrectCutFaces`.
#pragma once

#include "kernels/fd/dissipation.hpp"
#include "kernels/problem/cut_faces.hpp"

namespace hugoniot::fd {

/// Returns the flux of the dissipation at the face that lies `shift` cells along the axis.
template <class Layout>
auto dissipative_flux(const SideFace<Layout>& face, int shift, double dissipation) {
  using Real = typename Layout::Real;
  const typename Layout::Physics physics(face.arguments.stage.context.parameters);
  const auto q = [&](int i) { return face.load(face.position(shift + i)); };
  const auto speed = [&](int i) {
    return physics.equation.max_speed(physics.derive(q(i)), face.axis());
  };
  const auto fifth = (q(2) - q(-3)) - Real(5) * (q(1) - q(-2)) + Real(10) * (q(0) - q(-1));
  return physics.unknowns_of(Real(-dissipation / 64) * max(speed(-1), speed(0)) * fifth);
}

template <class LayoutType, class Riemann>
struct PointSide : SideFace<LayoutType> {
  using Layout = LayoutType;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Solver = fv::FirstOrder<Layout, Riemann>;

  static bool counts() { return true; }
  static auto trace(const auto& q) { return q(0); }

  /// Returns the numerical flux of the stencil's conservative form. With a non-conservative product
  /// there is none, so the Riemann flux stands in for it.
  typename Physics::Flux passed() const {
    const Solver solver(this->arguments.stage, 0);
    const auto q = [&](int i) { return this->load(this->position(i)); };
    if constexpr (fv::two_sided<Physics>) {
      return this->solved(solver, this->load(this->inner()), q(this->side % 2 - 1));
    } else {
      const Physics& physics = solver.physics();
      const auto flux = [&](int i) {
        return physics.equation.flux(physics.derive(q(i)), this->axis());
      };
      return Physics::unknowns_of(Real(7.0 / 12) * (flux(-1) + flux(0)) -
                                  Real(1.0 / 12) * (flux(-2) + flux(1))) +
             dissipative_flux(*this, 0, dissipation_in<Layout>(this->arguments, this->patch));
    }
  }
};

}  // namespace hugoniot::fd
