#include "stepping/padded_kernels.hpp"

#include "case/sides.hpp"

namespace hugoniot {
namespace {

Index padded_bytes(const Case& spec) {
  const double cells = std::pow(spec.domain.patch + 2 * spec.scheme.padding, spec.domain.dim);
  return std::llround(cells) * spec.equation.variables.state_size() * spec.compute.real_bytes();
}

double batch_bytes(const Runtime& runtime) {
  return std::min(runtime.device().batch_bytes(),
                  runtime.spec().compute.device_memory.value_or(HUGE_VAL) / 8);
}

}  // namespace

PaddedKernels::PaddedKernels(const Runtime& runtime, Queue& queue, int count)
    : runtime_(runtime),
      queue_(queue),
      sides_(side_kinds(runtime.spec())),
      patch_bytes_(padded_bytes(runtime.spec())),
      largest_batch_(
          std::max<Index>(static_cast<Index>(batch_bytes(runtime)) / count / patch_bytes_, 1)),
      temporaries_(runtime.device()),
      transfer_(runtime.optional_kernel<PaddedTransferArguments>("transfer_padded")) {
  for (const char* name : {"pad_copy", "pad_prolong", "pad_extend", "pad_prescribe"}) {
    if (runtime.has_kernel(name)) fills_.push_back(runtime.kernel<PadArguments>(name));
  }
}

void PaddedKernels::fit(Index patches) {
  batch_ = std::clamp<Index>(patches, std::max<Index>(batch_, 1), largest_batch_);
  temporaries_.reserve(batch_ * patch_bytes_);
}

void PaddedKernels::pad(const Part& part, std::span<const Patch> rows, const Source& source,
                        const Use& use) const {
  if (rows.empty()) return;
  const TemporaryStack::Frame frame(temporaries_, batch_ * patch_bytes_);
  PadArguments arguments{{part.context, part.tables.surroundings.data(), sides_, frame.data(),
                          source.is_queued, source.time},
                         {part.state(source.pool)},
                         source.coarser.value_or(PoolBlend{source.pool}).in(part.pools)};
  const auto size = divide_up<Index>(std::ssize(rows), divide_up<Index>(std::ssize(rows), batch_));
  for (Index first = 0; first < std::ssize(rows); first += size) {
    const Index count = std::min(size, std::ssize(rows) - first);
    arguments.padded.context.patches = rows.data() + first;
    {
      const Profile::Span span = part.kernel_queue.span("padding");
      for (const Kernel<PadArguments>& fill : fills_) queue_.launch(fill, count, arguments);
    }
    use(arguments.padded, first, count);
  }
}

/// The clock treats a regrid as a step of no length, and so has the state's time.
void PaddedKernels::make_patches(const Part& part, const TransferArguments& arguments,
                                 Index transfers, Pool state) const {
  pad(part, part.tables.patches, {state, 1, true},
      [&](const Padded& padded, Index /*first*/, Index count) {
        queue_.launch(transfer_, count * runtime_.spec().domain.patch_cells(),
                      {padded, arguments, transfers});
      });
}

}  // namespace hugoniot
