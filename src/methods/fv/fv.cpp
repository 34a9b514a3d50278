#include "methods/fv/fv.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include "case/sides.hpp"
#include "methods/fv/fv_stepper.hpp"
#include "methods/fv/stage_types.hpp"
#include "programs/problem_source.hpp"
#include "subgrid/cut_faces.hpp"

namespace hugoniot {
namespace {

/// Returns the text of the kernels that a `Sweeper` launches under that name.
std::string sweep_kernels(const std::string& name, const std::string& stage, const Case& spec,
                          Traversal traversal) {
  const Compute::Flavour flavour = flavour_of(spec, traversal);
  constexpr std::array fused{"VectorSweep", "GroupSweep", "CellSweep"};
  if (flavour == Compute::Flavour::fused) {
    return kernel(name, fmt::format("fv::{}<{}>", fused[static_cast<int>(traversal)], stage));
  }
  const std::string steps =
      fmt::format("fv::Steps<{}, fv::Order::{}>", stage, spec.compute.temporaries);
  if (flavour == Compute::Flavour::patchwise) {
    return kernel(name, "fv::Patchwise<" + steps + ">");
  }
  std::string all;
  for (int step = 0; step < sweep_steps; ++step) {
    all +=
        kernel(fmt::format("{}_{}", name, step), fmt::format("fv::Batched<{}, {}>", steps, step));
  }
  return all;
}

void add_solid_kernels(const Case& spec, KernelList& list) {
  const auto add = [&](const char* name, const char* type, int order, const char* role) {
    list.add("solid/update", name,
             fmt::format("solid::{}<{}, Wall, {}>", type, stage_type(spec, order, role),
                         spec.scheme.limiter != Scheme::Limiter::unlimited));
  };
  list.text += wall_source(spec);
  add("update_fitted", "UpdateFitted", spec.scheme.order, "last");
  if (spec.scheme.order == 2) add("predict_fitted", "UpdateFitted", 1, "predictor");
  add("sample_wall", "SampleWall", spec.scheme.order, "last");
  list.add("solid/update", "hold_solid", "solid::HoldSolid<Patches>");
}

KernelList step_kernels(const Case& spec, Traversal traversal) {
  constexpr std::array fused{"fv/vector_sweep", "fv/group_sweep", "fv/cell_sweep"};
  const bool is_fused = flavour_of(spec, traversal) == Compute::Flavour::fused;
  const std::string last = stage_type(spec, spec.scheme.order, "last");
  KernelList list{{is_fused ? fused[static_cast<int>(traversal)] : "fv/steps", "fv/weno"},
                  sweep_kernels("last_stage", last, spec, traversal)};
  if (spec.scheme.order == 2) {
    list.text += sweep_kernels("predictor", stage_type(spec, 1, "predictor"), spec, traversal);
  }
  list.add("fv/repair", "repair", "fv::Repair<" + last + ">");
  if (spec.domain.chart.is_curved()) list.add("fv/slow_down", "slow_down", "fv::SlowDown<Patches>");
  for (int angle = 0; angle < spec.domain.dim; ++angle) {
    if (!spec.domain.chart.merges_along(angle)) continue;
    list.add("fv/merge", merge_kernel(Sweeper::Role::last, angle),
             fmt::format("fv::Merge<{}, {}>", last, angle));
    if (spec.scheme.order != 2) continue;
    list.add("fv/merge", merge_kernel(Sweeper::Role::predictor, angle),
             fmt::format("fv::Merge<{}, {}>", stage_type(spec, 1, "predictor"), angle));
  }
  if (spec.equation.has("gradient_flux")) {
    list.add("fv/diffusion", "diffuse", "fv::Diffuse<Patches>");
  }
  if (spec.equation.traits.integrates_source) {
    list.add("fv/stiff_source", "add_stiff_source", "fv::AddStiffSource<Patches>");
  }
  if (spec.equation.has_rain()) {
    list.add("fv/rain", "add_rain", "fv::AddRain<Patches>");
  }
  if (!spec.output.sections.empty()) {
    list.add("fv/cross_sections", "count_sections", "fv::CountSections<" + last + ">");
  }
  if (spec.solid) add_solid_kernels(spec, list);
  if (spec.time.residual) {
    list.add("fv/steady", "stretch_step", "fv::StretchStep<" + last + ">");
    list.add("fv/steady", "sum_changes", "fv::SumChanges<Patches>");
  }
  if (spec.compute.is_packed()) {
    list.add("fv/changes", "find_changes", "fv::FindChanges<" + stage_type(spec, 1, "last") + ">");
  }
  return list;
}

KernelList level_kernels(const Case& spec) {
  KernelList list{{"fv/weno"}, ""};
  list.add("amr/jump", "fill_jumps",
           fmt::format("amr::FillJump<Patches, {}>", spec.scheme.ghost_width > 2));
  list.add("fv/reflux", "reflux",
           "fv::Reflux<" + stage_type(spec, spec.scheme.order, "last") + ">");
  if (spec.equation.has("gradient_flux")) {
    list.add("fv/diffusion_jumps", "diffuse_jumps", "fv::DiffuseJumps<Patches>");
  }
  return list;
}

KernelList local_step_kernels(const Case& spec) {
  const std::string stage = stage_type(spec, spec.scheme.order, "last");
  const bool is_deep = spec.scheme.ghost_width > 2;
  KernelList list{{"fv/weno"}, ""};
  list.add("amr/jump", "fill_jumps_of_level",
           fmt::format("Both<amr::FillJump<Patches, {0}, amr::Fills::fine>, amr::FillJump<Patches, "
                       "{0}, amr::Fills::coarse>>",
                       is_deep));
  list.add("fv/reflux", "reflux_level",
           fmt::format("Both<fv::Reflux<{0}, true>, fv::RecordFluxes<{0}>>", stage));
  if (spec.equation.has("gradient_flux")) {
    list.add("fv/diffusion_jumps", "record_gradient_fluxes", "fv::RecordGradientFluxes<Patches>");
  }
  return list;
}

KernelList boundary_kernels(const Case& spec) {
  const int order = spec.scheme.order;
  KernelList list;
  if (has_cut_faces(spec)) {
    add_cut_faces_of_cells(list, spec, "correct_cut_faces", order);
    if (order == 2) add_cut_faces_of_cells(list, spec, "correct_cut_faces_at_first_order", 1);
  }
  if (!open_water_sides(spec).empty()) {
    list.include("fv/weno");
    list.add("fv/side_flows", "correct_side_flows",
             fmt::format("fv::SideFlows<{}, Problem>", stage_type(spec, order, "last")));
  }
  return list;
}

/// With averages, one Riemann problem for each face is of high order only in 1D or for a linear
/// flux. Products, gravity and curved coordinates are of second order either way.
bool needs_central_values(const Case& spec) {
  const EquationSpec& equation = spec.equation;
  return spec.scheme.order > 2 && spec.domain.dim > 1 && spec.domain.chart.is_uniform() &&
         !equation.has("is_linear") && !equation.has("nonconservative_product") &&
         !equation.has("meet_at_face") && !equation.traits.has_gravity;
}

class FiniteVolumes : public Method {
 public:
  void complete(const Entry& root, Case& spec) const override {
    using enum Scheme::Limiter;
    Scheme& scheme = spec.scheme;
    EquationSpec& equation = spec.equation;
    scheme.riemann = read_riemann(root.require("scheme"), equation);
    // A limiter would turn the singular stress of a moment source into noise. The monotonised
    // central one switches back and forth at a standing shock.
    const bool has_moment = std::ranges::any_of(spec.point_sources, &PointSource::has_moment);
    scheme.limiter = read_limiter(root.require("scheme"), has_moment           ? unlimited
                                                          : spec.time.residual ? van_leer
                                                                               : mc);
    scheme.keeps_bounds = scheme.limiter != unlimited;
    // Mixed derivatives in 3D may let a wave decay faster than a sawtooth, though not in viscosity.
    if (spec.domain.dim == 3 && equation.has("gradient_flux") && !equation.is_built_in) {
      scheme.diffusion_weight = 9.0 / 8;
    }
    if (scheme.order == 1 && !spec.time.residual &&
        (scheme.limiter == minmod || scheme.limiter == van_leer)) {
      scheme.idle_keys.push_back({"limiter", "at order 1"});
    }
    if (spec.solid) scheme.ghost_width = std::max(scheme.ghost_width, 2);
    scheme.flux_registers = equation.has("gradient_flux") ? 2 : 1;
    // The fused kernel then runs short of local memory. On an H100, both are as fast at 24 values.
    scheme.prefers_batches = equation.variables.state_size() > 24;
    equation.traits.has_gravity = equation.acceleration != Position{} || equation.potential;
    equation.traits.balances_gravity = equation.has("source_is_gravity");
    equation.traits.has_central_values = needs_central_values(spec);
    equation.traits.integrates_source = scheme.order <= 2 && equation.may_be_stiff() &&
                                        !spec.time.residual &&
                                        equation.variables.unknown_count() <= 16;
  }

