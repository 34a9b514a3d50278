#include "run/steady_watch.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "stepping/statistics.hpp"

namespace hugoniot {
namespace {

constexpr Index steps_between_looks = 10;
/// A limiter that switches back and forth at a shock keeps a residual below this.
constexpr double largest_settled_residual = 1e-4;

}  // namespace

void SteadyWatch::limit(Goal& goal) const {
  goal.last_step =
      std::min(goal.last_step, (loop_.steps() / steps_between_looks + 1) * steps_between_looks);
}

double SteadyWatch::measure() {
  const std::vector<Component>& unknowns = workspace_.spec().equation.variables.unknowns;
  const Pool before = state_after(loop_.steps() - 1);
  const Pool after = state_after(loop_.steps());
  std::vector<ExactSum> sums(2 * unknowns.size());
  workspace_.for_patch_results<double>(
      {.reads = {before, after}}, std::ssize(sums),
      [&](const Part& part, const Context& context, Index patches, double* results) {
        part.queue().launch(workspace_.kernel<ResidualArguments>("sum_changes"), patches,
                            {context, part.state(before), part.state(after), results});
      },
      [&](const std::vector<double>& results) {
        for (std::size_t n = 0; n < results.size(); ++n) sums[n % sums.size()].add(results[n]);
      });
  std::map<std::string, std::array<double, 2>> by_variable;
  for (std::size_t n = 0; n < sums.size(); ++n) {
    const Component& unknown = unknowns[n % unknowns.size()];
    sums[n].merge_ranks();
    by_variable[unknown.stem()][n / unknowns.size()] += sums[n].value();
  }
  double largest = 0;
  for (const auto& [name, squares] : by_variable) {
    // What decays to zero, as the momentum of a gas that comes to rest, needs another scale.
    double& peak = peaks_[name];
    peak = std::max(peak, squares[1]);
    const double scale = std::max(squares[1], 1e-4 * peak);
    if (scale > 0) largest = std::max(largest, std::sqrt(squares[0] / scale));
  }
  return largest;
}

void SteadyWatch::look_if_due() {
  const Index steps = loop_.steps();
  if (steps == 0 || (steps % steps_between_looks != 0 && !loop_.clock().out_of_steps())) return;
  residual_ = measure();
  highest_ = std::max(highest_, residual_);
  if (residual_ < 0.8 * best_) {
    best_ = residual_;
    improved_at_ = steps;
  }
  has_stalled_ = steps - improved_at_ > std::max<Index>(5000, improved_at_);
  if (has_stalled_ && residual_ > largest_settled_residual) {
    fail<NumericalError>(
        "the flow has no steady state that the search can find: after {} steps, the residual stays "
        "near {:.2g}. If it sheds vortices or oscillates, give time.end in place of time.steady",
        steps, residual_);
  }
  const Time& time = workspace_.spec().time;
  if (has_stalled_ || residual_ <= present(time.residual)) return loop_.end_here();
  if (time.limits_search || !loop_.clock().out_of_steps()) return;
  fail<NumericalError>(
      "the flow has not settled after {} steps: the residual is {:.2g}, and still falling. Give a "
      "larger time.steps, or time.end in place of time.steady",
      steps, residual_);
}

double SteadyWatch::settled_share() const {
  const double goal = present(workspace_.spec().time.residual);
  if (highest_ <= goal) return 0;
  return std::min(1.0, std::log(highest_ / residual_) / std::log(highest_ / goal));
}

void SteadyWatch::warn_if_unsettled() const {
  const double wanted = present(workspace_.spec().time.residual);
  const bool is_cut_short = loop_.steps() >= workspace_.spec().time.steps;
  if (!(residual_ > wanted) || !(is_cut_short || has_stalled_)) return;
  warn(fmt::format(
      "the residual {} {:.2g}, above time.residual = {:.2g}; history.csv shows whether your "
      "results have settled",
      is_cut_short ? "was, at the limit of time.steps, still" : "stopped falling at", residual_,
      wanted));
}

}  // namespace hugoniot
