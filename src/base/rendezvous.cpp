#include "base/rendezvous.hpp"

#include <bit>
#include <cmath>

namespace hugoniot::mpi {

Numbering::Numbering(std::vector<Index> keys) {
  const Shares shares{1 + reduced(keys.empty() ? 0 : std::ranges::max(keys), MPI_MAX)};
  const Delivery delivery(keys, [&](Index key) { return shares.rank_of(key); });
  keys = delivery.send(std::move(keys));
  std::vector<Index> distinct = keys;
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  const Index before = sum_before<Index>(std::ssize(distinct));
  count = reduced<Index>(std::ssize(distinct), MPI_SUM);
  for (Index& key : keys)
    key = before + (std::ranges::lower_bound(distinct, key) - distinct.begin());
  places = delivery.reply(std::move(keys));
}

/// Positive doubles have the order of their bits, which are found from the highest down.
double nth_value(const std::vector<double>& values, Index smaller) {
  Bits found = 0;
  for (Bits bit = Bits{1} << 62U; bit != 0; bit >>= 1U) {
    const Index below = std::ranges::count_if(
        values, [&](double value) { return std::bit_cast<Bits>(value) < (found | bit); });
    if (reduced(below, MPI_SUM) <= smaller) found |= bit;
  }
  return std::bit_cast<double>(found);
}

}  // namespace hugoniot::mpi
