#include "analysis/host_equation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfenv>
#include <limits>
#include <numbers>

#include "programs/program_text.hpp"

namespace hugoniot::analysis {
namespace {

constexpr const char* program_template = R"({}#include "kernels/analysis/evaluate_terms.hpp"
using hugoniot::program::Chosen;
HUGONIOT_KERNEL(evaluate_terms, hugoniot::EvaluateTerms<hugoniot::Physics<Chosen, {}, double>>)
)";

Program program_of(const Case& spec) {
  return {
      fmt::format(program_template, equation_source(spec.equation), spec.domain.chart.vector_dim()),
      spec.equation.files};
}

constexpr double signalling = std::numeric_limits<double>::signaling_NaN();

/// Returns whether the action raises FE_INVALID, as computing with a signalling NaN does.
bool raises_invalid(const auto& action) {
  std::feclearexcept(FE_INVALID);
  action();
  return std::fetestexcept(FE_INVALID) != 0;
}

}  // namespace

HostEquation::HostEquation(const Case& spec)
    : spec_(spec), program_(program_of(spec)), constants_(spec.constants.size()) {
  std::ranges::transform(spec.constants, constants_.begin(), &Constant::value);
  // Only sources and tables need the lookups, which may be large.
  if (!spec.equation.source.empty() || !spec.tables.empty()) {
    constants_.insert(constants_.end(), spec.lookups.begin(), spec.lookups.end());
  }
  parameters_.constants = constants_.data();
  std::ranges::copy(spec.equation.parameters, parameters_.values);
  program_.call<TermFunction*>("evaluate_terms", &function_);
}

State HostEquation::evaluate(TermCall call, const State& q) const {
  State result(std::max<std::size_t>(q.size(), 6));
  call.parameters = &parameters_;
  call.state = q.data();
  call.result = result.data();
  function_(call);
  if (call.term != Term::bounds) result.resize(q.size());
  return result;
}

State HostEquation::term(Term which, const State& q, int axis, const State& change) const {
  return evaluate({.term = which, .axis = axis, .change = change.empty() ? nullptr : change.data()},
                  q);
}

State HostEquation::source(const State& q, const Position& x, double t) const {
  // As in the kernels, a mesh in the spherical radius alone lies on the equator.
  const Chart& chart = spec_.domain.chart;
  const double y =
      chart.system == System::spherical && chart.dim == 1 ? std::numbers::pi / 2 : x[1];
  return evaluate({.term = Term::source, .x = {x[0], y, x[2]}, .t = t}, q);
}

State HostEquation::time_derivative(const std::vector<Jet>& jets, const Position& x) const {
  State q(jets.size());
  std::ranges::transform(jets, q.begin(), &Jet::value);
  return evaluate({.term = Term::time_derivative, .jets = jets.data(), .x = {x[0], x[1], x[2]}}, q);
}

bool HostEquation::source_reads_place(const State& q) const {
  return raises_invalid([&] { source(q, {signalling, signalling, signalling}, 0); });
}

bool HostEquation::source_reads_time(const State& q, const Position& x) const {
  return raises_invalid([&] { source(q, x, signalling); });
}

HostEquation::Bounds HostEquation::bounds(const State& q, int axis) const {
  const State found = term(Term::bounds, q, axis);
  return {found[0], found[1], found[2], found[3], found[4], found[5] != 0};
}

std::string HostEquation::in_words(const State& q) const {
  const Variables& variables = spec_.equation.variables;
  Names values;
  for (int k = 0; k < std::ssize(q); ++k) {
    const Component& of = k < unknowns() ? variables.unknowns[k] : variables.fields[k - unknowns()];
    values.push_back(fmt::format("{} = {:.6g}", of.name, q[k]));
  }
  return join(values);
}

}  // namespace hugoniot::analysis
