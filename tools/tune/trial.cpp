#include "tools/tune/trial.hpp"

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "device/host/host.hpp"
#include "device/placement.hpp"
#include "programs/program_text.hpp"
#include "run/solver.hpp"
#include "tuned/tuned_case.hpp"

namespace hugoniot::tune {
namespace {

/// Advances to `last_step`, and returns false if the case ends first.
bool advance_to(Solver& solver, Index last_step) {
  TimeLoop& loop = solver.loop;
  const double end = solver.workspace.spec().time.end.value_or(Clock::never);
  while (loop.time() < end && !loop.clock().out_of_steps()) {
    if (loop.steps() >= last_step) return true;
    Goal goal{end, Clock::never, last_step};
    if (solver.adaptive) {
      const std::string shortage =
          solver.adaptive->is_due() ? solver.adaptive->regrid().shortage : "";
      if (!shortage.empty()) throw InputError(shortage);
      solver.adaptive->limit(goal);
    }
    loop.advance(goal);
  }
  return false;
}

Report describe(const Solver& solver) {
  const Case& spec = solver.workspace.spec();
  const OffloadReport offload =
      solver.workspace.executor().report().offload.value_or(OffloadReport{});
  const bool travels =
      offload.batch > 0 && offload.kept_patches < solver.workspace.mesh().all_patches();
  const auto of_offload = [&](Index value) { return travels ? static_cast<int>(value) : 0; };
  Report report;
  report.measurement.choice = {mpi::size(), spec.domain.patch / spec.domain.nodes,
                               Compute::flavours()[static_cast<int>(
                                   flavour_of(spec, solver.device->compiler().traversal()))],
                               of_offload(offload.batch), of_offload(offload.queues)};
  report.measurement.threads = host::threads_for(placement_of(spec.compute));
  report.patches = solver.workspace.mesh().all_patches();
  report.dim = spec.domain.dim;
  report.patch_sizes = spec.domain.patch_sizes;
  report.kernels = spec.open_flavours();
  if (spec.compute.batch) report.given.emplace_back("batch");
  if (spec.compute.queues) report.given.emplace_back("queues");
  report.is_on_host = solver.device->shares_host_memory();
  report.device = kind_of(*solver.device);
  report.file = file_for(spec).string();
  return report;
}

}  // namespace

Report run_trial(const Case& spec, std::int64_t steps, double seconds) {
  double compile_seconds = 0;
  Solver solver(spec, nullptr, compile_seconds);
  solver.loop.check_state("before the first step");
  // The first step loads kernels and touches pages.
  if (!advance_to(solver, 1)) {
    fail<InputError>("{}: the case ends within its first step, so there is nothing to tune",
                     spec.time.origin);
  }
  const Index cycle = spec.refinement ? spec.refinement->margin : 1;
  const Stopwatch watch;
  for (Index done = 0; done < steps && !mpi::any(done > 0 && watch.seconds() > seconds);) {
    done =
        std::min<Index>(done + round_up<Index>(done / 2 + 1, cycle), round_up<Index>(steps, cycle));
    if (!advance_to(solver, 1 + done)) break;
  }
  const double taken = mpi::reduced(watch.seconds(), MPI_MAX);
  Report report = describe(solver);
  report.steps = solver.loop.steps() - 1;
  report.measurement.seconds_per_step = taken / static_cast<double>(report.steps);
  return report;
}

}  // namespace hugoniot::tune
