#pragma once

#include "device/temporaries.hpp"
#include "stepping/kernel_queue.hpp"

namespace hugoniot {

/// The kernels of DG and finite differences. If their work-groups outgrow the device's local
/// memory, they use temporaries instead, and are launched in batches that fit.
class LineKernels : public MethodKernels {
 public:
  LineKernels(const Runtime& runtime, Queue& queue, int count);

  double most_bytes() const override { return static_cast<double>(bytes_for(Index{1} << 30)); }
  void fit(Index patches) override { temporaries_.reserve(reserved_ = bytes_for(patches)); }

  void launch(const Kernel<LineArguments>& kernel, Index items, LineArguments arguments) const;

  /// Whether the gradient fluxes have a kernel of their own.
  bool has_gradient_fluxes() const { return gradient_fluxes.function != nullptr; }

  // A kernel that the scheme lacks must not be launched.
  Kernel<LineArguments> sweep;
  Kernel<LineArguments> gradient_fluxes;
  Kernel<LineArguments> predict;
  Kernel<LineArguments> predict_for_finer;
  Kernel<LineArguments> mortar;
  Kernel<LineArguments> gradient_mortar;
  Kernel<LineArguments> local_mortar;
  Kernel<LineArguments> find_troubled;
  Kernel<LineArguments> recompute;
  Kernel<CutArguments> adjust_dissipation;
  Kernel<StateArguments> implicit_source;

 private:
  Index bytes_for(Index patches) const;

  const Runtime& runtime_;
  Queue& queue_;
  int count_;
  Index reserved_ = 0;
  mutable TemporaryStack temporaries_;
};

}  // namespace hugoniot
