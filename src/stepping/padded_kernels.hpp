#pragma once

#include "device/temporaries.hpp"
#include "stepping/kernel_queue.hpp"

namespace hugoniot {

/// The kernels of a method that works on padded patches; see `kernels/padding`. The patches are
/// temporaries, so they are padded and used in batches.
class PaddedKernels : public MethodKernels {
 public:
  /// `count` queues share the memory for temporaries.
  PaddedKernels(const Runtime& runtime, Queue& queue, int count);

  double most_bytes() const override { return static_cast<double>(largest_batch_ * patch_bytes_); }
  void fit(Index patches) override;
  Index batch() const { return batch_; }

  /// A state whose slabs are filled. For its time, see `Padded`.
  struct Source {
    Pool pool;
    double time;
    bool is_queued = false;
    /// The coarser level at that time, if it is not in the same pool.
    std::optional<PoolBlend> coarser{};
  };
  /// Takes a batch, the number of its first row, and its size.
  using Use = std::function<void(const Padded&, Index first, Index count)>;

  /// Pads the patches of these rows, which must be in the device's memory.
  void pad(const Part& part, std::span<const Patch> rows, const Source& source,
           const Use& use) const;

  void make_patches(const Part& part, const TransferArguments& arguments, Index transfers,
                    Pool state) const override;

 private:
  const Runtime& runtime_;
  Queue& queue_;
  SideKinds sides_;
  Index patch_bytes_;
  Index largest_batch_;
  Index batch_ = 0;
  mutable TemporaryStack temporaries_;
  /// The kernels that fill a padded patch, in their order.
  std::vector<Kernel<PadArguments>> fills_;
  Kernel<PaddedTransferArguments> transfer_;
};

}  // namespace hugoniot
