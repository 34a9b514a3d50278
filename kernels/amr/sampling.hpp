// The fields of a cell on any level, such that a parent's are the mean of its children's.
//
// The fields are sampled at the centres of the cells on the *sampling level*, and coarser cells
// take the means. That is the finest level, unless this would cost far more than the mesh. It then
// varies from place to place, and resolves the fields. A still finer cell takes the value at its
// centre, shifted by as much as makes it and its siblings agree with their parent.
//
// The *sampling tree* starts with an entry for each coarsest patch, with x running fastest. An
// entry is the sampling level of that patch, or else minus the index of its children's entries.
#pragma once

#include "kernels/amr/interpolation.hpp"
#include "kernels/numerics/averages.hpp"

namespace hugoniot::amr {

/// Returns the sampling level at a cell, or `none` if it is finer than the cell and varies nearby.
template <class Layout>
int sampling_level(const Context& context, const Box& box) {
  const int* tree = context.parameters.sampling;
  if (tree == nullptr) return context.grid.levels;
  const Box root = box.ancestor(0);
  Index index = 0;
  for (int axis = Layout::dim - 1; axis >= 0; --axis) {
    index = index * (context.grid.cells[axis] / Layout::edge) + root.cell[axis] / Layout::edge;
  }
  int entry = tree[index];
  for (int level = 1; entry < 0 && level <= box.level; ++level) {
    Box patch = box.ancestor(level);
    for (int& coordinate : patch.cell.values) coordinate /= Layout::edge;
    entry = tree[patch.child_number() - entry];
  }
  return max(entry, none);
}

template <class Layout>
ChildVolumes<Layout> volumes_in(const Context& context, const Box& parent) {
  return {context.grid, {context.grid, parent.level, parent.cell}};
}

/// Restricts `sample(cell, sampling level)` from the cells of the sampling level up to `box`, with
/// `mean(children, volumes)`. A box on or below that level is sampled itself.
template <class Layout, int MostLevels>
auto restricted_samples(const Context& context, const Box& box, const auto& sample,
                        const auto& mean) {
  // For each level below the box, the children that are done.
  Vector<decltype(sample(box, 0)), Layout::children> waiting[MostLevels];
  // The sampling level is known within the last cell of the level `asked`.
  const bool is_draft = context.parameters.is_draft;
  int asked = is_draft ? none : max_level;
  int deepest = min(box.level + 2, context.grid.levels);
  for (Box at = box;;) {
    if (at.level <= asked) {
      const int found = sampling_level<Layout>(context, at);
      asked = found == none ? max_level : at.level;
      deepest = found == none ? at.level + 1 : found;
    }
    if (at.level < deepest) {
      at = at.child(0);
      continue;
    }
    auto value = sample(at, deepest);
    for (;; value = mean(waiting[at.level - box.level], volumes_in<Layout>(context, at))) {
      if (at.level == box.level) return value;
      const int number = at.child_number();
      at = at.ancestor(at.level - 1);
      waiting[at.level - box.level][number] = value;
      if (number + 1 == Layout::children) continue;
      at = at.child(number + 1);
      break;
    }
  }
}

template <class Layout>
using FieldValues = Vector<typename Layout::Real, max(Layout::Physics::fields, 1)>;

template <class Layout, class Fields>
FieldValues<Layout> fields_at_node(const Context& context, const Box& box) {
  using Physics = typename Layout::Physics;
  const Place place = box.place<Physics>(context, context.parameters.field_time);
  const auto values = rounded<typename Layout::Real>(Fields::at(place));
  FieldValues<Layout> fields{};
  for (int k = 0; k < Physics::fields; ++k) fields[k] = values[Physics::unknowns + k];
  return fields;
}

/// Returns the fields of a cell on or below the sampling level.
template <class Layout, class Fields>
FieldValues<Layout> fields_of_sample(const Context& context, const Box& box, int sampling) {
  auto fields = fields_at_node<Layout, Fields>(context, box.ancestor(sampling));
  HUGONIOT_ROLLED
  for (int level = sampling; level < box.level; ++level) {
    Vector<FieldValues<Layout>, Layout::children> children{};
    HUGONIOT_ROLLED
    for (int n = 0; n < Layout::children; ++n) {
      children[n] = fields_at_node<Layout, Fields>(context, box.ancestor(level).child(n));
    }
    const auto mean =
        volumes_in<Layout>(context, box.ancestor(level)).mean([&](int n) { return children[n]; });
    fields = children[box.ancestor(level + 1).child_number()] + (fields - mean);
  }
  return fields;
}

template <class Layout>
typename Layout::State with_fields(typename Layout::State q, const FieldValues<Layout>& fields) {
  for (int k = 0; k < Layout::Physics::fields; ++k) q[Layout::Physics::unknowns + k] = fields[k];
  return q;
}

/// Gives a state the fields of a cell. Above the sampling level, they have the bits that coarsening
/// gives. Pointwise layouts sample the fields at the node.
template <class Layout, class Fields>
void set_fields(typename Layout::State& q, const Context& context, const Box& box) {
  if constexpr (Layout::Physics::fields == 0) {
    return;
  } else if constexpr (Fields::uniform || Layout::is_pointwise || Fields::most_levels == 0) {
    q = with_fields<Layout>(q, fields_at_node<Layout, Fields>(context, box));
  } else {
    q = with_fields<Layout>(q, restricted_samples<Layout, Fields::most_levels>(
                                   context, box,
                                   [&](const Box& at, int sampling) {
                                     return fields_of_sample<Layout, Fields>(context, at, sampling);
                                   },
                                   [](const auto& children, const auto& volumes) {
                                     return volumes.mean([&](int n) { return children[n]; });
                                   }));
  }
}

}  // namespace hugoniot::amr
