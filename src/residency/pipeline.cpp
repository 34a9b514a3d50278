#include "residency/pipeline.hpp"

#include <fmt/core.h>

namespace hugoniot {
namespace {

/// The keeper has half the temporaries, and the others share the rest.
constexpr int keepers_share = 2;

}  // namespace

Pipeline::HostSide::HostSide(const Workspace& workspace, const Home& home)
    : station(workspace.spec(), home.device(),
              build_kernels(workspace.spec(), home.device().compiler()), workspace.profile()),
      slot(home.device()),
      carrier(station, home, home.device().make_queue(), "host", 1) {}

Pipeline::Pipeline(const Workspace& workspace, const Home& home)
    : workspace_(workspace),
      pinned_(workspace.device(), Buffer::Place::pinned),
      kept_pools_(workspace),
      kept_transfers_(workspace.device()),
      keeper_(workspace, home, workspace.device().make_queue(), "kept", keepers_share),
      host_(workspace.spec().compute.skeleton_on_host ? std::make_unique<HostSide>(workspace, home)
                                                      : nullptr) {
  const int queues = most_queues(workspace.spec().compute);
  for (int number = 1; number <= queues; ++number) {
    // Else the link would idle until the kept patches' long sweep is through.
    carriers_.emplace_back(workspace, home, workspace.device().make_urgent_queue(),
                           fmt::format("queue {}", number), keepers_share * queues);
  }
}

double Pipeline::temporary_bytes() const {
  return keeper_.temporary_bytes() +
         static_cast<double>(carriers_.size()) * carriers_[0].temporary_bytes();
}

void Pipeline::reserve_slots(std::size_t bytes, double room) {
  pinned_.reserve(bytes);
  if (arena_ && bytes <= arena_bytes_ && static_cast<double>(arena_bytes_) <= room) return;
  // An adaptive mesh is likely to grow.
  const double slack = workspace_.spec().refinement ? 1.25 : 1;
  arena_.reset();
  arena_bytes_ =
      std::max(static_cast<std::size_t>(std::min(slack * static_cast<double>(bytes), room)), bytes);
  arena_ = workspace_.device().allocate(arena_bytes_);
}

Slot::Place Pipeline::place_at(std::size_t offset) const {
  return {static_cast<char*>(arena_.get()) + offset, static_cast<char*>(pinned_.data()) + offset};
}

void Pipeline::assign_slots(int queues, std::size_t slot_bytes, Index batch) {
  queues_ = queues;
  for (int n = 0; n < queues; ++n) carriers_[n].assign(place_at(n * slot_bytes), slot_bytes, batch);
}

void Pipeline::arrange(const Schedule& schedule, double room) {
  kept_pools_.trim(schedule.kept_blocks());
  reserve_slots(schedule.pinned_bytes(),
                room - static_cast<double>(schedule.device_bytes() - schedule.pinned_bytes()));
  kept_pools_.fit(schedule.kept_blocks());
  const auto most_patches =
      static_cast<Index>(schedule.slot_bytes) / workspace_.mesh().block_bytes();
  assign_slots(schedule.queues, schedule.slot_bytes, most_patches);
  if (host_) {
    host_->slot.reserve(schedule.slot_bytes);
    auto* memory = static_cast<char*>(host_->slot.data());
    host_->carrier.assign({memory, memory}, schedule.slot_bytes, most_patches);
  }
  if (!schedule.kept) return;
  keeper_.assign(place_at(schedule.queues * schedule.slot_bytes), schedule.kept->slot_bytes,
                 schedule.kept_count());
  keeper_.keep(*schedule.kept, kept_pools_);
}

void Pipeline::arrange(int queues, std::size_t slot_bytes, double room) {
  reserve_slots(queues * slot_bytes, room - static_cast<double>(kept_pools_.bytes()));
  assign_slots(queues, slot_bytes, 0);
}

void Pipeline::lend_clock(Clock clock) const {
  // They come back to be added.
  std::ranges::fill(clock.findings.entered, FixedPoint{});
  if (host_) host_->station.write_clock(clock);
}

void Pipeline::return_findings() const {
  if (!host_) return;
  Clock clock = workspace_.read_clock();
  clock.findings.add(host_->station.read_clock().findings);
  workspace_.write_clock(clock);
}

void Pipeline::drain() {
  if (host_) host_->carrier.slot().settle();
  for (std::size_t n = 0; n < queues_; ++n) next().slot().settle();
  keeper_.slot().settle();
}

Slot::Counts Pipeline::counts() const {
  Slot::Counts all = keeper_.slot().counts();
  for (const Carrier& carrier : carriers_) all += carrier.slot().counts();
  return all;
}

}  // namespace hugoniot
