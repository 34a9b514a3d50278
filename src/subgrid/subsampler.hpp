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

/// Finds the cells that jumps or narrow peaks of expressions cut, and samples that resolve them. A
/// node's cell is its subcell. Cells have no width along an axis on which the whole region has
/// none.
class Subsampler {
 public:
  /// Subexpressions that are shared with `fields` cut no cells; see `Features`.
  Subsampler(const Case& spec, const std::vector<Expression>& expressions, const Region& whole,
             const std::vector<Expression>& fields);

  Features& features() { return features_; }
  int axis_count() const;

  /// Searches a block for narrow peaks. All blocks must be searched before `find_cuts` is called.
  void seek_peaks(const CellBlock& block);
  /// Appends the block's cut cells, without samples, until `cuts` has `most` entries.
  void find_cuts(const CellBlock& block, std::vector<Cut>& cuts, std::size_t most = SIZE_MAX);

  /// Returns the rough number of parts across a cell's features, if that many cells are cut.
  int effort_for(double cuts) const;

  /// Returns a cell's samples, as offsets from its centre in cell widths. The cell is first split
  /// evenly into up to `least` parts. Mirrored cells get mirrored samples.
  std::vector<Subsample> sample(const Cut& cut, int effort, int least = 1);
  /// Converts the samples to offsets from the cell's Gauss node, as the kernels expect them.
  void refer_to_node(const Cut& cut, std::span<Subsample> samples) const;

  Region region_of(const CellBlock& block) const;
  Region region_of(const Cut& cut) const;

 private:
  /// Bisects each block for which `looks_into(region, cell)` holds. `cell` is null above one cell.
  void search(const CellBlock& block, const auto& looks_into);
  double face(int axis, int cell, int level) const;

  Region whole_;
  Grid grid_;
  int dim_;
  GaussRule nodes_;
  Features features_;
};

/// Adds the cuts with their samples. Cuts that differ only along axes without features share one
/// call of `make(first)`, where `first` is at 0 on those axes. Cuts without samples are left out.
void add_cuts(CutList& list, const std::vector<Cut>& cuts, unsigned axes,
              const std::function<std::vector<Subsample>(const Cut& first)>& make);

/// Estimates how many of that many cuts `add_cuts` makes separate samples for.
double count_unlike(const Domain& domain, double cuts, unsigned axes);

/// Returns the part of a cell within `reach` of `centre`. Both are in cell widths from its middle.
Region part_of(Region cell, const Point<3>& centre, const Point<3>& reach = {});

}  // namespace hugoniot
