// A table of numbers whose rows are spread over the ranks in any way. Every call is collective.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/core/launch.hpp"

namespace hugoniot {

struct SharedRows {
  /// Some rows, by their places in `own`, in ascending order.
  using Some = std::vector<Index>;
  using Read = std::function<std::vector<double>(const Some&)>;
  using Append = std::function<void(Index place, std::vector<double>& values)>;
  using Load = std::function<void(Index first, std::span<double> rows)>;
  using Store = std::function<void(const Some&, std::span<const double> rows)>;
  using Receive = std::function<void(Index first, std::span<const double> rows)>;

  Index count;
  Index width;
  /// The numbers of this rank's rows, in ascending order.
  std::span<const Index> own;
  /// Returns the values of some of them, one row after another.
  Read read{};

  static Read row_by_row(Append append);

  /// Passes all rows to `receive` on the root, piece by piece and in order. A row that no rank has
  /// is NaN.
  void gather(const Receive& receive) const { collect(1, receive); }
  /// Like `gather`, but each rank receives an equal run of the rows.
  void share_out(const Receive& receive) const;

  /// The reverse of `share_out`: each rank loads its run of the rows, and stores those in `own`.
  /// Several ranks may have the same row.
  void fetch(const Load& load, const Store& store) const;

  /// Returns the XXH3 hash of all values in order, each converted to `T`, which is int or double.
  template <class T>
  Bits hash() const;

 private:
  void collect(int ranks, const Receive& receive) const;
};

}  // namespace hugoniot
