// An isothermal gas, whose pressure is sound_speed^2 times its density.
#pragma once

#include <hugoniot/equation.hpp>

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1 + Dim>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::positive("density"),
                                                    hugoniot::vector("momentum")};

  Real sound_speed = 1;

  void parameters(auto& declare) { declare("sound_speed", sound_speed, hugoniot::Above{0}); }

  State flux(const State& q, int axis) const {
    State f = (q[1 + axis] / q[0]) * q;
    f[1 + axis] += sound_speed * sound_speed * q[0];
    return f;
  }

  Real max_speed(const State& q, int axis) const { return fabs(q[1 + axis] / q[0]) + sound_speed; }
};
