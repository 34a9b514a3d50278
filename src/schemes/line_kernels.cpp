#include "schemes/line_kernels.hpp"

#include <algorithm>

namespace hugoniot {

LineKernels::LineKernels(const Station& station, Queue& queue)
    : station_(station), queue_(queue), temporaries_(station.device()) {
  sweep = station.kernel<LineArguments>("sweep");
  predict = station.optional_kernel<LineArguments>("predict");
  screen = station.optional_kernel<LineArguments>("screen");
  recompute = station.optional_kernel<LineArguments>("recompute");
  implicit_source = station.optional_kernel<StateArguments>("implicit_source");
  mortar = station.optional_kernel<LineArguments>("mortar");
}

Index LineKernels::bytes_for(Index patches) const {
  const double budget =
      std::min(0x1p28, station_.spec().compute.device_memory.value_or(0x1p40) / 8);
  Index most = 0;
  for (const KernelHandle& kernel : {sweep, predict, mortar, screen, recompute}) {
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
