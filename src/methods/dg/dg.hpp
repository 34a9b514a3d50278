// Discontinuous Galerkin as a spectral element method (DGSEM) on Gauss-Legendre nodes. Along each
// axis, with the Lagrange polynomials l, the weights w and the Riemann fluxes F* at the two faces:
//
//     dq[i]/dt = -(l[i](1/2) F*(upper) - l[i](-1/2) F*(lower)
//                  - sum over j of w[j] l[i]'(x[j]) F(q[j])) / (w[i] dx)
//
// The limiter is a posteriori: a troubled element takes its step again by finite volumes on
// subcells.
#pragma once

#include "case/method.hpp"

namespace hugoniot {

/// Reads `rkdg`, which integrates in time with an explicit Runge-Kutta method.
Scheme read_runge_kutta_galerkin(const Entry& table, Scope& scope);
/// Reads `aderdg`, which takes an element-local predictor and a corrector with the mean fluxes.
Scheme read_ader_galerkin(const Entry& table, Scope& scope);

}  // namespace hugoniot
