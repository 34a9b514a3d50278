#include "base/exact_sum.hpp"

#include <cmath>

#include "base/mpi.hpp"

namespace hugoniot {

void ExactSum::add(double term) {
  if (!std::isfinite(term)) {
    non_finite_ += term;
    return;
  }
  int exponent = 0;
  const double fraction = std::frexp(std::abs(term), &exponent);
  const int position = exponent - 53 - lowest_exponent;
  // The mantissa is scaled to line up with the digits; each operation below is exact.
  double rest = std::ldexp(fraction, 53 + position % digit_bits);
  for (int digit = position / digit_bits; rest > 0; ++digit) {
    const double higher = std::floor(std::ldexp(rest, -digit_bits));
    const auto part = static_cast<std::int64_t>(rest - std::ldexp(higher, digit_bits));
    digits_[digit] += term < 0 ? -part : part;
    rest = higher;
  }
  if (++terms_since_carry_ == 1 << 30) carry();
}

/// Propagates the carries, so that the last digit has the sign and all others lie in [0, base).
void ExactSum::carry() {
  constexpr std::int64_t base = std::int64_t{1} << digit_bits;
  for (std::size_t i = 0; i + 1 < digits_.size(); ++i) {
    const std::int64_t carried = digits_[i] >> digit_bits;
    digits_[i] -= carried * base;
    digits_[i + 1] += carried;
  }
  terms_since_carry_ = 0;
}

void ExactSum::merge_ranks() {
  carry();
  mpi::reduce(digits_, MPI_SUM);
  carry();
  non_finite_ = mpi::reduced(non_finite_, MPI_SUM);
}

double ExactSum::value() const {
  ExactSum normal = *this;
  normal.carry();
  // Converting to sign and magnitude avoids cancellation between digits.
  const int sign = normal.digits_.back() < 0 ? -1 : 1;
  for (std::int64_t& digit : normal.digits_) digit *= sign;
  normal.carry();
  double sum = 0;
  int exponent = lowest_exponent;
  for (const std::int64_t digit : normal.digits_) {
    sum += std::ldexp(static_cast<double>(digit), exponent);
    exponent += digit_bits;
  }
  return sign * sum + non_finite_;
}

}  // namespace hugoniot
