#include "methods/lines/line_kernels.hpp"

#include <algorithm>

namespace hugoniot {

LineKernels::LineKernels(const Runtime& runtime, Queue& queue, int count)
    : runtime_(runtime), queue_(queue), count_(count), temporaries_(runtime.device()) {
  sweep = runtime.kernel<LineArguments>("sweep");
  gradient_fluxes = runtime.optional_kernel<LineArguments>("gradient_fluxes");
  predict = runtime.optional_kernel<LineArguments>("predict");
  find_troubled = runtime.optional_kernel<LineArguments>("find_troubled");
  recompute = runtime.optional_kernel<LineArguments>("recompute");
  adjust_dissipation = runtime.optional_kernel<CutArguments>("adjust_dissipation");
  implicit_source = runtime.optional_kernel<StateArguments>("implicit_source");
  mortar = runtime.optional_kernel<LineArguments>("mortar");
  gradient_mortar = runtime.optional_kernel<LineArguments>("gradient_mortar");
  predict_for_finer = runtime.optional_kernel<LineArguments>("predict_for_finer");
  local_mortar = runtime.optional_kernel<LineArguments>("local_mortar");
}

Index LineKernels::bytes_for(Index patches) const {
  const double budget =
      std::min(0x1p28, runtime_.spec().compute.device_memory.value_or(0x1p40) / 8) / count_;
  Index most = 0;
  for (const KernelHandle& kernel : {sweep, gradient_fluxes, predict, predict_for_finer, mortar,
                                     gradient_mortar, local_mortar, find_troubled, recompute}) {
    most = std::max(most, kernel.shape.temporary_bytes);
  }
  if (most == 0) return 0;
  return most *
         std::clamp<Index>(patches, 1, std::max<Index>(static_cast<Index>(budget) / most, 1));
}

void LineKernels::launch(const Kernel<LineArguments>& kernel, Index items,
                         LineArguments arguments) const {
  const Index each = kernel.shape.temporary_bytes;
  const Index batch = each > 0 ? reserved_ / each : items;
  const TemporaryStack::Frame frame(temporaries_, reserved_);
  arguments.temporaries = frame.data();
  for (; arguments.first_item < items; arguments.first_item += batch) {
    queue_.launch(kernel, std::min(batch, items - arguments.first_item), arguments);
  }
}

}  // namespace hugoniot
