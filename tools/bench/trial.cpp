#include "tools/bench/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/analysis.hpp"
#include "base/agreement.hpp"
#include "base/embedded.hpp"
#include "case/read_case.hpp"

namespace hugoniot::bench {

Case read_benchmark(const Harness& harness, std::string_view text, Names settings) {
  const Compute& compute = harness.options().compute;
  settings.insert(settings.begin(),
                  {"compute.device=" + harness.only_worker().device->back_end(),
                   "compute.device_type=" + compute.device_type,
                   "compute.temporaries=" + compute.temporaries, "time.steps=1000000"});
  if (compute.device_number) {
    settings.push_back(fmt::format("compute.device_number={}", *compute.device_number));
  }
  const CaseSource source{.keywords = std::string(text), .settings = settings};
  Case spec;
  mpi::together([&] { spec = analysed_case(source); });
  return spec;
}

std::string_view bundled_case(std::string_view path) {
  return std::ranges::find(embedded_files(), path, &EmbeddedFile::path)->text;
}

Trial::Trial(const Harness& harness, std::string_view case_text, const Names& settings)
    : spec(read_benchmark(harness, case_text, settings)), solver(spec, nullptr, compile_seconds) {}

void Trial::advance(Index steps) {
  const Index last = solver.loop.steps() + steps;
  while (solver.loop.steps() < last) solver.loop.advance({Clock::never, Clock::never, last});
}

void Trial::check_totals() const {
  const std::vector<double> now = solver.loop.snapshot().totals();
  const double scale = std::ranges::max(now);
  const auto is_kept = [scale](double a, double b) { return std::abs(a - b) <= 1e-12 * scale; };
  Harness::check(std::ranges::equal(totals, now, is_kept), "a conserved total");
}

}  // namespace hugoniot::bench
