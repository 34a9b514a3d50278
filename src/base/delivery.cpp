#include "base/delivery.hpp"

namespace hugoniot::mpi {

Delivery::Delivery(const std::vector<int>& ranks) {
  if (size() == 1) return;
  std::vector<int> counts(size());
  for (const int rank : ranks) ++counts[rank];
  leaving_ = Portions(counts);
  MPI_Alltoall(leaving_.counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, world());
  arriving_ = Portions(counts);
  std::vector<int> next = leaving_.starts;
  slots_.reserve(ranks.size());
  for (const int rank : ranks) slots_.push_back(next[rank]++);
}

void Delivery::exchange(const void* from, const Portions& sent, void* to, const Portions& received,
                        std::size_t item_bytes) {
  const RecordType item(item_bytes);
  MPI_Alltoallv(from, sent.counts.data(), sent.starts.data(), item.handle(), to,
                received.counts.data(), received.starts.data(), item.handle(), world());
}

}  // namespace hugoniot::mpi
