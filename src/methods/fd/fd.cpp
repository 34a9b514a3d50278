#include "methods/fd/fd.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <complex>
#include <functional>
#include <numbers>
#include "base/error.hpp"
#include "case/sides.hpp"
#include "kernels/fd/dissipation.hpp"
#include "methods/fd/fd_stepper.hpp"
#include "methods/fv/stage_types.hpp"
#include "methods/lines/line_method.hpp"
#include "subgrid/cut_faces.hpp"

namespace hugoniot {
namespace {

class FiniteDifferences : public LineMethod {
 public:
  FiniteDifferences(int time_order, double dissipation)
      : time_order_(time_order), dissipation_(dissipation) {}

  void complete(const Entry& root, Case& spec) const override {
    const Entry table = root.require("scheme");
    Scheme& scheme = spec.scheme;
    // Finite differences do not use these keys, so they are only checked, and get no defaults.
    if (table.find("riemann")) scheme.riemann = read_riemann(table, spec.equation);
    if (table.find("limiter")) scheme.limiter = read_limiter(table, scheme.limiter);
    for (const char* key : {"riemann", "limiter"}) {
      if (table.find(key)) scheme.idle_keys.push_back({key, "with finite differences"});
    }
    scheme.stable_courant = stable_courant(dissipation_);
    if (spec.domain.levels > 0 || !sides_with_own_dissipation(spec).empty()) {
      scheme.stable_courant =
          std::min(scheme.stable_courant, stable_courant(fd::raised_dissipation()));
    }
    // A sawtooth decays at the rate 5.44. Mixed derivatives raise that to 5.74 in 2D, and 7.28 in
    // 3D.
    limit_by_diffusion(spec, spec.domain.dim < 3 ? 5.8 : 7.3, time_order_);
    admit_equation(root, spec);
  }

  void check(const Case& spec) const override {
    for (int side = 0; side < 2 * spec.domain.dim; ++side) {
      if (spec.equation.acceleration[side / 2] != 0 &&
          std::ranges::any_of(spec.boundaries[side], std::bind_front(is_wall, std::cref(spec)))) {
        fail<InputError>(
            R"({}: method = "fd" cannot balance gravity against the wall at {}; use "fv" or "rkdg")",
            spec.equation.origin, side_names[side]);
      }
    }
    LineMethod::check(spec);
  }

  MethodPrograms programs(const Case& spec, Traversal /*traversal*/) const override {
    const std::string type =
        fmt::format("fd::Differences<{}, {}>", layout_type(spec), std::min(time_order_, 3));
    MethodPrograms all;
    all.step = step_kernels(spec, "fd/differences", "lines::Sweep<" + type + ">", 2);
    if (spec.equation.has("gradient_flux")) {
      all.step.add("fd/diffusion", "gradient_fluxes", "fd::Diffuse<" + layout_type(spec) + ">");
    }
    all.step.add("fd/fronts", "measure_roughness", "fd::MeasureRoughness<Patches>");
    all.step.add("fd/fronts", "find_front", "fd::FindFront<Patches>");
    all.levels.add("fd/levels", "fill_jumps", "fd::FillJump<Patches>");
    all.local_steps.add(
        "fd/levels", "fill_jumps_of_level",
        "Both<fd::FillJump<Patches, amr::Fills::fine>, fd::FillJump<Patches, amr::Fills::coarse>>");
    if (spec.refinement) {
      all.fields.add("fd/levels", "transfer", "fd::TransferPatch<Patches, Fields>");
    }
    if (!sides_with_own_dissipation(spec).empty()) {
      all.problem.add("fd/side_dissipation", "adjust_dissipation",
                      "fd::AdjustDissipation<Patches, Problem>");
    }
    if (has_cut_faces(spec)) {
      all.problem.add("fd/cut_faces", "correct_cut_faces",
                      fmt::format("CorrectCutFaces<fd::PointSide<Patches, fv::{}>, Problem>",
                                  solver_type(spec)));
    }
    return all;
  }

  std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const override {
    return std::make_unique<FdStepper>(workspace, time_order_, dissipation_);
  }

 private:
  /// Returns the largest amplification factor of any wave in one step (von Neumann analysis).
  double largest_gain(double courant, double dissipation) const {
    constexpr int waves = 256;
    double most = 0;
    for (int n = 1; n <= waves; ++n) {
      const double angle = std::numbers::pi * n / waves;
      const std::complex rate(-dissipation * std::pow(std::sin(angle / 2), 6),
                              (8 * std::sin(angle) - std::sin(2 * angle)) / 6);
      most = std::max(most, amplification(time_order_, courant * rate));
    }
    return most;
  }

  /// Returns the largest Courant number at which waves grow by at most 1e-5 in a step. Orders 1 and
  /// 2 in time always amplify some wave, and the viscosity that cancels this must stay small.
  double stable_courant(double dissipation) const {
    double courant = 2;
    while (largest_gain(courant, dissipation) > 1 + 1e-5) courant *= 0.95;
    return courant;
  }

  int time_order_;
  double dissipation_;
};

}  // namespace

double read_dissipation(const Entry& table, Scope& scope, double usual) {
  const Entry entry = table.get_or("dissipation", usual);
  const double dissipation = scope.number(entry);
  if (dissipation < 0 || dissipation > 1) {
    entry.reject(fmt::format("must be from 0 to 1, not {}", dissipation));
  }
  return dissipation;
}

Scheme read_finite_differences(const Entry& table, Scope& scope) {
  const Entry order = table.get_or("order", 4);
  if (const double wanted = scope.number(order); wanted != 4) {
    order.reject(fmt::format("the finite differences of a flux are of order 4, not {}", wanted));
  }
  const auto time_order = static_cast<int>(scope.integer(table.get_or("time_order", 4), 1, 4));
  const double dissipation = read_dissipation(table, scope, 0.1);
  Scheme scheme = line_scheme(table, scope, 4, time_order);
  scheme.method = std::make_shared<FiniteDifferences>(time_order, dissipation);
  scheme.ghost_width = scheme.transfer_ghost_width = 3;
  scheme.quadrature_order = time_order > 2 ? 4 : 2;
  scheme.terms.emplace_back("gradient_flux");
  scheme.can_step_locally = true;
  return scheme;
}

}  // namespace hugoniot
