// Central finite differences of order 4, with Kreiss-Oliger dissipation and a Runge-Kutta method:
//
//     dq[i]/dt = -(8 (F[i+1] - F[i-1]) - (F[i+2] - F[i-2])) / (12 dx)
//                + dissipation speed / (64 dx) (sixth difference of q)[i]
#pragma once

#include "case/method.hpp"

namespace hugoniot {

Scheme read_finite_differences(const Entry& table, Scope& scope);
double read_dissipation(const Entry& table, Scope& scope, double usual);

}  // namespace hugoniot
