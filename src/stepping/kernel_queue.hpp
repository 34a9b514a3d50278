#pragma once

#include "stepping/added_terms.hpp"
#include "stepping/ghost_fill.hpp"

namespace hugoniot {

/// A method's own kernels in one queue, with the temporaries that they need.
class MethodKernels {
 public:
  virtual ~MethodKernels() = default;

  /// Returns the most memory that the temporaries take, for any number of patches.
  virtual double most_bytes() const { return 0; }
  /// Makes room for launches over that many patches.
  virtual void fit(Index /*patches*/) {}
  /// Builds a regrid's new patches. By default, that is one launch of the kernel "transfer".
  virtual void make_patches(const Part& part, const TransferArguments& arguments, Index transfers,
                            Pool state) const;
};

/// A queue with the kernels of a step, and their temporaries. Kernel queues run concurrently.
class KernelQueue {
 public:
  /// `count` queues share the memory for temporaries. The profile shows this one as `called`.
  KernelQueue(const Runtime& on, Queue& in, std::string called, int count = 1);

  Profile::Span span(std::string_view what, std::string_view group = {}) const {
    return runtime.profile().in_queue(queue, name, what, group);
  }

  /// Builds a regrid's new patches from `state`. Those that leave the rank go into `outgoing`.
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
  Kernel<BlendArguments> blend_cells;
  Kernel<TransferArguments> transfer;
};

/// Returns the kernels that the case's method has loaded. The caller must know their type.
template <class Kernels>
const Kernels& method_kernels(const Part& part) {
  return static_cast<const Kernels&>(*part.kernel_queue.of_method);
}

}  // namespace hugoniot
