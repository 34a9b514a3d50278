#include <hugoniot/simulation.hpp>
#include <mutex>

#include "case/read_case.hpp"
#include "device/kernel_cache.hpp"
#include "device/registry.hpp"
#include "run/run.hpp"
#include "run/solver.hpp"
#include "schemes/describe_equation.hpp"

namespace hugoniot {
namespace {

std::unique_lock<std::recursive_mutex> take_turn() {
  static std::recursive_mutex one_at_a_time;
  return std::unique_lock(one_at_a_time);
}

std::string in_words(const EquationSpec& equation) {
  const std::string variables = join(equation.variables.shown_names());
  return equation.parts.empty() ? variables : variables + "; with " + join(equation.parts);
}

void fill_cache(const Case& spec, const Compiler& compiler) {
  build_kernels(spec, compiler, [](const Compiler& with, const Program& program) {
    KernelCache::Binary binary = KernelCache().get(with, program);
    if (!binary.not_stored.empty()) throw Error(binary.not_stored);
    return std::move(binary.bytes);
  });
}

}  // namespace

Simulation::Simulation(const std::filesystem::path& case_file,
                       const std::vector<std::string>& settings)
    : case_(std::make_shared<const Case>(read_case(case_file, settings, describe_equation))) {}

Plan Simulation::check() const {
  const auto turn = take_turn();
  double compile_seconds = 0;
  Solver solver(*case_, compile_seconds);
  solver.loop.check_initial_state();
  const Mesh& mesh = solver.workspace.mesh();
  return {solver.device->back_end() + " (" + solver.device->description() + ")",
          in_words(case_->equation),
          mesh.cell_count(),
          std::ssize(mesh.patches()),
          static_cast<std::int64_t>(device_bytes(*case_)),
          solver.loop.next_step()};
}

std::string Simulation::compile(const std::string& target) const {
  const auto turn = take_turn();
  if (!target.empty()) {
    fill_cache(*case_, *make_compiler(target));
    return target;
  }
  const std::unique_ptr<Device> device = open_device_for(*case_);
  fill_cache(*case_, device->compiler());
  return device->back_end();
}

Result Simulation::run(const RunOptions& options) const {
  const auto turn = take_turn();
  return run_case(*case_, options);
}

}  // namespace hugoniot
