#include "methods/fd/second_order.hpp"

#include <fmt/format.h>

#include <numbers>

#include "case/sides.hpp"
#include "methods/fd/fd.hpp"
#include "methods/fd/subcycling_stepper.hpp"
#include "stepping/padded_kernels.hpp"

namespace hugoniot {
namespace {

struct Differences {
  int order;
  int time_order;
  double dissipation;
};

/// Returns whether no wave grows at that Courant number (von Neumann analysis). `carried` is the
/// share of advection in the rate, which is spread evenly over that many axes.
bool is_stable(const Differences& scheme, double courant, double carried, int axes) {
  const bool is_sixth = scheme.order == 6;
  const double wave = (1 - carried) * std::sqrt(axes);
  const double velocity = carried / upwind_weight;
  constexpr int waves = 64;
  for (int n = 1; n <= waves; ++n) {
    const double angle = std::numbers::pi * n / waves;
    const double s = std::pow(std::sin(angle / 2), 2);
    const double highest = std::pow(s, scheme.order / 2 + 1);
    const double second = 4 * s * (1 + s / 3 + (is_sixth ? 8 * s * s / 45 : 0));
    const auto sine = [angle](int cells) { return std::sin(cells * angle); };
    const double upwind = is_sixth ? (104 * sine(1) - 32 * sine(2) + 8 * sine(3) - sine(4)) / 60
                                   : (21 * sine(1) - 6 * sine(2) + sine(3)) / 12;
    const double damping =
        scheme.dissipation * (wave + velocity) + velocity * (is_sixth ? 32.0 / 15 : 8.0 / 3);
    const std::complex rate(-damping * highest,
                            (1 - carried) * std::sqrt(second) + velocity * upwind);
    if (amplification(scheme.time_order, courant * rate) > 1 + 1e-12) return false;
  }
  return true;
}

double stable_courant(const Differences& scheme, int dim) {
  double courant = 2;
  for (int axes = 1; axes <= dim; ++axes) {
    for (int tenths = 0; tenths <= 10; ++tenths) {
      while (!is_stable(scheme, courant, tenths / 10.0, axes)) courant *= 0.99;
    }
  }
  return courant;
}

struct SecondOrderKernels : PaddedKernels {
  SecondOrderKernels(const Runtime& runtime, Queue& queue, int count)
      : PaddedKernels(runtime, queue, count),
        sweep(runtime.kernel<PaddedStageArguments>("sweep")),
        radiate(runtime.optional_kernel<PaddedStageArguments>("radiate")) {}

  Kernel<PaddedStageArguments> sweep;
  Kernel<PaddedStageArguments> radiate;
};

class SecondOrderStepper : public SubcyclingStepper {
 public:
  SecondOrderStepper(const Workspace& workspace, const Differences& settings)
      : SubcyclingStepper(workspace, settings.time_order, true),
        dissipation_(settings.dissipation) {}

  std::string what_has_failed() const override {
    return "The mesh may be too coarse there, or scheme.dissipation too low";
  }

 private:
  void apply(const Part& part, const LineSweep& sweep, std::span<const Patch> rows) const override {
    const auto& own = method_kernels<SecondOrderKernels>(part);
    const LineArguments line = arguments(part, sweep, rows);
    PaddedStageArguments stage{{}, line.stage.base, line.stage.output, line.terms, {},
                               {}, sweep.length,    dissipation_};
    std::copy_n(line.earlier, line.terms, stage.earlier);
    std::copy_n(line.shares, line.terms, stage.shares);
    own.pad(part, rows, {sweep.pools.input, sweep.input_time, true, sweep.neighbours.coarser},
            [&](const Padded& padded, Index /*first*/, Index count) {
              const Profile::Span span = part.kernel_queue.span("sweep");
              stage.padded = padded;
              part.queue().launch(own.sweep, count, stage);
              if (padded.sides.radiative == 0) return;
              const Domain& domain = part.domain();
              part.queue().launch(own.radiate, count * 2 * domain.dim * domain.face_cells(), stage);
            });
  }

