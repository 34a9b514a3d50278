// The Euler equations of an ideal gas.
#pragma once

#include "equations/shared/ideal_gas.hpp"

template <int Dim, class Real, int Tracers = 0>
struct Equation : PlainGas<Dim, Real, Tracers> {};
