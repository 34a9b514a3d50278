#include "methods/dg/dg.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <utility>
#include "case/schema.hpp"
#include "kernels/numerics/gauss.hpp"
#include "methods/dg/ader_stepper.hpp"
#include "methods/fv/stage_types.hpp"
#include "methods/lines/line_method.hpp"
#include "subgrid/cut_faces.hpp"

namespace hugoniot {
namespace {

/// Describes the stored state. It names both methods, since a restart may switch between them.
std::string stored_kind(int order, bool is_limited) {
  return fmt::format("rkdg or aderdg, of order {} and {} a limiter", order,
                     is_limited ? "with" : "without");
}

/// Returns the default limiter. A limiter would turn the singular stress of a moment source into
/// noise, and of the linear equations only a scalar without a source has bounds to keep.
Scheme::Limiter usual_limiter(const Case& spec) {
  const EquationSpec& equation = spec.equation;
  const bool has_bounds = equation.variables.unknown_count() == 1 && !equation.has("source");
  const bool is_harmful = (equation.has("is_linear") && !has_bounds) || !spec.point_sources.empty();
  return is_harmful ? Scheme::Limiter::unlimited : Scheme::Limiter::mc;
}

void declare_limiter(Case& spec) {
  Scheme& scheme = spec.scheme;
  scheme.has_subcell_limiter = scheme.has_marks = scheme.keeps_bounds = true;
  scheme.stored_kind_without_limiter =
      std::exchange(scheme.stored_kind, stored_kind(scheme.order, true));
  scheme.quadrature_order = 2;
  // The thinnest subcell must not be emptied in one step.
  scheme.stable_courant =
      std::min(scheme.stable_courant, GaussRule(scheme.order).weight[0] * scheme.order);
  scheme.carried_arrays = {{"limited"}};
}

/// Returns whether one kernel takes both the split form and the gradient fluxes.
bool has_viscous_sweep(const Case& spec) {
  return spec.scheme.is_split && !spec.scheme.has_subcell_limiter &&
         spec.equation.has("gradient_flux") && !spec.equation.has("nonconservative_product");
}

class Galerkin : public LineMethod {
 public:
  void complete(const Entry& root, Case& spec) const override {
    const Entry table = root.require("scheme");
    Scheme& scheme = spec.scheme;
    scheme.riemann = read_riemann(table, spec.equation);
    scheme.limiter = read_limiter(table, usual_limiter(spec));
    scheme.stable_courant = stable_courant_of_element(spec) * scheme.order;
    admit_equation(root, spec);
    if (scheme.limiter == Scheme::Limiter::unlimited) return;
    if (!spec.point_sources.empty()) {
      table.require("limiter").reject(scheme.title +
                                      " cannot limit around a point source; use \"none\"");
    }
    declare_limiter(spec);
  }

  MethodPrograms programs(const Case& spec, Traversal /*traversal*/) const override {
    const std::string type = operator_type(spec, layout_type(spec));
    const bool is_limited = spec.scheme.has_subcell_limiter;
    MethodPrograms all;
    // An equation's own Riemann solver handles a jump in the medium, so the survey needs no rim.
    const int rim = spec.scheme.riemann == Scheme::Riemann::own ? 0 : 1;
    all.step = has_viscous_sweep(spec)
                   ? step_kernels(spec, "dg/viscous_sweep", "dg::ViscousSweep<" + type + ">", rim)
                   : step_kernels(spec, "dg/galerkin", "lines::Sweep<" + type + ">", rim);
    if (is_limited) {
      all.step.add("dg/troubled_cells", "find_troubled",
                   "dg::FindTroubledCells<" + layout_type(spec) + ">");
      all.step.add("dg/recompute", "recompute",
                   fmt::format("dg::Recompute<{}, {}>", type, stage_type(spec, 2, "last")));
    }
    all.levels.add("dg/mortar", "mortar", "dg::Mortar<" + type + ">");
    if (!spec.equation.fields.empty()) {
      all.fields.add("dg/transfer", "fill_fields", "dg::FillFields<Patches, Fields>");
    }
    if (spec.refinement) {
      all.fields.add("dg/transfer", "transfer", "dg::TransferElement<Patches, Fields>");
    }
    if (!has_cut_faces(spec)) return all;
    all.problem.add("dg/cut_faces", "correct_cut_faces",
                    fmt::format("CorrectCutFaces<dg::ElementSide<{}>, Problem>",
                                operator_type(spec, "Patches")));
    if (is_limited) {
      add_cut_faces_of_cells(all.problem, spec, "correct_cut_faces_at_first_order", 1);
    }
    return all;
  }

 protected:
  /// Returns the stability limit from von Neumann analysis; docs/high_order.md has the table.
  virtual double stable_courant_of_element(const Case& spec) const = 0;
  /// Returns the name of the `dg::Input` that the method's sweeps read.
  virtual const char* input_of_sweeps(const Case& /*spec*/) const { return "state"; }

