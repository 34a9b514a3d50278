#include "run/local_stepping.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hugoniot {
namespace {

/// A cycle may be longer than planned by this fraction of a tick, so that it leaves no sliver.
constexpr double rounding = 1e-9;

/// The global steps before the next plan, if the levels would all take the same step.
constexpr int steps_between_plans = 16;

/// Shortens the interval between regrids, so that it ends with a cycle or with the finer levels'
/// steps.
int aligned(int interval, const Rhythm& rhythm) {
  const int ticks = std::min(rhythm.ticks(), static_cast<int>(std::bit_floor<unsigned>(interval)));
  return interval / ticks * ticks;
}

}  // namespace

std::optional<Rhythm> LocalStepping::plan(const std::vector<double>& rates) {
  patches_by_level_ = steps_.workspace().mesh().patches_by_level();
  const double fastest = std::ranges::max(rates);
  if (fastest == 0 || fastest >= inadmissible_rate) return {};
  const bool is_fixed = clock_.fixed_step > 0;
  const double courant = is_fixed ? Clock::fixed_limit * clock_.stable_courant : clock_.cfl;
  std::vector<LevelLoad> levels;
  for (std::size_t level = 0; level < rates.size(); ++level) {
    const double longest = rates[level] > 0 ? courant / rates[level] : HUGE_VAL;
    levels.push_back(
        {patches_by_level_[level], is_fixed ? longest : std::min(longest, clock_.longest)});
  }
  Rhythm rhythm = is_fixed ? rhythm_with_tick(levels, clock_.fixed_step) : fastest_rhythm(levels);
  steps_by_level_.clear();
  for (const int period : rhythm.periods) steps_by_level_.push_back(rhythm.ticks() / period);
  return rhythm;
}

/// Returns the time after that many ticks, unless the stop or a brief forcing comes first.
double LocalStepping::end_of_cycle(const Rhythm& rhythm, int ticks) {
  double end = clock_.time + ticks * rhythm.tick;
  if (end >= clock_.stop_time - rounding * rhythm.tick) end = clock_.stop_time;
  return std::min(forcing_.end_of_step(clock_.time, end), end);
}

bool LocalStepping::advance() {
  const std::vector<double> rates = runner_.find_rates();
  clock_.rate = std::ranges::max(rates);
  const std::optional<Rhythm> rhythm = plan(rates);
  int most = rhythm ? rhythm->ticks() : 1;
  Index global_steps = most == 1 ? steps_between_plans : 0;
  if (rhythm && clock_.since_regrid == 0) {
    clock_.regrid_interval = aligned(clock_.regrid_interval, *rhythm);
  }
  // The checks of the mesh count their ticks from a regrid.
  if (check_ && clock_.since_regrid > 0) {
    most = std::min(most, clock_.regrid_interval - static_cast<int>(clock_.since_regrid));
  }
  StepObserver* observer = steps_.observer();
  while (rhythm && most > 1) {
    const double end = end_of_cycle(*rhythm, most);
    const auto ticks =
        static_cast<int>(std::ceil((end - clock_.time) / rhythm->tick - 2 * rounding));
    if (ticks < 2) break;
    if (steps_.workspace().spec().scheme.is_forward_euler) clock_.briefest = forcing_.briefest();
    Cycle cycle(*rhythm, std::min(ticks, most), state_after(clock_.steps));
    const CycleRunner::Outcome outcome = runner_.run(cycle, end, check_);
    if (!outcome.failed) {
      accept(cycle, outcome);
      clock_.global_until = clock_.steps + global_steps;
      return true;
    }
    // Repeat the cycle up to the failed step. Global steps then have the means to get past it.
    if (observer != nullptr) observer->reject_cycle();
    ++repairs_.shortened;
    most = outcome.failed->start;
    global_steps = outcome.failed->length;
  }
  clock_.global_until = clock_.steps + std::max<Index>(global_steps, 1);
  return false;
}

void LocalStepping::accept(const Cycle& cycle, const CycleRunner::Outcome& outcome) {
  const auto elements = static_cast<double>(steps_.workspace().spec().domain.patch_elements());
  std::ranges::fill(clock_.entering, 0);
  for (std::size_t level = 0; const Clock& clock : runner_.clocks()) {
    steps_.add_updates(elements * static_cast<double>(patches_by_level_[level++] * clock.steps));
    clock_.largest_courant = std::max(clock_.largest_courant, clock.largest_courant);
    for (int k = 0; k < clock_.flows; ++k) {
      clock_.entered[k] += clock.entered[k];
      clock_.entering[k] += clock.entered[k] / (outcome.end_time - clock_.time);
    }
  }
  repairs_.first_order += outcome.repairs;
  clock_.since_regrid += cycle.ticks();
  clock_.entering_time = (clock_.time + outcome.end_time) / 2;
  clock_.time = outcome.end_time;
  ++clock_.steps;
  clock_.begin_stretch();
  if (steps_.observer() != nullptr) steps_.observer()->accept_cycle();
}

}  // namespace hugoniot
