// What temporal blocking gains on a cube that does not fit the device.
#include <fmt/format.h>

#include <cmath>
#include <regex>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "case/limits.hpp"
#include "tools/bench/trial.hpp"

namespace hugoniot::bench {
namespace {

class Cube {
 public:
  Cube(const Options& options, std::string problem, int mebibytes)
      : options_(options), problem_(std::move(problem)) {
    const double cells = 0x1p20 * mebibytes / cell_bytes();
    edge_ = round_up(static_cast<int>(std::ceil(std::cbrt(cells) - 1e-9)), 32);
  }

  std::string_view text() const {
    return bundled_case(is_euler() ? "benchmarks/euler_3d.toml"
                                   : "examples/stencil/" + problem_ + ".toml");
  }

  /// Returns the case's settings, without memory budgets.
  Names settings() const {
    Names all{fmt::format("constants.n={}", edge_)};
    if (is_euler()) {
      all.insert(all.end(), {"scheme.order=1", "scheme.riemann=rusanov", "time.step=0.1 / n"});
    } else {
      // The waves are so short that every step changes their last bits.
      all.insert(all.end(), {"compute.precision=f32", "constants.m=n / 16"});
    }
    if (!options_.scratch.empty()) {
      all.push_back("compute.scratch=" + Row(std::filesystem::absolute(options_.scratch)).dump());
    }
    return all;
  }

  Row row(const std::string& mode, double updates_per_second, const StreamReport& plan) const {
    return {{"problem", problem_},
            {"edge", edge_},
            {"state_gib", std::pow(edge_, 3) * cell_bytes() / 0x1p30},
            {"mode", mode},
            {"on_disk", plan.is_on_disk},
            {"steps", plan.steps_per_pass},
            {"slab", plan.slab_thickness},
            {"tiles", plan.tiles},
            {"m_updates_per_s", updates_per_second / 1e6},
            {"predicted", plan.predicted_updates_per_second / 1e6}};
  }

 private:
  bool is_euler() const { return problem_ == "euler"; }
  double cell_bytes() const { return is_euler() ? 5 * sizeof(double) : sizeof(float); }

  const Options& options_;
  std::string problem_;
  int edge_;
};

double timed_updates_per_second(Trial& trial, Index steps) {
  MPI_Barrier(mpi::world());
  const Stopwatch watch;
  trial.advance(steps);
  return trial.cells() * static_cast<double>(steps) / mpi::reduced(watch.seconds(), MPI_MAX);
}

Bits checksum_now(const Trial& trial) {
  return trial.solver.loop.snapshot().statistics(false).checksum;
}

/// Checksums of the state, by the number of steps after which each was taken.
using Checksums = std::multimap<Index, Bits>;

Row measure_streamed(const Harness& harness, const Cube& cube, const std::string& mode,
                     const std::string& steps, Checksums& checksums) {
  const Options& options = harness.options();
  Names settings = cube.settings();
  const std::string usual = harness.is_large() ? "1 GiB" : "48 MiB";
  settings.insert(
      settings.end(),
      {"compute.residency=stream", "compute.steps_per_pass=" + steps,
       fmt::format("compute.keep_on_device={}", mode != "overlapped"),
       "compute.device_memory=" + (options.device_memory.empty() ? usual : options.device_memory)});
  if (!options.host_memory.empty()) {
    settings.push_back("compute.host_memory=" + options.host_memory);
  }
  Trial trial(harness, cube.text(), settings);
  const StreamReport plan =
      trial.solver.workspace.executor().report().stream.value_or(StreamReport{});
  const double speed =
      timed_updates_per_second(trial, Index{options.repeats} * plan.steps_per_pass);
  checksums.emplace(trial.solver.loop.steps(), checksum_now(trial));
  return cube.row(mode, speed, plan);
}

/// Runs the case without budgets, checks the streamed checksums against it, and times it. It is
/// resident if it can be, and else streamed by another plan.
Row check_and_measure_unbounded(const Harness& harness, const Cube& cube,
                                const Checksums& checksums) {
  Trial trial(harness, cube.text(), cube.settings());
  for (const auto& [steps, checksum] : checksums) {
    trial.advance(steps - trial.solver.loop.steps());
    Harness::check(checksum_now(trial) == checksum, "a streamed state");
  }
  const StreamReport plan =
      trial.solver.workspace.executor().report().stream.value_or(StreamReport{});
  const Index steps = Index{harness.options().repeats} * std::max(plan.steps_per_pass, 16);
  return cube.row(plan.steps_per_pass == 0 ? "resident" : "unbounded",
                  timed_updates_per_second(trial, steps), plan);
}

void measure_cube(Harness& harness, const Cube& cube) {
  const Options& options = harness.options();
  Names chosen{"auto"};
  if (find_name(options.given, "--steps") >= 0) {
    chosen.clear();
    for (const int steps : options.steps) chosen.push_back(std::to_string(steps));
  }
  Checksums checksums;
  for (const std::string& mode : options.mode) {
    for (const std::string& steps : mode == "single" ? Names{"1"} : chosen) {
      harness.add(measure_streamed(harness, cube, mode, steps, checksums));
    }
  }
  harness.add(check_and_measure_unbounded(harness, cube, checksums));
}

/// Rewords an error in terms of the command's options, since the user has not seen the case.
std::string in_terms_of_options(std::string refusal, const std::string& subject) {
  refusal = std::regex_replace(refusal, std::regex("^.*: the case"), subject);
  refusal = std::regex_replace(refusal, std::regex(R"(compute\.(\w+)_memory)"), "--$1-memory");
  return std::regex_replace(refusal, std::regex(R"(compute\.scratch)"), "--scratch");
}

}  // namespace

void stream(Harness& harness) {
  const Options& options = harness.options();
  if (std::ranges::max(options.steps) > limits::steps_per_pass) {
    fail<InputError>("--steps: a pass has at most {}", limits::steps_per_pass);
  }
  const std::vector<int> usual =
      harness.is_large() ? std::vector{2048, 8192} : std::vector{128, 256};
  for (const std::string& problem : options.problem) {
    for (const int mebibytes : given_or(options.state, usual)) {
      try {
        measure_cube(harness, Cube(options, problem, mebibytes));
      } catch (const InputError& refusal) {
        throw InputError(
            in_terms_of_options(refusal.what(), fmt::format("{} of {} MiB", problem, mebibytes)));
      }
    }
  }
}

}  // namespace hugoniot::bench
