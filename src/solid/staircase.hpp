// The cells of the finest level that hold fluid, and where the lines between their centres meet the
// surface. A body thinner than a cell still cuts those lines.
#pragma once

#include <unordered_map>

#include "solid/body.hpp"

namespace hugoniot::solid {

struct CellHash {
  std::size_t operator()(const CellCoordinates& cell) const;
};

template <class T>
using ByCell = std::unordered_map<CellCoordinates, T, CellHash>;

class Staircase {
 public:
  /// A cell whose centre is nearer to the surface than this many cells gives its fluid to its
  /// neighbours. So no cell is small, and the step stays as it is.
  static constexpr double least_distance = 0.37;

  struct Centre {
    bool is_outside = false;
    /// The distance in cells to the surface through each side, or infinity if that exceeds 1.
    std::array<double, 6> hits{};

    bool is_blocked(int side) const { return hits[side] <= 1; }
    bool is_kept() const { return is_outside && std::ranges::min(hits) >= least_distance; }
  };

  Staircase(const Domain& domain, Body& body);

  const Domain& domain() const { return domain_; }
  /// Returns the cells outside the solid from which a line meets it, in order.
  const std::vector<CellCoordinates>& rim() const { return rim_; }
  bool is_on_rim(const CellCoordinates& cell) const { return on_rim_.contains(cell); }

  Centre at(const CellCoordinates& cell) const;
  /// Returns the cell at that offset, across a periodic side too; nothing outside the domain.
  std::optional<CellCoordinates> shifted(CellCoordinates cell, const CellCoordinates& offset) const;
  std::optional<CellCoordinates> beyond(const CellCoordinates& cell, int side) const;
  /// Returns the kept cell that shares that face with a kept cell.
  std::optional<CellCoordinates> neighbour(const CellCoordinates& cell, int side) const;
  Position centre_of(const CellCoordinates& cell) const;
  /// Returns the offset along a side's axis from a point to where the surface faces against that
  /// side, if it is within reach. All is in cells.
  std::optional<double> gap_to_surface(const Vector3& point, int side, double reach) const;
  /// Returns the unit normal where a line through that side meets the surface. All is in cells.
  Vector3 normal_at(const Vector3& point, int side) const;

 private:
  void search(const CellCoordinates& first, const CellCoordinates& end);
  void examine(const CellCoordinates& cell);
  double hit_from(const CellCoordinates& cell, int side) const;
  void match_hits();

  const Domain& domain_;
  Body& body_;
  ByCell<Centre> on_rim_;
  std::vector<CellCoordinates> rim_;
  mutable ByCell<bool> is_outside_;
};

/// Calls `visit(offset)` for all offsets of up to `reach` cells along each of `dim` axes.
void for_offsets(int dim, int reach, const auto& visit) {
  const int along_z = dim > 2 ? reach : 0;
  for (int z = -along_z; z <= along_z; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) visit(CellCoordinates{x, y, z});
    }
  }
}

}  // namespace hugoniot::solid
