// What a method is told of the step that it is to take.
#pragma once

#include <optional>
#include <vector>

#include "state/pools.hpp"

namespace hugoniot {

/// The pools and times of a step. With local steps, times count *ticks*, which are the steps of
/// the finest level, from the start of the cycle.
struct LevelStep {
  Pool old;
  Pool next;
  int start = 0;
  int length = 1;
  /// The length for which the step was opened. It exceeds `length` if the cycle is cut short.
  int planned = 1;

  bool is_cut() const { return length < planned; }
};

/// The memory of a rank's flux registers.
struct RegisterFile {
  char* memory = nullptr;
  Index bytes_of_one = 0;
  int count = 0;

  /// Returns a register of the first (0) or second (1) fine step within a coarse step.
  void* at(int substep, int number) const {
    return memory + (substep * count + number) * bytes_of_one;
  }
};

/// A step of all levels together, or of one level with those of its neighbours.
struct Step : LevelStep {
  int level = every_level;
  /// The step of the next coarser level that contains this one.
  std::optional<LevelStep> coarser{};
  /// The one or two steps of the next finer level within this one, if there is such a level.
  std::vector<LevelStep> finer{};
  RegisterFile registers{};

  /// Returns the global step that follows that many steps.
  static Step after(Index steps) { return {{state_after(steps), state_after(steps + 1)}}; }

  bool is_local() const { return level != every_level; }
  /// Returns whether this is the first (0) or the second (1) step within the coarser level's.
  int substep() const { return coarser && start > coarser->start ? 1 : 0; }
  /// Returns the tick at that fraction of the step.
  double tick_at(double fraction) const { return start + fraction * length; }
};

/// A state that is interpolated in time between pools; see `Blend`.
struct PoolBlend {
  struct Term {
    Pool pool;
    double weight;
  };

  Pool base;
  std::vector<Term> terms{};

  /// Returns the state at that fraction of the way from one pool to the other.
  static PoolBlend between(Pool from, Pool to, double fraction) {
    if (fraction == 0 || fraction == 1) return {fraction == 0 ? from : to};
    return {from, {{to, fraction}}};
  }

  PoolSet pools() const {
    PoolSet all{base};
    for (const Term& term : terms) all.add(term.pool);
    return all;
  }

  Blend in(const Pools& memory) const {
    Blend blend{memory.state(base)};
    blend.others[0] = blend.base;
    for (const Term& term : terms) {
      blend.others[blend.terms] = memory.state(term.pool);
      blend.weights[blend.terms++] = term.weight;
    }
    return blend;
  }
};

/// The states of a level's two neighbours at one time, from which its ghost cells are filled.
struct NeighbourStates {
  std::optional<PoolBlend> coarser{};
  std::optional<PoolBlend> finer{};

  PoolSet pools() const {
    PoolSet all;
    if (coarser) all.add(coarser->pools());
    if (finer) all.add(finer->pools());
    return all;
  }
};

/// Where a level's state is found within a cycle.
struct LevelState {
  int level;
  Pool pool;
  NeighbourStates neighbours;
};

}  // namespace hugoniot
