#include "cli/commands.hpp"

#include <algorithm>
#include <cmath>
#include <hugoniot/simulation.hpp>
#include <iostream>
#include <utility>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/text.hpp"
#include "case/examples.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "cli/wall_time.hpp"
#include "device/kernel_cache.hpp"
#include "device/registry.hpp"

namespace hugoniot::commands {
namespace {

/// Prints to standard output, on the root rank only.
template <class... Values>
void say(fmt::format_string<Values...> format, Values&&... values) {
  // Unlike fmt::print, this does not throw on a closed pipe.
  if (mpi::is_root()) std::cout << fmt::format(format, std::forward<Values>(values)...);
}

Result run_with_progress(const Arguments& arguments) {
  const Stopwatch watch;
  const double wall_time =
      arguments.wall_time ? parse_wall_time("--wall-time", *arguments.wall_time) : HUGE_VAL;
  if (arguments.restart && (arguments.restart->empty() || arguments.restart->starts_with('-'))) {
    fail<InputError>("--restart needs a checkpoint's file, or 'latest'");
  }
  const Simulation simulation(arguments.case_file, arguments.settings);
  ProgressLine line;
  bool begun = false;
  const auto on_progress = [&](const Progress& progress) {
    // The handlers are installed only now, so a signal during set-up ends the program before it
    // replaces an earlier run. This is collective, so all ranks are ready by the first progress
    // line.
    if (!std::exchange(begun, true)) mpi::together(catch_stop_signals);
    if (mpi::is_root()) line.show(progress);
  };
  return simulation.run({.output = arguments.output,
                         .overwrite = arguments.overwrite,
                         .on_progress = on_progress,
                         .restart = arguments.restart.value_or(""),
                         .wall_time = std::max(wall_time - watch.seconds(), 1e-9),
                         .should_stop = stop_signal_came,
                         .profile = arguments.profile});
}

}  // namespace

ExitStatus run(const Arguments& arguments) {
  const Result result = run_with_progress(arguments);
  say("{}", result.profile);
  const std::string steps = fmt::format("{} step{}", result.steps, result.steps == 1 ? "" : "s");
  if (!result.stop_reason.empty()) {
    say("stopped unfinished at t = {:.8g} after {}: {}; go on with -o {} --restart {}\n",
        result.time, steps, result.stop_reason, result.output.string(), result.checkpoint.string());
    return stopped;
  }
  say("finished at t = {:.8g} after {}, at {} cell updates/s; the output is in {}\n", result.time,
      steps, format_count(result.cell_updates_per_second), result.output.string());
  return finished;
}

ExitStatus check(const Arguments& arguments) {
  const Plan plan = Simulation(arguments.case_file, arguments.settings).check();
  say("{} is valid\n", arguments.case_file);
  say("  equation: {}\n", plan.equation);
  say("  device: {}\n", plan.device);
  if (plan.patches > 0) {
    say("  cells: {} in {} patch{}\n", plan.cells, plan.patches, plan.patches == 1 ? "" : "es");
  } else {
    say("  cells: {} tetrahedra; {}\n", plan.cells, plan.mesh);
    say("  highest frequency: {}\n", plan.highest_frequency);
  }
  say("  stepping: {}\n", plan.stepping);
  say("  memory: {}{}\n", format_bytes(static_cast<double>(plan.memory_bytes)),
      mpi::size() > 1 ? fmt::format(" on the fullest of {} ranks", mpi::size()) : "");
  say("  residency: {}\n", plan.residency);
  if (!plan.streaming.empty()) {
    say("  plan: {}\n", plan.streaming);
    say("  predicted speed: {:.4g} M updates/s\n", plan.predicted_updates_per_second / 1e6);
  }
  say("  first time step: {:.8g}\n", plan.first_step);
  return finished;
}

ExitStatus compile(const Arguments& arguments) {
  const std::string target =
      Simulation(arguments.case_file, arguments.settings).compile(arguments.target);
  say("the kernels for {} are in {}\n", target, KernelCache().root().string());
  return finished;
}

ExitStatus examples(const Arguments& arguments) {
  if (arguments.example.empty()) {
    for (const Example& example : bundled_examples()) {
      say("{:<26}{}\n", example.name, example.title());
    }
    return finished;
  }
  say("{}", find_example(arguments.example).text);
  return finished;
}

ExitStatus devices(const Arguments& /*arguments*/) {
  say("{}", describe_devices());
  return finished;
}

ExitStatus tuner(const Arguments& arguments) {
  tune::Options options = arguments.tune;
  options.seconds = parse_wall_time("--time", arguments.tune_time);
  tune::run(arguments.case_file, arguments.settings, options);
  return finished;
}

ExitStatus benchmark(const Arguments& arguments) {
  bench::run(arguments.bench);
  return finished;
}

}  // namespace hugoniot::commands
