#include "analysis/media.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/given_states.hpp"
#include "analysis/jacobian.hpp"
#include "case/evaluator.hpp"

namespace hugoniot::analysis {
namespace {

/// The largest change of a field between two points on a line.
struct Step {
  int field;
  int axis;
  Vector3 below;
  Vector3 above;
  double size;
};

class Medium {
 public:
  explicit Medium(const HostEquation& equation)
      : equation_(equation), spec_(equation.spec()), states_(spec_, expressions(spec_)) {}

  State state_at(const Vector3& x) {
    const std::span<const double> values = states_.at(x);
    const State q(values.begin(), values.end());
    return spec_.initial.are_primitives ? equation_.term(Term::from_primitives, q) : q;
  }

  /// Returns each field's largest step along each axis, on sample lines that cross periodic ends.
  std::vector<Step> largest_steps() {
    const Domain& domain = spec_.domain;
    std::vector<Step> steps;
    for (int axis = 0; axis < domain.dim; ++axis) {
      const std::size_t first = steps.size();
      for (int k = equation_.unknowns(); k < spec_.equation.variables.state_size(); ++k) {
        steps.push_back({k, axis, {}, {}, 0});
      }
      for (int line = 0; line < (domain.dim > 1 ? 64 : 1); ++line) {
        follow_line(line, axis, std::span(steps).subspan(first));
      }
    }
    std::erase_if(steps, [](const Step& step) { return step.size == 0; });
    return steps;
  }

  /// Bisects a step, and keeps the half with the larger change, until it is at most `length` long.
  Step narrowed(Step step, double length) {
    const auto value = [&](const Vector3& x) { return states_.at(x)[step.field]; };
    while (step.above[step.axis] - step.below[step.axis] > length) {
      const Vector3 middle = 0.5 * (step.below + step.above);
      const double lower = std::abs(value(middle) - value(step.below));
      const double upper = std::abs(value(step.above) - value(middle));
      if (middle[step.axis] <= step.below[step.axis] ||
          middle[step.axis] >= step.above[step.axis]) {
        break;
      }
      (lower > upper ? step.above : step.below) = middle;
      step.size = std::max(lower, upper);
    }
    return step;
  }

 private:
  static std::vector<Expression> expressions(const Case& spec) {
    std::vector<Expression> all = spec.initial.values;
    all.insert(all.end(), spec.equation.fields.begin(), spec.equation.fields.end());
    return all;
  }

  void follow_line(int line, int axis, std::span<Step> largest) {
    const Domain& domain = spec_.domain;
    const int points = std::min(domain.finest_cells(axis), 512);
    Vector3 x{};
    for (int other = 0; other < domain.dim; ++other) {
      x[other] = std::lerp(domain.lower[other], domain.upper[other], spread(line, other));
    }
    Vector3 before{};
    State earlier;
    for (int n = 0; n < points + (domain.periodic[axis] ? 1 : 0); ++n) {
      x[axis] = std::lerp(domain.lower[axis], domain.upper[axis], (n % points + 0.5) / points);
      const std::span<const double> values = states_.at(x);
      for (Step& step : largest) {
        const double size = n > 0 ? std::abs(values[step.field] - earlier[step.field]) : 0;
        if (size > step.size) step = {step.field, axis, before, x, size};
      }
      before = x;
      earlier.assign(values.begin(), values.end());
    }
  }

  const HostEquation& equation_;
  const Case& spec_;
  Evaluator states_;
};

double coupling_of(const HostEquation& equation, const State& below, State above, int axis) {
  // Both sides get the same unknowns, so that only the fields differ.
  std::copy_n(below.begin(), equation.unknowns(), above.begin());
  const Jacobian first = wave_matrix(equation, below, axis);
  const Jacobian second = wave_matrix(equation, above, axis);
  const double own =
      std::max(equation.bounds(below, axis).speed, equation.bounds(above, axis).speed);
  if (!first.is_reliable || !second.is_reliable || !(own > 0)) return 0;
  return std::sqrt(
             spectral_radius(product_of(square_part(first.value), square_part(second.value)))) /
         own;
}

/// Returns whether the non-conservative product has the field's derivative, and no level is known
/// that balances it at rest.
bool is_unbalanced(const HostEquation& equation, const EquationTraits& traits, const State& q,
                   const Step& step) {
  if (!std::ranges::any_of(equation.spec().equation.variables.unknowns,
                           &Component::has_direction) ||
      std::ranges::count(traits.level_shares, step.field, &EquationTraits::LevelShare::field) > 0) {
    return false;
  }
  State change(q.size());
  change[step.field] = 1;
  const State product = equation.term(Term::product, q, step.axis, change);
  const Matrix waves = wave_matrix(equation, q, step.axis).value;
  for (int i = 0; i < equation.unknowns(); ++i) {
    double size = 0;
    for (int j = 0; j < equation.unknowns(); ++j) size += std::abs(waves(i, j) * q[j]);
    if (std::abs(product[i]) * step.size > 1e-4 * size) return true;
  }
  return false;
}

}  // namespace

MediumReport examine_medium(const HostEquation& equation, const EquationTraits& traits) {
  const Case& spec = equation.spec();
  Medium medium(equation);
  MediumReport report;
  for (const Step& largest : medium.largest_steps()) {
    const double spacing = spec.domain.finest_spacing(largest.axis);
    const Step step = medium.narrowed(largest, 1.5 * spacing);
    const State below = medium.state_at(step.below);
    const std::string jump =
        fmt::format("the field {} jumps near [{:.6g}]",
                    spec.equation.variables.fields[step.field - equation.unknowns()].name,
                    fmt::join(std::span(step.above.values, spec.domain.dim), ", "));
    const double coupling = coupling_of(equation, below, medium.state_at(step.above), step.axis);
    // Schemes with point values find their step on the mesh.
    if (!spec.scheme.has_point_values) report.coupling = std::max(report.coupling, coupling);
    if (coupling > spec.scheme.most_coupling && !spec.equation.has("invert_product")) {
      return {jump + " by too much for this scheme and a general Riemann solver; " +
              (coupling <= Scheme::most_coupling_at_low_order ? R"(take "fv" of order 2, )" : "") +
              R"(spread the jump over several cells, take the built-in "acoustic" or "elastic", )"
              "or write a header with riemann() and seen_from()"};
    }
    if (is_unbalanced(equation, traits, below, step) &&
        medium.narrowed(step, 1e-3 * spacing).size > 0.5 * step.size) {
      return {jump +
              ", where its product would set a state at rest in motion; spread the jump over "
              "several cells, or write a header with meet_at_face()"};
    }
  }
  return report;
}

}  // namespace hugoniot::analysis
