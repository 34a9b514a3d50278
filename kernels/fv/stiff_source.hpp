// Adds a source that may be stiff to the output of a stage.
//
// Where one explicit step is not accurate, a cell solves dq/dt = f + S(q, t) over the stage in
// adaptive substeps. The constant forcing f is what all other terms have added, so a steady state
// is preserved. A substep of length k is the linearly implicit Euler method, with J = dS/dq:
//
//   (I - k J) dq = k (f + S(q, t))
//
// Richardson extrapolation, 2 dq(two half steps) - dq(one step), raises it to second order.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/numerics/source_jacobian.hpp"

namespace hugoniot::fv {

/// The adaptive integrator for one cell. The difference between one step and two half steps
/// controls the length of the substep.
template <class Physics>
class SourceIntegrator {
  using Model = typename Physics::InDouble;
  using State = typename Model::State;
  using Jacobian = SourceJacobian<Physics>;
  static constexpr int unknowns = Physics::unknowns;
  static constexpr int most_steps = 20000;

 public:
  const CellSource<Physics>& source;
  const Ranges& ranges;
  State forcing;
  double start_time;
  double length;

  /// Returns the state after the stage. If the substeps fail it is NaN, so the step is redone.
  State solve(State q) const {
    double done = 0;
    double step = length;
    HUGONIOT_ROLLED
    for (int count = 0; count < most_steps && done + step > done; ++count) {
      const State here = source(q, start_time + done);
      const Jacobian jacobian(source, q, start_time + done, here, step);
      step = min(min(step, length - done), 1 / max(jacobian.activity(), 1 / length));
      const bool is_last = step == length - done;
      const Trial trial = attempt(q, start_time + done, step, forcing + here, jacobian);
      if (trial.error <= 1) {
        done = is_last ? length : done + step;
        q = slide(q, trial.q, forcing + here, jacobian, done);
        if (done == length) return q;
      }
      step *= min(4.0, max(0.9 / sqrt(trial.error), 0.2));
    }
    return __builtin_bit_cast(double, Bits{0x7ff8} << 48U) * q;
  }

 private:
  struct Trial {
    State q;
    /// The error estimate, as a fraction of the tolerance.
    double error;
  };

  State rate(const State& q, double t) const { return forcing + source(q, t); }

  Trial attempt(const State& q, double t, double step, const State& first,
                const Jacobian& jacobian) const {
    const State whole = implicit_change(jacobian, step, first);
    const State half = implicit_change(jacobian, step / 2, first);
    const State middle = rate(q + half, t + step / 2);
    const State halves = half + implicit_change(jacobian, step / 2, middle);
    Trial trial{q + (2.0 * halves - whole), 0};
    // The Jacobian predicts the rate at the end, unless a cutoff or an ignition comes first.
    const State surprise = rate(trial.q, t + step) - middle - times(jacobian, trial.q - (q + half));
    const State missed = implicit_change(jacobian, step / 4, surprise);
    for (int k = 0; k < unknowns; ++k) {
      const double scale = error_scale<Physics>(ranges, k, q[k], trial.q[k],
                                                length * max(fabs(first[k]), fabs(surprise[k])));
      const double tolerance = 0.02 * fabs(halves[k]) + 1e-5 * scale + 1e-300;
      const double error = max(fabs(halves[k] - whole[k]), fabs(missed[k])) / tolerance;
      trial.error = error <= 1e300 ? max(error, trial.error) : 1e300;
      keep_sign(trial, k, 1e-5 * scale);
    }
    return trial;
  }

  /// Sets a non-negative unknown that is used up to zero. Rejects the trial if it overshoots by
  /// more than the tolerance, or if a positive unknown loses its sign.
  void keep_sign(Trial& trial, int k, double tolerance) const {
    constexpr Components all = Components{}.with(Physics::Equation::unknowns, Physics::vector_dim);
    if (Components::has(all.non_negative, k) && trial.q[k] < 0) {
      if (trial.q[k] < -tolerance || forcing[k] * length < -tolerance) trial.error = 1e300;
      trial.q[k] = 0;
    }
    if (Components::has(all.positive, k) && trial.q[k] <= 0) trial.error = 1e300;
  }

  /// Follows a sliding mode (Filippov). Where a source jumps so that both sides push towards the
  /// jump, as dry friction does, the state moves along the jump with a blend of the two rates.
  State slide(const State& before, const State& after, const State& first, const Jacobian& jacobian,
              double& done) const {
    bool turns = false;
    const State last = rate(after, start_time + done);
    for (int k = 0; k < unknowns; ++k) turns |= first[k] * last[k] < 0;
    if (!turns) return after;
    const State earlier = rate(before, start_time + done);
    const State surprise = last - earlier - times(jacobian, after - before);
    for (int k = 0; k < unknowns; ++k) {
      const double jump = last[k] - earlier[k];
      const bool holds = earlier[k] * last[k] < 0 && last[k] * (after[k] - before[k]) < 0;
      if (!holds || fabs(surprise[k]) < 0.9 * fabs(jump)) continue;
      const double step = min(length / 8, length - done);
      done = step == length - done ? length : done + step;
      return after + step * (earlier - earlier[k] / jump * (last - earlier));
    }
    return after;
  }

  static State times(const Jacobian& jacobian, const State& change) {
    State product{};
    for (int j = 0; j < unknowns; ++j) {
      for (int i = 0; i < unknowns; ++i) product[i] += jacobian(i, j) * change[j];
    }
    return product;
  }

