#include "stepping/cycle.hpp"

#include <algorithm>
#include <cmath>

namespace hugoniot {
namespace {

/// Returns the longest step of each level that no coarser level undercuts.
std::vector<double> usable_steps(std::span<const LevelLoad> levels) {
  std::vector<double> steps;
  double least = HUGE_VAL;
  for (const LevelLoad& level : levels) {
    if (level.patches > 0) least = std::min(least, level.longest_step);
    steps.push_back(least);
  }
  return steps;
}

}  // namespace

Rhythm rhythm_with_tick(std::span<const LevelLoad> levels, double tick) {
  const std::vector<double> usable = usable_steps(levels);
  Rhythm rhythm{tick, std::vector<int>(levels.size(), 1), 0, static_cast<int>(levels.size()) - 1};
  while (levels[rhythm.coarsest].patches == 0) ++rhythm.coarsest;
  while (levels[rhythm.finest].patches == 0) --rhythm.finest;
  for (int level = rhythm.finest - 1; level >= 0; --level) {
    const int finer = rhythm.periods[level + 1];
    const bool doubles = level >= rhythm.coarsest && finer < Rhythm::longest_period &&
                         2 * finer * tick <= usable[level];
    rhythm.periods[level] = doubles ? 2 * finer : finer;
  }
  double global = 0;
  double local = 0;
  for (int level = rhythm.coarsest; level <= rhythm.finest; ++level) {
    global += static_cast<double>(levels[level].patches) / std::max(usable.back(), tick);
    local += static_cast<double>(levels[level].patches) / (rhythm.periods[level] * tick);
  }
  rhythm.gain = global / local;
  return rhythm;
}

/// In the best rhythm some level takes its longest step, or else the tick could grow.
Rhythm fastest_rhythm(std::span<const LevelLoad> levels) {
  const std::vector<double> usable = usable_steps(levels);
  Rhythm best = rhythm_with_tick(levels, usable.back());
  for (double tick : usable) {
    if (std::isinf(tick)) continue;
    while (tick > usable.back()) tick /= 2;
    if (Rhythm other = rhythm_with_tick(levels, tick); other.gain > best.gain) {
      best = std::move(other);
    }
  }
  return best;
}

std::optional<Cycle::Event> Cycle::after(Event event) const {
  if (event.level > rhythm_.coarsest && ends_at(event.level - 1, event.tick)) {
    return Event{event.level - 1, event.tick};
  }
  if (event.tick == ticks_) return {};
  return Event{rhythm_.finest, event.tick + 1};
}

/// The pools alternate so that the last planned step writes the cycle's result.
LevelStep Cycle::level_step(int level, int tick) const {
  const int period = rhythm_.periods[level];
  const auto state_after = [&](int steps) {
    if (steps == 0) return start_;
    return (divide_up(planned_, period) - steps) % 2 == 0 ? other_state(start_) : interim_state;
  };
  const int number = tick / period;
  const int start = number * period;
  return {state_after(number), state_after(number + 1), start, std::min(period, ticks_ - start),
          std::min(period, planned_ - start)};
}

Step Cycle::step_at(int level, int tick) const {
  Step step{level_step(level, tick), level};
  if (level > rhythm_.coarsest) step.coarser = level_step(level - 1, tick);
  for (int at = step.start; level < rhythm_.finest && at < step.start + step.length;) {
    at += step.finer.emplace_back(level_step(level + 1, at)).length;
  }
  return step;
}

std::vector<Step> Cycle::beginning_at(int tick) const {
  std::vector<Step> steps;
  for (int level = rhythm_.finest; level >= rhythm_.coarsest && ends_at(level, tick); --level) {
    steps.push_back(step_at(level, tick));
  }
  return steps;
}

}  // namespace hugoniot
