#include "stepping/resident_tables.hpp"

namespace hugoniot {

ResidentTables::ResidentTables(Device& device)
    : device_(device),
      patches_(device),
      by_level_(device),
      slabs_(device),
      diagonals_(device),
      strips_(device),
      jumps_(device),
      deposits_(device),
      surroundings_(device),
      restrictions_(device),
      reordered_(device) {}

void ResidentTables::upload(Queue& queue, const Halo& halo, std::vector<Layers>& list,
                            std::size_t number) {
  if (number == list.size()) {
    list.push_back({{}, DeviceArray<Layer>(device_), DeviceArray<Layer>(device_)});
  }
  list[number].route = halo.route;
  list[number].sent.assign(queue, halo.sent);
  list[number].received.assign(queue, halo.received);
}

void ResidentTables::upload(Queue& queue, const Tables& tables, const std::vector<Deposit>& shares,
                            bool overlap) {
  deposits_.assign(queue, shares);
  diagonals_.assign(queue, tables.diagonals);
  strips_.assign(queue, tables.strips);
  surroundings_.assign(queue, tables.surroundings);
  restrictions_.assign(queue, tables.restrictions);
  patches_.assign(queue, tables.patches);
  slabs_.assign(queue, tables.slabs);
  jumps_.assign(queue, tables.jumps);
  by_level_.assign(queue, tables.by_level);
  for (std::size_t i = 0; i < tables.halos.size(); ++i) upload(queue, tables.halos[i], halos_, i);
  for (int level = 0; level + 1 < std::ssize(tables.level_starts); ++level) {
    upload(queue, tables.halos.back().of_level(level), halos_of_levels_, level);
  }
  skeleton_ = patches_.span();
  enclave_ = {};
  // With no messages to hide, one launch is faster than two.
  if (!overlap || tables.halos[0].route.empty()) return;
  // The point sources are added once, after the skeleton's sweep.
  std::vector<bool> in_skeleton = tables.in_skeleton;
  for (const Deposit& deposit : shares) in_skeleton[deposit.patch] = true;
  std::vector<Patch> rows;
  std::size_t skeleton_size = 0;
  for (const bool wanted : {true, false}) {
    skeleton_size = rows.size();
    for (std::size_t i = 0; i < tables.patches.size(); ++i) {
      if (in_skeleton[i] == wanted) rows.push_back(tables.patches[i]);
    }
  }
  reordered_.assign(queue, rows);
  skeleton_ = reordered_.span().first(skeleton_size);
  enclave_ = reordered_.span().subspan(skeleton_size);
}

DeviceTables ResidentTables::view() const {
  return {patches_.span(),   patches_.span(),      skeleton_,
          enclave_,          by_level_.span(),     slabs_.span(),
          diagonals_.span(), strips_.span(),       jumps_.span(),
          deposits_.span(),  surroundings_.span(), restrictions_.span()};
}

}  // namespace hugoniot
