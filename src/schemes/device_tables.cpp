#include "schemes/device_tables.hpp"

namespace hugoniot {

DeviceTables::DeviceTables(Device& device, int ghost_width)
    : patches(device),
      slabs(device),
      diagonals(device),
      strips(device),
      jumps(device),
      deposits(device),
      reordered_(device) {
  for (int width = 1; width <= ghost_width; ++width) {
    halos.push_back({DeviceArray<Layer>(device), DeviceArray<Layer>(device)});
  }
}

void DeviceTables::upload(Queue& queue, const Tables& tables, const std::vector<Deposit>& shares,
                          bool overlap) {
  deposits.assign(queue, shares);
  diagonals.assign(queue, tables.diagonals);
  strips.assign(queue, tables.strips);
  patches.assign(queue, tables.patches);
  slabs.assign(queue, tables.slabs);
  jumps.assign(queue, tables.jumps);
  for (std::size_t i = 0; i < halos.size(); ++i) {
    halos[i].sent.assign(queue, tables.halos[i].sent);
    halos[i].received.assign(queue, tables.halos[i].received);
  }
  skeleton = patches.data();
  skeleton_size = patches.size();
  // With no messages to hide, one launch is faster than two.
  if (overlap && !tables.halos[0].route.empty()) {
    // The point sources are added once, after the skeleton's sweep.
    std::vector<bool> in_skeleton = tables.in_skeleton;
    for (const Deposit& deposit : shares) in_skeleton[deposit.patch] = true;
    std::vector<Patch> rows;
    for (const bool wanted : {true, false}) {
      skeleton_size = std::ssize(rows);
      for (std::size_t i = 0; i < tables.patches.size(); ++i) {
        if (in_skeleton[i] == wanted) rows.push_back(tables.patches[i]);
      }
    }
    reordered_.assign(queue, rows);
    skeleton = reordered_.data();
  }
  enclave_size = patches.size() - skeleton_size;
}

}  // namespace hugoniot
