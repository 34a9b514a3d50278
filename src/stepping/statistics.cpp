#include "stepping/statistics.hpp"

#include "base/mpi.hpp"
#include "kernels/core/functions.hpp"

namespace hugoniot {
namespace {

/// Returns the maximum over the ranks, or NaN if any has one. MPI_MAX alone may drop a NaN.
double largest_or_nan(double value) {
  return mpi::any(std::isnan(value)) ? NAN : mpi::reduced(value, MPI_MAX);
}

}  // namespace

std::vector<double> Statistics::totals(int count) const {
  std::vector<double> result(count);
  for (int k = 0; k < count; ++k) result[k] = variables[k].total;
  return result;
}

void TallySums::add(const std::vector<Tally>& tallies) {
  for (std::size_t n = 0; const Tally& tally : tallies) {
    Sums& sums = sums_[n++ % sums_.size()];
    sums.total.add(tally.total.value);
    sums.total.add(tally.total.error);
    sums.error_sum.add(tally.error_sum);
    sums.error_squares.add(tally.error_squares);
    sums.min = functions::min_or_nan(sums.min, tally.min);
    sums.max = functions::max_or_nan(sums.max, tally.max);
    sums.error_max = functions::max_or_nan(sums.error_max, tally.error_max);
    checksum_ += tally.checksum;
  }
}

Statistics TallySums::of_all_ranks(double unit, double units) {
  Statistics all{{}, mpi::reduced(checksum_, MPI_SUM)};
  for (Sums& sums : sums_) {
    for (ExactSum* sum : {&sums.total, &sums.error_sum, &sums.error_squares}) sum->merge_ranks();
    all.variables.push_back({.total = sums.total.value() * unit,
                             .min = -largest_or_nan(-sums.min),
                             .max = largest_or_nan(sums.max),
                             .l1 = sums.error_sum.value() / units,
                             .l2 = std::sqrt(sums.error_squares.value() / units),
                             .linf = largest_or_nan(sums.error_max)});
  }
  return all;
}

}  // namespace hugoniot
