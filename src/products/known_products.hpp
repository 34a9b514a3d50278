// Writes the code for a sum of products whose left factors are known matrices.
#pragma once

#include <map>

#include "base/text.hpp"
#include "products/plan.hpp"

namespace hugoniot::products {

/// The code has one multiply-add for each *tile* of a known matrix that is not all zeros. A tile is
/// a single entry, or 8 x 4 entries for tensor cores.
class KnownProducts {
 public:
  explicit KnownProducts(const Plan& plan);

  /// Returns the member `apply` of the sum's type; see `kernels/products/known_products.hpp`.
  std::string apply_function(Range sum);
  /// Returns the definition of the tiles that the functions so far read, if any.
  std::string tile_table() const;

 private:
  std::string multiply_rows(Range sum, Range rows);
  std::string spell_tile(const Step& step, const Rectangle& tile);
  double entry(const Step& step, int row, int column) const;

  const Plan& plan_;
  int tile_rows_;
  int tile_depth_;
  /// The entries of the current function on a CPU, in the order of their use.
  Names entries_;
  /// The number of each distinct tile.
  std::map<std::vector<double>, int> tiles_;
};

/// Returns the part of the target that a sum writes.
Rectangle part_of(const Plan& plan, Range sum);

}  // namespace hugoniot::products
