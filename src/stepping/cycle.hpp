// The schedule of local time steps (subcycling).
//
// A *cycle* is one step of the coarsest level, in which every level reaches the same time. Its unit
// is the *tick*, the step of the finest level. A level's *period* is its step in ticks, and equals
// that of the next finer level or twice that.
#pragma once

#include <span>

#include "stepping/step.hpp"

namespace hugoniot {

struct LevelLoad {
  /// The level's patches on all ranks.
  Index patches;
  /// The longest step that its waves allow.
  double longest_step;
};

struct Rhythm {
  /// The most ticks in a cycle. A run can stop only between cycles.
  static constexpr int longest_period = 1024;

  double tick = 0;
  /// The period of each level. A level without patches has that of the nearest level with some.
  std::vector<int> periods;
  /// The levels that have patches.
  int coarsest = 0;
  int finest = 0;
  /// The patch updates of global steps, divided by those of these steps over the same time.
  double gain = 1;

  int ticks() const { return periods[coarsest]; }
};

/// Returns the longest periods that the levels allow with this tick.
Rhythm rhythm_with_tick(std::span<const LevelLoad> levels, double tick);
/// Returns the rhythm that takes the fewest patch updates. Some level's step must be finite.
Rhythm fastest_rhythm(std::span<const LevelLoad> levels);

class Cycle {
 public:
  /// The end of a level's step.
  struct Event {
    int level;
    int tick;
  };

  /// Plans up to `rhythm.ticks()` ticks, from the state `start` to `other_state(start)`.
  Cycle(Rhythm rhythm, int ticks, Pool start)
      : rhythm_(std::move(rhythm)), planned_(ticks), ticks_(ticks), start_(start) {}

  const Rhythm& rhythm() const { return rhythm_; }
  int planned_ticks() const { return planned_; }
  int ticks() const { return ticks_; }
  /// Ends the cycle early. The steps under way at that tick become shorter.
  void cut(int tick) { ticks_ = tick; }

  bool ends_at(int level, int tick) const {
    return tick % rhythm_.periods[level] == 0 || tick == ticks_;
  }

  /// The events come in the order of their ticks, and within a tick from fine to coarse.
  Event before_first() const { return {rhythm_.coarsest, 0}; }
  std::optional<Event> after(Event event) const;

  /// Returns the level's step that contains the time from `tick` to `tick + 1`.
  Step step_at(int level, int tick) const;
  Step step_of(Event event) const { return step_at(event.level, event.tick - 1); }
  /// Returns the steps that begin at the tick, from fine to coarse.
  std::vector<Step> beginning_at(int tick) const;

 private:
  LevelStep level_step(int level, int tick) const;

  Rhythm rhythm_;
  int planned_;
  int ticks_;
  Pool start_;
};

}  // namespace hugoniot
