#include "case/method.hpp"
#include "methods/dg/dg.hpp"
#include "methods/fd/fd.hpp"
#include "methods/fd/second_order.hpp"
#include "methods/fv/fv.hpp"
#include "methods/stencil/stencil.hpp"

namespace hugoniot {

const std::vector<RegisteredMethod>& registered_methods() {
  static const std::vector<RegisteredMethod> all{
      {"fv", read_finite_volumes, {"order", "riemann", "limiter", "cfl"}},
      {"fd",
       read_finite_differences,
       {"order", "riemann", "limiter", "cfl", "time_order", "dissipation"},
       read_second_differences},
      {"rkdg", read_runge_kutta_galerkin, {"order", "riemann", "limiter", "cfl", "form"}},
      {"aderdg", read_ader_galerkin, {"order", "riemann", "limiter", "cfl"}},
      {"stencil", read_stencil, {"offsets", "weights"}},
  };
  return all;
}

}  // namespace hugoniot
