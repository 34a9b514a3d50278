#include "methods/fv/stage_types.hpp"

#include <fmt/format.h>
#include <array>

namespace hugoniot {
namespace {

std::string reconstruction_type(Scheme::Limiter limiter, int order) {
  constexpr std::array limiters{"MonotonisedCentral", "Minmod", "VanLeer", "Unlimited"};
  if (order == 1) return "PiecewiseConstant<Model>";
  if (order == 2) {
    return fmt::format("PiecewiseLinear<Model, fv::{}>", limiters[static_cast<int>(limiter)]);
  }
  return fmt::format("PiecewiseQuartic<Model, fv::{}>",
                     limiter == Scheme::Limiter::unlimited ? "LinearWeights" : "WenoZ");
}

}  // namespace

std::string solver_type(const Case& spec, bool predicts) {
  using enum Scheme::Riemann;
  const EquationSpec& equation = spec.equation;
  if (spec.scheme.riemann == own) return "OwnSolver";
  if (spec.scheme.riemann == godunov) return "Godunov";
  // Keep full dissipation for a linear scalar, for which it is exact, and if cells may be empty.
  const bool is_upwind = equation.variables.unknown_count() == 1 && equation.has("is_linear");
  const bool halves = predicts && !is_upwind && !equation.has("holds_nothing");
  return fmt::format("{}With<fv::Dissipation::{}, fv::Smoothed::{}>",
                     spec.scheme.riemann == hll ? "Hll" : "Rusanov",
                     halves ? "less_at_shocks" : "full",
                     equation.traits.level_shares.empty() ? "state" : "levels");
}

std::string stage_type(const Case& spec, int order, std::string_view role) {
  return fmt::format("fv::Stage<Patches, fv::{}, fv::{}, fv::Role::{}>",
                     reconstruction_type(spec.scheme.limiter, order),
                     solver_type(spec, role == "predictor"), role);
}

void add_cut_faces_of_cells(KernelList& list, const Case& spec, std::string_view name, int order) {
  list.include("problem/cut_faces");
  list.add("fv/weno", name,
           fmt::format("CorrectCutFaces<CellSide<{}>, Problem>", stage_type(spec, order, "last")));
}

}  // namespace hugoniot
