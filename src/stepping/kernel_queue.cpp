#include "stepping/kernel_queue.hpp"

#include "case/method.hpp"

namespace hugoniot {

KernelQueue::KernelQueue(const Runtime& on, Queue& in, std::string called, int count)
    : runtime(on),
      queue(in),
      name(std::move(called)),
      of_method(on.spec().scheme.method->load_kernels(on, in, count)),
      added(on),
      ghosts(on),
      reduce_speeds(on.kernel<SpeedArguments>("reduce_speeds")),
      track_maxima(on.optional_kernel<MaximaArguments>("track_maxima")),
      blend_cells(on.optional_kernel<BlendArguments>("blend_cells")),
      transfer(on.optional_kernel<TransferArguments>("transfer")) {}

Part Part::on_level(int level) const {
  Part part = *this;
  if (level == every_level) return part;
  const std::vector<int>& starts = on_host.level_starts;
  part.tables.rows = tables.by_level.subspan(starts[level], starts[level + 1] - starts[level]);
  part.tables.skeleton = part.tables.rows;
  part.tables.enclave = {};
  part.context.patches = part.tables.rows.data();
  part.context.clock = kernel_queue.runtime.clock_of(level);
  part.context.level = part.context.grid.finest_in_use = level;
  part.context.grid.most_inverse_lengths = context.grid.most_on_coarsest * power_of_two(level);
  return part;
}

Queue& Part::queue() const { return kernel_queue.queue; }
const Case& Part::spec() const { return kernel_queue.runtime.spec(); }

void MethodKernels::make_patches(const Part& part, const TransferArguments& arguments,
                                 Index transfers, Pool /*state*/) const {
  const Domain& domain = part.domain();
  const int items = domain.nodes > 1 ? domain.patch_elements() : domain.patch_cells() >> domain.dim;
  part.queue().launch(part.kernel_queue.transfer, transfers * items, arguments);
}

void KernelQueue::make_patches(const Part& part, std::span<const Transfer> transfers, Pool state,
                               const WholeState& made, void* outgoing) const {
  of_method->make_patches(part,
                          {part.context, transfers.data(), part.pools.whole(state), made, outgoing},
                          std::ssize(transfers), state);
}

}  // namespace hugoniot
