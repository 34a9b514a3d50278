#include "analysis/inflow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>

#include "analysis/given_states.hpp"
#include "case/evaluator.hpp"
#include "case/sides.hpp"

namespace hugoniot::analysis {
namespace {

/// The smallest jump, as a fraction of a value's range. A wave of 8 samples stays just below it.
constexpr double least_jump = 0.12;

/// Finds the largest lasting step in a sequence of values.
class StepFinder {
 public:
  explicit StepFinder(const Range& range) : range_(range) {}

  void add(double value, double time) {
    if (!std::isfinite(value)) return;
    if (std::exchange(is_first_, false)) last_.fill(value);
    std::ranges::rotate(last_, last_.begin() + 1);
    last_.back() = value;
    range_ = range_.joined(Range::of(value));
    note_size(std::abs(value), time);
    const auto rise = [&](int n) { return last_[n + 1] - last_[n]; };
    const double abrupt = std::abs(rise(2) - (rise(1) + rise(3)) / 2);
    const double step = std::min(abrupt, std::abs(median(3) - median(0)));
    if (step > step_) std::tie(step_, time_) = std::pair{step, time};
  }

  bool has_jump() const {
    const double size = std::max(range_.upper, -range_.lower);
    return !is_first_ && step_ > std::max(least_jump * range_.width(), 0.02 * size);
  }
  /// Returns the time of the third value after the step.
  double time() const { return time_; }
  double onset() const { return records_.empty() ? HUGE_VAL : records_.front().time; }

 private:
  struct Record {
    double size;
    double time;
  };

  void note_size(double size, double time) {
    if (size <= (records_.empty() ? 0 : records_.back().size)) return;
    records_.push_back({size, time});
    while (records_.front().size < 0.1 * size) records_.pop_front();
  }

  double median(int first) const {
    const auto [low, high] = std::minmax(last_[first], last_[first + 1]);
    return std::clamp(last_[first + 2], low, high);
  }

  Range range_;
  std::array<double, 6> last_{};
  bool is_first_ = true;
  double step_ = 0;
  double time_ = 0;
  /// The sizes that were the greatest so far, from a tenth of the last on.
  std::deque<Record> records_;
};

/// The initial values and the fields, in the variables that a rule prescribes.
class InitialValues {
 public:
  InitialValues(const Case& spec, const StateSpec& rule)
      : expressions_(with_fields(spec)),
        evaluator_(spec, expressions_),
        wants_primitives_(rule.are_primitives) {
    if (rule.are_primitives != spec.initial.are_primitives) equation_.emplace(spec);
    ranges_.resize(expressions_.size(), {HUGE_VAL, -HUGE_VAL});
    for (const State& given : sample(spec, given_tables(spec).front(), expressions_)) {
      for (int k = 0; const double value : converted(given)) {
        ranges_[k] = ranges_[k].joined(Range::of(value));
        ++k;
      }
    }
  }

  /// Returns a finder for each variable, which starts with the initial value at that point.
  std::vector<StepFinder> finders_at(const Vector3& x) {
    const std::span<const double> given = evaluator_.at(x);
    std::vector<StepFinder> finders;
    for (const double value : converted({given.begin(), given.end()})) {
      finders.emplace_back(ranges_[finders.size()]).add(value, 0);
    }
    return finders;
  }

 private:
  static std::vector<Expression> with_fields(const Case& spec) {
    std::vector<Expression> all = spec.initial.values;
    all.insert(all.end(), spec.equation.fields.begin(), spec.equation.fields.end());
    return all;
  }

  State converted(const State& given) const {
    if (!equation_) return given;
    return equation_->term(wants_primitives_ ? Term::to_primitives : Term::from_primitives, given);
  }

  std::vector<Expression> expressions_;
  Evaluator evaluator_;
  bool wants_primitives_;
  std::optional<HostEquation> equation_;
  std::vector<Range> ranges_;
};

Vector3 point_on(const Domain& domain, int side, int point) {
  Vector3 x{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    x[axis] = std::lerp(domain.lower[axis], domain.upper[axis],
                        axis == side / 2 ? side % 2 : spread(point, axis));
  }
  return x;
}

/// Adds a rule that applies where and when `gate` holds.
void add_rule(Inflow& inflow, const Case& spec, int side, const BoundaryRule& rule,
              const Expression& gate, double duration, double brief) {
  std::vector<Expression> expressions = rule.state.values;
  const std::size_t count = expressions.size();
  expressions.push_back(gate);
  Evaluator evaluator(spec, expressions);
  const bool varies =
      std::ranges::any_of(expressions, [](const Expression& e) { return e->uses.time; });
  std::optional<InitialValues> initial;
  if (rule.kind == BoundaryRule::Kind::prescribed) initial.emplace(spec, rule.state);
  for (int point = 0; point < (spec.domain.dim == 1 ? 1 : 16); ++point) {
    const Vector3 x = point_on(spec.domain, side, point);
    std::vector<StepFinder> finders =
        initial ? initial->finders_at(x) : std::vector(count, StepFinder({HUGE_VAL, -HUGE_VAL}));
    for (Index n = 0; n < 3 || (varies && static_cast<double>(n) * brief <= duration); ++n) {
      const double time = spec.time.start + static_cast<double>(n) * brief;
      const std::span<const double> values = evaluator.at(x, time);
      for (std::size_t k = 0; k < count && values.back() != 0; ++k) finders[k].add(values[k], time);
    }
    for (const StepFinder& finder : finders) {
      inflow.onset = std::min(inflow.onset, finder.onset());
      if (!inflow.jump.empty() || !finder.has_jump()) continue;
      inflow.jump = fmt::format("the jump that {} sends in at t = {:.3g}", side_names[side],
                                std::max(spec.time.start, finder.time() - 2 * brief));
    }
  }
}

}  // namespace

Inflow survey_inflow(const Case& spec, double duration, double brief) {
  Inflow inflow;
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    const std::vector<BoundaryRule>& rules = spec.boundaries[side];
    const std::vector<Expression> gates = where_rules_apply(rules);
    for (std::size_t n = 0; n < rules.size(); ++n) {
      if (rules[n].state.values.empty()) continue;
      add_rule(inflow, spec, side, rules[n], gates[n], duration, brief);
    }
  }
  return inflow;
}

}  // namespace hugoniot::analysis
