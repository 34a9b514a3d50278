#include "methods/lines/line_method.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "base/error.hpp"
#include "case/sides.hpp"
#include "methods/lines/line_kernels.hpp"
#include "methods/lines/runge_kutta.hpp"

namespace hugoniot {
namespace {

/// Returns whether the equation's Jacobians are too large for one thread's memory.
bool is_too_large_to_survey(const EquationSpec& equation) {
  return equation.variables.unknown_count() > 16;
}

/// An equation with `meet_at_face` balances its fields itself.
bool surveys_medium(const EquationSpec& equation) {
  const auto varies = [](const Expression& field) { return field->uses.space; };
  return std::ranges::any_of(equation.fields, varies) && !equation.has("meet_at_face") &&
         !is_too_large_to_survey(equation);
}

}  // namespace

void LineMethod::check(const Case& spec) const {
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    if (spec.equation.acceleration[side / 2] == 0) continue;
    // A gas of uniform pressure is in free fall, and has no balance to keep.
    if (std::ranges::count(spec.boundaries[side], BoundaryRule::Kind::outflow,
                           &BoundaryRule::kind) > 0 &&
        spec.initial.values[spec.domain.dim + 1]->uses.space) {
      fail<InputError>(
          R"({}: {} cannot balance gravity at the outflow side {}; use "fv", or prescribe the gas there)",
          spec.equation.origin, spec.scheme.title, side_names[side]);
    }
  }
}

std::unique_ptr<MethodKernels> LineMethod::load_kernels(const Runtime& runtime, Queue& queue,
                                                        int count) const {
  return std::make_unique<LineKernels>(runtime, queue, count);
}

void LineMethod::admit_equation(const Entry& root, Case& spec) {
  // The stability limits have room for this much coupling; see `MediumLine::is_smooth`.
  if (is_too_large_to_survey(spec.equation)) spec.scheme.most_coupling = 1.05;
  if (spec.domain.levels > 0 && spec.equation.has("refine_cell")) {
    root.require("refinement")
        .reject(spec.scheme.title +
                " would upset this equation's balance where it refines; use \"fv\"");
  }
}

void LineMethod::limit_by_diffusion(Case& spec, double fastest_decay, int time_order) {
  if (!spec.equation.has("gradient_flux")) return;
  // The rate of finite volumes is 2 for a unit cell, and the step is the Courant number over it.
  spec.scheme.diffusion_weight =
      spec.scheme.stable_courant * fastest_decay / (2 * stable_decay(time_order));
}

std::string LineMethod::layout_type(const Case& spec) {
  return spec.compute.flavour == Compute::Flavour::batched ? "lines::Batched<Patches>" : "Patches";
}

KernelList LineMethod::step_kernels(const Case& spec, const std::string& header,
                                    const std::string& sweep, int coupled_rim) {
  KernelList list{{"lines/sweep"}, ""};
  list.add(header, "sweep", sweep);
  if (surveys_medium(spec.equation)) {
    list.add("lines/medium", "survey_medium",
             fmt::format("lines::SurveyMedium<Patches, {}>", coupled_rim));
  }
  if (spec.equation.has("implicit_source")) {
    list.add("lines/implicit_source", "implicit_source", "lines::ImplicitSource<Patches>");
  }
  return list;
}

Scheme line_scheme(const Entry& table, Scope& scope, int order, int stages) {
  return {.order = order,
          .cfl = read_cfl(table, scope),
          .has_point_values = true,
          .stages = stages,
          .spare_pools = stages - 1,
          .terms = {"source", "implicit_source", "nonconservative_product"},
          .adds_point_sources = true,
          .corrects_cuts = true,
          .can_refine = true,
          .flavours = {"fused", "batched"}};
}

}  // namespace hugoniot
