#pragma once

#include <functional>
#include <span>

#include "case/features.hpp"
#include "kernels/numerics/gauss.hpp"
#include "kernels/problem/cuts.hpp"
#include "subgrid/cut_table.hpp"

namespace hugoniot {

/// A box of cells of one level.
struct CellBlock {
  Coordinates first;
  Coordinates end;
  int level;

  static CellBlock whole(const Domain& domain, int level);
  /// The layer of cells inside a side of the domain.
  static CellBlock at_side(const Domain& domain, int side, int level);
};

/// Finds the cells that features of expressions cut, and samples which resolve those. A node's cell
/// is its subcell. Cells are flat along an axis on which the whole region is.
class Subsampler {
 public:
  /// The expressions are to follow the fields; see `Features`.
  Subsampler(const Case& spec, const std::vector<Expression>& expressions, const Region& whole,
             const std::vector<Expression>& fields);

  Features& features() { return features_; }
  int axis_count() const;

  /// This must have seen all cells before any is known to be cut.
  void seek_peaks(const CellBlock& block);
  /// Appends them without their samples, until there are that many.
  void find_cuts(const CellBlock& block, std::vector<Cut>& cuts, std::size_t most = SIZE_MAX);

  /// How finely a cell is sampled: about so many parts are left across its features.
  int effort_for(double cuts) const;

  /// In widths of the cell from its centre. It is first split evenly into up to `least` parts.
  /// Mirrored cells get mirrored samples.
  std::vector<Subsample> sample(const Cut& cut, int effort, int least = 1);
  /// Measures them as kernels do.
  void refer_to_node(const Cut& cut, std::span<Subsample> samples) const;

  Region region_of(const CellBlock& block) const;
  Region region_of(const Cut& cut) const;

 private:
  /// Halves the blocks for which `looks_into(region, cell)`. The cell is null for a larger block.
  void search(const CellBlock& block, const auto& looks_into);
  double face(int axis, int cell, int level) const;

  Region whole_;
  Grid grid_;
  int dim_;
  GaussRule nodes_;
  Features features_;
};

/// Calls `make(first)` once for all the cuts that differ only along axes without features, and adds
/// them with the samples that it gives, unless it gives none. `first` is the one at those axes'
/// start.
void add_cuts(CutList& list, const std::vector<Cut>& cuts, unsigned axes,
              const std::function<std::vector<Subsample>(const Cut& first)>& make);

/// About how many of so many cuts that makes samples for.
double count_unlike(const Domain& domain, double cuts, unsigned axes);

/// The part of a cell's region that reaches so far from a point; both are in widths of the cell.
Region part_of(Region cell, const Point<3>& centre, const Point<3>& reach = {});

}  // namespace hugoniot
