#pragma once

#include "device/messenger.hpp"
#include "stepping/executor.hpp"

namespace hugoniot {

/// What every part of a run shares on a rank: the device's runtime, the mesh and the pools.
class Workspace : public Runtime {
 public:
  Workspace(const Case& spec, Device& device, const Binaries& binaries, Profile& profile, Mesh mesh)
      : Runtime(spec, device, binaries, profile), mesh_(std::move(mesh)) {}

  const Mesh& mesh() const { return mesh_; }
  /// Replaces the mesh. The caller must then call `Executor::fit`.
  void set_mesh(Mesh mesh) { mesh_ = std::move(mesh); }

  Executor& executor() const { return *executor_; }
  void set_executor(std::unique_ptr<Executor> residency) { executor_ = std::move(residency); }

  /// Returns the context for a launch that needs no patches.
  Context context() const { return context_for(mesh_.grid()); }

  Traffic& traffic() const { return traffic_; }

  /// Gives the run's clock, or a level's, the findings of all ranks. Collective.
  void merge_findings(int level = every_level) const;
  /// Sums the inflow through each side over all ranks, as a part of `merge_findings`.
  void sum_entered(std::span<Clock> clocks) const;
  /// Returns how long `merge_findings` has waited for other ranks.
  double merging_seconds() const { return merging_seconds_; }

  /// Runs a kernel with one item per patch, on a bounded number of patches at a time. `launch` gets
  /// the part, the context and size of a piece, and the buffer for its results. `collect` then gets
  /// those results.
  template <class T>
  void for_patch_results(const Access& use, Index results_per_patch, const auto& launch,
                         const auto& collect) const {
    const Index piece = std::min<Index>(
        std::ssize(mesh_.patches()),
        std::max<Index>(spec().compute.staging_bytes() / (results_per_patch * Index{sizeof(T)}),
                        1));
    const DeviceArray<T> results(device(), piece * results_per_patch);
    executor().visit(use, [&](const Part& part) {
      for (Index first = 0; first < part.patch_count(); first += piece) {
        const Index count = std::min(piece, part.patch_count() - first);
        Context context = part.context;
        context.patches += first;
        launch(part, context, count, results.data());
        collect(results.download(part.queue(), 0, count * results_per_patch));
      }
    });
  }

 private:
  Mesh mesh_;
  mutable Traffic traffic_;
  mutable double merging_seconds_ = 0;
  std::unique_ptr<Executor> executor_;
};

}  // namespace hugoniot
