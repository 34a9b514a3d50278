#include "library.hpp"

#include <fmt/format.h>

#include <mutex>

#include "analysis/analysis.hpp"
#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "case/read_case.hpp"
#include "device/registry.hpp"
#include "run/case_device.hpp"
#include "run/engine.hpp"
#include "run/run.hpp"
#include "tuned/tuned_case.hpp"

namespace hugoniot {
namespace {

std::recursive_mutex one_at_a_time;

template <class Action>
auto result_in_turn(const Action& action) {
  decltype(action()) result;
  in_turn([&] { result = action(); });
  return result;
}

std::shared_ptr<const Case> tuned(const std::shared_ptr<const Case>& spec) {
  std::optional<Case> found = tune::tuned_case(*spec);
  return found ? std::make_shared<const Case>(std::move(*found)) : spec;
}

std::string in_words(const EquationSpec& equation, const Scheme& scheme) {
  const std::string variables = join(equation.variables.shown_names());
  if (!scheme.discretises_equation) return variables + "; " + scheme.title;
  return equation.parts.empty() ? variables : variables + "; with " + join(equation.parts);
}

Plan plan_of(const Case& spec) {
  Summary unused;
  const std::unique_ptr<Engine> engine = make_engine(spec, nullptr, unused);
  engine->check_state("before the first step");
  Plan plan = engine->plan();
  plan.equation = in_words(spec.equation, spec.scheme);
  return plan;
}

std::string compile_for_target(Case spec, const std::string& target) {
  const std::unique_ptr<Compiler> compiler = make_compiler(target);
  fill_cache(spec, *compiler);
  if (spec.open_flavours().empty() || !tune::was_tuned(spec)) return target;
  // The fastest flavour depends on a device that is not present, so all are compiled.
  for (const std::string& flavour : spec.open_flavours()) {
    spec.compute.flavour = static_cast<Compute::Flavour>(find_name(Compute::flavours(), flavour));
    fill_cache(spec, *compiler);
  }
  return target;
}

std::string compile_for_device(const Case& spec) {
  const std::unique_ptr<Device> device = device_of_case(spec);
  fill_cache(spec, device->compiler());
  return device->back_end();
}

}  // namespace

void in_turn(const std::function<void()>& action) {
  const std::scoped_lock turn(one_at_a_time);
  mpi::guarded(action);
}

std::shared_ptr<const Case> load_case(const CaseSource& source) {
  std::shared_ptr<const Case> spec;
  in_turn([&] {
    mpi::check_launcher();
    mpi::together([&] { spec = std::make_shared<const Case>(analysed_case(source)); });
  });
  return spec;
}

Plan check_case(const std::shared_ptr<const Case>& spec) {
  return result_in_turn([&] { return plan_of(*tuned(spec)); });
}

std::string compile_case(const std::shared_ptr<const Case>& spec, const std::string& target) {
  return result_in_turn([&] {
    return target.empty() ? compile_for_device(*tuned(spec)) : compile_for_target(*spec, target);
  });
}

std::unique_ptr<Run> start_run(const std::shared_ptr<const Case>& spec, const RunOptions& options) {
  return result_in_turn([&] { return std::make_unique<Run>(tuned(spec), options); });
}

}  // namespace hugoniot
