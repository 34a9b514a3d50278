#include "base/rendezvous.hpp"

namespace hugoniot::mpi {
namespace {

std::vector<Index> distinct_of(std::vector<Index> keys) {
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  return keys;
}

Index place_in(const std::vector<Index>& sorted, Index key) {
  return std::ranges::lower_bound(sorted, key) - sorted.begin();
}

}  // namespace

/// Keys may crowd into one rank's range, so no rank sends any twice.
Numbering::Numbering(std::vector<Index> keys) : places(std::move(keys)) {
  const std::vector<Index> own = distinct_of(places);
  const Shares shares{1 + reduced(own.empty() ? 0 : own.back(), MPI_MAX)};
  const Delivery delivery(own, [&](Index key) { return shares.rank_of(key); });
  std::vector<Index> answers = delivery.send(own);
  const std::vector<Index> in_range = distinct_of(answers);
  const auto before = sum_before<Index>(std::ssize(in_range));
  count = reduced<Index>(std::ssize(in_range), MPI_SUM);
  for (Index& key : answers) key = before + place_in(in_range, key);
  answers = delivery.reply(std::move(answers));
  for (Index& key : places) key = answers[place_in(own, key)];
}

}  // namespace hugoniot::mpi
