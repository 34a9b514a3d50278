#include "io/field_boxes.hpp"

#include <algorithm>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

/// Adds the ancestors whose first descendant is this box, so that exactly one rank has each.
void add_ancestors(std::vector<std::vector<FieldBox>>& boxes, FieldBox box, int edge) {
  const auto is_first_child = [&](int first) { return first % (2 * edge) == 0; };
  while (box.level > 0 && is_first_child(box.first_cell[0]) && is_first_child(box.first_cell[1]) &&
         is_first_child(box.first_cell[2])) {
    const Coordinates& first = box.first_cell;
    box = {box.level - 1, {first[0] / 2, first[1] / 2, first[2] / 2}, nullptr};
    boxes[box.level].push_back(box);
  }
}

/// Returns, for each cell of each child in turn, the parent's cell that contains it.
std::vector<int> cells_of_parent(const Domain& domain) {
  std::vector<int> cells;
  const int edge = domain.patch;
  for (int child = 0; child < 1 << domain.dim; ++child) {
    for (int cell = 0; cell < domain.patch_cells(); ++cell) {
      int above = 0;
      for (int axis = 0, stride = 1; axis < domain.dim; ++axis, stride *= edge) {
        above += (child_bit(child, axis) * edge + cell / stride % edge) / 2 * stride;
      }
      cells.push_back(above);
    }
  }
  return cells;
}

}  // namespace

SamplePoint FieldBox::centre(int cell, int edge) const {
  const int width = 1 << (level - patch->level);
  if (width == 1) return {patch->start + cell};
  SamplePoint result{patch->start};
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= edge) {
    const int at = first_cell[axis] + cell / stride % edge;
    result.position.cell += (at / width - patch->first_cell[axis]) * stride;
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
    add_ancestors(boxes, boxes[patch.level].back(), domain.patch);
    deepest = std::max(deepest, patch.level);
  }
  deepest = mpi::reduced(deepest, MPI_MAX);
  const bool has_first =
      mpi::sum_before<Index>(std::ssize(boxes[deepest])) == 0 && !boxes[deepest].empty();
  for (int level = deepest; has_first && level < domain.levels; ++level) {
    const FieldBox whole = boxes[level].front();
    for (int child = 0; child < 1 << domain.dim; ++child) {
      const Coordinates corner{child_bit(child, 0), child_bit(child, 1), child_bit(child, 2)};
      boxes[level + 1].push_back(
          {level + 1, 2 * whole.first_cell + domain.patch * corner, whole.patch});
    }
  }
  return boxes;
}

Columns sample_boxes(const Snapshot& snapshot, std::span<const FieldBox> boxes,
                     const std::vector<NamedVariable>& variables) {
  const Domain& domain = snapshot.mesh().domain();
  const Index cells = domain.patch_cells();
  std::vector<Index> sampled;
  for (Index n = 0; n < std::ssize(boxes); ++n) {
    if (!boxes[n].is_ancestor()) sampled.push_back(n);
  }
  Columns columns(variables.size(), std::vector<double>(boxes.size() * cells));
  const auto centre = [&](Index i) {
    return boxes[sampled[i / cells]].centre(static_cast<int>(i % cells), domain.patch);
  };
  snapshot.sample(std::ssize(sampled) * cells, centre, [&](Index first, const Samples& samples) {
    for (Index i = first, count = 0; i < first + samples.count; i += count) {
      count = std::min(cells - i % cells, first + samples.count - i);
      for (std::size_t k = 0; k < variables.size(); ++k) {
        std::ranges::copy(samples.of(variables[k].column).subspan(i - first, count),
                          columns[k].begin() + sampled[i / cells] * cells + i % cells);
      }
    }
  });
  return columns;
}

void add_means(std::span<double> column, const Domain& domain, std::span<const FieldBox> boxes,
               std::span<const double> children) {
  const std::vector<int> above = cells_of_parent(domain);
  const double share = power_of_two(-domain.dim);
  auto next = children.begin();
  for (std::size_t n = 0; n < boxes.size(); ++n) {
    if (!boxes[n].is_ancestor()) continue;
    for (auto cell = above.begin(); cell != above.end(); next += rows_of_box(domain)) {
      for (int own = 0; own < domain.patch_cells(); ++own) {
        column[n * domain.patch_cells() + *cell++] += share * next[own];
      }
    }
  }
}

}  // namespace hugoniot
