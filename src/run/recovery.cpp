#include "run/recovery.hpp"

#include <algorithm>
#include <cmath>
#include "base/error.hpp"
#include "run/step_messages.hpp"
#include "stepping/diagnosis.hpp"
#include "stepping/repair.hpp"

namespace hugoniot {
namespace {

constexpr int most_halvings = 12;
constexpr double most_shortening = 1024;

/// Returns the length for retrying a rejected step, from the wave speeds that it met. The length is
/// bounded below, since those speeds may come from an instability.
double step_for_speeds_met(const Clock& clock, const Case& spec) {
  double length = clock.cfl / clock.findings.rate;
  // Falling water gains its speed in proportion to the step.
  if (spec.equation.water) length = std::sqrt(length * clock.step);
  length = std::min(length, clock.cfl / clock.findings.inflow_rate);
  if (clock.gains_too_much()) {
    const double wanted_gain = 0.7 * (clock.gain_limit - 1);
    const double before = std::max(clock.rate, clock.findings.inflow_rate);
    length = std::min(length, clock.step * wanted_gain / (clock.findings.rate / before - 1));
  }
  return std::max(length, clock.step / most_shortening);
}

}  // namespace

void Recovery::recover() {
  for (int halvings = 0; steps_.is_rejected();) {
    if (clock_.findings.bad_ghost != nowhere) give_up(halvings);
    if (clock_.findings.is_inadmissible() && repair()) return;
    const Findings& findings = clock_.findings;
    if (findings.is_inadmissible()) {
      const bool hopeless = clock_.fixed_step > 0 || findings.bad_source != nowhere ||
                            halvings == most_halvings ||
                            clock_.time + clock_.step / 2 == clock_.time;
      if (hopeless) give_up(halvings);
      ++halvings;
      clock_.begin_step(clock_.step / 2);
    } else if (clock_.fixed_step > 0) {
      throw NumericalError(excess_of(clock_, std::max(findings.rate, findings.inflow_rate)));
    } else {
      clock_.begin_step(step_for_speeds_met(clock_, workspace_.spec()));
      if (clock_.status == Clock::Status::stalled) report_stall(steps_);
    }
    ++repairs_.shortened;
    steps_.write_clock();
    steps_.run(1);
  }
}

/// Repairs the step, and returns whether it is now accepted.
bool Recovery::repair() {
  const Step step = Step::after(clock_.steps);
  if (!steps_.stepper().begin_repair(step)) {
    // No repair is possible, so this only locates the inadmissible cell.
    steps_.stepper().reduce_speeds(step.next);
    workspace_.merge_findings();
    steps_.read_clock();
    return false;
  }
  const bool is_accepted = repair_in_rounds(
      steps_.stepper(), step, clock_, [this] { steps_.write_clock(); },
      [this] { steps_.judge_again(); });
  if (is_accepted) ++repairs_.first_order;
  return is_accepted;
}

void Recovery::give_up(int halvings) const {
  const std::string when =
      fmt::format("in step {}, from t = {:.8g} to {:.8g}{}", clock_.steps + 1, clock_.time,
                  clock_.next_time, missing_series(workspace_.spec(), clock_.next_time));
  std::string advice = ". " + steps_.stepper().what_has_failed();
  if (halvings > 0) advice += fmt::format(", nor did halving the step {} times", halvings);
  if (clock_.findings.bad_source != nowhere) advice = ". The source is not finite there";
  report_inadmissible(workspace_, clock_.findings,
                      steps_.stepper().written_by(Step::after(clock_.steps)), when, advice);
}

}  // namespace hugoniot
