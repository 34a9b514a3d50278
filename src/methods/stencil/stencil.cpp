#include "methods/stencil/stencil.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <complex>
#include <numbers>
#include "base/error.hpp"
#include "case/limits.hpp"
#include "case/sections.hpp"
#include "stepping/stepper.hpp"

namespace hugoniot {
namespace {

constexpr const char* still_equation = R"(#pragma once
#include "kernels/problem/problem.hpp"

template <int Dim, class Real>
struct Equation {
  using State = hugoniot::Vector<Real, 1>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("q")};
  State flux(const State&, int) const { return {}; }
  Real max_speed(const State&, int) const { return 0; }
  State reflect(const State& q, int) const { return q; }
};
)";

constexpr const char* offsets_type = R"(struct Offsets {{
  static constexpr int count = {};
  static constexpr stencil::Offset at(int n) {{
    const stencil::Offset all[] = {{{}}};
    return all[n];
  }}
}};
)";

struct StencilKernels : MethodKernels {
  StencilKernels(const Runtime& runtime, Queue& queue)
      : sweep(runtime.kernel<StageArguments>("sweep")) {
    queue.preload(sweep);
  }

  Kernel<StageArguments> sweep;
};

class StencilStepper : public Stepper {
 public:
  using Stepper::Stepper;

  std::vector<Stage> stages(const Step& step) const override {
    const Pool old = step.old;
    const Pool next = step.next;
    const auto arguments = [old, next](const Part& part, std::span<const Patch> rows) {
      return stage_arguments(part, rows, {old, old, next}, 0, 1, true);
    };
    const auto sweep = [arguments](const Part& part, std::span<const Patch> rows) {
      const Profile::Span span = part.kernel_queue.span("sweep");
      part.queue().launch(method_kernels<StencilKernels>(part).sweep, std::ssize(rows),
                          arguments(part, rows));
    };
    const auto skeleton = [sweep, arguments](const Part& part) {
      sweep(part, part.tables.skeleton);
      part.kernel_queue.added.add_to_cells(part, arguments(part, part.tables.patches));
    };
    return {{.access = {.reads_around = {old}, .writes = {next}},
             .outputs = {{next, state_ghost_width(), 1}},
             .skeleton = skeleton,
             .enclave = sweep}};
  }

  bool finds_rate() const override { return true; }
  std::string what_has_failed() const override { return "The stencil may be unstable"; }
};

class LinearStencil : public Method {
 public:
  LinearStencil(std::vector<CellCoordinates> offsets, std::vector<double> weights)
      : offsets_(std::move(offsets)), weights_(std::move(weights)) {}

  std::optional<EquationSpec> read_equation(const Entry& table) const override {
    for (const std::string& key : table.keys()) {
      if (key == "unknowns") continue;
      table.require(key).reject(R"(a stencil's equation has only the name of its unknown: ["u"])");
    }
    const Entry unknowns = table.require("unknowns");
    const Names names = read_inline_unknowns(table);
    if (names.size() > 1) unknowns.reject("a stencil has one unknown");
    EquationSpec equation;
    equation.variables.unknowns = {{names[0], Variable::Kind::scalar}};
    equation.parts = {"reflect"};
    equation.parameters = weights_;
    equation.files = {{"inline_equation.hpp", still_equation, ""}};
    return equation;
  }

  /// Refuses an unstable stencil, by von Neumann analysis.
  void check(const Case& spec) const override {
    constexpr int waves = 16;
    double most = 0;
    for (int n = 0; n < waves * waves * waves; ++n) {
      const CellCoordinates wave{n % waves, n / waves % waves, n / waves / waves};
      const double unit = 2 * std::numbers::pi / waves;
      most = std::max(most, gain({unit * wave[0], unit * wave[1], unit * wave[2]}));
    }
    const double steps = std::min(static_cast<double>(spec.time.steps.value_or(limits::steps)),
                                  spec.time.duration_or(HUGE_VAL) / spec.time.step.value_or(1));
    // Growth of a constant is taken as intended, and so is sharpening over a few steps.
    const double excess = most / std::max(gain({}), 1.0);
    if (excess < 1 + 1e-12 || steps * std::log10(excess) < 6) return;
    fail<InputError>(
        "{}: the stencil is unstable: each step multiplies some ripple by {:.6g}; take weights "
        "that stand for a shorter step",
        spec.equation.origin, most);
  }

  MethodPrograms programs(const Case& /*spec*/, Traversal traversal) const override {
    Names offsets;
    for (const CellCoordinates& offset : offsets_) {
      offsets.push_back(fmt::format("{{{}}}", fmt::join(offset, ", ")));
    }
    const bool by_rows = traversal == Traversal::vector_loops;
    MethodPrograms all;
    all.step.text = fmt::format(offsets_type, offsets.size(), join(offsets));
    all.step.add(by_rows ? "stencil/row_sweep" : "stencil/column_sweep", "sweep",
                 fmt::format("stencil::{}Sweep<Patches, Offsets>", by_rows ? "Row" : "Column"));
    return all;
  }

  std::unique_ptr<MethodKernels> load_kernels(const Runtime& runtime, Queue& queue,
                                              int /*count*/) const override {
    return std::make_unique<StencilKernels>(runtime, queue);
  }

  std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const override {
    return std::make_unique<StencilStepper>(workspace);
  }

 private:
  /// Returns the amplification factor of a wave whose phase changes by `phases` from cell to cell.
  double gain(const Position& phases) const {
    std::complex<double> sum;
    for (std::size_t n = 0; const auto& [x, y, z] : offsets_) {
      sum += weights_[n++] * std::polar(1.0, x * phases[0] + y * phases[1] + z * phases[2]);
    }
    return std::abs(sum);
  }

  std::vector<CellCoordinates> offsets_;
  std::vector<double> weights_;
};

std::vector<CellCoordinates> read_offsets(const Entry& list, Scope& scope) {
  std::vector<CellCoordinates> offsets;
  for (const Entry& entry : list.elements(limits::stencil_points)) {
    CellCoordinates offset{};
    for (int axis = 0; const Entry& along : scope.per_axis(entry)) {
      offset[axis++] =
          static_cast<int>(scope.integer(along, -limits::stencil_reach, limits::stencil_reach));
    }
    if (std::ranges::count(offsets, offset) > 0) entry.reject("is given twice");
    offsets.push_back(offset);
  }
  if (offsets.empty()) list.reject("needs at least one offset");
  return offsets;
}

}  // namespace

Scheme read_stencil(const Entry& table, Scope& scope) {
  const std::vector<CellCoordinates> offsets = read_offsets(table.require("offsets"), scope);
  const Entry list = table.require("weights");
  std::vector<double> weights;
  for (const Entry& entry : list.elements(limits::list_entries)) {
    weights.push_back(scope.number(entry));
  }
  if (weights.size() != offsets.size()) {
    list.reject(fmt::format("needs one number for each offset: {}, not {}", offsets.size(),
                            weights.size()));
  }
  Scheme scheme{.method = std::make_shared<LinearStencil>(offsets, weights),
                .title = fmt::format("a stencil of {} points", offsets.size()),
                .cfl = 1,
                .discretises_equation = false,
                .adds_point_sources = true,
                .can_stream = true,
                .can_pack = true,
                .can_share_with_host = true};
  for (const CellCoordinates& offset : offsets) {
    for (const int along : offset) {
      scheme.ghost_width = std::max(scheme.ghost_width, std::abs(along));
    }
    scheme.reads_corners |= std::ranges::count(offset, 0) < 2;
  }
  return scheme;
}

}  // namespace hugoniot
