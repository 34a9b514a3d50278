#pragma once

#include "stepping/added_terms.hpp"
#include "stepping/ghost_fill.hpp"

namespace hugoniot {

/// A method's own kernels in one queue, with the temporaries that they need.
class MethodKernels {
 public:
  virtual ~MethodKernels() = default;

  /// That the temporaries take, for any number of patches.
  virtual double most_bytes() const { return 0; }
  /// Makes room for launches over that many patches.
  virtual void fit(Index /*patches*/) {}
};

/// A queue with the kernels of a step, and their temporaries. Kernel queues work side by side.
class KernelQueue {
 public:
  /// It is one of `count` that share the memory for temporaries. The profile shows its name.
  KernelQueue(const Runtime& on, Queue& in, std::string called, int count = 1);

  Profile::Span span(std::string_view what, std::string_view group = {}) const {
    return runtime.profile().in_queue(queue, name, what, group);
  }

  /// Makes a regrid's patches from that state. Those that leave the rank become records in
  /// `outgoing`.
  void make_patches(const Part& part, std::span<const Transfer> transfers, Pool state,
                    const WholeState& made, void* outgoing = nullptr) const;

  const Runtime& runtime;
  Queue& queue;
  std::string name;
  std::unique_ptr<MethodKernels> of_method;
  AddedTerms added;
  GhostFill ghosts;
  Kernel<SpeedArguments> reduce_speeds;
  Kernel<MaximaArguments> track_maxima;
  Kernel<TransferArguments> transfer;
};

/// Those that the case's method has loaded, which knows their type.
template <class Kernels>
const Kernels& method_kernels(const Part& part) {
  return static_cast<const Kernels&>(*part.kernel_queue.of_method);
}

}  // namespace hugoniot
