#include "out_of_core/stream/passes.hpp"

#include "base/mpi.hpp"

namespace hugoniot::stream {
namespace {

/// The held step, as a fraction of the step that the waves allow at the start of a pass.
constexpr double held_share = 0.9;
/// If the waves still outgrow the step after this many tries, the run goes on in single steps.
constexpr int most_tries = 8;

/// Returns the clock at the start of each step, assuming that the rate stays constant.
std::vector<Clock> plan_steps(Clock clock, Index count, double rate) {
  if (clock.fixed_step == 0 && rate > 0 && count > 1) {
    clock.rate = rate;
    clock.longest = std::min(clock.longest, held_share * clock.cfl / rate);
    clock.plan_step();
  }
  std::vector<Clock> clocks;
  while (std::ssize(clocks) < count && clock.running()) {
    clocks.push_back(clock);
    clock.findings.rate = clock.rate;
    clock.finish_step();
  }
  return clocks;
}

struct Verdict {
  /// The clock after the accepted steps.
  Clock clock;
  /// The rate that the next step met if it was too long, or else 0.
  double outgrown_by = 0;
};

Verdict judge(Clock clock, const std::vector<Clock>& steps) {
  for (const Clock& taken : steps) {
    if (clock.status == Clock::Status::unstable) return {clock};
    if (clock.fixed_step == 0 && taken.step * clock.rate > 1 + 1e-9) return {clock, clock.rate};
    Clock after = clock;
    after.step = taken.step;
    after.next_time = taken.next_time;
    after.findings = taken.findings;
    after.status = Clock::Status::running;
    after.finish_step();
    if (after.status == Clock::Status::rejected) {
      const Findings& found = taken.findings;
      const bool is_broken = found.rate >= inadmissible_rate || found.bad_ghost != nowhere;
      return {clock,
              is_broken || clock.fixed_step > 0 ? 0 : std::max(found.rate, found.inflow_rate)};
    }
    clock = after;
  }
  return {clock};
}

void merge_findings(const Workspace& workspace, std::vector<Clock>& clocks) {
  std::vector<double> all;
  for (const Clock& clock : clocks) {
    const Findings& found = clock.findings;
    all.insert(all.end(), {found.rate, found.inflow_rate, found.bad_ghost != nowhere ? 1.0 : 0.0});
  }
  const Profile::Span span = workspace.profile().on_host("wait for the reduction");
  mpi::reduce(all, MPI_MAX);
  workspace.sum_entered(clocks);
  for (std::size_t n = 0; n < clocks.size(); ++n) {
    Findings& found = clocks[n].findings;
    found.rate = all[3 * n];
    found.inflow_rate = all[3 * n + 1];
    found.bad_ghost = all[3 * n + 2] > 0 ? elsewhere : nowhere;
  }
}

}  // namespace

void Passes::advance(StepQueue& steps, const Goal& goal, const std::function<void()>& recover) {
  const Index before = steps.clock().steps;
  const bool is_untroubled = take(steps, std::min(most_, goal.last_step - before));
  steps.count_updates(before);
  most_ = is_untroubled ? std::min(2 * most_, streamed_.steps_at_once()) : 1;
  steps.write_clock();
  if (is_untroubled || !steps.clock().running()) return;
  steps.run(1);
  if (!steps.is_rejected()) return;
  recover();
  // Repairs tend to recur, so no pass is tried until a single step is accepted.
  most_ = 0;
}

bool Passes::take(StepQueue& steps, Index count) const {
  Clock& clock = steps.clock();
  StepObserver* observer = steps.observer();
  bool is_untroubled = true;
  double rate = clock.rate;
  for (int tries = 0; tries < most_tries; ++tries) {
    Pass pass{
        plan_steps(clock, count, rate),
        {steps.stepper().whole_step(Step::after(0)), steps.stepper().whole_step(Step::after(1))},
        {}};
    if (pass.clocks.empty()) break;
    if (observer != nullptr) pass.watched = observer->positions();
    streamed_.run_pass(pass);
    merge_findings(steps.workspace(), pass.clocks);
    const Verdict verdict = judge(clock, pass.clocks);
    const Index standing = verdict.clock.steps - clock.steps;
    if (standing == std::ssize(pass.clocks)) {
      streamed_.keep(pass);
      for (int step = 0; observer != nullptr && step < standing; ++step) {
        steps.workspace().write_clock(pass.clocks[step]);
        observer->record(streamed_.watched_in(step));
      }
      clock = verdict.clock;
      return is_untroubled;
    }
    if (verdict.outgrown_by > 0 && standing > 0) {
      rate = std::max(verdict.outgrown_by, rate);
    } else {
      count = standing;
      is_untroubled = false;
    }
  }
  return false;
}

}  // namespace hugoniot::stream
