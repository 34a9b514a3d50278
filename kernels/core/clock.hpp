// The time-step controller. It lives on the device, so that many steps can be queued without a
// round trip; once it halts, the kernels that remain in the queue do nothing.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/fixed_point.hpp"

namespace hugoniot {

/// The rate of an inadmissible cell, which exceeds every admissible rate in either precision. The
/// request for a repair thus travels in the reduction that the time step needs anyway.
inline constexpr double inadmissible_rate = 0x1p127;
/// How much more an upwinded advection counts in the rate than a wave of second order.
inline constexpr double upwind_weight = 1.25;
inline constexpr Bits nowhere = ~Bits{0};
/// Stands for the number of a cell that lies on another rank.
inline constexpr Bits elsewhere = nowhere - 1;

/// The flows of shallow water that are counted. The inflows through the four sides come first, and
/// their unit is the domain's area times a unit of depth. That of the others is the mean area of
/// the coarsest cells times a unit of depth.
namespace flow {
enum Counted : unsigned char { rain = 4, infiltration, first_section, count = 24 };
}  // namespace flow

/// What kernels report about the state that they wrote. A cell's *rate* is the sum over the axes
/// of its wave speed over the spacing, so a step's Courant number is its length times the rate.
struct Findings {
  /// The largest rate; `inadmissible_rate` if any cell is inadmissible.
  double rate = 0;
  /// The largest rate of the prescribed ghost cells between the step's start and its end.
  double inflow_rate = 0;
  /// The first inadmissible cell, as patch * cells of a patch + cell. Only `ReduceSpeeds` sets
  /// this.
  Bits bad_cell = nowhere;
  /// The first inadmissible prescribed ghost cell, counted by patch, side and cell of the slab.
  Bits bad_ghost = nowhere;
  /// The first cell in which a repair finds no finite source, numbered like `bad_cell`.
  Bits bad_source = nowhere;
  /// Nonzero if a kernel has marked a cell that was not marked before.
  Bits newly_marked = 0;
  /// Nonzero if the step must be taken together with the neighbouring levels.
  Bits needs_global_step = 0;
  /// The volume of each counted flow in the step.
  FixedPoint entered[flow::count]{};

  bool is_inadmissible() const { return rate >= inadmissible_rate; }

  void add(const Findings& other) {
    rate = max(rate, other.rate);
    inflow_rate = max(inflow_rate, other.inflow_rate);
    bad_cell = min(bad_cell, other.bad_cell);
    bad_ghost = min(bad_ghost, other.bad_ghost);
    bad_source = min(bad_source, other.bad_source);
    newly_marked |= other.newly_marked;
    needs_global_step |= other.needs_global_step;
    for (int k = 0; k < flow::count; ++k) entered[k].add(other.entered[k]);
  }
};

struct Clock {
  enum class Status : unsigned char {
    running,
    /// The clock has reached the stop time, the stop step or the pause time, or the next step would
    /// exceed `resolving_step` or `resolved_until`.
    arrived,
    /// The last step is not accepted; its input is still the current state.
    rejected,
    /// The next step is too short to advance the time.
    stalled,
    /// The next step is fixed, and above the limit of stability.
    unstable
  };

  /// A step is rejected if its Courant number exceeds `result_limit` with the speeds of its result,
  /// or `inflow_limit` with those that a boundary brings in. Only a flow that starts abruptly does
  /// that.
  double result_limit = 4;
  static constexpr double inflow_limit = 1.1;
  /// An adaptive step is also rejected if it multiplies the rate by more than this.
  double gain_limit = never;

  /// The largest Courant number of a fixed step, with a margin for a step typed with few digits.
  static constexpr double fixed_limit = 1 + 1e-6;
  static constexpr double never = 1e300;
  /// Two output times count as one if they differ by less than this fraction of their interval.
  static constexpr double output_rounding = 1e-9;

  /// The Courant number at the scheme's limit of stability, and that of an adaptive step.
  double stable_courant = 1;
  double cfl = 0;
  /// The length of a fixed step, or zero if the step is adaptive.
  double fixed_step = 0;
  /// The adaptive step while no wave moves.
  double idle_step = 0;

  /// A bound on the adaptive step.
  double longest = never;

  double time = 0;
  Index steps = 0;
  /// The rate of the current state.
  double rate = 0;
  /// The largest Courant number of the accepted steps.
  double largest_courant = 0;
  /// The number of counted flows that the case has, their volumes so far, and their mean rates in
  /// the last step, and the middle of that step.
  int flows = 0;
  double entered[flow::count]{};
  double entering[flow::count]{};
  double entering_time = 0;

  /// Whether each level takes its own steps. `steps` then counts those of the coarsest level.
  bool steps_locally = false;
  /// Even then, all levels step together until `steps` reaches this.
  Index global_until = 0;
  /// The number of steps that the finest level has taken since the last regrid, and the number
  /// after which the next is due.
  Index since_regrid = 0;
  int regrid_interval = 1;
  /// A regrid is also due at this time.
  double regrid_time = never;

