#include "schemes/regridder.hpp"

#include <cmath>

#include "base/mpi.hpp"

namespace hugoniot {

Regridder::Regridder(const Workspace& workspace, const Refinement& rule)
    : workspace_(workspace),
      rule_(rule),
      find_magnitude_(workspace.problem().kernel<WishArguments>("find_magnitude")),
      collect_wishes_(workspace.problem().kernel<WishArguments>("collect_wishes")),
      transfer_(workspace.levels_kernel<TransferArguments>("transfer")),
      magnitude_(workspace.device(), 1),
      wishes_(workspace.device()),
      transfers_(workspace.device()) {}

void Regridder::forget_wishes() {
  wishes_.resize(workspace_.mesh().patches().size());
  workspace_.queue().clear(wishes_.data(), wishes_.size() * sizeof(Bits));
}

WishArguments Regridder::arguments(const void* pool, double time) const {
  // A stable step moves no wave by more than a cell.
  const int buffer = rule_.every;
  return {workspace_.context(),
          pool,
          time,
          rule_.refine_above,
          rule_.coarsen_below,
          magnitude_.data(),
          buffer,
          rule_.follows_edges,
          wishes_.data()};
}

void Regridder::collect_wishes(const void* pool, double time) const {
  Queue& queue = workspace_.queue();
  const Index cells = workspace_.mesh().cell_count();
  if (rule_.variable && !rule_.variable_is_positive) {
    queue.clear(magnitude_.data(), sizeof(double));
    queue.launch(find_magnitude_, cells, arguments(pool, time));
    const double largest = mpi::reduced(magnitude_.download(queue, 0, 1)[0], MPI_MAX);
    queue.copy(magnitude_.data(), &largest, sizeof largest);
  }
  queue.launch(collect_wishes_, cells, arguments(pool, time));
}

// A shape or an edge is likely to be somewhere, and is worth seconds; features are sought in every
// run.
void Regridder::seek_shape(int addition) const { seek(Sought::shape, addition, 1 << 28); }
void Regridder::seek_features() const { seek(Sought::features, none, 1 << 24); }
void Regridder::seek_edges(const void* pool) const { seek(Sought::edges, none, 1 << 28, pool); }

/// As finely as about that many evaluations allow.
void Regridder::seek(Sought sought, int addition, double evaluations, const void* pool) const {
  const Mesh& mesh = workspace_.mesh();
  const auto samples = static_cast<int>(
      std::pow(evaluations / static_cast<double>(mesh.all_cells()), 1.0 / mesh.domain().dim) +
      1e-6);
  if (samples < 4 && sought == Sought::features) return;
  workspace_.queue().launch(workspace_.problem().kernel<SeekArguments>("seek_hidden"),
                            mesh.cell_count(),
                            {arguments(pool, 0), sought, addition, std::max(samples, 2)});
}

std::vector<Bits> Regridder::wishes() const {
  return wishes_.download(workspace_.queue(), 0, wishes_.size());
}

void Regridder::transfer(const Adaptation& plan, const void* old_pool, void* new_pool) {
  const Domain& domain = workspace_.spec().domain;
  Queue& queue = workspace_.queue();
  Messenger& messenger = workspace_.messenger();
  transfers_.assign(queue, plan.transfers);
  queue.launch(transfer_, transfers_.size() * (domain.patch_cells() >> domain.dim),
               {workspace_.context(), transfers_.data(), old_pool, new_pool,
                messenger.prepare(plan.migration), rule_.follows_edges});
  const auto* arrived = static_cast<const char*>(messenger.exchange(plan.migration, {}));
  const std::size_t before = plan.first_kept * plan.mesh.block_bytes();
  queue.copy(new_pool, arrived, before);
  queue.copy(static_cast<char*>(new_pool) + before + plan.kept * plan.mesh.block_bytes(),
             arrived + before, plan.migration.received_bytes() - before);
}

}  // namespace hugoniot
