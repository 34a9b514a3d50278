#include "stepping/cycle_runner.hpp"

#include <algorithm>

#include "base/mpi.hpp"
#include "stepping/repair.hpp"

namespace hugoniot {
namespace {

/// The most steps that are queued before the host looks at the clocks.
constexpr int longest_batch = 128;

/// Returns the Courant number that a level's steps may reach as its waves speed up.
double most_courant(const Clock& clock) {
  if (clock.fixed_step > 0) return Clock::fixed_limit;
  return std::min(1.1 * clock.cfl / clock.stable_courant, Clock::fixed_limit);
}

}  // namespace

CycleRunner::CycleRunner(const StepQueue& steps)
    : steps_(steps),
      workspace_(steps.workspace()),
      finish_level_step_(workspace_.kernel<LevelVerdictArguments>("finish_level_step")),
      registers_(workspace_.device()),
      clocks_(workspace_.spec().domain.levels + 1) {}

std::vector<double> CycleRunner::find_rates() {
  Clock standing = steps_.clock();
  standing.begin_step(0);
  std::ranges::fill(clocks_, standing);
  resume_clocks();
  for (int level = 0; level <= workspace_.mesh().grid().finest_in_use; ++level) {
    steps_.stepper().find_rate(state_after(standing.steps), level);
  }
  read_clocks();
  std::vector<double> rates;
  rates.reserve(clocks_.size());
  for (const Clock& clock : clocks_) rates.push_back(clock.findings.rate);
  mpi::reduce(rates, MPI_MAX);
  return rates;
}

CycleRunner::Outcome CycleRunner::run(Cycle& cycle, double end_time, const MeshCheck& check) {
  cycle_ = &cycle;
  end_time_ = end_time;
  tick_length_ = (end_time - steps_.clock().time) / cycle.ticks();
  registers_.fit(workspace_.mesh().all_register_bytes());
  StepObserver* observer = steps_.observer();
  const int most =
      std::min(observer != nullptr ? observer->begin_cycle() : longest_batch, longest_batch);
  const int check_every = check ? steps_.clock().regrid_interval : 0;
  start_clocks();
  Outcome outcome;
  for (Event last = cycle.before_first(); cycle.after(last);) {
    const Index before = accepted_steps();
    const std::vector<Event> events = queue_after(last, most, check_every);
    const std::span<const Event> done = await(events, before, outcome);
    if (outcome.failed) return outcome;
    last = done.back();
    const bool is_too_fast = clocks_[last.level].status == Clock::Status::unstable;
    const bool is_checked = check_every > 0 && last.tick % check_every == 0 &&
                            last.tick < cycle.ticks() && is_last_of_tick(last);
    resume_clocks();
    if (is_too_fast || (is_checked && check(states_at(last.tick), time_at(last.tick)))) {
      cut(last.tick);
    }
  }
  gather_result();
  outcome.end_time = time_at(cycle.ticks());
  return outcome;
}

/// Waits for queued steps, repairs the one that may have halted them, and returns those accepted.
std::span<const Cycle::Event> CycleRunner::await(std::span<const Event> events,
                                                 Index accepted_before, Outcome& outcome) {
  read_clocks();
  auto count = static_cast<int>(accepted_steps() - accepted_before);
  if (count < std::ssize(events) &&
      clocks_[events[count].level].status == Clock::Status::rejected) {
    if (!repair(events[count], count)) {
      outcome.failed = cycle_->step_of(events[count]);
      return {};
    }
    ++outcome.repairs;
    ++count;
  }
  if (steps_.observer() != nullptr) {
    std::vector<int> levels(count);
    std::ranges::transform(events.first(count), levels.begin(), &Event::level);
    steps_.observer()->fetch_rows(levels);
  }
  return events.first(count);
}

double CycleRunner::time_at(int tick) const {
  return tick == cycle_->planned_ticks() ? end_time_ : steps_.clock().time + length_of(tick);
}

Step CycleRunner::with_registers(Step step) const {
  const Mesh& mesh = workspace_.mesh();
  step.registers = {static_cast<char*>(registers_.data()), mesh.register_bytes(),
                    mesh.stencil().flux_registers};
  return step;
}

void CycleRunner::start_clocks() {
  for (int level = 0; Clock & clock : clocks_) {
    const int period = cycle_->rhythm().periods[level++];
    const int first = std::min(period, cycle_->ticks());
    clock = steps_.clock();
    clock.steps = 0;
    clock.largest_courant = 0;
    std::ranges::fill(clock.entered, 0);
    clock.rate /= period;
    clock.begin_step(length_of(first));
    clock.next_time = time_at(first);
  }
  resume_clocks();
}

void CycleRunner::resume_clocks() {
  for (Clock& clock : clocks_) clock.status = Clock::Status::running;
  workspace_.write_clocks(clocks_, 0);
}

void CycleRunner::read_clocks() {
  std::ranges::copy(workspace_.read_clocks(0, static_cast<int>(clocks_.size())), clocks_.begin());
  workspace_.profile().collect();
}

Index CycleRunner::accepted_steps() const {
  Index sum = 0;
  for (const Clock& clock : clocks_) sum += clock.steps;
  return sum;
}

/// Queues steps up to the next check of the mesh. Those after one that halts the clocks do nothing.
std::vector<Cycle::Event> CycleRunner::queue_after(Event last, int most, int check_every) const {
  std::vector<Event> events;
  for (auto event = cycle_->after(last); event && std::ssize(events) < most;
       event = cycle_->after(*event)) {
    if (event->level == cycle_->rhythm().finest) {
      std::vector<Step> beginning = cycle_->beginning_at(event->tick - 1);
      for (Step& step : beginning) step = with_registers(std::move(step));
      steps_.stepper().open(beginning);
    }
    steps_.stepper().take(with_registers(cycle_->step_of(*event)));
    queue_verdict(*event, static_cast<int>(events.size()));
    events.push_back(*event);
    if (check_every > 0 && event->tick % check_every == 0 && is_last_of_tick(*event)) break;
  }
  return events;
}

void CycleRunner::queue_verdict(Event event, int row) const {
  if (steps_.observer() != nullptr) steps_.observer()->record(cycle_->step_of(event), row);
  workspace_.merge_findings(event.level);
  const Clock& of_run = steps_.clock();
  const int period = cycle_->rhythm().periods[event.level];
  const int next = std::min(period, cycle_->ticks() - event.tick);
  workspace_.queue().launch(
      finish_level_step_, 1,
      {workspace_.clock_of(0), static_cast<int>(clocks_.size()), event.level, length_of(next),
       time_at(event.tick + next), of_run.rate / period, most_courant(of_run)});
}

bool CycleRunner::repair(Event event, int row) {
  const Step step = with_registers(cycle_->step_of(event));
  Clock& clock = clocks_[event.level];
  const Findings& found = clock.findings;
  return found.is_inadmissible() && found.bad_ghost == nowhere && found.needs_global_step == 0 &&
         steps_.stepper().begin_repair(step) &&
         repair_in_rounds(
             steps_.stepper(), step, clock, [&] { resume_clocks(); },
             [&] {
               queue_verdict(event, row);
               read_clocks();
             });
}

bool CycleRunner::is_last_of_tick(Event event) const {
  const std::optional<Event> next = cycle_->after(event);
  return !next || next->tick > event.tick;
}

/// Returns the states of the levels whose steps have ended at the tick.
std::vector<LevelState> CycleRunner::states_at(int tick) const {
  std::vector<LevelState> states;
  for (const Step& step : cycle_->beginning_at(tick)) {
    LevelState& state = states.emplace_back(LevelState{step.level, step.old, {}});
    if (step.coarser) state.neighbours.coarser = steps_.stepper().predict(*step.coarser, tick);
    if (!step.finer.empty()) state.neighbours.finer = steps_.stepper().predict(step.finer[0], tick);
  }
  return states;
}

/// Shortens the steps under way. What their openings have found holds for the planned length.
void CycleRunner::cut(int tick) {
  for (int level = cycle_->rhythm().coarsest; !cycle_->ends_at(level, tick); ++level) {
    clocks_[level].begin_step(length_of(tick % cycle_->rhythm().periods[level]));
    clocks_[level].next_time = time_at(tick);
  }
  cycle_->cut(tick);
  resume_clocks();
}

/// A cut leaves some levels in the interim state.
void CycleRunner::gather_result() const {
  const Pool result = state_after(steps_.clock().steps + 1);
  for (int level = cycle_->rhythm().coarsest; level <= cycle_->rhythm().finest; ++level) {
    const Pool last = cycle_->step_of({level, cycle_->ticks()}).next;
    if (last == result) continue;
    Stage copy = blending({last}, result);
    copy.access.level = level;
    workspace_.executor().run(copy);
  }
}

}  // namespace hugoniot
