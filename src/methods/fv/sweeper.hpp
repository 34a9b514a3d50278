#pragma once

#include "device/temporaries.hpp"
#include "stepping/runtime.hpp"

namespace hugoniot {

/// Launches the stages of finite volumes, in the flavour of `compute.kernel`.
class Sweeper {
 public:
  enum class Role : unsigned char { predictor, last };

  /// All work is ordered on `queue`. `count` sweepers share the memory budget.
  Sweeper(const Runtime& runtime, Queue& queue, int count = 1);

  /// Returns the most memory that the temporaries take, for any number of patches.
  double most_bytes() const;

  /// Makes room for launches over that many patches.
  void fit(Index patches);

  /// Launches one stage over the first `patches` patches of the arguments' context.
  void sweep(Role role, const StageArguments& arguments, Index patches) const;

 private:
  struct Kernels {
    Kernel<StageArguments> fused;
    /// One kernel for all steps of a sweep, or one kernel for each step.
    std::vector<Kernel<StepArguments>> steps;
  };

  /// The queues that take one group of patches after another through the task graph. There is one
  /// for each axis, and the first also runs the sampling and the update.
  using Strand = std::vector<std::unique_ptr<Queue>>;

  Kernels find_kernels(const std::string& name) const;
  Index temporary_bytes() const;
  Index at_once() const { return std::max<Index>(std::ssize(strands_), 1); }
  Index most_in_launch() const;
  void run_batches(const Kernels& kernels, const StageArguments& arguments, Index patches) const;
  void run_graph(const Kernels& kernels, const StageArguments& arguments, Index patches) const;
  static void run_group(const Strand& strand, const Kernels& kernels, const StepArguments& group);

  const Runtime& runtime_;
  Queue& queue_;
  int count_;
  Compute::Flavour flavour_;
  /// The kernels for each `Role`.
  std::array<Kernels, 2> kernels_;
  std::vector<Strand> strands_;
  /// The number of patches in one launch.
  Index batch_ = 0;
  mutable TemporaryStack temporaries_;
};

}  // namespace hugoniot