  std::string operator_type(const Case& spec, const std::string& layout) const {
    return fmt::format("dg::Galerkin<{}, fv::{}, dg::Input::{}, dg::Form::{}>", layout,
                       solver_type(spec), input_of_sweeps(spec),
                       spec.scheme.is_split ? "split" : "weak");
  }
};

int time_order_for(int order) { return std::min(order, 6); }

/// Without the limiter, only the split form survives turbulence that the mesh does not resolve.
bool read_is_split(const Entry& table, const Case& spec) {
  const bool can_split = spec.equation.has("two_point_flux");
  const Entry form =
      table.get_or("form", can_split && !spec.scheme.has_subcell_limiter ? "split" : "weak");
  const bool is_split = choose(form, {"weak", "split"}) == 1;
  if (is_split && !can_split) form.reject("this equation has no two_point_flux for a split form");
  return is_split;
}

/// Bounds the interior penalty method's fastest decay, along an axis of a unit element with unit
/// diffusivity. It is fitted to the eigenvalues for tensors in up to three dimensions.
double fastest_decay(int nodes) {
  const double penalty = nodes * (nodes + 1);
  return penalty * (1.55 * penalty + 1.5);
}

class RungeKuttaGalerkin : public Galerkin {
 public:
  void complete(const Entry& root, Case& spec) const override {
    Galerkin::complete(root, spec);
    const int nodes = spec.scheme.order;
    spec.scheme.is_split = read_is_split(root.require("scheme"), spec);
    limit_by_diffusion(spec, fastest_decay(nodes) / (nodes * nodes), time_order_for(nodes));
  }

  MethodPrograms programs(const Case& spec, Traversal traversal) const override {
    MethodPrograms all = Galerkin::programs(spec, traversal);
    if (!spec.equation.has("gradient_flux")) return all;
    const std::string layout = layout_type(spec);
    if (!has_viscous_sweep(spec)) {
      all.step.add("dg/diffusion", "gradient_fluxes", "dg::Diffuse<" + layout + ">");
    }
    all.levels.add("dg/interior_penalty", "gradient_mortar",
                   "dg::Mortar<dg::InteriorPenalty<" + layout + ">>");
    return all;
  }

  std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const override {
    return std::make_unique<DgStepper>(workspace, time_order_for(workspace.spec().scheme.order));
  }

 private:
  double stable_courant_of_element(const Case& spec) const override {
    constexpr std::array limits{0.333, 0.209, 0.139, 0.112, 0.094, 0.07, 0.054, 0.043};
    return limits[spec.scheme.order - 2];
  }
};

class AderGalerkin : public Galerkin {
 public:
  void complete(const Entry& root, Case& spec) const override {
    Galerkin::complete(root, spec);
    Scheme& scheme = spec.scheme;
    const bool has_own_pools = count_defects(spec) > 0 || spec.may_step_locally();
    scheme.spare_pools = has_own_pools ? scheme.stages + count_defects(spec) : 1;
    scheme.flux_registers = scheme.stages;
  }

  MethodPrograms programs(const Case& spec, Traversal traversal) const override {
    MethodPrograms all = Galerkin::programs(spec, traversal);
    const std::string type = operator_type(spec, layout_type(spec));
    const auto predictor = [&](bool for_finer) {
      return fmt::format("dg::{}<{}, {}, {}>",
                         count_defects(spec) > 0 ? "Picard" : "CauchyKovalevskaya", type,
                         spec.scheme.stages, for_finer);
    };
    all.step.add("dg/predictor", "predict", predictor(false));
    all.local_steps.add("dg/predictor", "predict_for_finer", predictor(true));
    all.local_steps.add("dg/mortar", "local_mortar", "dg::Mortar<" + type + ", true>");
    return all;
  }

  std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const override {
    return std::make_unique<AderStepper>(workspace);
  }

 private:
  double stable_courant_of_element(const Case& spec) const override {
    constexpr std::array limits{0.333, 0.166, 0.125, 0.082, 0.058, 0.043, 0.033, 0.027};
    return spec.scheme.order == 2 && spec.domain.dim > 1 ? 0.22 : limits[spec.scheme.order - 2];
  }

  const char* input_of_sweeps(const Case& spec) const override {
    return count_defects(spec) > 0 ? "mean_with_defects" : "state";
  }
};

int read_nodes(const Entry& table, Scope& scope) {
  return static_cast<int>(scope.integer(table.get_or("order", 4), 2, most_nodes));
}

Scheme with_elements(Scheme scheme, std::shared_ptr<const Method> method) {
  scheme.method = std::move(method);
  scheme.nodes = scheme.ghost_width = scheme.transfer_ghost_width = scheme.order;
  scheme.stored_kind = stored_kind(scheme.order, false);
  scheme.quadrature_order = scheme.order > 2 ? 4 : 2;
  scheme.most_coupling = 3;
  scheme.terms.emplace_back("meet_at_face");
  return scheme;
}

}  // namespace

Scheme read_runge_kutta_galerkin(const Entry& table, Scope& scope) {
  const int order = read_nodes(table, scope);
  const auto stages = static_cast<int>(runge_kutta(time_order_for(order)).size());
  Scheme scheme = line_scheme(table, scope, order, stages);
  scheme.terms.emplace_back("gradient_flux");
  return with_elements(std::move(scheme), std::make_shared<RungeKuttaGalerkin>());
}

Scheme read_ader_galerkin(const Entry& table, Scope& scope) {
  const int order = read_nodes(table, scope);
  Scheme scheme = line_scheme(table, scope, order, order > 3 ? 3 : 1);
  scheme.can_step_locally = true;
  return with_elements(std::move(scheme), std::make_shared<AderGalerkin>());
}

}  // namespace hugoniot
