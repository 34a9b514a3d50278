#include "schemes/regridder.hpp"

#include <cmath>

#include "base/mpi.hpp"

namespace hugoniot {

Regridder::Regridder(const Workspace& workspace, const Refinement& rule)
    : workspace_(workspace),
      rule_(rule),
      find_magnitude_(workspace.kernel<WishArguments>("find_magnitude")),
      collect_wishes_(workspace.kernel<WishArguments>("collect_wishes")),
      magnitude_(workspace.device(), 1),
      wishes_(workspace.device()) {}

void Regridder::forget_wishes() {
  wishes_.resize(workspace_.mesh().patches().size());
  workspace_.queue().clear(wishes_.data(), wishes_.size() * sizeof(Bits));
}

WishArguments Regridder::arguments(const Part& part, Pool pool, double time) const {
  // A stable step moves no wave by more than a cell.
  const int buffer = rule_.every;
  return {part.context,        part.pools[pool],  time,   rule_.refine_above,
          rule_.coarsen_below, magnitude_.data(), buffer, rule_.follows_edges,
          wishes_.data()};
}

void Regridder::collect_wishes(Pool pool, double time) const {
  const auto launch = [&](const Kernel<WishArguments>& kernel, const Residency::Use& use) {
    workspace_.residency().visit(use, [&](const Part& part) {
      part.queue().launch(kernel, part.cell_count(), arguments(part, pool, time));
    });
  };
  if (rule_.variable && !rule_.variable_is_positive) {
    Queue& queue = workspace_.queue();
    queue.clear(magnitude_.data(), sizeof(double));
    launch(find_magnitude_, {.reads = {pool}});
    const double largest = mpi::reduced(magnitude_.download(queue, 0, 1)[0], MPI_MAX);
    queue.copy(magnitude_.data(), &largest, sizeof largest);
  }
  launch(collect_wishes_, {.reads_around = {pool}});
}

// A shape or an edge is likely to be somewhere, and is worth seconds; features are sought in every
// run.
void Regridder::seek_shape(int addition) const { seek(Sought::shape, addition, 1 << 28); }
void Regridder::seek_features() const { seek(Sought::features, none, 1 << 24); }
void Regridder::seek_edges(Pool pool) const { seek(Sought::edges, none, 1 << 28, pool); }

/// As finely as about that many evaluations allow.
void Regridder::seek(Sought sought, int addition, double evaluations,
                     std::optional<Pool> read) const {
  const Mesh& mesh = workspace_.mesh();
  const auto samples = static_cast<int>(
      std::pow(evaluations / static_cast<double>(mesh.all_cells()), 1.0 / mesh.domain().dim) +
      1e-6);
  if (samples < 4 && sought == Sought::features) return;
  const auto kernel = workspace_.kernel<SeekArguments>("seek_hidden");
  workspace_.residency().visit({.reads = read ? PoolSet{*read} : PoolSet{}}, [&](const Part& part) {
    part.queue().launch(kernel, part.cell_count(),
                        {arguments(part, read.value_or(state_after(0)), 0), sought, addition,
                         std::max(samples, 2)});
  });
}

std::vector<Bits> Regridder::wishes() const {
  return wishes_.download(workspace_.queue(), 0, wishes_.size());
}

}  // namespace hugoniot
