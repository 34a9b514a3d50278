#include "mesh/forest/adaptation.hpp"

#include <algorithm>
#include <bit>

#include "base/mpi.hpp"
#include "mesh/forest/balance.hpp"

namespace hugoniot {
namespace {

/// Raises to `level` the wanted levels of this rank's leaves that a leaf's tags point to.
void spread_tags(const Neighbourhood& leaves, int number, Bits tags, int level,
                 std::vector<int>& levels) {
  for (Bits rest = tags & (tag::keep - 1) & ~tag::refine; rest != 0; rest &= rest - 1) {
    for (const int other : leaves.touching(number, std::countr_zero(rest))) {
      if (leaves.is_own(other)) levels[other] = std::max(levels[other], level);
    }
  }
}

/// Lists the new leaves along the space-filling curve, each with its source. `block` is set later.
std::vector<Transfer> transfers_to(const Mesh& old, const std::vector<int>& levels) {
  const int children = 1 << old.domain().dim;
  std::vector<Transfer> transfers;
  transfers.reserve(levels.size() + levels.size() / 4);
  for (int source = 0; source < std::ssize(levels);) {
    const int change = levels[source] - old.leaves().leaf(source).level;
    for (int child = 0; child < (change > 0 ? children : 1); ++child) {
      transfers.push_back({source, change, child, 0, false});
    }
    source += change < 0 ? children : 1;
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

Adaptation with_levels(const Mesh& old, const std::vector<int>& levels,
                       const std::vector<int>& weights) {
  std::unique_ptr<Forest> forest = old.forest().adapted(levels);
  const std::vector<Index> made = forest->partition();
  forest->repartition(weights);
  Adaptation plan{
      Mesh(old.domain(), old.stencil(), std::move(forest)), transfers_to(old, levels), {}};
  plan_migration(made, plan);
  return plan;
}

}  // namespace

std::vector<int> present_levels(const Mesh& mesh) {
  std::vector<int> levels(mesh.patches().size());
  for (int number = 0; int& level : levels) level = mesh.leaves().leaf(number++).level;
  return levels;
}

MeshSize Adaptation::size() const {
  MeshSize all = mesh.size();
  all.message_bytes += static_cast<double>(migration.sent_bytes() + migration.received_bytes());
  return all;
}

std::vector<int> wanted_levels(const Mesh& mesh, std::vector<Bits> tags, Coarsening coarsening,
                               const std::vector<LevelRange>& ranges) {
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
  for (int number = 0; const auto& [lowest, highest] : ranges) {
    const int level = leaves.leaf(number).level;
    const int bounded = std::clamp(levels[number], lowest, highest);
    levels[number++] =
        std::clamp(bounded, coarsening == Coarsening::forbidden ? level : level - 1, level + 1);
  }
  return levels;
}

std::optional<Adaptation> adapt(const Mesh& mesh, std::vector<int> wanted,
                                const std::vector<int>& weights) {
  balance(mesh, wanted);
  if (!mpi::any(wanted != present_levels(mesh))) return std::nullopt;
  return with_levels(mesh, wanted, weights);
}

Adaptation rebalance(const Mesh& mesh, const std::vector<int>& weights) {
  return with_levels(mesh, present_levels(mesh), weights);
}

}  // namespace hugoniot
