// The boxes of the field file, and their values. VTK needs each box to lie within the level
// before, so the file has the patches and all their ancestors.
#pragma once

#include <span>
#include <vector>

#include "io/vector_arrays.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

/// Returns a box's cells along an axis that the domain lacks. VTK reads only 3D boxes, and does not
/// detect nesting in boxes one cell thick. So an adaptive 2D mesh stores its values twice, in the
/// cells -1 and 0, which coarsen to themselves.
inline int box_thickness(const Domain& domain) {
  return domain.dim == 2 && domain.levels > 0 ? 2 : 1;
}
inline Index rows_of_box(const Domain& domain) {
  return Index{domain.patch_cells()} * box_thickness(domain);
}

/// A box of the field file. It has as many cells as a patch.
struct FieldBox {
  int level;
  Coordinates first_cell;
  /// The patch that equals or contains the box. It is null for an ancestor.
  const Patch* patch;

  bool is_ancestor() const { return patch == nullptr; }
  /// Returns the centre of one of the box's cells, as a point in the patch's cell that contains it.
  SamplePoint centre(int cell, int edge) const;
};

/// This rank's boxes for each level. Over all ranks, the children of a level's ancestors are the
/// next level's boxes, in the same order. Collective.
///
/// VTK 9.7 reads an unset refinement ratio, and may crash, if the finest level of a file has no
/// box. So where the mesh is not that fine, one patch is covered by smaller boxes that repeat its
/// values.
std::vector<std::vector<FieldBox>> field_boxes(const Mesh& mesh);

/// Samples the variables in these boxes. The values of ancestors are left at zero.
Columns sample_boxes(const Snapshot& snapshot, std::span<const FieldBox> boxes,
                     const std::vector<NamedVariable>& variables);

/// Restricts to the ancestors among these boxes, by averaging their children as stored in the file.
void add_means(std::span<double> column, const Domain& domain, std::span<const FieldBox> boxes,
               std::span<const double> children);

}  // namespace hugoniot
