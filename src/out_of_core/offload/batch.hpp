#pragma once

#include "mesh/forest/adaptation.hpp"
#include "stepping/part.hpp"

namespace hugoniot {

/// Patches that go to the device together. They have tables of their own, as a rank has.
struct Batch {
  /// A range of consecutive patches of the rank.
  struct Run {
    Index first;
    Index count;
  };

  /// The alignment of every array in a batch's buffer.
  static constexpr std::size_t alignment = 128;

  Tables tables;
  std::vector<Deposit> deposits;
  std::vector<Run> runs;

  Index size() const { return std::ssize(tables.patches); }

  /// Returns a bound on the bytes of its tables and halos, if `with_ghosts` pools have ghost cells.
  std::size_t bytes_besides_pools(int with_ghosts) const;
};

/// Returns the most pools that are read with ghost cells: a repair's stage inputs, and the marks.
/// A local step also reads the states of its neighbours.
inline int most_read_around(const Case& spec) {
  return std::max(spec.scheme.spare_pools, 1) + 1 + (spec.may_step_locally() ? Pool::states : 1);
}

/// The patches that a regrid makes from a batch.
struct Move {
  Batch sources;
  /// The transfers from the batch's rows to consecutive records.
  std::vector<Transfer> transfers;
  /// The same transfers with the regrid's own sources and destinations.
  std::vector<Transfer> destinations;
};

/// Cuts a rank's patches into batches.
class BatchCutter {
 public:
  BatchCutter(const Case& spec, const Mesh& mesh);

  /// Returns the batch of those patches, which must be in ascending order.
  Batch make(std::span<const int> members);

  /// Cuts the members into batches of at most `size` patches, and of fewer if they exceed `bytes`.
  std::vector<Batch> cut(std::span<const int> members, Index size, double bytes);
  /// Cuts the transfers that change level into moves within `bytes`. A family is coarsened whole.
  std::vector<Move> cut_moves(const std::vector<Transfer>& transfers, double bytes);

  std::size_t pool_bytes(PoolSize size) const;
  std::size_t buffer_bytes(const Batch& batch) const;
  std::size_t buffer_bytes(const Move& move) const;

  const PartLayouts& layouts() const { return layouts_; }

 private:
  Move make(std::span<const Transfer> transfers);
  /// Halves the items until each batch or move fits.
  template <class Item, class Load>
  void add_fitting(std::span<const Item> items, double bytes, std::vector<Load>& loads);

  const Case& spec_;
  const Mesh& mesh_;
  ArrayList arrays_;
  PartLayouts layouts_;
  std::vector<Deposit> deposits_;
};

}  // namespace hugoniot
