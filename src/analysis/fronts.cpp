#include "analysis/fronts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/convexity.hpp"

namespace hugoniot::analysis {
namespace {

/// Returns the largest allowed cell Damkoehler number: the e-foldings of a disturbance while a wave
/// crosses a cell. Up to this, LeVeque and Yee's front moves within 3% of its true speed.
double most_damkoehler_of(const Scheme& scheme) { return scheme.order == 1 ? 0.3 : 0.7; }

std::vector<double> spans_of(const std::vector<CellRow>& rows, int unknowns) {
  std::vector<double> spans(unknowns);
  for (int k = 0; k < unknowns; ++k) {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const CellRow& row : rows) {
      for (const State& q : row.states) {
        least = std::min(least, q[k]);
        most = std::max(most, q[k]);
      }
    }
    spans[k] = std::max(most - least, 0.1 * std::max(std::abs(least), std::abs(most)));
  }
  return spans;
}

/// The states with the smallest and the largest value of an unknown around a face.
using Ends = std::pair<State, State>;

/// Returns the rate at which the source drives values of unknown k apart, in mixtures of two
/// states. Uniform growth moves no front, and does not count.
double runaway_rate(const HostEquation& equation, const Ends& ends, int k, const Position& x,
                    double time) {
  constexpr int pieces = 16;
  const double width = (ends.second[k] - ends.first[k]) / pieces;
  double fastest = -HUGE_VAL;
  double slowest = HUGE_VAL;
  for (int n = 0; n < pieces; ++n) {
    State q = along_path(ends.first, ends.second, 1.0 * n / pieces);
    const double before = equation.source(q, x, time)[k];
    q[k] += width;
    const double growth = (equation.source(q, x, time)[k] - before) / width;
    if (!std::isfinite(growth)) continue;
    fastest = std::max(fastest, growth);
    slowest = std::min(slowest, growth);
  }
  return std::max(std::min(fastest, fastest - slowest), 0.0);
}

/// Returns that rate at a front in a row. A source that is fast only within a few cells of a point,
/// as a geometric one is at the axis, drives no front.
double runaway_rate(const HostEquation& equation, const CellRow& row, const Ends& ends, int cell,
                    int k, double time) {
  constexpr int cells_away = 8;
  const Domain& domain = equation.spec().domain;
  double beside = 0;
  for (const int way : {-1, 1}) {
    Position x = row.centres[cell];
    const double lower = domain.lower[row.axis];
    const double upper = domain.upper[row.axis];
    x[row.axis] += way * std::min(cells_away * row.spacing, (upper - lower) / 2);
    if (x[row.axis] < lower || x[row.axis] > upper) continue;
    beside = std::max(beside, runaway_rate(equation, ends, k, x, time));
  }
  return std::min(beside, runaway_rate(equation, ends, k, row.centres[cell], time));
}

/// Returns the cell Damkoehler number of the front at the face below `cell`.
double damkoehler_number(const HostEquation& equation, const CellRow& row, int cell, int k,
                         double time) {
  const int first = std::max(cell - front_reach, 0);
  const int end = std::min(cell + front_reach, static_cast<int>(row.states.size()));
  const std::span<const State> around = std::span(row.states).subspan(first, end - first);
  const auto [least, most] = std::ranges::minmax(around, {}, [k](const State& q) { return q[k]; });
  double smearing = 0;
  for (const State& q : around) {
    const HostEquation::Bounds bounds = equation.bounds(q, row.axis);
    smearing =
        std::max(smearing, (bounds.speed + 2 * bounds.diffusivity / row.length) / row.length);
  }
  if (smearing == 0) return 0;
  const double number = runaway_rate(equation, row, {least, most}, cell, k, time) / smearing;
  // A front counts only once its error in position may exceed its smeared width.
  const double elapsed = time - equation.spec().time.start;
  const double cells_gone = smearing * elapsed * std::sqrt(std::max(number, 1.0));
  return cells_gone > front_reach ? number : 0;
}

}  // namespace

std::string unresolved_front_in(const HostEquation& equation, const std::vector<CellRow>& rows,
                                double time) {
  const double most_damkoehler = most_damkoehler_of(equation.spec().scheme);
  const std::vector<double> spans = spans_of(rows, equation.unknowns());
  for (const CellRow& row : rows) {
    for (int n = equation.unknowns(); n < std::ssize(row.states) * equation.unknowns(); ++n) {
      const auto [cell, k] = std::div(n, equation.unknowns());
      if (std::abs(row.states[cell][k] - row.states[cell - 1][k]) <= 0.2 * spans[k]) continue;
      const double number = damkoehler_number(equation, row, cell, k, time);
      if (number <= most_damkoehler) continue;
      return fmt::format(
          "the source is too stiff for the cells at a front of {} near [{:.6g}], so the mesh and "
          "not the equation would set the front's speed; take cells at least {:.2g} times as small "
          "there, "
          "or a slower source",
          equation.spec().equation.variables.unknowns[k].name,
          fmt::join(std::span(row.centres[cell]).first(equation.dim()), ", "),
          std::ceil(number / most_damkoehler));
    }
  }
  return "";
}

}  // namespace hugoniot::analysis
