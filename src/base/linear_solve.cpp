#include "base/linear_solve.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace hugoniot {

// Gauss-Jordan elimination with partial pivoting, on the augmented matrix.
std::vector<double> solve_linear(int size, std::vector<double> a, std::vector<double> b) {
  const auto rows = static_cast<std::size_t>(size);
  a.insert(a.end(), b.begin(), b.end());
  for (std::size_t k = 0; k < rows; ++k) {
    std::vector<double> factors(&a[k * rows], &a[k * rows] + rows);
    const auto rest = std::span(factors).subspan(k);
    const std::size_t pivot =
        k +
        (std::ranges::max_element(rest, {}, [](double x) { return std::abs(x); }) - rest.begin());
    std::swap(factors[k], factors[pivot]);
    for (std::size_t first = k * rows; first < a.size(); first += rows) {
      const std::span column(&a[first], rows);
      std::swap(column[k], column[pivot]);
      column[k] /= factors[k];
      for (std::size_t i = 0; i < rows; ++i) column[i] -= i == k ? 0 : factors[i] * column[k];
    }
  }
  std::ranges::copy(std::span(a).last(b.size()), b.begin());
  return b;
}

}  // namespace hugoniot
