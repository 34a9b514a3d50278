#include "out_of_core/stream/rates.hpp"

#include <numeric>

#include "base/stopwatch.hpp"
#include "case/method.hpp"
#include "out_of_core/offload/batch.hpp"
#include "out_of_core/stream/transfer_pipeline.hpp"
#include "stepping/resident_tables.hpp"
#include "stepping/stepper.hpp"

namespace hugoniot::stream {
namespace {

/// Returns the mean seconds of `work`, which `wait` completes, after one warm-up call.
double seconds_of(const auto& work, const auto& wait) {
  constexpr double enough = 0.02;
  work();
  wait();
  for (int count = 1;; count *= 4) {
    const Stopwatch watch;
    for (int n = 0; n < count; ++n) work();
    wait();
    if (watch.seconds() > enough) return watch.seconds() / count;
  }
}

/// Times a step of length zero on a batch of patches with their initial values.
double seconds_of_step(const Workspace& workspace, KernelQueue& kernel_queue, const Batch& batch) {
  const Case& spec = workspace.spec();
  Queue& queue = kernel_queue.queue;
  ResidentTables tables(workspace.device());
  tables.upload(queue, batch.tables, batch.deposits, false);
  const DeviceArray<Clock> clock(workspace.device(), queue, {Clock{.rate = 1}});
  const DeviceArray<double> nothing_added(workspace.device(), queue,
                                          std::vector<double>(spec.additions.size()));
  PoolBuffers pools(workspace.device(), workspace.arrays());
  for (const Pool pool : workspace.arrays().lasting_pools()) {
    pools.fit(pool, batch.tables.pool_size());
    queue.clear(pools[pool].data(), pools[pool].capacity());
  }
  Part part{kernel_queue,
            batch.tables,
            tables.view(),
            workspace.context(),
            pools.view(batch.tables.pool_size()),
            ""};
  part.context.patches = part.tables.patches.data();
  part.context.clock = clock.data();
  for (const Pool pool : workspace.arrays().pools()) {
    if (pool.array != Pool::unknowns) continue;
    queue.launch(workspace.kernel<InitialArguments>("initialise"), part.cell_count(),
                 {part.context, part.pools.whole(pool), nothing_added.data()});
  }
  kernel_queue.of_method->fit(batch.size());
  const std::unique_ptr<Stepper> stepper = spec.scheme.method->make_stepper(workspace);
  const std::vector<Stage> stages = stepper->whole_step(Step::after(0));
  const auto step = [&] {
    for (const Stage& stage : stages) stage.apply_to(part);
  };
  return seconds_of(step, [&] { queue.finish(); });
}

void measure_kernels(const Workspace& workspace, KernelQueue& kernel_queue, double room,
                     StreamRates& rates) {
  const Mesh& mesh = workspace.mesh();
  BatchCutter cutter(workspace.spec(), mesh);
  const auto first = [&](Index count) {
    std::vector<int> members(count);
    std::iota(members.begin(), members.end(), 0);
    return cutter.make(members);
  };
  // Use far more memory than the caches hold, but not so much that a CPU would take long.
  const double bytes = std::min(room, workspace.device().shares_host_memory() ? 0x1p25 : 0x1p29);
  const auto fitting = static_cast<Index>(0.8 * bytes) / workspace.arrays().bytes({1, 0});
  Batch many = first(std::clamp<Index>(fitting, 1, std::ssize(mesh.patches())));
  while (many.size() > 1 && static_cast<double>(cutter.buffer_bytes(many)) > bytes) {
    many = first(many.size() / 2);
  }
  const double of_many = seconds_of_step(workspace, kernel_queue, many);
  const double of_one = seconds_of_step(workspace, kernel_queue, first(1));
  const auto count = static_cast<double>(many.size());
  rates.seconds_per_patch = std::max(of_many - of_one, of_many / 2) / count;
  rates.seconds_per_slab = std::max(of_one - rates.seconds_per_patch, 0.0);
}

void measure_link(const Workspace& workspace, Device& host, const Allowance& allowance,
                  StreamRates& rates) {
  // Transfers from the host's last-level cache are faster, so cycle through more memory than that.
  const double on_host = std::min(
      {allowance.on_host / 2, 0x1p30,
       2 * workspace.mesh().size().blocks * static_cast<double>(workspace.mesh().record_bytes())});
  const auto bytes =
      static_cast<Index>(std::clamp(std::min(allowance.on_device, on_host) / 2, 1.0, 0x1p25));
  const Index pieces = std::max<Index>(static_cast<Index>(on_host) / bytes, 2);
  const Store store(host, workspace.device(), pieces, bytes);
  const DeviceArray<char> on_device(workspace.device(), 2 * bytes);
  TransferPipeline pipeline(workspace, host, 0);
  Index turn = 0;
  const auto up = [&] { pipeline.upload({&store, turn++ % pieces, 1, on_device.data()}); };
  const auto both = [&] {
    up();
    pipeline.download({&store, turn++ % pieces, 1, on_device.data() + bytes});
  };
  rates.link_one_way = static_cast<double>(bytes) / seconds_of(up, [&] { pipeline.finish(); });
  rates.link_both_ways = static_cast<double>(bytes) / seconds_of(both, [&] { pipeline.finish(); });
}

/// Measures the disk's rate. As in a pass, one half of a file is read while the other is written.
double measure_disk(const Workspace& workspace, Device& host, const Allowance& allowance) {
  constexpr Index most_pieces = 48;
  const Index block = workspace.mesh().record_bytes();
  const auto fitting = static_cast<Index>(std::min(allowance.on_device, 0x1p30)) / block;
  const Index piece = std::clamp<Index>(fitting, 1, allowance.chunk_bytes / block);
  const Index pieces =
      std::min(divide_up<Index>(std::ssize(workspace.mesh().patches()), piece), most_pieces);
  const Store file(workspace.spec().compute.scratch, 2 * pieces * piece, block);
  const DeviceArray<char> on_device(workspace.device(), piece * block);
  TransferPipeline pipeline(workspace, host, allowance.chunk_bytes);
  const auto stretch = [&](Index n) { return Stretch{&file, n * piece, piece, on_device.data()}; };
  for (Index n = 0; n < pieces; ++n) pipeline.download(stretch(n));
  pipeline.finish();
  const Stopwatch watch;
  for (Index n = 0; n < pieces; ++n) pipeline.announce(stretch(n));
  for (Index n = 0; n < pieces; ++n) {
    pipeline.upload(stretch(n));
    pipeline.download(stretch(pieces + n));
  }
  pipeline.finish();
  return static_cast<double>(pieces * piece * block) / watch.seconds();
}

}  // namespace

StreamRates measure_rates(const Workspace& workspace, KernelQueue& kernel_queue, Device& host,
                          Allowance allowance) {
  StreamRates rates;
  if (workspace.mesh().patches().empty()) return rates;
  if (workspace.device().shares_host_memory()) {
    allowance.on_device = std::min(allowance.on_device, allowance.on_host / 2);
  }
  measure_kernels(workspace, kernel_queue, allowance.on_device, rates);
  measure_link(workspace, host, allowance, rates);
  if (allowance.chunk_bytes > 0) rates.disk = measure_disk(workspace, host, allowance);
  return rates;
}

}  // namespace hugoniot::stream
