#include "case/forcing.hpp"

#include <span>
#include <utility>

#include "case/sides.hpp"

namespace hugoniot {
namespace {

/// The tolerance for a pattern that passes a point. It is loose, since the errors at different
/// places cancel.
constexpr double of_pattern = 2e-2;

/// Makes each summand of an expression a signal, so that a strong one hides no weak one.
class SignalFinder {
 public:
  SignalFinder(const Case& spec, std::vector<Signal>& signals, const Region& places)
      : spec_(spec), signals_(signals), places_(places) {}

  /// Adds the signals of an expression, which counts only where and when `gate` holds.
  void add(const Expression& expression, const Expression& gate = make_number(1)) {
    // Shared definitions could make the terms too many.
    constexpr int most_terms = 1000;
    const bool is_shut = !gate->uses.anything() && gate->value == 0;
    if (!expression->uses.time || is_shut || ++terms_ > most_terms) return;
    if (terms_ == 1 || !is_sum(*expression)) add_whole(expression, gate);
    if (!is_sum(*expression)) return;
    for (std::size_t n = 0; n < expression->operands.size(); ++n) {
      const Expression condition = condition_of(*expression, n);
      add(expression->operands[n], condition ? make_operation("&&", {gate, condition}) : gate);
    }
  }

 private:
  /// Returns whether the node is a linear combination with time-independent weights.
  static bool is_sum(const Node& node) {
    if (node.operation == nullptr) return false;
    const std::string_view name = node.operation->name;
    const auto is_steady = [&](int n) { return !node.operands[n]->uses.time; };
    if (name == "*") return is_steady(0) || is_steady(1);
    if (name == "/") return is_steady(1);
    return name == "?" ? is_steady(0) : name == "+" || name == "-" || name == "unary -";
  }

  /// Returns the condition under which an operand of a sum has a nonzero weight; null for always.
  static Expression condition_of(const Node& sum, std::size_t operand) {
    if (sum.operation->name == "*") return sum.operands[1 - operand];
    if (sum.operation->name != "?") return nullptr;
    return operand == 1 ? sum.operands[0] : make_operation("!", {sum.operands[0]});
  }

  void add_whole(const Expression& term, const Expression& gate) {
    for (const Expression& either : {term, make_operation("unary -", {term})}) {
      signals_.push_back({bound_over(places_, either, gate)});
      if (term->uses.space) {
        signals_.push_back({bound_over(some_point(), either, gate), of_pattern});
      }
    }
  }

  /// Returns a point of the region that is unlikely to lie on a plane of symmetry.
  Region some_point() const {
    Region point;
    for (int axis = 0; axis < 3; ++axis) point.x[axis] = Range::of(places_.x[axis].at(0.382));
    return point;
  }

  /// Returns an upper bound of the term over `places`, which is zero while the gate holds nowhere.
  Signal::Bound bound_over(const Region& places, const Expression& term,
                           const Expression& gate) const {
    return [bounds = Bounds(spec_, {term, gate}), places](const Range& time) mutable {
      const double upper = bounds.over({places.x, time}).upper;
      return truth_of(bounds.range(bounds.tape().results()[1])).upper != 0 ? upper : 0;
    };
  }

  const Case& spec_;
  std::vector<Signal>& signals_;
  Region places_;
  int terms_ = 0;
};

void add_side(std::vector<Signal>& signals, const Case& spec, int side) {
  const Region places = side_region(spec.domain, side, 0);
  const std::vector<BoundaryRule>& rules = spec.boundaries[side];
  const std::vector<Expression> gates = where_rules_apply(rules);
  for (std::size_t n = 0; n < rules.size(); ++n) {
    SignalFinder(spec, signals, places).add(gates[n]);
    for (const Expression& value : rules[n].state.values) {
      SignalFinder(spec, signals, places).add(value, gates[n]);
    }
  }
}

std::span<const StepBound> after(const std::vector<StepBound>& bounds, double time) {
  const auto is_past = [time](const StepBound& bound) { return bound.time.upper <= time; };
  return {std::ranges::partition_point(bounds, is_past), bounds.end()};
}

}  // namespace

Forcing::Forcing(const Case& spec, SignalSearch search)
    : spec_(&spec), search_(std::move(search)), order_(spec.scheme.quadrature_order) {
  if (!spec.scheme.discretises_equation) return;
  for (const PointSource& source : spec.point_sources) {
    SignalFinder(spec, signals_, {}).add(source.rate);
  }
  // A brief source leaves waves as sharp as the cells, and an abrupt long step would add noise.
  for (Signal& signal : signals_) signal.growth = 0.1;
  for (const Expression& term : spec.equation.driving_terms()) {
    SignalFinder(spec, signals_, Region::of(spec.domain)).add(term);
  }
  if (spec.equation.potential) {
    SignalFinder(spec, signals_, Region::of(spec.domain)).add(spec.equation.potential);
  }
  for (int side = 0; side < 2 * spec.domain.dim; ++side) add_side(signals_, spec, side);
}

Forcing::Forcing(const Case& spec, const Expression& rate) : spec_(&spec), order_(4) {
  SignalFinder(spec, signals_, {}).add(rate);
  // A tight tolerance is cheap here, since the intervals are not time steps.
  for (Signal& signal : signals_) signal.tolerance = 1e-7;
}

/// Updates the bounds, and returns the latest time at which a step may begin with them. A run
/// without an end time looks ahead to at least 16 times its current time.
double Forcing::look_ahead(double from, double to) {
  const double era = std::ldexp(16, 4 * (std::ilogb(from > 0 ? from : to) >> 2));
  const double horizon = spec_->time.end.value_or(16 * era);
  if (std::exchange(horizon_, horizon) != horizon) {
    bounds_.clear();
    briefest_ = HUGE_VAL;
    const Range run{spec_->time.start, horizon};
    std::vector<Signal> all = search_ ? search_(run) : std::vector<Signal>{};
    all.insert(all.end(), signals_.begin(), signals_.end());
    for (const Signal& signal : all) {
      bounds_.push_back(find_step_bounds(signal, run, order_));
      for (const StepBound& bound : bounds_.back()) briefest_ = std::min(briefest_, bound.step);
    }
  }
  if (spec_->time.end || (signals_.empty() && !search_)) return HUGE_VAL;
  return from > 0 ? era : 0;
}

double Forcing::end_of_step(double from, double to) {
  look_ahead(from, to);
  for (const std::vector<StepBound>& bounds : bounds_) {
    for (const auto& [time, step] : after(bounds, from)) {
      if (time.lower >= to) break;
      if (to - from > step) to = std::max(time.lower, from + step);
    }
  }
  return to;
}

StepBound Forcing::resolving_bound(double from, double to) {
  // This limit keeps the search cheap compared with the steps that it covers.
  constexpr int most_bounds = 4096;
  StepBound found{{from, look_ahead(from, to)}, HUGE_VAL};
  for (const std::vector<StepBound>& bounds : bounds_) {
    for (int count = 0; const auto& [time, step] : after(bounds, from)) {
      if (time.lower >= found.time.upper) break;
      if (to - from > step || ++count > most_bounds) {
        found.time.upper = time.lower;
      } else {
        found.step = std::min(found.step, step);
      }
    }
  }
  return found;
}

}  // namespace hugoniot
