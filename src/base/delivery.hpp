// Sends records between any ranks. The records are plain data, and every call is collective.
#pragma once

#include <algorithm>
#include <functional>

#include "base/mpi.hpp"
#include "kernels/core/launch.hpp"

namespace hugoniot::mpi {

/// The way of each item in a list to its rank, and back.
class Delivery {
 public:
  Delivery() = default;
  /// Takes the rank that each item goes to.
  explicit Delivery(const std::vector<int>& ranks);
  template <class T>
  Delivery(const std::vector<T>& items, const auto& rank_of) {
    std::vector<int> ranks(items.size());
    std::ranges::transform(items, ranks.begin(), rank_of);
    *this = Delivery(ranks);
  }

  /// Returns the items that arrive here, in the order of their senders and then of their lists. An
  /// item has `width` values.
  template <class T>
  std::vector<T> send(std::vector<T> items, Index width = 1) const {
    if (size() == 1) return items;
    std::vector<T> sorted(items.size());
    for (Index n = 0; const Index slot : slots_) {
      std::copy_n(items.begin() + n++ * width, width, sorted.begin() + slot * width);
    }
    items = std::vector<T>();
    items.resize(arriving_.total() * width);
    exchange(sorted.data(), leaving_, items.data(), arriving_, width * sizeof(T));
    return items;
  }

  /// Takes an answer to each item that has arrived, and returns the answer to each that was sent.
  template <class T>
  std::vector<T> reply(std::vector<T> answers, Index width = 1) const {
    if (size() == 1) return answers;
    std::vector<T> sorted(leaving_.total() * width);
    exchange(answers.data(), arriving_, sorted.data(), leaving_, width * sizeof(T));
    answers.resize(sorted.size());
    for (Index n = 0; const Index slot : slots_) {
      std::copy_n(sorted.begin() + slot * width, width, answers.begin() + n++ * width);
    }
    return answers;
  }

 private:
  static void exchange(const void* from, const Portions& sent, void* to, const Portions& received,
                       std::size_t item_bytes);

  Portions leaving_;
  Portions arriving_;
  /// The place of each item once they are sorted by rank.
  std::vector<int> slots_;
};

/// Returns the records that all ranks send to this one.
template <class T>
std::vector<T> deliver(std::vector<T> records, const auto& rank_of) {
  if (size() == 1) return records;
  const Delivery delivery(records, rank_of);
  return delivery.send(std::move(records));
}

/// The numbers from 0 to `count`, cut into one run for each of the first `ranks` ranks.
struct Shares {
  Index count = 0;
  int ranks = size();

  Index length() const { return divide_up<Index>(count, ranks); }
  Index first(int rank) const { return std::min(rank * length(), count); }
  int rank_of(Index number) const { return static_cast<int>(number / length()); }
};

/// Gives all ranks equal parts of a list that runs through them in order.
template <class T>
std::vector<T> even_out(std::vector<T> part) {
  const Index count = std::ssize(part);
  const Shares shares{reduced(count, MPI_SUM)};
  const Index before = sum_before(count);
  const T* first = part.data();
  return deliver(std::move(part),
                 [&](const T& each) { return shares.rank_of(before + (&each - first)); });
}

}  // namespace hugoniot::mpi
