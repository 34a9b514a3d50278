// The steps of elastic waves on tetrahedra, at order 6.
#include <cmath>

#include "base/mpi.hpp"
#include "run/engine.hpp"
#include "tools/bench/trial.hpp"

namespace hugoniot::bench {
namespace {

constexpr Index timed_steps = 40;

void advance(Engine& engine, Index steps) {
  const Index last = engine.clock().steps + steps;
  while (engine.clock().steps < last) engine.advance({Clock::never, Clock::never, last});
}

void measure_waves(Harness& harness, int cells, const std::string& precision) {
  const Index steps = timed_steps * (harness.options().repeats + 1);
  const Case spec =
      read_benchmark(harness, bundled_case("benchmarks/seismic.toml"),
                     {fmt::format("constants.n={}", cells), fmt::format("time.steps={}", steps),
                      "compute.precision=" + precision});
  Summary summary;
  const std::unique_ptr<Engine> engine = make_engine(spec, nullptr, summary);
  const double seconds = harness.time(1, [&](int /*thread*/) { advance(*engine, timed_steps); });
  const double error = engine->statistics(true).variables[spec.exact[0].variable.column].l1;
  Harness::check(error < 0.1 * std::pow(2.0 / cells, 6) + (precision == "f32" ? 1e-5 : 0),
                 "the wave");
  engine->describe();
  const TetrahedraReport& report =
      summary.tetrahedra.value();  // NOLINT(bugprone-unchecked-optional-access)
  const double rate = static_cast<double>(report.clusters[0] * timed_steps) / seconds;
  harness.add({{"precision", precision},
               {"elements", report.clusters[0]},
               {"m_updates_per_s", rate / 1e6},
               {"nonzero_gflop_per_s", rate * report.nonzero_flops / 1e9},
               {"executed_gflop_per_s", rate * report.executed_flops / 1e9},
               {"error", error}});
}

}  // namespace

void seismic(Harness& harness) {
  const auto cells = static_cast<int>(
      std::ceil(std::cbrt(static_cast<double>(harness.size_or(100'000, 10'000)) / 6) - 1e-9));
  for (const char* precision : {"f32", "f64"}) {
    measure_waves(harness, std::max(cells, 3), precision);
  }
}

}  // namespace hugoniot::bench
