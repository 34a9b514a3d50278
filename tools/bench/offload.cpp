// Measures the gains from aggregating patches, packing them and overlapping their transfers. It
// uses the solver's own pipeline, at order 1 with nothing kept on the device.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/mpi.hpp"
#include "methods/fv/fv_stepper.hpp"
#include "tools/bench/trial.hpp"

namespace hugoniot::bench {
namespace {

struct Mode {
  const char* name;
  int mantissa_bits;
  bool aggregates;
  bool overlaps;
};

constexpr std::array modes{
    Mode{"baseline", 52, false, false},   Mode{"packing", 20, false, false},
    Mode{"aggregation", 52, true, false}, Mode{"both", 20, true, false},
    Mode{"overlap", 52, true, true},      Mode{"both+overlap", 20, true, true}};

struct Problem {
  std::string equation;
  int dim;
  int patch;
  int patches;

  /// Returns the cell counts of a box that is as near a cube as the number of patches allows.
  std::vector<Index> cells() const {
    std::vector<Index> counts;
    for (int left = patches, axes = dim; axes > 0; --axes) {
      auto along = static_cast<int>(std::lround(std::pow(left, 1.0 / axes)));
      while (left % along != 0) --along;
      counts.push_back(Index{along} * patch);
      left /= along;
    }
    return counts;
  }

  std::string text() const {
    const std::map<std::string, const char*> data{
        {"euler", "[initial]\ndensity = '1 + wave'\npressure = '1 - wave'"},
        {"acoustic",
         "[fields]\ndensity = '1 + wave'\nsound_speed = 1\n[initial]\npressure = 'wave'"},
        {"elastic", "[fields]\ndensity = '1 + wave'\np_speed = 2\ns_speed = 1\n[initial]"}};
    return fmt::format(
        "definitions.wave = '0.2 * sin(2 * pi * (x + 2 * y))'\nequation.name = '{}'\n"
        "domain = {{ lower = [{}], upper = [{}], cells = [{}], patch = {} }}\n"
        "scheme = {{ order = 1, riemann = 'rusanov' }}\nboundary.all = 'periodic'\n"
        "{}\nvelocity_x = 'wave'\n",
        equation, fmt::join(std::vector(dim, 0), ", "), fmt::join(std::vector(dim, 1), ", "),
        fmt::join(cells(), ", "), patch, data.at(equation));
  }
};

Bits checksum_of(const Trial& trial, Index steps) {
  return Snapshot(trial.solver.workspace, state_after(steps), 0).statistics(false).checksum;
}

Bits resident_step(const Harness& harness, const Problem& problem, int bits) {
  Trial trial(harness, problem.text(),
              {"compute.residency=resident", fmt::format("compute.mantissa_bits={}", bits)});
  trial.advance(1);
  return checksum_of(trial, 1);
}

Names settings_for(const Mode& mode, const Problem& problem) {
  // Overlap uses four batches for each queue, but none so small that its launches would cost more
  // than its transfers.
  const double patch_bytes = 32 * std::pow(problem.patch, problem.dim);
  const double in_turns =
      std::clamp(problem.patches / 16.0, 0x1p18 / patch_bytes, 0x1p23 / patch_bytes);
  const double batch = mode.overlaps ? in_turns : mode.aggregates ? 0x1p28 / patch_bytes : 1;
  return {"compute.residency=offload", "compute.keep_on_device=false",
          fmt::format("compute.mantissa_bits={}", mode.mantissa_bits),
          fmt::format("compute.batch={}", std::clamp(static_cast<int>(batch), 1, problem.patches)),
          fmt::format("compute.queues={}", mode.overlaps ? 4 : 1)};
}

/// Takes every patch to the device and back. Real steps in between would need deeper halos, so the
/// first is repeated, which costs the same and leaves a result that can be checked.
void round_trip(const Workspace& workspace, int steps) {
  constexpr Pool old = state_after(0);
  constexpr Pool next = state_after(1);
  const auto sweeps = [&](const Part& part) {
    const StageArguments stage =
        stage_arguments(part, part.tables.patches, {old, old, next}, 0, 1, true);
    for (int step = 0; step < steps; ++step) {
      method_kernels<FvKernels>(part).sweeper.sweep(Sweeper::Role::last, stage, part.patch_count());
    }
  };
  workspace.executor().run({{{}, {old}, {next}}, {{next, 1, 1}}, sweeps});
}

struct Measured {
  double seconds;
  Index batch;
  double bytes_to_device;
  double bytes_to_host;
};

Measured measure(const Harness& harness, const Trial& trial, int steps, Bits expected) {
  const Workspace& workspace = trial.solver.workspace;
  Clock clock;
  clock.begin_step(trial.solver.loop.next_step());
  workspace.write_clock(clock);
  const auto report = [&] {
    return workspace.executor().report().offload.value_or(OffloadReport{});
  };
  const OffloadReport before = report();
  const double seconds = harness.time(1, [&](int /*thread*/) { round_trip(workspace, steps); });
  const OffloadReport after = report();
  Harness::check(checksum_of(trial, 1) == expected, "the offloaded step");
  const auto per_trip = [&](Index bytes) {
    return static_cast<double>(bytes) / (harness.options().repeats + 1);
  };
  return {seconds, after.batch, per_trip(after.bytes_to_device - before.bytes_to_device),
          per_trip(after.bytes_to_host - before.bytes_to_host)};
}

void measure_modes(Harness& harness, const Problem& problem) {
  std::map<int, Bits> expected;
  std::map<int, double> of_baseline;
  for (const Mode& mode : modes) {
    const int bits = mode.mantissa_bits;
    if (!expected.contains(bits)) expected[bits] = resident_step(harness, problem, bits);
    const Trial trial(harness, problem.text(), settings_for(mode, problem));
    for (const int steps : harness.options().steps) {
      const Measured found = measure(harness, trial, steps, expected[bits]);
      harness.add({{"equation", problem.equation},
                   {"dimension", problem.dim},
                   {"patch", problem.patch},
                   {"patches", problem.patches},
                   {"steps", steps},
                   {"mode", mode.name},
                   {"batch", found.batch},
                   {"ns_per_update", found.seconds / steps / trial.cells() * 1e9},
                   {"over_baseline",
                    of_baseline.try_emplace(steps, found.seconds).first->second / found.seconds},
                   {"to_device_gb_per_s", found.bytes_to_device / found.seconds / 1e9},
                   {"to_host_gb_per_s", found.bytes_to_host / found.seconds / 1e9}});
    }
  }
}

}  // namespace

void offload(Harness& harness) {
  const Options& options = harness.options();
  for (const std::string& equation : options.equation) {
    for (const int dim : options.dimension) {
      for (const int patch : given_or(options.patch, {4, 8, 16, 32, 36})) {
        for (const int patches :
             given_or(options.patches, {(harness.is_large() ? 2048 : 512) / (dim > 2 ? 8 : 1)})) {
          measure_modes(harness, {equation, dim, patch, patches});
        }
      }
    }
  }
}

}  // namespace hugoniot::bench
