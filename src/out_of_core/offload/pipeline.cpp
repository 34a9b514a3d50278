#include "out_of_core/offload/pipeline.hpp"

#include <fmt/format.h>

namespace hugoniot {
namespace {

/// The runner of the kept patches has half the temporaries, and the others share the rest.
constexpr int kept_share = 2;

}  // namespace

Pipeline::HostSide::HostSide(const Workspace& workspace, const HostState& host_state)
    : runtime(workspace.spec(), host_state.device(),
              build_kernels(workspace.spec(), host_state.device().compiler()), workspace.profile()),
      buffer(host_state.device()),
      runner(runtime, host_state, host_state.device().make_queue(), "host", 1) {}

Pipeline::Pipeline(const Workspace& workspace, const HostState& host_state)
    : workspace_(workspace),
      pinned_(workspace.device(), Buffer::Place::pinned),
      kept_pools_(workspace),
      kept_transfers_(workspace.device()),
      kept_runner_(workspace, host_state, workspace.device().make_queue(), "kept", kept_share),
      host_(workspace.spec().compute.skeleton_on_host
                ? std::make_unique<HostSide>(workspace, host_state)
                : nullptr) {
  const int queues = most_queues(workspace.spec().compute);
  for (int number = 1; number <= queues; ++number) {
    // Without priority, the link would idle until the kept patches' long sweep is done.
    runners_.emplace_back(workspace, host_state, workspace.device().make_urgent_queue(),
                          fmt::format("queue {}", number), kept_share * queues);
  }
}

double Pipeline::temporary_bytes() const {
  return kept_runner_.temporary_bytes() +
         static_cast<double>(runners_.size()) * runners_[0].temporary_bytes();
}

void Pipeline::reserve_buffers(std::size_t bytes, double room) {
  pinned_.reserve(bytes);
  if (arena_ && bytes <= arena_bytes_ && static_cast<double>(arena_bytes_) <= room) return;
  // An adaptive mesh is likely to grow.
  const double slack = workspace_.spec().refinement ? 1.25 : 1;
  arena_.reset();
  arena_bytes_ =
      std::max(static_cast<std::size_t>(std::min(slack * static_cast<double>(bytes), room)), bytes);
  arena_ = workspace_.device().allocate(arena_bytes_);
}

BatchBuffer::Place Pipeline::place_at(std::size_t offset) const {
  return {static_cast<char*>(arena_.get()) + offset, static_cast<char*>(pinned_.data()) + offset};
}

void Pipeline::assign_buffers(int queues, std::size_t buffer_bytes, Index batch) {
  queues_ = queues;
  for (int n = 0; n < queues; ++n) {
    runners_[n].assign(place_at(n * buffer_bytes), buffer_bytes, batch);
  }
}

void Pipeline::arrange(const Schedule& schedule, double room) {
  kept_pools_.trim(schedule.kept_size());
  reserve_buffers(schedule.pinned_bytes(),
                  room - static_cast<double>(schedule.device_bytes() - schedule.pinned_bytes()));
  kept_pools_.fit(schedule.kept_size());
  const auto most_patches =
      static_cast<Index>(schedule.buffer_bytes) / workspace_.arrays().block_bytes(state_after(0));
  assign_buffers(schedule.queues, schedule.buffer_bytes, most_patches);
  if (host_) {
    host_->buffer.reserve(schedule.buffer_bytes);
    auto* memory = static_cast<char*>(host_->buffer.data());
    host_->runner.assign({memory, memory}, schedule.buffer_bytes, most_patches);
  }
  if (!schedule.kept) return;
  kept_runner_.assign(place_at(schedule.queues * schedule.buffer_bytes),
                      schedule.kept->buffer_bytes, schedule.kept_count());
  kept_runner_.keep(*schedule.kept, kept_pools_);
}

void Pipeline::arrange(int queues, std::size_t buffer_bytes, double room) {
  reserve_buffers(queues * buffer_bytes, room - static_cast<double>(kept_pools_.bytes()));
  assign_buffers(queues, buffer_bytes, 0);
}

void Pipeline::lend_clock(Clock clock) const {
  // Zero the sums, since `return_findings` adds the host's sums to the device's.
  std::ranges::fill(clock.findings.entered, FixedPoint{});
  if (host_) host_->runtime.write_clock(clock);
}

void Pipeline::return_findings() const {
  if (!host_) return;
  Clock clock = workspace_.read_clock();
  clock.findings.add(host_->runtime.read_clock().findings);
  workspace_.write_clock(clock);
}

void Pipeline::drain() {
  if (host_) host_->runner.buffer().settle();
  for (std::size_t n = 0; n < queues_; ++n) next().buffer().settle();
  kept_runner_.buffer().settle();
}

BatchBuffer::Counts Pipeline::counts() const {
  BatchBuffer::Counts all = kept_runner_.buffer().counts();
  for (const BatchRunner& runner : runners_) all += runner.buffer().counts();
  return all;
}

}  // namespace hugoniot
