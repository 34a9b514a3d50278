#include <fmt/core.h>

#include <hugoniot/simulation.hpp>
#include <mutex>

#include "base/agreement.hpp"
#include "case/read_case.hpp"
#include "device/kernel_cache.hpp"
#include "device/placement.hpp"
#include "device/registry.hpp"
#include "run/run.hpp"
#include "run/solver.hpp"
#include "schemes/describe_equation.hpp"
#include "tune/tuned_case.hpp"

namespace hugoniot {
namespace {

std::recursive_mutex one_at_a_time;

/// Runs a collective action, while no other thread does.
template <class Action>
auto in_turn(const Action& action) {
  decltype(action()) result;
  const std::lock_guard turn(one_at_a_time);
  mpi::guarded([&] { result = action(); });
  return result;
}

/// Likewise, on the case with its tuned settings.
auto in_turn_tuned(const Case& spec, const auto& action) {
  return in_turn([&] {
    const std::optional<Case> tuned = tune::tuned_case(spec);
    return action(tuned ? *tuned : spec);
  });
}

std::string in_words(const EquationSpec& equation, const Scheme& scheme) {
  const std::string variables = join(equation.variables.shown_names());
  if (scheme.is_stencil()) {
    return fmt::format("{}; a stencil of {} points", variables, scheme.offsets.size());
  }
  return equation.parts.empty() ? variables : variables + "; with " + join(equation.parts);
}

std::string in_words(const StreamReport& plan, const Mesh& mesh) {
  const Domain& domain = mesh.domain();
  const StreamRates& rates = plan.rates;
  std::string text = fmt::format("{} step{} a pass from {}, in slabs of {} cells along {}",
                                 plan.steps_per_pass, plan.steps_per_pass == 1 ? "" : "s",
                                 plan.is_on_disk ? "the disk" : "the host's memory",
                                 plan.slab_thickness, axis_names[domain.dim - 1]);
  if (plan.tiles > 1) {
    text += fmt::format(" and {} tiles along {}", plan.tiles, axis_names[domain.dim - 2]);
  }
  text +=
      fmt::format("; the kernels do {:.4g} M updates/s, and each way the link moves {:.3g} GB/s",
                  domain.patch_cells() / rates.seconds_per_patch / 1e6, rates.link_both_ways / 1e9);
  return rates.disk > 0 ? fmt::format("{} and the disk {:.3g} GB/s", text, rates.disk / 1e9) : text;
}

void fill_cache(const Case& spec, const Compiler& compiler) {
  const auto store = [](const Compiler& with, const Program& program) {
    KernelCache::Binary binary = KernelCache().get(with, program);
    if (!binary.not_stored.empty()) throw Error(binary.not_stored);
    return std::move(binary.bytes);
  };
  build_on_one_rank(compiler, compiler.own_programs(), store);
  if (spec.compute.residency != Compute::Residency::stream) {
    build_kernels(spec, compiler, Clips::no, store);
  }
  if (spec.lets_stream()) build_kernels(spec, compiler, Clips::yes, store);
  if (spec.compute.skeleton_on_host) build_kernels(spec, *make_compiler("host"), Clips::no, store);
}

std::shared_ptr<const Case> read_on_all_ranks(const std::filesystem::path& file,
                                              const Names& settings) {
  std::shared_ptr<const Case> spec;
  mpi::together(
      [&] { spec = std::make_shared<const Case>(read_case(file, settings, describe_equation)); });
  return spec;
}

Plan plan_of(const Case& spec) {
  double compile_seconds = 0;
  Solver solver(spec, nullptr, compile_seconds);
  solver.loop.check_state("before the first step");
  const Mesh& mesh = solver.workspace.mesh();
  const std::optional<StreamReport> streamed = solver.stream_report();
  return {solver.device->back_end() + " (" + solver.device->description() + ")",
          in_words(spec.equation, spec.scheme),
          mesh.all_elements(),
          mesh.all_patches(),
          solver.peak_bytes(),
          solver.loop.next_step(),
          solver.workspace.residency().name(),
          streamed ? in_words(*streamed, mesh) : "",
          streamed ? streamed->predicted_updates_per_second : 0};
}

std::string compile_for_target(Case spec, const std::string& target) {
  const std::unique_ptr<Compiler> compiler = make_compiler(target);
  fill_cache(spec, *compiler);
  if (spec.compute.flavour_is_given || !tune::was_tuned(spec)) return target;
  // Which was fastest depends on a device that is not at hand.
  for (int flavour = 0; flavour < std::ssize(Compute::flavours()); ++flavour) {
    spec.compute.flavour = static_cast<Compute::Flavour>(flavour);
    fill_cache(spec, *compiler);
  }
  return target;
}

std::string compile_for_device(const Case& spec) {
  const std::unique_ptr<Device> device = open_device_for(spec.compute);
  fill_cache(spec, device->compiler());
  return device->back_end();
}

}  // namespace

Simulation::Simulation(const std::filesystem::path& case_file,
                       const std::vector<std::string>& settings)
    : case_(in_turn([&] { return read_on_all_ranks(case_file, settings); })) {}

Plan Simulation::check() const { return in_turn_tuned(*case_, plan_of); }

std::string Simulation::compile(const std::string& target) const {
  return target.empty() ? in_turn_tuned(*case_, compile_for_device)
                        : in_turn([&] { return compile_for_target(*case_, target); });
}

Result Simulation::run(const RunOptions& options) const {
  return in_turn_tuned(*case_, [&](const Case& spec) { return run_case(spec, options); });
}

}  // namespace hugoniot
