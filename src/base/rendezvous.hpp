// Finds what belongs together among records that are spread over the ranks, without any rank
// holding them all. Every call is collective.
#pragma once

#include <xxhash.h>

#include <utility>

#include "base/delivery.hpp"

namespace hugoniot::mpi {

/// Brings the records with equal keys together on some rank, where `settle` may change them, and
/// then returns them to their places. A key is made of integers, and `settle` must not throw.
template <class T>
void meet(std::vector<T>& records, const auto& key_of,
          const std::type_identity_t<std::function<void(std::span<T*> alike)>>& settle) {
  const auto hash_of = [&](const T& record) {
    const auto key = std::invoke(key_of, record);
    return XXH3_64bits(&key, sizeof(key));
  };
  const Delivery delivery(records, [&](const T& record) { return hash_of(record) % size(); });
  records = delivery.send(std::move(records));
  // Sorting by the hash rarely has to look at a record.
  std::vector<std::pair<Bits, T*>> order;
  order.reserve(records.size());
  for (T& record : records) order.emplace_back(hash_of(record), &record);
  std::ranges::sort(order);
  std::vector<T*> run;
  for (auto next = order.begin(); next != order.end(); run.clear()) {
    for (const Bits hash = next->first; next != order.end() && next->first == hash; ++next) {
      run.push_back(next->second);
    }
    for (auto first = run.begin(); first != run.end();) {
      const auto key = std::invoke(key_of, **first);
      const auto end = std::partition(
          first, run.end(), [&](const T* record) { return std::invoke(key_of, *record) == key; });
      settle({std::exchange(first, end), end});
    }
  }
  records = delivery.reply(std::move(records));
}

template <class Key>
struct Appearance {
  Key key;
  Index order;
};

/// Gives each appearance the lowest order that its key has on any rank.
template <class Key>
void find_first_appearances(std::vector<Appearance<Key>>& all) {
  using Record = Appearance<Key>;
  meet(all, &Record::key, [](std::span<Record*> alike) {
    const Index first = std::ranges::min(alike, {}, &Record::order)->order;
    for (Record* each : alike) each->order = first;
  });
}

/// The places of some keys in the sorted list of the distinct keys of all ranks.
struct Numbering {
  /// Takes keys that are not negative.
  explicit Numbering(std::vector<Index> keys);

  std::vector<Index> places;
  Index count = 0;
};

}  // namespace hugoniot::mpi
