#include "io/field_boxes.hpp"

#include "base/mpi.hpp"

namespace hugoniot {

SamplePoint FieldBox::centre(int cell, int edge) const {
  const int width = 1 << (level - patch->level);
  if (width == 1) return {patch->start + cell};
  SamplePoint result{patch->start};
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= edge) {
    const int at = first_cell[axis] + cell / stride % edge;
    result.position += Index{at / width - patch->first_cell[axis]} * stride;
    result.shift[axis] = (at % width + 0.5) / width - 0.5;
  }
  return result;
}

std::vector<std::vector<FieldBox>> field_boxes(const Mesh& mesh) {
  const Domain& domain = mesh.domain();
  std::vector<std::vector<FieldBox>> boxes(domain.levels + 1);
  int deepest = 0;
  for (const Patch& patch : mesh.patches()) {
    const auto& [x, y, z] = patch.first_cell;
    boxes[patch.level].push_back({patch.level, {x, y, z}, &patch});
    deepest = std::max(deepest, patch.level);
  }
  deepest = mpi::reduced(deepest, MPI_MAX);
  const bool has_first =
      mpi::sum_before<Index>(std::ssize(boxes[deepest])) == 0 && !boxes[deepest].empty();
  for (int level = deepest; has_first && level < domain.levels; ++level) {
    const FieldBox whole = boxes[level].front();
    boxes[level].erase(boxes[level].begin());
    for (int child = 0; child < 1 << domain.dim; ++child) {
      const Coordinates corner{child_bit(child, 0), child_bit(child, 1), child_bit(child, 2)};
      boxes[level + 1].push_back(
          {level + 1, 2 * whole.first_cell + domain.patch * corner, whole.patch});
    }
  }
  return boxes;
}

}  // namespace hugoniot
