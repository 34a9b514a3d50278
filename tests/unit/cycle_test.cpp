#include "stepping/cycle.hpp"

#include <gtest/gtest.h>

#include <random>

#include "methods/lines/runge_kutta.hpp"

namespace hugoniot {
namespace {

std::vector<LevelLoad> random_levels(std::mt19937& random) {
  std::vector<LevelLoad> levels(2 + random() % 14);
  double step = 1;
  for (LevelLoad& level : levels) {
    step *= std::uniform_real_distribution(0.3, 1.2)(random);
    level = {static_cast<Index>(1 + random() % 1000), step};
  }
  if (random() % 2 == 0) levels.front().patches = 0;
  return levels;
}

TEST(Rhythm, NoLevelExceedsItsStepAndTheWorkIsNoMoreThanGlobal) {
  std::mt19937 random(1);
  for (int draw = 0; draw < 300; ++draw) {
    const std::vector<LevelLoad> levels = random_levels(random);
    const Rhythm rhythm = fastest_rhythm(levels);
    EXPECT_GE(rhythm.gain, 1 - 1e-12);
    EXPECT_LE(rhythm.ticks(), Rhythm::longest_period);
    EXPECT_EQ(rhythm.periods[rhythm.finest], 1);
    for (int level = rhythm.coarsest; level <= rhythm.finest; ++level) {
      EXPECT_LE(rhythm.periods[level] * rhythm.tick, levels[level].longest_step);
    }
  }
}

TEST(Rhythm, AShorterTickLetsAFasterCoarseLevelDouble) {
  const std::vector<LevelLoad> levels{{100, 1.9}, {10, 1}};
  const Rhythm rhythm = fastest_rhythm(levels);
  EXPECT_EQ(rhythm.tick, 0.95);
  EXPECT_EQ(rhythm.periods, (std::vector{2, 1}));
}

/// Follows a cycle that is cut at that tick, and returns the tick that each level reaches.
std::vector<int> follow(Cycle cycle, int cut) {
  const std::size_t count = cycle.rhythm().periods.size();
  std::vector<int> reached(count);
  std::vector<Pool> pools(count, state_after(0));
  for (auto event = cycle.after(cycle.before_first()); event; event = cycle.after(*event)) {
    const Step step = cycle.step_of(*event);
    EXPECT_EQ(step.start, reached[step.level]);
    EXPECT_EQ(step.old, pools[step.level]);
    EXPECT_TRUE(step.next != step.old && step.next != state_after(0));
    EXPECT_LE(step.finer.size(), 2U);
    EXPECT_TRUE(step.finer.empty() || reached[step.level + 1] == event->tick);
    reached[step.level] += step.length;
    pools[step.level] = step.next;
    EXPECT_TRUE(event->tick < cycle.planned_ticks() || step.next == state_after(1));
    if (event->tick == cut) cycle.cut(cut);
  }
  return reached;
}

TEST(Cycle, EveryLevelReachesTheEndOrTheCutAndNoneWritesTheStart) {
  std::mt19937 random(2);
  for (int draw = 0; draw < 100; ++draw) {
    const Rhythm rhythm = fastest_rhythm(random_levels(random));
    const auto ticks = static_cast<int>(1 + random() % rhythm.ticks());
    const int cut = draw % 2 == 0 ? ticks : static_cast<int>(1 + random() % ticks);
    const std::vector<int> reached = follow({rhythm, ticks, state_after(0)}, cut);
    for (int level = rhythm.coarsest; level <= rhythm.finest; ++level) {
      EXPECT_EQ(reached[level], cut);
    }
  }
}

/// Returns the states of a step of y' = y^2, from U_0 on.
std::vector<double> stages_from(double start, double step) {
  std::vector<double> states{start};
  for (const RungeKuttaStage& stage : runge_kutta(4)) {
    double next = start + stage.length * step * states.back() * states.back();
    for (std::size_t j = 0; j < stage.shares.size(); ++j) {
      next += stage.shares[j] * (states[j + 1] - start);
    }
    states.push_back(next);
  }
  return states;
}

TEST(DenseOutput, GivesTheStagesOfALaterShorterStepToFourthOrder) {
  const auto error = [](int stage, double step) {
    const std::vector<double> coarse = stages_from(1, step);
    double found = 1;
    for (int j = 1; const double weight : dense_output(4, 4, {stage, 0.5, 0.5})) {
      found += weight * (coarse[j++] - 1);
    }
    return found - stages_from(1 / (1 - step / 2), step / 2)[stage];
  };
  for (int stage = 0; stage < 4; ++stage) EXPECT_GT(error(stage, 0.02) / error(stage, 0.01), 15);
}

}  // namespace
}  // namespace hugoniot
