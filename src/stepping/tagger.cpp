#include "stepping/tagger.hpp"

#include <cmath>

#include "base/mpi.hpp"

namespace hugoniot {

Tagger::Tagger(const Workspace& workspace, const Refinement& rule)
    : workspace_(workspace),
      rule_(rule),
      find_magnitude_(workspace.kernel<TagArguments>("find_magnitude")),
      collect_tags_(workspace.kernel<TagArguments>("collect_tags")),
      magnitude_(workspace.device(), 1),
      tags_(workspace.device()) {
  if (!rule.region) return;
  // Interval bounds cannot locate a raster's values, so a region that uses a raster gets no bounds.
  const Tape tape(workspace.spec(), {rule.region});
  const auto is_raster = [](const auto& each) { return each.node->kind == Node::Kind::raster; };
  if (std::ranges::none_of(tape.instructions(), is_raster)) {
    region_.emplace(workspace.spec(), std::vector{rule.region});
  }
}

void Tagger::forget_tags() {
  tags_.resize(workspace_.mesh().patches().size());
  workspace_.queue().clear(tags_.data(), tags_.size() * sizeof(Bits));
}

TagArguments Tagger::arguments(const Part& part, Pool pool, double time) const {
  // A stable step moves no wave by more than a cell.
  const int buffer = rule_.every;
  return {part.context,        part.state(pool),  time,   rule_.refine_above,
          rule_.coarsen_below, magnitude_.data(), buffer, rule_.follows_edges,
          tags_.data()};
}

void Tagger::find_magnitude(Pool pool) const {
  if (!rule_.variable || rule_.variable_is_positive) return;
  Queue& queue = workspace_.queue();
  queue.clear(magnitude_.data(), sizeof(double));
  workspace_.executor().visit({.reads = {pool}}, [&](const Part& part) {
    part.queue().launch(find_magnitude_, part.cell_count(), arguments(part, pool, 0));
  });
  if (mpi::size() == 1) return;
  const double largest = mpi::reduced(magnitude_.download(queue, 0, 1)[0], MPI_MAX);
  queue.copy(magnitude_.data(), &largest, sizeof largest);
}

void Tagger::collect_tags(Pool pool, double time) const {
  find_magnitude(pool);
  collect_tags({every_level, pool, {}}, time);
}

void Tagger::collect_tags(const LevelState& state, double time) const {
  Stage stage{{.reads_around = {state.pool}, .level = state.level}, {}, [&](const Part& part) {
                part.queue().launch(collect_tags_, part.cell_count(),
                                    arguments(part, state.pool, time));
              }};
  stage.fill_jumps_first(state.pool, state.neighbours);
  workspace_.executor().visit(stage.access, stage.skeleton);
}

// A shape or an edge probably exists, so its search may take seconds. Features are sought in every
// run, so their search is cheaper.
void Tagger::seek_shape(int addition) const { seek(Sought::shape, addition, 1 << 28); }
void Tagger::seek_features() const { seek(Sought::features, none, 1 << 24); }
void Tagger::seek_edges(Pool pool) const { seek(Sought::edges, none, 1 << 28, pool); }

/// Searches between the cell centres, with about `evaluations` samples in the whole mesh.
void Tagger::seek(Sought sought, int addition, double evaluations, std::optional<Pool> read) const {
  const Mesh& mesh = workspace_.mesh();
  const auto samples = static_cast<int>(
      std::pow(evaluations / static_cast<double>(mesh.all_cells()), 1.0 / mesh.domain().dim) +
      1e-6);
  if (samples < 4 && sought == Sought::features) return;
  const auto kernel = workspace_.kernel<SeekArguments>("seek_hidden");
  workspace_.executor().visit({.reads = read ? PoolSet{*read} : PoolSet{}}, [&](const Part& part) {
    part.queue().launch(kernel, part.cell_count(),
                        {arguments(part, read.value_or(state_after(0)), 0), sought, addition,
                         std::max(samples, 2)});
  });
}

/// Returns the interior of a patch, widened by how far a region may move before the next regrid.
Region Tagger::reach_of(const Patch& patch, double time) const {
  const Domain& domain = workspace_.spec().domain;
  const Grid& grid = workspace_.mesh().grid();
  Region region{{}, Range::of(time)};
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double cells = (rule_.region->uses.time ? rule_.every : 0) - 0x1p-20;
    const double margin = cells * domain.finest_spacing(axis);
    const int first = patch.first_cell[axis];
    region.x[axis] = {grid.coordinate(axis, first, patch.level) - margin,
                      grid.coordinate(axis, first + domain.patch, patch.level) + margin};
  }
  return region;
}

std::vector<Bits> Tagger::tags(double time) {
  std::vector<Bits> all = tags_.download(workspace_.queue(), 0, tags_.size());
  if (!region_) return all;
  for (const Patch& patch : workspace_.mesh().patches()) {
    Bits& own = all[patch.number];
    if ((own & tag::refine) != 0) continue;
    if (holds_somewhere(*region_, reach_of(patch, time)).value_or(false)) own |= tag::refine;
  }
  return all;
}

}  // namespace hugoniot
