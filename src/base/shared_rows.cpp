#include "base/shared_rows.hpp"

#include <xxhash.h>

#include <cmath>
#include <memory>

#include "base/agreement.hpp"
#include "base/delivery.hpp"

namespace hugoniot {
namespace {

/// One round of messages, in which each rank of the shares handles a piece of its run.
struct Round {
  /// This rank's piece.
  Index first;
  Index size;
  /// This rank's own rows that lie in any rank's piece, and their way to that rank.
  SharedRows::Some some;
  mpi::Delivery delivery;
  /// The numbers of the rows that come to this rank.
  std::vector<Index> arrivals;
};

void for_each_round(const SharedRows& table, int ranks,
                    const std::function<void(const Round&)>& visit) {
  const mpi::Shares shares{table.count, ranks};
  const auto piece = divide_up<Index>(1 << 20, table.width);
  for (Index done = 0; done < shares.length(); done += piece) {
    const auto edge = [&](int rank, Index offset) {
      return std::min(shares.first(rank) + done + offset, shares.first(rank + 1));
    };
    Round round{edge(mpi::rank(), 0), edge(mpi::rank(), piece) - edge(mpi::rank(), 0), {}, {}, {}};
    std::vector<Index> numbers;
    for (int rank = 0; rank < ranks; ++rank) {
      for (auto row = std::ranges::lower_bound(table.own, edge(rank, 0));
           row != table.own.end() && *row < edge(rank, piece); ++row) {
        round.some.push_back(row - table.own.begin());
        numbers.push_back(*row);
      }
    }
    round.delivery = mpi::Delivery(numbers, [&](Index row) { return shares.rank_of(row); });
    round.arrivals = round.delivery.send(std::move(numbers));
    visit(round);
  }
}

}  // namespace

SharedRows::Read SharedRows::row_by_row(Append append) {
  return [append = std::move(append)](const Some& some) {
    std::vector<double> values;
    for (const Index place : some) append(place, values);
    return values;
  };
}

void SharedRows::share_out(const Receive& receive) const { collect(mpi::size(), receive); }

void SharedRows::collect(int ranks, const Receive& receive) const {
  for_each_round(*this, ranks, [&](const Round& round) {
    const std::vector<double> values = round.delivery.send(read(round.some), width);
    std::vector<double> rows(round.size * width, std::nan(""));
    for (Index n = 0; const Index row : round.arrivals) {
      std::copy_n(values.begin() + n++ * width, width, rows.begin() + (row - round.first) * width);
    }
    mpi::together([&] {
      if (round.size > 0) receive(round.first, rows);
    });
  });
}

void SharedRows::fetch(const Load& load, const Store& store) const {
  for_each_round(*this, mpi::size(), [&](const Round& round) {
    std::vector<double> rows(round.size * width);
    load(round.first, rows);
    std::vector<double> values;
    for (const Index row : round.arrivals) {
      std::copy_n(rows.begin() + (row - round.first) * width, width, std::back_inserter(values));
    }
    values = round.delivery.reply(std::move(values), width);
    if (!round.some.empty()) store(round.some, values);
  });
}

template <class T>
Bits SharedRows::hash() const {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset(state.get());
  gather([&](Index /*first*/, std::span<const double> rows) {
    // An integer that is too large for `T` wraps around.
    using Wide = std::conditional_t<std::is_integral_v<T>, Index, T>;
    std::vector<T> values(rows.size());
    std::ranges::transform(rows, values.begin(),
                           [](double value) { return static_cast<T>(static_cast<Wide>(value)); });
    XXH3_64bits_update(state.get(), values.data(), values.size() * sizeof(T));
  });
  return mpi::from_root<Bits>(XXH3_64bits_digest(state.get()));
}

template Bits SharedRows::hash<int>() const;
template Bits SharedRows::hash<double>() const;

}  // namespace hugoniot
