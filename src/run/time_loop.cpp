#include "run/time_loop.hpp"

#include <algorithm>
#include <limits>

#include "analysis/source_signals.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/stopwatch.hpp"
#include "run/step_messages.hpp"
#include "stepping/diagnosis.hpp"

namespace hugoniot {
namespace {

Clock initial_clock(const Case& spec) {
  constexpr int idle_steps = 1000;
  Clock clock;
  clock.time = clock.start_time = clock.stop_time = clock.entering_time = spec.time.start;
  clock.stable_courant = spec.scheme.stable_courant;
  clock.cfl = spec.scheme.cfl * clock.stable_courant;
  if (spec.equation.water) {
    // A film on a slope has slow waves and gains speed fast. It must not fall through two cells.
    clock.result_limit = 1.3;
    // A step that multiplied its speed by more would add more energy than its fall releases.
    clock.gain_limit = 1.4;
    clock.longest = std::min(spec.equation.water->longest_step, Clock::never);
  }
  clock.flows = spec.counted_flows();
  clock.fixed_step = spec.time.step.value_or(0);
  clock.idle_step = spec.time.duration_or(0) / idle_steps;
  clock.stop_steps = spec.time.steps.value_or(std::numeric_limits<Index>::max());
  return clock;
}

/// Returns whether the initial waves are too slow to limit the step for a user's source terms.
bool starts_calm(const Case& spec, double rate) {
  const double duration = spec.time.duration_or(0);
  const EquationSpec& equation = spec.equation;
  const bool driven = (equation.has("source") && !equation.is_built_in) ||
                      !equation.added_source.empty() || !spec.point_sources.empty() ||
                      (equation.water && !equation.water->forcing().empty());
  return driven && duration > 0 &&
         rate * duration < 4 * spec.scheme.cfl * spec.scheme.stable_courant;
}

double calm_step(const Case& spec) {
  return spec.time.end ? spec.time.duration_or(0) / 100 : Clock::never;
}

}  // namespace

TimeLoop::TimeLoop(const Workspace& workspace)
    : workspace_(workspace),
      steps_(workspace),
      clock_(steps_.clock()),
      batching_(workspace.executor().make_batching()),
      recovery_(steps_),
      forcing_(workspace.spec(), analysis::search_of_source(workspace.spec())) {
  if (workspace.spec().may_step_locally()) local_.emplace(steps_, forcing_, recovery_.repairs());
}

void TimeLoop::start() {
  const Case& spec = workspace_.spec();
  clock_ = initial_clock(spec);
  replace_state([this] {
    stepper().start_maxima();
    stepper().reduce_speeds(state_after(0));
  });
  if (starts_calm(spec, clock_.rate)) clock_.longest = std::min(clock_.longest, calm_step(spec));
  if (next_step() == 0 && !clock_.out_of_steps() && !spec.time.end) {
    fail<InputError>("{}: no wave moves at first, so nothing sets the step; give 'end' or 'step'",
                     spec.time.origin);
  }
  refuse_unstable_step();
  choose_stepping({});
}

void TimeLoop::resume(const Clock& stored, const Repairs& repairs) {
  const Clock of_case = initial_clock(workspace_.spec());
  clock_ = stored;
  clock_.stable_courant = of_case.stable_courant;
  clock_.cfl = of_case.cfl;
  clock_.result_limit = of_case.result_limit;
  clock_.gain_limit = of_case.gain_limit;
  clock_.idle_step = of_case.idle_step;
  clock_.stop_steps = of_case.stop_steps;
  clock_.flows = of_case.flows;
  const bool was_calm = stored.longest < of_case.longest;
  clock_.longest =
      std::min(of_case.longest, was_calm ? calm_step(workspace_.spec()) : Clock::never);
  clock_.fix_step(of_case.fixed_step);
  recovery_.repairs() = repairs;
  reduce_speeds_of_state();
  // The stored rate may be larger, since a step also measures its cells before refluxing.
  clock_.rate = std::max(clock_.rate, stored.rate);
  refuse_unstable_step();
  choose_stepping(stored.steps_locally);
  if (stored.steps_locally && !clock_.steps_locally && !clock_.out_of_steps()) {
    warn(
        R"(the checkpoint's levels took their own steps, and now step together; time.stepping = "local" keeps them apart)");
  }
}

/// A restart keeps the stored choice, unless the case makes one.
void TimeLoop::choose_stepping(std::optional<bool> stored) {
  // Local steps have more work at level jumps, and smaller launches.
  constexpr double least_gain = 1.5;
  clock_.steps_locally = false;
  if (!local_) return;
  const std::optional<Rhythm> rhythm = local_->plan();
  const Case& spec = workspace_.spec();
  // Levels that only appear later, as in a zone that waits for a wave, cover a small part.
  const bool pays =
      rhythm && (rhythm->gain >= least_gain || rhythm->finest + 2 <= spec.domain.levels);
  clock_.steps_locally = spec.time.stepping == Time::Stepping::local || stored.value_or(pays);
}

void TimeLoop::schedule_regrid(int interval, double time) {
  clock_.since_regrid = 0;
  clock_.regrid_interval = interval;
  clock_.regrid_time = time;
}

void TimeLoop::check_mesh_by(MeshCheck check) {
  if (local_) local_->check_mesh_by(std::move(check));
}

std::vector<int> TimeLoop::work_by_level() const {
  return local_ && clock_.steps_locally ? local_->steps_by_level() : std::vector<int>{};
}

void TimeLoop::repartition(const std::function<void()>& move) {
  const double rate = clock_.rate;
  replace_state(move);
  clock_.rate = rate;
}

void TimeLoop::adopt_edited_state() {
  // The old rate may be larger, since a step also measures its cells before refluxing.
  const double before = clock_.rate < inadmissible_rate ? clock_.rate : 0;
  reduce_speeds_of_state();
  clock_.rate = std::max(clock_.rate, before);
}

void TimeLoop::refuse_unstable_step() const {
  // An inadmissible state has a message of its own.
  if (clock_.findings.is_inadmissible() || clock_.out_of_steps()) return;
  if (clock_.courant(clock_.fixed_step, clock_.rate) <= Clock::fixed_limit) return;
  fail<InputError>("{}: {}", workspace_.spec().time.origin, excess_of(clock_, clock_.rate));
}

Index TimeLoop::take_trial_steps(Index steps) {
  const Clock of_case = initial_clock(workspace_.spec());
  clock_ = {.stable_courant = of_case.stable_courant, .cfl = of_case.cfl / 2};
  clock_.time = of_case.time;
  clock_.stop_steps = steps;
  reduce_speeds_of_state();
  clock_.head_for(Clock::never);
  steps_.write_clock();
  steps_.run(steps);
  steps_.forget_updates();
  return clock_.steps;
}

void TimeLoop::reduce_speeds_of_state() {
  replace_state([this] { stepper().reduce_speeds(state_after(clock_.steps)); });
}

void TimeLoop::replace_state(const std::function<void()>& replace) {
  // The new state is treated as the result of a step of zero length.
  clock_.begin_step(0);
  clock_.status = Clock::Status::running;
  steps_.write_clock();
  replace();
  stepper().adopt(clock_.steps);
  workspace_.merge_findings();
  clock_ = workspace_.read_clock();
  clock_.rate = clock_.findings.rate;
}

void TimeLoop::check_state(std::string_view occasion) {
  if (clock_.findings.is_inadmissible() || clock_.findings.bad_ghost != nowhere) {
    reduce_speeds_of_state();
    report_inadmissible(workspace_, clock_.findings, {state_after(clock_.steps)},
                        fmt::format("at t = {:.8g}, {}{}", clock_.time, occasion,
                                    missing_series(workspace_.spec(), clock_.time)),
                        "");
  }
}

double TimeLoop::next_step() const { return clock_.longest_step(); }

Snapshot TimeLoop::snapshot_of_fluxes() const {
  Clock ahead = clock_;
  ahead.begin_step(next_step());
  ahead.status = Clock::Status::running;
  workspace_.write_clock(ahead);
  const Pool pool = stepper().input_of_fluxes(Step::after(clock_.steps));
  workspace_.write_clock(clock_);
  return {workspace_, pool, clock_.time};
}

void TimeLoop::advance(Goal goal) {
  if (goal.is_global) clock_.global_until = std::max(clock_.global_until, clock_.steps + 1);
  plan_step(goal);
  {
    const Profile::Span span = workspace_.profile().on_host("steps");
    const ScopeTimer timer(seconds_);
    if (!advance_locally(goal)) {
      if (clock_.steps_locally) goal.last_step = std::min(goal.last_step, clock_.global_until);
      if (clock_.running()) follow_forcing();
      steps_.write_clock();
      batching_->advance(steps_, goal, [this] { recovery_.recover(); });
    }
  }
  warn_if_step_is_tiny();
}

void TimeLoop::plan_step(const Goal& goal) {
  clock_.pause_time = goal.pause_time;
  clock_.forced_end = Clock::never;
  clock_.head_for(goal.stop_time);
  if (clock_.status == Clock::Status::stalled) report_stall(steps_);
  if (clock_.status == Clock::Status::unstable) {
    throw NumericalError(excess_of(clock_, clock_.rate) + fastest_cell(steps_));
  }
}

/// Takes a cycle of local steps if one is due and succeeds. Otherwise a global step is planned.
bool TimeLoop::advance_locally(const Goal& goal) {
  if (!local_ || !clock_.steps_locally || !clock_.running() || clock_.steps < clock_.global_until) {
    return false;
  }
  steps_.write_clock();
  const bool has_advanced = local_->advance();
  reduce_speeds_of_state();
  if (!has_advanced) plan_step(goal);
  return has_advanced;
}

/// Shortens the current step to resolve the forcing, and tells the clock how far it may run alone.
void TimeLoop::follow_forcing() {
  const StepBound bound = forcing_.resolving_bound(clock_.time, clock_.next_time);
  clock_.resolving_step = bound.step;
  clock_.resolved_until = bound.time.upper;
  clock_.forced_end = forcing_.end_of_step(clock_.time, clock_.next_time);
  if (workspace_.spec().scheme.is_forward_euler) clock_.briefest = forcing_.briefest();
  clock_.plan_step();
}

void TimeLoop::warn_if_step_is_tiny() {
  const Time& time = workspace_.spec().time;
  if (warned_ || !clock_.running() || time.step || time.steps || !time.end) return;
  const double steps_left = (*time.end - clock_.time) / next_step();
  if (steps_left < 1e9) return;
  warn(fmt::format("at t = {:.8g} the step is {:.3g}, which would take {:.1g} more to the end{}",
                   clock_.time, next_step(), steps_left, fastest_cell(steps_)));
  warned_ = true;
}

}  // namespace hugoniot
