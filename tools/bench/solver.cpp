// The benchmarks of the solver itself, on the case benchmarks/euler_3d.toml.
#include <algorithm>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "io/roofline_plot.hpp"
#include "methods/fv/fv.hpp"
#include "methods/fv/sweeper.hpp"
#include "programs/host_program.hpp"
#include "tools/bench/trial.hpp"

namespace hugoniot::bench {
namespace {

Trial euler_trial(const Harness& harness, Names settings) {
  settings.emplace_back("compute.residency=resident");
  return {harness, bundled_case("benchmarks/euler_3d.toml"), settings};
}

/// A thread's share of the first step's sweep, on a queue of its own.
struct Launcher {
  Launcher(const Solver& solver, int number, int count)
      : queue(solver.device->make_queue()), sweeper(solver.workspace, *queue) {
    const Workspace& workspace = solver.workspace;
    const Share share = Share::of(std::ssize(workspace.mesh().patches()), number, count);
    StageArguments stage{};
    workspace.executor().visit({}, [&](const Part& whole) {
      constexpr Pool old = state_after(0);
      stage =
          stage_arguments(whole, whole.tables.patches, {old, old, other_state(old)}, 0, 1, true);
    });
    stage.context.patches += share.first;
    sweeper.fit(share.count);
    launch = queue->prepare(
        [this, stage, share] { sweeper.sweep(Sweeper::Role::last, stage, share.count); });
  }

  std::unique_ptr<Queue> queue;
  Sweeper sweeper;
  std::function<void()> launch;
};

/// Returns this rank's patches after one step, which is checked for conservation.
std::vector<double> first_step(Trial trial) {
  trial.note_totals();
  trial.advance(1);
  trial.check_totals();
  const Mesh& mesh = trial.solver.workspace.mesh();
  std::vector<double> values(mesh.patches().size() * mesh.record_bytes() / sizeof(double));
  trial.solver.loop.snapshot().copy_patches(0, std::ssize(mesh.patches()), values.data());
  return values;
}

/// Returns the seconds of a sweep, and checks that it gives the expected values.
double time_sweep(const Harness& harness, const Solver& solver, int threads,
                  const std::vector<double>& expected) {
  const Workspace& workspace = solver.workspace;
  Clock clock;
  clock.begin_step(solver.loop.next_step());
  workspace.write_clock(clock);
  double* result = nullptr;
  workspace.executor().visit(
      {}, [&](const Part& whole) { result = static_cast<double*>(whole.pools[state_after(1)]); });
  workspace.queue().clear(result, expected.size() * sizeof(double));
  workspace.queue().finish();
  std::vector<std::unique_ptr<Launcher>> launchers(threads);
  for (int n = 0; n < threads; ++n) launchers[n] = std::make_unique<Launcher>(solver, n, threads);
  const double seconds = harness.time(threads, [&](int n) {
    launchers[n]->launch();
    launchers[n]->queue->finish();
  });
  // The check is not bitwise, since GCC's code for a GPU rounds differently in each flavour.
  const auto value = [&](Index i) { return expected[i]; };
  Harness::check(holds(workspace.queue(), result, {0, std::ssize(expected)}, value, 1e-13),
                 "the sweep's result");
  return seconds;
}

void measure_flavours(Harness& harness, int patch, int patches) {
  const auto settings = [&](const std::string& flavour) {
    return Names{"scheme.order=1", "scheme.riemann=rusanov", "compute.kernel=" + flavour,
                 fmt::format("domain.patch={}", patch),
                 fmt::format("domain.cells=[{0}, {0}, {1}]", patch, Index{patch} * patches)};
  };
  const std::vector<double> expected = first_step(euler_trial(harness, settings("fused")));
  for (const std::string& flavour : harness.options().kernel) {
    const Trial trial = euler_trial(harness, settings(flavour));
    for (const int threads : harness.options().launchers) {
      const double seconds = time_sweep(harness, trial.solver, threads, expected);
      harness.add({{"patch", patch},
                   {"patches", patches},
                   {"kernel", flavour},
                   {"launchers", threads},
                   {"ns_per_update", seconds / trial.cells() * 1e9},
                   {"m_updates_per_s", trial.cells() / seconds / 1e6}});
    }
  }
}

/// Returns the floating-point operations of a step, for each cell.
double count_flops(const Case& spec) {
  const HostProgram counters(counting_program(spec));
  Index flops = 0;  // NOLINT(misc-const-correctness): the kernels add to it
  for (int stage = 0; stage < spec.scheme.stages; ++stage) {
    counters.call(spec.scheme.order == 2 && stage == 0 ? "predictor" : "last_stage", &flops);
  }
  return static_cast<double>(flops);
}

/// Returns the bytes that a step moves for each cell. Each stage reads its input and writes its
/// output, and those after the first also read the old state.
double count_bytes(const Case& spec) {
  return (3 * spec.scheme.stages - 1) * spec.equation.variables.unknown_count() *
         spec.compute.real_bytes();
}

}  // namespace

void rusanov(Harness& harness) {
  for (const int patch : given_or(harness.options().patch, {8, 16})) {
    const int most = std::max((harness.is_large() ? 1 << 24 : 1 << 20) / patch / patch / patch, 1);
    for (const int patches : given_or(harness.options().patches, {divide_up(most, 64), most})) {
      measure_flavours(harness, patch, patches);
    }
  }
}

void roofline(Harness& harness) {
  const Index edge = harness.size_or(256, 96);
  if (edge % 16 != 0) {
    fail<InputError>("--size {} is not a multiple of 16, the patches' edge", edge);
  }
  Roofline plot{triad_bytes_per_second(harness, harness.is_large() ? 1 << 27 : 1 << 24),
                peak_flops(harness),
                {}};
  for (const auto& [order, riemann] :
       {std::pair{1, "rusanov"}, {1, "hllc"}, {2, "hllc"}, {5, "hllc"}}) {
    Trial trial = euler_trial(
        harness, {fmt::format("constants.n={}", edge), fmt::format("scheme.order={}", order),
                  fmt::format("scheme.riemann={}", riemann)});
    trial.note_totals();
    const int steps = harness.is_large() ? 16 : 2;
    const double speed =
        steps * trial.cells() / harness.time(1, [&](int) { trial.advance(steps); });
    trial.check_totals();
    const double flops = count_flops(trial.spec);
    const double intensity = flops / count_bytes(trial.spec);
    const double ceiling = plot.ceiling_at(intensity);
    plot.marks.push_back({fmt::format("order {}, {}", order, riemann), intensity, flops * speed});
    harness.add({{"kernel", plot.marks.back().label},
                 {"m_updates_per_s", speed / 1e6},
                 {"flops_per_update", flops},
                 {"bytes_per_update", count_bytes(trial.spec)},
                 {"gflops", flops * speed / 1e9},
                 {"of_ceiling", flops * speed / ceiling},
                 {"triad_gb_per_s", plot.bytes_per_second / 1e9},
                 {"peak_gflops", plot.flops / 1e9}});
  }
  mpi::on_root([&] {
    roofline_plot(harness.only_worker().device->description(), plot)
        .save_png(harness.options().picture);
  });
}

}  // namespace hugoniot::bench
