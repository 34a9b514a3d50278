#include "methods/lines/runge_kutta.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace hugoniot {
namespace {

/// The rows of Butcher's matrix from the second on, and then the weights.
using Tableau = std::vector<std::vector<double>>;

/// Returns the tableau of an order: forward Euler, the midpoint rule, the SSP method of Shu and
/// Osher, the classical method, or Butcher's of order 5. Order 6 is a member of Butcher's family
/// whose stability polynomial is the Taylor polynomial, so that no slow wave grows.
Tableau tableau_of(int order) {
  const std::vector<Tableau> all{
      {{1}},
      {{1.0 / 2}, {0, 1}},
      {{1}, {1.0 / 4, 1.0 / 4}, {1.0 / 6, 1.0 / 6, 2.0 / 3}},
      {{1.0 / 2}, {0, 1.0 / 2}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}},
      {{1.0 / 4},
       {1.0 / 8, 1.0 / 8},
       {0, -1.0 / 2, 1},
       {3.0 / 16, 0, 0, 9.0 / 16},
       {-3.0 / 7, 2.0 / 7, 12.0 / 7, -12.0 / 7, 8.0 / 7},
       {7.0 / 90, 0, 32.0 / 90, 12.0 / 90, 32.0 / 90, 7.0 / 90}},
      {{1.0 / 4},
       {1.0 / 8, 1.0 / 8},
       {-4.0 / 49, -352.0 / 343, 576.0 / 343},
       {11.0 / 64, 3.0 / 8, -2.0 / 9, 245.0 / 576},
       {96.0 / 625, 32.0 / 25, -16192.0 / 16875, 2156.0 / 84375, 2816.0 / 9375},
       {-1.0 / 208, -16.0 / 13, 2168.0 / 1287, 4949.0 / 18720, -8.0 / 65, 1875.0 / 4576},
       {221.0 / 2880, 0, 544.0 / 1485, 16807.0 / 86400, 32.0 / 225, 625.0 / 4224, 13.0 / 180}}};
  return all[order - 1];
}

/// Snaps a value that is nearly an integer, since each nonzero share costs a pass over a pool.
double tidied(double value) {
  return std::abs(value - std::round(value)) < 1e-14 ? std::round(value) : value;
}

/// The leading terms of a state's Butcher series: its coefficients of dt f, dt^2 f'f, dt^3 f'f'f
/// and dt^3 f''(f, f). Each stage brings in one more of them.
using ButcherSeries = std::array<double, 4>;

/// Returns the series of U_0, U_1 and so on.
std::vector<ButcherSeries> series_of_stages(int order) {
  std::vector<ButcherSeries> all(1);
  for (const std::vector<double>& row : tableau_of(order)) {
    ButcherSeries next{};
    for (std::size_t j = 0; j < row.size(); ++j) {
      const ButcherSeries rate{1, all[j][0], all[j][1], all[j][0] * all[j][0] / 2};
      for (std::size_t term = 0; term < next.size(); ++term) next[term] += row[j] * rate[term];
    }
    all.push_back(next);
  }
  return all;
}

/// Returns the series of a stage whose step has that length, and starts from the exact solution at
/// a later time.
ButcherSeries shifted(const ButcherSeries& of_stage, double start, double length) {
  const double first = length * of_stage[0];
  const double second = length * length * of_stage[1];
  const double third = start * (start * (start / 6 + first / 2) + second);
  const double cube = length * length * length;
  return {start + first, start * (start / 2 + first) + second, third + cube * of_stage[2],
          third + cube * of_stage[3]};
}

}  // namespace

double amplification(int order, std::complex<double> z) {
  std::complex factor(1.0);
  for (int term = order; term > 0; --term) factor = 1.0 + z * factor / static_cast<double>(term);
  return std::abs(factor);
}

double stable_decay(int order) {
  constexpr double increment = 0.01;
  double decay = 1;
  while (amplification(order, -(decay + increment)) < 1) decay += increment;
  return decay;
}

std::vector<double> dense_output(int order, int known, StageValue wanted) {
  const std::vector<ButcherSeries> all = series_of_stages(order);
  // Match the first `known` terms by Gauss-Jordan elimination, whose pivots are never zero here.
  std::vector<ButcherSeries> columns(all.begin() + 1, all.begin() + 1 + known);
  columns.push_back(shifted(all[wanted.stage], wanted.start, wanted.length));
  for (int pivot = 0; pivot < known; ++pivot) {
    const ButcherSeries of_pivot = columns[pivot];
    for (ButcherSeries& column : columns) {
      column[pivot] /= of_pivot[pivot];
      for (int term = 0; term < known; ++term) {
        if (term != pivot) column[term] -= of_pivot[term] * column[pivot];
      }
    }
  }
  std::vector<double> weights(columns.back().begin(), columns.back().begin() + known);
  for (double& weight : weights) weight = tidied(weight);
  return weights;
}

std::vector<RungeKuttaStage> runge_kutta(int order) {
  const Tableau rows = tableau_of(order);
  std::vector<RungeKuttaStage> stages;
  double time = 0;
  for (int i = 0; std::vector<double> row : rows) {
    RungeKuttaStage stage{std::vector<double>(i), row[i], time,
                          tidied(std::reduce(row.begin(), row.end())), rows.back()[i]};
    // Eliminate the earlier rates: each is the last entry of an earlier row, whose state is stored.
    for (int j = i - 1; j >= 0; --j) {
      stage.shares[j] = tidied(row[j] / rows[j][j]);
      for (int k = 0; k < j; ++k) row[k] -= stage.shares[j] * rows[j][k];
    }
    time = stage.output_time;
    stages.push_back(std::move(stage));
    ++i;
  }
  return stages;
}

}  // namespace hugoniot
