#pragma once

#include "case/case.hpp"
#include "device/array.hpp"
#include "mesh/mesh.hpp"

namespace hugoniot {

/// What every part of a run shares on the device: the queue, the neighbour table, the clock and
/// the kernels of the problem.
class Workspace {
 public:
  Workspace(const Case& spec, Device& device, const std::string& problem_binary);

  const Case& spec() const { return spec_; }
  const Mesh& mesh() const { return mesh_; }
  Device& device() const { return device_; }
  Queue& queue() const { return *queue_; }
  const Module& problem() const { return *problem_; }

  /// For a launch over all patches.
  const Context& context() const { return context_; }

  /// Room for one copy of the state, with its ghost slabs.
  Memory allocate_pool() const;

  /// Waits for the queue.
  Clock read_clock() const;
  void write_clock(const Clock& clock) const;

  /// Runs a kernel whose items are patches, a bounded number at a time. `launch` is given the
  /// context and the size of a batch, and where to put its results; `collect` is then given those.
  template <class T>
  void for_patch_batches(Index results_per_patch, const auto& launch, const auto& collect) const {
    const Index patches = std::ssize(mesh_.patches());
    const Index batch = std::min(
        patches, std::max<Index>(staging_bytes / (results_per_patch * Index{sizeof(T)}), 1));
    const DeviceArray<T> results(device_, batch * results_per_patch);
    for (Index first = 0; first < patches; first += batch) {
      const Index count = std::min(batch, patches - first);
      Context part = context_;
      part.patches += first;
      launch(part, count, results.data());
      collect(results.download(*queue_, 0, count * results_per_patch));
    }
  }

  /// About the most that any reading of the state takes on the device at a time.
  static constexpr int staging_bytes = 2 << 20;

 private:
  const Case& spec_;
  Device& device_;
  Mesh mesh_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Module> problem_;
  DeviceArray<Patch> table_;
  DeviceArray<double> constants_;
  DeviceArray<Clock> clock_;
  Memory pinned_clock_;
  Context context_;
};

}  // namespace hugoniot
