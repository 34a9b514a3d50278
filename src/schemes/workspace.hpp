#pragma once

#include "case/case.hpp"
#include "device/messenger.hpp"
#include "kernels/arguments.hpp"
#include "mesh/mesh.hpp"
#include "schemes/device_tables.hpp"
#include "schemes/programs.hpp"

namespace hugoniot {

/// What every part of a run shares on a rank's device: the queue, the mesh's tables, the clock and
/// the kernels.
class Workspace {
 public:
  Workspace(const Case& spec, Device& device, const Binaries& binaries, Mesh mesh);

  const Case& spec() const { return spec_; }
  const Mesh& mesh() const { return mesh_; }
  const DeviceTables& tables() const { return tables_; }
  Device& device() const { return device_; }
  Queue& queue() const { return *queue_; }
  Messenger& messenger() const { return *messenger_; }

  // The modules of the `Binaries`.
  const Module& scheme() const { return *scheme_; }
  const Module& problem() const { return *problem_; }
  /// A kernel that must not be launched, if there is no refinement.
  template <class Arguments>
  Kernel<Arguments> levels_kernel(const std::string& name) const {
    return levels_ ? levels_->kernel<Arguments>(name) : Kernel<Arguments>{};
  }

  /// For a launch over all patches.
  const Context& context() const { return context_; }

  /// Waits for the queue. The pools are their owner's to fit to it.
  void set_mesh(Mesh mesh);

  /// Waits for the queue.
  Clock read_clock() const;
  void write_clock(const Clock& clock) const;

  /// Gives the clock the findings of all ranks. Collective.
  void merge_findings() const;
  /// How long that has waited for other ranks.
  double merging_seconds() const { return merging_seconds_; }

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
  void upload_mesh();

  const Case& spec_;
  Device& device_;
  Mesh mesh_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<Messenger> messenger_;
  std::unique_ptr<Module> scheme_;
  std::unique_ptr<Module> problem_;
  std::unique_ptr<Module> levels_;
  DeviceTables tables_;
  DeviceArray<double> constants_;
  DeviceArray<Clock> clock_;
  Memory pinned_clock_;
  Context context_;
  mutable double merging_seconds_ = 0;
};

}  // namespace hugoniot
