// Checks before a run whether it will need a series outside its rows. A use that depends on more
// than the time is detected only when it happens.
#include <fmt/format.h>

#include <algorithm>

#include "case/sections.hpp"
#include "kernels/problem/lookup.hpp"

namespace hugoniot {
namespace {

/// The series that are sure to be read at one time.
class Needs {
 public:
  Needs(const Case& spec, double time) : time_(time) {
    for (const PointSource& source : spec.point_sources) add(source.rate);
    for (const std::vector<BoundaryRule>& rules : spec.boundaries) add_side(rules);
    for (const Expression& term : spec.equation.driving_terms()) add(term);
    if (const Seafloor* seafloor = spec.equation.seafloor()) add(seafloor->displacement);
    if (spec.equation.potential) add(spec.equation.potential);
    for (const NamedExpression& each : spec.output.derived) add(each.value);
    for (const NamedExpression& each : spec.output.history) add(each.value);
    if (spec.tetrahedra) add_faults(spec.tetrahedra->faults);
    if (!spec.refinement) return;
    if (spec.refinement->region) add(spec.refinement->region);
    for (const Zone& zone : spec.refinement->zones) add(zone.where);
  }

  bool has(int number) const { return numbers_.contains(number); }

 private:
  void add_faults(const std::vector<Fault>& faults) {
    for (const Fault& fault : faults) {
      for (const Expression& each : fault.values) add(each);
    }
  }

  /// Returns the node's value at this time, or nothing if it depends on more than the time.
  std::optional<double> value(const Expression& node) {
    if (!node->uses.anything()) return node->value;
    if (node->kind == Node::Kind::time) return time_;
    if (node->kind != Node::Kind::operation) return std::nullopt;
    if (const auto known = values_.find(node); known != values_.end()) return known->second;
    std::vector<double> operands;
    for (const Expression& operand : node->operands) {
      const auto found = value(operand);
      if (!found) return values_[node] = std::nullopt;
      operands.push_back(*found);
    }
    return values_[node] = node->operation->evaluate(operands.data());
  }

  /// A condition on the place alone is taken to hold somewhere, and to fail somewhere.
  bool is_sure_to_be(const Expression& condition, bool wanted) {
    const auto known = value(condition);
    return known ? (*known != 0) == wanted : !condition->uses.time;
  }

  void add(const Expression& node) {
    if (!node->uses.time || !seen_.insert(node).second) return;
    if (node->kind == Node::Kind::series) numbers_.insert(node->index);
    const bool chooses = node->operation != nullptr && node->operation->name == "?";
    for (std::size_t n = 0; n < node->operands.size(); ++n) {
      if (!chooses || n == 0 || is_sure_to_be(node->operands[0], n == 1)) add(node->operands[n]);
    }
  }

  void add_side(const std::vector<BoundaryRule>& rules) {
    for (const BoundaryRule& rule : rules) {
      if (!rule.where || is_sure_to_be(rule.where, true)) {
        for (const Expression& value : rule.state.values) add(value);
      }
      if (!rule.where) return;
      add(rule.where);
      if (!is_sure_to_be(rule.where, false)) return;
    }
  }

  double time_;
  std::map<Expression, std::optional<double>> values_;
  std::set<Expression> seen_;
  std::set<int> numbers_;
};

}  // namespace

void check_series_last(const Scope& scope, const Case& spec) {
  const double start = spec.time.start;
  const double end = spec.time.steps ? start : spec.time.end.value_or(start);
  auto series = spec.series.begin();
  auto number = static_cast<int>(spec.constants.size());
  for (const Scope::Lookup& lookup : scope.lookups()) {
    ++number;
    if (lookup.series.empty()) continue;
    const auto& [name, first, last] = *series++;
    for (const double time : {start, end, std::clamp(last + 1e-9 * (last - first), start, end)}) {
      if (lookup::covers(first, last, time) || !Needs(spec, time).has(number - 1)) continue;
      lookup.entry.reject(
          fmt::format("its rows go from t = {0} to {1}, but the run needs it at t = {2:.10g}; "
                      "extend the file, end earlier, or use it only where \"{0} <= t <= {1}\"",
                      first, last, time));
    }
  }
}

}  // namespace hugoniot