  /// Solves (I - step J) change = step rate by Gauss-Jordan elimination. It needs no pivoting,
  /// since the limit on the step keeps the diagonal large.
  static State implicit_change(const Jacobian& jacobian, double step, const State& of_rate) {
    Vector<State, unknowns> rows{};
    State change = step * of_rate;
    for (int i = 0; i < unknowns; ++i) {
      for (int j = 0; j < unknowns; ++j) rows[i][j] = (i == j ? 1 : 0) - step * jacobian(i, j);
    }
    HUGONIOT_ROLLED
    for (int pivot = 0; pivot < unknowns; ++pivot) {
      for (int i = 0; i < unknowns; ++i) {
        if (i == pivot) continue;
        const double factor = rows[i][pivot] / rows[pivot][pivot];
        rows[i] = rows[i] - factor * rows[pivot];
        change[i] -= factor * change[pivot];
      }
    }
    for (int i = 0; i < unknowns; ++i) change[i] /= rows[i][i];
    return change;
  }
};

/// The kernel that adds the source in stages of order 1 and 2, which start from the base. An item
/// is a patch.
template <class Layout>
class AddStiffSource {
  using Physics = typename Layout::Physics;
  using State = typename Physics::InDouble::State;
  static constexpr int threads = dialect::cell_items.threads;
  /// The number of cells that a thread takes at a time.
  static constexpr int lanes = threads == 1 ? Layout::edge : 1;

 public:
  using Arguments = StageArguments;
  static constexpr Shape shape{.threads = threads};

  static void run(const StageArguments& stage, const Group& group) {
    if (!stage.context.clock->running()) return;
    const AddStiffSource pass(stage, stage.context.patches[group.index]);
    const Clip<Layout> clip(stage.context, pass.patch_);
    if (clip.is_empty()) return;
    for (int first = group.thread * lanes; first < Layout::cells; first += threads * lanes) {
      const Coordinates at = Layout::coordinates(first);
      if (clip.has(1, at[1]) && clip.has(2, at[2])) pass.add_to_row(first, at, clip);
    }
  }

 private:
  AddStiffSource(const StageArguments& stage, const Patch& patch)
      : stage_(stage),
        patch_(patch),
        model_(stage.context.parameters),
        ranges_(*stage.context.parameters.ranges),
        time_(stage.context.clock->time),
        length_(stage.length * stage.context.clock->step),
        input_time_(stage.context.clock->time_at(stage.input_time)) {}

  State load(const StateArrays& pool, int cell) const {
    return rounded<double>((Layout::view(pool) + patch_.start).load(cell));
  }

  CellSource<Physics> source_at(const Coordinates& at) const {
    return {model_, Layout::centre(stage_.context.grid, patch_, at)};
  }

  /// Adds the source to `lanes` cells. The explicit steps have their own loop, which vectorises.
  void add_to_row(int first, const Coordinates& at, const Clip<Layout>& clip) const {
    double results[lanes * State::size];
    double is_accurate[lanes];
    const Strided<State, double, lanes> explicit_results{results};
    HUGONIOT_INDEPENDENT
    for (int i = 0; i < lanes; ++i) {
      State q;
      is_accurate[i] = step_explicitly(first + i, {at[0] + i, at[1], at[2]}, q) ? 1 : 0;
      explicit_results.store(i, q);
    }
    for (int i = 0; i < lanes; ++i) {
      if (!clip.has(0, at[0] + i)) continue;
      const State q = is_accurate[i] != 0 ? explicit_results.load(i)
                                          : integrated(first + i, {at[0] + i, at[1], at[2]});
      Layout::view(stage_.output)
          .store_unknowns(patch_.start + first + i, rounded<typename Layout::Real>(q));
    }
  }

  /// Takes one explicit step into `q`, and returns whether it agrees with the trapezoidal rule.
  bool step_explicitly(int cell, const Coordinates& at, State& q) const {
    constexpr Components all = Components{}.with(Physics::Equation::unknowns, Physics::vector_dim);
    const CellSource<Physics> source = source_at(at);
    const State start = load(stage_.base, cell);
    const State gain = length_ * source(load(stage_.input, cell), input_time_);
    q = load(stage_.output, cell) + gain;
    const State error = length_ / 2 * (source(start, time_) + source(q, time_ + length_)) - gain;
    bool is_accurate = true;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      const double scale = error_scale<Physics>(ranges_, k, start[k], q[k], gain[k]);
      // Even a small error counts if it outgrows the gain, since the step is then unstable.
      const double negligible = min(1e-6 * scale, fabs(gain[k]) / 2 + 1e-14 * scale);
      is_accurate &= fabs(error[k]) <= 2e-3 * fabs(gain[k]) + negligible;
      if (Components::has(all.positive | all.non_negative, k)) {
        is_accurate &= (q[k] >= 0) | (gain[k] >= 0);
      }
    }
    return is_accurate;
  }

  HUGONIOT_OUTLINE State integrated(int cell, const Coordinates& at) const {
    const State start = load(stage_.base, cell);
    const State forcing = 1 / length_ * (load(stage_.output, cell) - start);
    const CellSource<Physics> source = source_at(at);
    return SourceIntegrator<Physics>{source, ranges_, forcing, time_, length_}.solve(start);
  }

  const StageArguments& stage_;
  const Patch& patch_;
  typename Physics::InDouble model_;
  const Ranges& ranges_;
  double time_;
  double length_;
  double input_time_;
};

}  // namespace hugoniot::fv