  double dissipation_;
};

class SecondDifferences : public Method {
 public:
  explicit SecondDifferences(const Differences& settings) : settings_(settings) {}

  void check(const Case& spec) const override {
    for (const Addition& addition : spec.additions) {
      if (addition.shape->uses.space || side_kinds(spec).radiative == 0) continue;
      fail<InputError>(
          "{}: a uniform addition would drain through the radiative sides; give it in [initial]",
          addition.shape_origin);
    }
    for (int side = 0; side < 2 * spec.domain.dim; ++side) {
      const BoundaryRule& rule = spec.boundaries[side][0];
      if (rule.where) {
        fail<InputError>("{}: with second derivatives, a side has one kind as a whole",
                         rule.where_origin);
      }
    }
  }

  MethodPrograms programs(const Case& spec, Traversal /*traversal*/) const override {
    const SideKinds sides = side_kinds(spec);
    MethodPrograms all;
    all.step.add("fd/second_order", "sweep", "fd::SecondOrderSweep<Patches>");
    all.step.add("padding/copy", "pad_copy", "padding::Copy<Patches>");
    if ((sides.walls | sides.radiative | sides.prescribed) != 0) {
      all.step.add("padding/sides", "pad_extend", "padding::Extend<Patches>");
    }
    if (sides.radiative != 0) {
      all.problem.add("fd/radiate", "radiate", "fd::Radiate<Patches, Problem>");
    }
    if (sides.prescribed != 0) {
      all.problem.add("padding/prescribe", "pad_prescribe", "padding::Prescribe<Patches, Problem>");
    }
    all.levels.add("padding/levels", "restrict_patches", "padding::Restrict<Patches>");
    all.levels.add("padding/levels", "pad_prolong", "padding::Prolong<Patches>");
    if (spec.refinement) {
      all.fields.add("padding/transfer", "transfer_padded",
                     "padding::TransferPadded<Patches, Fields>");
    }
    if (spec.output.diagnostics || spec.spacetime) {
      all.output.add("fd/diagnosis", "diagnose_cells", "fd::DiagnoseCells<Patches>");
    }
    if (spec.spacetime) {
      all.output.add("padding/interpolate", "interpolate", "padding::Interpolate<Patches>");
      all.output.add("fd/diagnosis", "diagnose_points", "fd::DiagnosePoints<Patches>");
      all.output.add("fd/diagnosis", "sum_squares", "fd::SumSquares<Patches>");
    }
    return all;
  }

  std::unique_ptr<MethodKernels> load_kernels(const Runtime& runtime, Queue& queue,
                                              int count) const override {
    return std::make_unique<SecondOrderKernels>(runtime, queue, count);
  }

  std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const override {
    return std::make_unique<SecondOrderStepper>(workspace, settings_);
  }

 private:
  Differences settings_;
};

}  // namespace

Scheme read_second_differences(const Entry& table, Scope& scope) {
  const Entry order = table.get_or("order", 4);
  if (const double wanted = scope.number(order); wanted != 4 && wanted != 6) {
    order.reject(fmt::format("second derivatives are of order 4 or 6, not {}", wanted));
  }
  for (const char* key : {"riemann", "limiter"}) {
    if (const auto entry = table.find(key)) entry->reject("this equation has no flux");
  }
  const Differences settings{static_cast<int>(scope.number(order)),
                             static_cast<int>(scope.integer(table.get_or("time_order", 4), 3, 4)),
                             read_dissipation(table, scope, 0.3)};
  return {.method = std::make_shared<SecondDifferences>(settings),
          .title = "an equation of second order",
          .order = settings.order,
          .cfl = read_cfl(table, scope),
          .stable_courant = stable_courant(settings, scope.dim()),
          .has_point_values = true,
          .stages = settings.time_order,
          .spare_pools = settings.time_order - 1,
          .padding = settings.order / 2 + 1,
          .quadrature_order = 4,
          .adds_point_sources = true,
          .can_refine = true,
          .can_step_locally = true};
}

}  // namespace hugoniot
