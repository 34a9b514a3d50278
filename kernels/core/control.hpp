// The kernels that decide whether a step is accepted.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/numerics/step_limit.hpp"

namespace hugoniot {

/// Accepts or rejects the current step. It is launched with one item.
struct FinishStep : EachItem<FinishStep, Clock*> {
  static void apply(Clock* clock, Index /*item*/) {
    if (clock->running()) clock->finish_step();
  }
};

/// Accepts or rejects a level's step, and begins its next. If it is rejected, or the next would be
/// too long for the waves, all levels halt. It is launched with one item.
struct FinishLevelStep : EachItem<FinishLevelStep, LevelVerdictArguments> {
  static void apply(const LevelVerdictArguments& arguments, Index /*item*/) {
    Clock& clock = arguments.clocks[arguments.level];
    if (!clock.running()) return;
    if (!clock.may_accept()) return halt(arguments, Clock::Status::rejected);
    clock.accept();
    clock.rate = max(clock.rate, arguments.planned_rate);
    clock.begin_step(arguments.next_step);
    clock.next_time = arguments.next_time;
    clock.status = Clock::Status::running;
    if (clock.courant(clock.step, clock.rate) > arguments.most_courant) {
      halt(arguments, Clock::Status::unstable);
    }
  }

  static void halt(const LevelVerdictArguments& arguments, Clock::Status reason) {
    for (int level = 0; level < arguments.count; ++level) {
      arguments.clocks[level].status = level == arguments.level ? reason : Clock::Status::arrived;
    }
  }
};

/// Finds the rate of a state with all terms of the equation, and which cells are bad. An item is a
/// patch.
template <class Layout>
struct ReduceSpeeds {
  using Arguments = SpeedArguments;
  static constexpr Shape shape{.threads = dialect::cell_items.threads};
  /// The number of cells that a thread takes at a time.
  static constexpr int lanes = shape.threads == 1 ? Layout::edge : 1;

  static void run(const SpeedArguments& arguments, const Group& group) {
    const Context& context = arguments.context;
    Clock& clock = *context.clock;
    if (arguments.queued && !clock.running()) return;
    const Patch& patch = context.patches[group.index];
    const Clip<Layout> clip(context, patch);
    if (clip.is_empty() || !clip.reports()) return;
    if (arguments.is_for_solid && !Layout::meets_solid(context.grid, patch)) return;
    const StepLimit<typename Layout::Physics> limit{
        context.parameters,
        context.grid,
        patch,
        clock.next_time,
        clock.idle_step > 0 ? clock.cfl / clock.idle_step : 0,
        clock.stable_courant,
        clock.fixed_step > 0};
    const auto state = Layout::view(arguments.state) + patch.start;
    double largest = 0;
    for (int first = group.thread * lanes; first < Layout::cells; first += shape.threads * lanes) {
      const Coordinates at = Layout::coordinates(first);
      if (!clip.has(1, at[1]) || !clip.has(2, at[2])) continue;
      double rates[lanes];
      HUGONIOT_INDEPENDENT
      for (int i = 0; i < lanes; ++i) {
        const Coordinates cell{at[0] + i, at[1], at[2]};
        rates[i] = limit.rate(state.load(first + i), Layout::geometry(limit.grid, patch, cell),
                              Layout::centre(limit.grid, patch, cell));
      }
      for (int i = 0; i < lanes; ++i) {
        if (!clip.has(0, at[0] + i)) continue;
        largest = max(largest, rates[i]);
        if (rates[i] < arguments.bad_rate) continue;
        report(arguments, Index{patch.number} * Layout::cells + first + i, patch.start + first + i);
      }
    }
    dialect::atomic_max(&clock.findings.rate, largest);
  }

  static void report(const SpeedArguments& arguments, Index item, Address position) {
    Findings& findings = arguments.context.clock->findings;
    dialect::atomic_min(&findings.bad_cell, item);
    if (arguments.marks == nullptr) return;
    unsigned char& mark = arguments.marks[Layout::cell_number(position)];
    if (mark == 0) dialect::atomic_max(&findings.newly_marked, Bits{1});
    mark = 1;
  }
};

}  // namespace hugoniot
