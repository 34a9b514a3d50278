// The ranks of a run, and the few collective operations that it needs.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hugoniot::mpi {

/// Returns a communicator of all ranks, separate from the calling program's. The first use starts
/// MPI unless that program has, and MPI is then also finalised at exit.
MPI_Comm world();

// A process that no launcher has started answers these without starting MPI.
int rank();
int size();
/// Throws InputError if the launcher belongs to another MPI, so that each rank runs by itself.
void check_launcher();
inline bool is_root() { return rank() == 0; }

/// A subset of the ranks. Creating one is collective.
class Communicator {
 public:
  /// Returns the ranks on the same node as this one.
  static Communicator on_node();
  /// Returns the ranks that give the same key.
  static Communicator with_key(std::string_view key);

  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  /// Returns the members that give the same key.
  Communicator split(std::string_view key) const { return {handle_, key}; }

  MPI_Comm handle() const { return handle_; }
  int rank() const;
  int size() const;

 private:
  explicit Communicator(MPI_Comm handle) : handle_(handle) {}
  Communicator(MPI_Comm parent, std::string_view key);

  MPI_Comm handle_ = MPI_COMM_NULL;
};

template <class T>
MPI_Datatype type_of() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 8 || std::is_same_v<T, int>));
  if (std::is_same_v<T, int>) return MPI_INT;
  if (std::is_floating_point_v<T>) return MPI_DOUBLE;
  return std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
}

/// Reduces the values in place, with the result on every rank.
template <class Values>
void reduce(Values& values, MPI_Op operation, MPI_Comm ranks = world()) {
  MPI_Allreduce(MPI_IN_PLACE, std::data(values), static_cast<int>(std::size(values)),
                type_of<typename Values::value_type>(), operation, ranks);
}

template <class T>
T reduced(T value, MPI_Op operation, MPI_Comm ranks = world()) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, type_of<T>(), operation, ranks);
  return value;
}

inline bool any(bool value) { return reduced<int>(value ? 1 : 0, MPI_MAX) != 0; }

/// Returns the sum of `value` over the lower ranks (an exclusive scan).
template <class T>
T sum_before(T value) {
  T sum = 0;
  MPI_Scan(&value, &sum, 1, type_of<T>(), MPI_SUM, world());
  return sum - value;
}

template <class T>
T from_root(T value) {
  MPI_Bcast(&value, sizeof(T), MPI_BYTE, 0, world());
  return value;
}

/// The number of items that each rank has in a message, and where they start in it.
struct Portions {
  Portions() = default;
  explicit Portions(std::vector<int> sizes);
  /// Takes this rank's number of items. Collective.
  static Portions of_all(std::size_t own);

  int total() const { return starts.back(); }

  std::vector<int> counts;
  std::vector<int> starts{0};
};

/// A datatype for plain records, so that a message may have over 2^31 bytes.
class RecordType {
 public:
  explicit RecordType(std::size_t bytes);
  RecordType(const RecordType&) = delete;
  RecordType& operator=(const RecordType&) = delete;
  ~RecordType() { MPI_Type_free(&handle_); }

  MPI_Datatype handle() const { return handle_; }

 private:
  MPI_Datatype handle_ = MPI_DATATYPE_NULL;
};

/// Returns all ranks' records in rank order on the root, and nothing elsewhere.
template <class T>
std::vector<T> gather(const std::vector<T>& own) {
  const Portions portions = Portions::of_all(own.size());
  const RecordType record(sizeof(T));
  std::vector<T> all(is_root() ? portions.total() : 0);
  MPI_Gatherv(own.data(), portions.counts[rank()], record.handle(), all.data(),
              portions.counts.data(), portions.starts.data(), record.handle(), 0, world());
  return all;
}

/// Returns all ranks' records in rank order, on every rank.
template <class T>
std::vector<T> all_gather(const std::vector<T>& own) {
  const Portions portions = Portions::of_all(own.size());
  const RecordType record(sizeof(T));
  std::vector<T> all(portions.total());
  MPI_Allgatherv(own.data(), portions.counts[rank()], record.handle(), all.data(),
                 portions.counts.data(), portions.starts.data(), record.handle(), world());
  return all;
}

/// Returns the record with the least key among one from each rank.
template <class T>
T least(const T& own, const auto& key_of) {
  return std::ranges::min(all_gather(std::vector{own}), {}, key_of);
}

std::string broadcast(std::string bytes, int from = 0, MPI_Comm ranks = world());

/// Returns the bytes of rank `from` on the root, and nothing elsewhere.
std::string send_to_root(const std::string& bytes, int from);

/// Returns the text of the lowest rank whose text is not empty.
std::string first_text(const std::string& text);

}  // namespace hugoniot::mpi