  /// The start and the stop of the current stretch, which runs from one output to the next.
  double start_time = 0;
  Index start_steps = 0;
  double stop_time = 0;
  Index stop_steps = 0;
  /// The clock also halts once it reaches this time, but shortens no step to meet it.
  double pause_time = never;

  /// Until `resolved_until`, steps no longer than `resolving_step` resolve the sources and boundary
  /// values in time. The clock halts before any other step, which the host then plans.
  double resolving_step = never;
  double resolved_until = never;
  /// If the host has planned the step under way, the time that it must not pass; else 0.
  double forced_end = 0;
  /// For forward Euler, the shortest step that the forcing asks for. If steps are otherwise longer,
  /// their lengths vary, and they add the right amount only if they evaluate the forcing at their
  /// midpoints.
  double briefest = never;

  /// The step under way.
  double step = 0;
  double next_time = 0;
  Findings findings{};
  Status status = Status::running;

  bool running() const { return status == Status::running; }
  bool out_of_steps() const { return steps >= stop_steps; }

  /// Sets the fixed step, and begins a new stretch if its length changes.
  void fix_step(double length) {
    if (length == fixed_step) return;
    fixed_step = length;
    largest_courant = 0;
    begin_stretch();
  }

  void begin_stretch() {
    start_time = time;
    start_steps = steps;
  }

  /// Returns the Courant number of a step, as a fraction of the stability limit.
  double courant(double length, double of_rate) const { return length * of_rate / stable_courant; }

  double time_at(double fraction_of_step) const {
    if (fraction_of_step == 0 && briefest < never && briefest < longest_step()) {
      return time + 0.5 * step;
    }
    return fraction_of_step == 1 ? next_time : time + fraction_of_step * step;
  }

  void begin_step(double length) {
    step = length;
    next_time = time + length;
    findings = {};
    status = next_time > time ? Status::running : Status::stalled;
  }

  double longest_step() const {
    if (fixed_step > 0) return fixed_step;
    if (rate == 0) return idle_step;
    return cfl < longest * rate ? cfl / rate : longest;
  }

  /// Sets the stop time and plans a step. Begins a new stretch if the last one has ended.
  void head_for(double until) {
    if (time >= stop_time) begin_stretch();
    stop_time = until;
    plan_step();
  }

  /// Begins the longest step that is stable and passes neither the stop nor the forced end.
  void plan_step() {
    if (time >= stop_time || time >= pause_time || out_of_steps()) {
      status = Status::arrived;
      return;
    }
    aim_step();
    if (forced_end == 0) {
      if (running() && (next_time - time > resolving_step || next_time > resolved_until)) {
        status = Status::arrived;
      }
    } else if (next_time > forced_end) {
      step = forced_end - time;
      next_time = forced_end;
    }
    if (fixed_step > 0 && courant(step, rate) > fixed_limit) status = Status::unstable;
  }

  /// Returns whether the step raised the rate by more than `gain_limit`. A tiny step passes, so
  /// that a rate that jumps at any step length does not stall the run.
  bool gains_too_much() const {
    const double before = max(rate, findings.inflow_rate);
    return fixed_step == 0 && before > 0 && findings.rate > gain_limit * before &&
           courant(step, findings.rate) > 1e-6;
  }

  bool may_accept() const {
    const bool outrun = courant(step, findings.rate) > result_limit ||
                        courant(step, findings.inflow_rate) > inflow_limit || gains_too_much();
    return findings.rate < inadmissible_rate && findings.bad_ghost == nowhere && !outrun &&
           findings.needs_global_step == 0;
  }

  void accept() {
    largest_courant = max(courant(step, rate), largest_courant);
    for (int k = 0; k < flows; ++k) {
      entered[k] += findings.entered[k].value();
      entering[k] = findings.entered[k].value() / step;
    }
    entering_time = time + step / 2;
    time = next_time;
    ++steps;
    ++since_regrid;
    rate = findings.rate;
  }

  /// Accepts the step under way and plans the next, or rejects it.
  void finish_step() {
    if (!may_accept()) {
      status = Status::rejected;
      return;
    }
    // The rest of a fixed step that was cut short comes next.
    if (fixed_step > 0 && next_time < min(fixed_time(steps + 1), stop_time)) ++start_steps;
    forced_end = 0;
    accept();
    plan_step();
  }

 private:
  /// Returns the time after that many steps. It counts from the start of the stretch, so that no
  /// round-off accumulates.
  double fixed_time(Index after_steps) const {
    return start_time + static_cast<double>(after_steps - start_steps) * fixed_step;
  }

  void aim_step() {
    const bool is_rest = fixed_step > 0 && time > fixed_time(steps);
    const double length = is_rest ? fixed_time(steps + 1) - time : longest_step();
    const double remaining = stop_time - time;
    const double rounding = 1e-15 * stop_time;
    // A step that misses the stop only by rounding keeps its length, and leaves no sliver.
    begin_step(length > remaining + rounding ? remaining : length);
    if (step >= remaining - rounding) {
      next_time = stop_time;
      status = Status::running;
    } else if (fixed_step > 0) {
      next_time = fixed_time(steps + 1);
    }
  }
};

}  // namespace hugoniot