  MethodPrograms programs(const Case& spec, Traversal traversal) const override {
    KernelList fields;
    if (spec.refinement) {
      fields.add("amr/transfer", "transfer", "amr::TransferPatch<Patches, Fields>");
    }
    return {step_kernels(spec, traversal), level_kernels(spec), fields, boundary_kernels(spec),
            local_step_kernels(spec)};
  }

  std::unique_ptr<MethodKernels> load_kernels(const Runtime& runtime, Queue& queue,
                                              int count) const override {
    return std::make_unique<FvKernels>(runtime, queue, count);
  }

  std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const override {
    return std::make_unique<FvStepper>(workspace);
  }
};

}  // namespace

Scheme read_finite_volumes(const Entry& table, Scope& scope) {
  const Entry entry = table.get_or("order", 2);
  const double wanted = scope.number(entry);
  if (wanted != 1 && wanted != 2 && wanted != 5) {
    entry.reject(fmt::format("must be 1, 2 or 5, not {}; method = \"rkdg\" has 2 to 9", wanted));
  }
  const int order = static_cast<int>(wanted);
  return {.method = std::make_shared<FiniteVolumes>(),
          .order = order,
          .cfl = read_cfl(table, scope),
          .stages = std::min(order, 3),
          .spare_pools = order > 1 ? 1 : 0,
          .has_marks = true,
          .ghost_width = order / 2 + 1,
          .quadrature_order = order > 2 ? 4 : 2,
          .is_forward_euler = order == 1,
          .counts_side_flows = true,
          // Order 5 has less dissipation, so waves grow at a weaker jump in the medium.
          .most_coupling = order > 2 ? 1.3 : Scheme::most_coupling_at_low_order,
          .terms = {"source", "implicit_source", "nonconservative_product", "gradient_flux",
                    "meet_at_face"},
          .adds_point_sources = true,
          .corrects_cuts = true,
          .has_geometry = true,
          .fits_solids = true,
          .finds_steady_states = true,
          .can_refine = true,
          .can_step_locally = true,
          .can_stream = true,
          .can_pack = true,
          .can_share_with_host = true,
          .flavours = Compute::flavours()};
}

Program counting_program(const Case& spec) {
  const auto counting = [&](const char* name, int order, const char* role) {
    return kernel(name, "bench::CountFlops<" + stage_type(spec, order, role) + ">");
  };
  return make_program(
      spec, Clips::no, {"bench/count", "fv/weno"},
      counting("predictor", 1, "predictor") + counting("last_stage", spec.scheme.order, "last"),
      "bench::Counted");
}

}  // namespace hugoniot
