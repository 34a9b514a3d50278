#pragma once

#include "device/temporaries.hpp"
#include "schemes/workspace.hpp"

namespace hugoniot {

/// Launches the stages of finite volumes, in the flavour of `compute.kernel`.
class Sweeper {
 public:
  enum class Role : unsigned char { predictor, last };

  /// All its work is in the order of that queue.
  Sweeper(const Workspace& workspace, Queue& queue);

  /// The most that its temporaries take, unless one patch needs more.
  static double temporary_budget(const Compute& compute, bool on_host);

  /// Makes room for launches over that many patches.
  void fit(Index patches);

  /// Over the first patches of the arguments' context.
  void sweep(Role role, const StageArguments& arguments, Index patches) const;

 private:
  struct Kernels {
    Kernel<StageArguments> fused;
    /// One that does them all, or one for each.
    std::vector<Kernel<StepArguments>> steps;
  };

  /// Takes one group of patches after another through the graph: it has a queue for each axis, of
  /// which the first also has the samples and the update.
  using Lane = std::vector<std::unique_ptr<Queue>>;

  Kernels find_kernels(const std::string& name) const;
  Index temporary_bytes() const;
  void run_batches(const Kernels& kernels, const StageArguments& arguments, Index patches) const;
  void run_graph(const Kernels& kernels, const StageArguments& arguments, Index patches) const;
  static void run_group(const Lane& lane, const Kernels& kernels, const StepArguments& group);

  const Workspace& workspace_;
  Queue& queue_;
  Compute::Flavour flavour_;
  /// By role.
  std::array<Kernels, 2> kernels_;
  std::vector<Lane> lanes_;
  /// The patches of a launch.
  Index batch_ = 0;
  mutable TemporaryStack temporaries_;
};

}  // namespace hugoniot
