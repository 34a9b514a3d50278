#pragma once

#include "out_of_core/stream/ring.hpp"

namespace hugoniot::stream {

/// The tables of some of the patches in a ring, layer by layer.
class SlabTables {
 public:
  enum class Rows : bool { all, own };

  /// Each deposit's `patch` and `position` refer to a block of the subdomain's store.
  SlabTables(const Ring& ring, const Subdomain& subdomain, const std::vector<Deposit>& deposits)
      : ring_(ring), subdomain_(subdomain), sources_(deposits) {}

  /// Drops the layers below the given one.
  void drop_below(int layer);
  void clear() { drop_below(first_layer_ + static_cast<int>(starts_.size())); }
  /// Appends the rows of a box, whose layers must follow those already present.
  void add(const Slab& slab, const PatchBox& box, Rows rows);

  const Tables& tables() const { return tables_; }
  const std::vector<Deposit>& deposits() const { return deposits_; }
  /// Returns the number of rows below that layer.
  Index rows_below(int layer) const;

 private:
  void add_deposits(int block);

  const Ring& ring_;
  const Subdomain& subdomain_;
  const std::vector<Deposit>& sources_;
  Tables tables_;
  std::vector<Deposit> deposits_;
  int first_layer_ = 0;
  /// The first row of each layer.
  std::vector<int> starts_;
};

}  // namespace hugoniot::stream
