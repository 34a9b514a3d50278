#include "mesh/forest/adaptation.hpp"

#include <algorithm>
#include <bit>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

/// Raises to `level` the wanted levels of this rank's leaves that a leaf's tags point to.
void spread_tags(const Neighbourhood& leaves, int number, Bits tags, int level,
                 std::vector<int>& levels) {
  for (Bits rest = tags & ~(tag::keep | tag::refine); rest != 0; rest &= rest - 1) {
    for (const int other : leaves.touching(number, std::countr_zero(rest))) {
      if (leaves.is_own(other)) levels[other] = std::max(levels[other], level);
    }
  }
}

std::vector<int> wanted_levels(const Mesh& mesh, std::vector<Bits> tags, Coarsening coarsening) {
  const Neighbourhood& leaves = mesh.leaves();
  const std::vector<Bits> of_ghosts = mesh.forest().values_of_ghosts(tags);
  tags.insert(tags.end(), of_ghosts.begin(), of_ghosts.end());
  const auto finer = [&](int number) {
    return std::min(leaves.leaf(number).level + 1, mesh.domain().levels);
  };
  std::vector<int> levels(leaves.own_count());
  for (int number = 0; number < leaves.own_count(); ++number) {
    const bool stays = tags[number] != 0 || coarsening == Coarsening::forbidden;
    levels[number] = (tags[number] & tag::refine) != 0
                         ? finer(number)
                         : std::max(leaves.leaf(number).level - (stays ? 0 : 1), 0);
  }
  for (int number = 0; number < leaves.size(); ++number) {
    spread_tags(leaves, number, tags[number], finer(number), levels);
  }
  return levels;
}

/// Matches the new leaves with the old along the space-filling curve. `block` is set later.
std::vector<Transfer> match(const Mesh& old, const std::vector<Leaf>& leaves) {
  const int children = 1 << old.domain().dim;
  std::vector<Transfer> transfers;
  transfers.reserve(leaves.size());
  int source = 0;
  int child = 0;
  for (const Leaf& leaf : leaves) {
    const int change = leaf.level - old.leaves().leaf(source).level;
    transfers.push_back({source, change, child, 0, false});
    if (change > 0) child = (child + 1) % children;
    if (child == 0) source += change < 0 ? children : 1;
  }
  return transfers;
}

/// Plans the messages from the ranks that make the new patches to the ranks that will own them.
void plan_migration(const std::vector<Index>& made, Adaptation& plan) {
  const std::vector<Index> used = plan.mesh.forest().partition();
  const auto overlap = [&](int maker, int user) {
    return static_cast<int>(std::max<Index>(
        std::min(made[maker + 1], used[user + 1]) - std::max(made[maker], used[user]), 0));
  };
  const int self = mpi::rank();
  plan.migration.unit_bytes = plan.mesh.record_bytes();
  for (int other = 0; other < mpi::size(); ++other) {
    if (other == self) continue;
    plan.migration.sends.add(other, overlap(self, other));
    plan.migration.receives.add(other, overlap(other, self));
    if (other < self) plan.first_kept += overlap(other, self);
  }
  plan.kept = overlap(self, self);
  Index number = made[self];
  int sent = 0;
  for (Transfer& transfer : plan.transfers) {
    transfer.leaves_rank = number < used[self] || number >= used[self + 1];
    transfer.block = transfer.leaves_rank ? sent++ : static_cast<int>(number - used[self]);
    ++number;
  }
}

Adaptation partitioned(const Mesh& old, std::unique_ptr<Forest> forest,
                       std::vector<Transfer> transfers, const std::vector<int>& weights) {
  const std::vector<Index> made = forest->partition();
  forest->repartition(weights);
  Adaptation plan{Mesh(old.domain(), old.stencil(), std::move(forest)), std::move(transfers), {}};
  plan_migration(made, plan);
  return plan;
}

}  // namespace

MeshSize Adaptation::size() const {
  MeshSize all = mesh.size();
  all.message_bytes += static_cast<double>(migration.sent_bytes() + migration.received_bytes());
  return all;
}

std::optional<Adaptation> adapt(const Mesh& mesh, const std::vector<Bits>& tags,
                                Coarsening coarsening, const std::vector<int>& weights) {
  std::unique_ptr<Forest> forest = mesh.forest().adapted(wanted_levels(mesh, tags, coarsening));
  std::vector<Transfer> transfers = match(mesh, forest->leaves());
  const auto changes = [](const Transfer& transfer) { return transfer.change != 0; };
  if (!mpi::any(std::ranges::any_of(transfers, changes))) return std::nullopt;
  return partitioned(mesh, std::move(forest), std::move(transfers), weights);
}

bool asks_to_refine(const Mesh& mesh, const std::vector<Bits>& tags) {
  const std::vector<int> wanted = wanted_levels(mesh, tags, Coarsening::forbidden);
  return mpi::any(!std::ranges::equal(wanted, mesh.patches(), {}, {}, &Patch::level));
}

Adaptation rebalance(const Mesh& mesh, const std::vector<int>& weights) {
  const std::vector<Bits> no_tags(mesh.patches().size());
  auto forest = mesh.forest().adapted(wanted_levels(mesh, no_tags, Coarsening::forbidden));
  std::vector<Transfer> transfers = match(mesh, forest->leaves());
  return partitioned(mesh, std::move(forest), std::move(transfers), weights);
}

}  // namespace hugoniot
