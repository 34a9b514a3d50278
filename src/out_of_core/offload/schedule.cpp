#include "out_of_core/offload/schedule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace hugoniot {
namespace {

class Planner {
 public:
  Planner(const Case& spec, const Mesh& mesh)
      : compute_(spec.compute),
        spec_(spec),
        mesh_(mesh),
        cutter_(spec, mesh),
        patches_(std::ssize(mesh.patches())),
        bytes_per_patch_(
            static_cast<double>(ArrayList(spec).bytes({1, 0}) + Index{sizeof(Patch)})) {}

  Schedule plan(double room, int queues, std::optional<Index> batch) {
    Schedule schedule;
    schedule.queues = queues;
    if (compute_.keep_on_device) schedule.kept = keep_within(room, patches_);
    if (schedule.kept) return schedule;
    const double buffer = preferred_buffer_bytes(compute_, room, queues);
    schedule.batch = compute_.batch ? *compute_.batch : batch.value_or(first_batch(buffer, queues));
    const double of_batch =
        bytes_per_patch_ * static_cast<double>(std::min(schedule.batch, patches_));
    const double of_all = 2 * bytes_per_patch_ * static_cast<double>(patches_);
    const double of_tuned = std::min(1.5 * bytes_per_patch_ * compute_.first_batch.value_or(0),
                                     room / queues - Batch::alignment);
    set_buffer(schedule, compute_.batch ? of_batch : std::min(std::max(buffer, of_tuned), of_all));
    // A batch may turn out larger than its buffer, and so leave less for the kept patches.
    do {
      const double left = room - static_cast<double>(queues * schedule.buffer_bytes);
      if (compute_.keep_on_device) schedule.kept = keep_within(left, 1);
      cut(schedule);
    } while (widen_buffers(schedule) && schedule.kept &&
             static_cast<double>(schedule.device_bytes()) > room);
    return schedule;
  }

  void cut(Schedule& schedule) {
    const std::vector<bool> in_skeleton = skeleton();
    std::vector<int> of_skeleton;
    std::vector<int> of_enclave;
    for (auto number = static_cast<int>(schedule.kept_count()); number < patches_; ++number) {
      (in_skeleton[number] ? of_skeleton : of_enclave).push_back(number);
    }
    const double bytes = compute_.batch ? HUGE_VAL : static_cast<double>(schedule.buffer_bytes);
    schedule.skeleton = cutter_.cut(of_skeleton, schedule.batch, bytes);
    schedule.enclave = cutter_.cut(of_enclave, schedule.batch, bytes);
  }

  /// Grows the buffers to hold the largest batch. Returns whether they were too small.
  bool widen_buffers(Schedule& schedule) const {
    std::size_t widest = 0;
    for (const auto* batches : {&schedule.skeleton, &schedule.enclave}) {
      for (const Batch& batch : *batches) widest = std::max(widest, cutter_.buffer_bytes(batch));
    }
    if (widest <= schedule.buffer_bytes) return false;
    set_buffer(schedule, static_cast<double>(widest));
    return true;
  }

 private:
  static void set_buffer(Schedule& schedule, double bytes) {
    schedule.buffer_bytes = round_up(static_cast<std::size_t>(bytes), Batch::alignment);
  }

  /// Returns a size that leaves room for halos and growth, and gives each queue several batches.
  Index first_batch(double buffer_bytes, int queues) const {
    const auto least = static_cast<Index>(0x1p20 / bytes_per_patch_);
    const Index shared_out = std::max(divide_up<Index>(patches_, 4 * queues), least);
    return std::max<Index>(
        std::min(shared_out, static_cast<Index>(buffer_bytes / 3 / bytes_per_patch_)), 1);
  }

  /// Marks the skeleton. If the device computes it, only patches that send messages must go first,
  /// and a larger skeleton would only add halos.
  std::vector<bool> skeleton() const {
    if (compute_.skeleton_on_host) return mesh_.tables().in_skeleton;
    std::vector<bool> sends(patches_);
    for (const Layer& layer : mesh_.tables().halos.back().sent) {
      sends[layer.start.block] = compute_.overlap;
    }
    return sends;
  }

  Schedule::Kept keep(Index count) {
    std::vector<int> members(count);
    std::iota(members.begin(), members.end(), 0);
    Schedule::Kept kept{
        cutter_.make(members), cutter_.layouts().rim_of_first(static_cast<int>(count)), 0, {}, 0};
    const std::size_t of_rim =
        kept.rim.back().size() * (sizeof(Layer) + mesh_.tables().halos[0].route.unit_bytes);
    kept.buffer_bytes = round_up(kept.batch.bytes_besides_pools(most_read_around(spec_)) +
                                     std::max(spec_.scheme.spare_pools, 1) * of_rim,
                                 Batch::alignment);
    // Round the sizes up, so that the pools outlast most regrids.
    const auto [patches, slabs] = kept.batch.tables.pool_size();
    const auto step =
        divide_up(static_cast<Index>(std::bit_floor<Bits>(patches + slabs)), Index{64});
    kept.size = {round_up(patches, step), round_up(slabs, step)};
    kept.pool_bytes = cutter_.pool_bytes(kept.size);
    return kept;
  }

  /// Keeps about as many patches as fit in `bytes`, or nothing if those are fewer than `least`.
  std::optional<Schedule::Kept> keep_within(double bytes, Index least) {
    auto count = static_cast<Index>(
        std::clamp(bytes / bytes_per_patch_, 0.0, static_cast<double>(patches_)));
    while (count >= std::max<Index>(least, 1)) {
      Schedule::Kept kept = keep(count);
      const auto taken = static_cast<double>(kept.buffer_bytes + kept.pool_bytes);
      if (taken <= bytes) return kept;
      count = static_cast<Index>(0.99 * static_cast<double>(count) * bytes / taken);
    }
    return std::nullopt;
  }

  const Compute& compute_;
  const Case& spec_;
  const Mesh& mesh_;
  BatchCutter cutter_;
  Index patches_;
  double bytes_per_patch_;
};

}  // namespace

double preferred_buffer_bytes(const Compute& compute, double room, int queues) {
  // A transfer of a few megabytes already reaches the link's full rate.
  constexpr double ample = 48 << 20;
  return std::clamp(room / queues / (compute.keep_on_device ? 4 : 1) - Batch::alignment, 0.0,
                    ample);
}

Schedule make_schedule(const Case& spec, const Mesh& mesh, double room,
                       std::optional<Index> batch) {
  Planner planner(spec, mesh);
  for (int queues = most_queues(spec.compute);; queues /= 2) {
    Schedule schedule = planner.plan(room, queues, batch);
    const bool fits = static_cast<double>(schedule.device_bytes()) <= room;
    if (fits || queues == 1 || spec.compute.queues) return schedule;
  }
}

void resize_batches(Schedule& schedule, const Case& spec, const Mesh& mesh, Index batch) {
  schedule.batch = batch;
  Planner(spec, mesh).cut(schedule);
}

}  // namespace hugoniot
