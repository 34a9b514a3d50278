#include "out_of_core/offload/offloaded.hpp"

#include <bit>

#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace hugoniot {

Offloaded::Offloaded(Workspace& workspace, const MemoryBudget& budget)
    : workspace_(workspace),
      budget_(budget),
      host_state_(workspace),
      pipeline_(workspace, host_state_),
      fetched_(workspace.device(), workspace.arrays()),
      most_patches_(std::ssize(workspace.mesh().patches())),
      batch_(workspace.spec().compute.first_batch) {}

void Offloaded::take_over(Executor& before, Pool state) {
  const Mesh& mesh = workspace_.mesh();
  // Copy the slabs too, since the regrid reads them.
  before.visit({}, [&](const Part& whole) {
    for (const Pool pool : workspace_.arrays().of_state(state)) {
      host_state_.fit(pool, mesh);
      workspace_.queue().copy(host_state_.block(pool, 0), whole.pools[pool],
                              workspace_.arrays().bytes(pool, mesh.pool_size()));
    }
  });
  workspace_.queue().finish();
}

ResidencyReport Offloaded::report() const {
  Index on_host = 0;
  if (workspace_.spec().compute.skeleton_on_host) {
    for (const Batch& batch : schedule_.skeleton) on_host += batch.size();
  }
  BatchBuffer::Counts counts = pipeline_.counts();
  const auto [to_device, to_host] = counts += relocated_;
  const auto most = [](Index value) { return mpi::reduced(value, MPI_MAX); };
  const auto sum = [](Index value) { return mpi::reduced(value, MPI_SUM); };
  return {.name = "offload",
          .offload = OffloadReport{most(schedule_.batch), most(schedule_.queues),
                                   sum(schedule_.kept_count()), sum(on_host), sum(to_device),
                                   sum(to_host)}};
}

/// Returns the device memory needed besides the schedule's: temporaries, fetched cells, and a
/// regrid's lists.
double Offloaded::reserved_bytes(const Mesh& mesh) const {
  // Round up, so that a growing mesh seldom makes the pipeline reallocate.
  const auto patches = std::bit_ceil(std::max<std::size_t>(most_patches_, mesh.patches().size()));
  const auto lists = static_cast<double>(
      workspace_.spec().refinement ? patches * (sizeof(Bits) + sizeof(Transfer)) : 0);
  return budget_.fixed_device_bytes() + pipeline_.temporary_bytes() + budget_.fetching_bytes() +
         Buffer::slack * (lists + static_cast<double>(mesh.all_register_bytes()));
}

std::string Offloaded::plan(const Mesh& next, const Adaptation* regrid) {
  const Case& spec = workspace_.spec();
  const double reserved = reserved_bytes(next);
  const double room = budget_.device_limit() - reserved;
  prospect_ = {make_schedule(spec, next, room, batch_), room, {}};
  const Schedule& schedule = prospect_.schedule;
  if (regrid != nullptr) {
    prospect_.relocation = std::make_unique<Relocation>(workspace_, host_state_, pipeline_, *regrid,
                                                        schedule_, schedule, room);
  }
  const std::size_t of_moves = regrid != nullptr ? prospect_.relocation->buffers_bytes() : 0;
  const MeshSize size = regrid != nullptr ? regrid->size() : next.size();
  std::string shortage = budget_.shortage(
      {reserved + static_cast<double>(std::max(schedule.device_bytes(), of_moves)),
       budget_.offloaded_host_bytes(size) + 2 * size.table_bytes +
           Buffer::slack * static_cast<double>(std::max(schedule.pinned_bytes(), of_moves))});
  if (shortage.empty() || static_cast<double>(schedule.device_bytes()) <= room) return shortage;
  const Index batch = spec.compute.batch.value_or(1);
  return fmt::format("{}; that is for {} batch{} of {} patch{} at a time", shortage,
                     schedule.queues, schedule.queues == 1 ? "" : "es", batch,
                     batch == 1 ? "" : "es");
}

void Offloaded::fit() {
  const Mesh& mesh = workspace_.mesh();
  workspace_.queue().finish();
  most_patches_ = std::max<Index>(most_patches_, std::ssize(mesh.patches()));
  for (const Pool pool : workspace_.arrays().lasting_pools()) host_state_.fit(pool, mesh);
  host_state_.fit_messages();
  schedule_ = std::move(prospect_.schedule);
  pipeline_.arrange(schedule_, prospect_.room);
  if (schedule_.kept_count() < std::ssize(mesh.patches())) host_state_.pin();
}

void Offloaded::regrid(Adaptation plan, Pool state) {
  const std::unique_ptr<Relocation> relocation = std::move(prospect_.relocation);
  relocation->make_patches(plan, state);
  workspace_.set_mesh(std::move(plan.mesh));
  fit();
  relocation->fill_kept(state);
  relocated_ += relocation->counts();
}

void Offloaded::visit(const Access& access, const Work& work) {
  workspace_.queue().finish();
  const Job job{access, work};
  if (schedule_.kept) pipeline_.kept_runner().run_kept(job);
  for (const Batch& batch : schedule_.skeleton) pipeline_.next().run(batch, job, "skeleton");
  for (const Batch& batch : schedule_.enclave) pipeline_.next().run(batch, job, "enclave");
  pipeline_.drain();
}

/// Runs a job on all patches. The skeleton goes first, and the enclave overlaps its messages, or
/// its computation on the host.
void Offloaded::write_everywhere(const Job& job, BatchRunner* for_skeleton) {
  const std::size_t enclave = schedule_.enclave.size();
  std::size_t started = 0;
  const auto run_enclave_up_to = [&](std::size_t end) {
    while (started < end) pipeline_.next().run(schedule_.enclave[started++], job, "enclave");
  };
  const bool sends = !workspace_.mesh().tables().halos[0].route.empty();
  if (schedule_.kept) pipeline_.kept_runner().run_kept(job);
  for (std::size_t done = 0; const Batch& batch : schedule_.skeleton) {
    if (for_skeleton != nullptr) {
      run_enclave_up_to(divide_up(enclave * ++done, schedule_.skeleton.size() * (sends ? 2 : 1)));
    }
    (for_skeleton != nullptr ? *for_skeleton : pipeline_.next()).run(batch, job, "skeleton");
  }
  if (!workspace_.spec().compute.overlap) run_enclave_up_to(enclave);
  // The messages also wait for the kept patches.
  if (sends && schedule_.kept) run_enclave_up_to(enclave / 2);
  if (sends) pipeline_.drain();
  const std::size_t before = started;
  // The first exchange runs all the rest of the enclave, so later exchanges overlap nothing.
  const auto rest_of_enclave = [&](int piece, int pieces) {
    run_enclave_up_to(before + (enclave - before) * (piece + 1) / pieces);
  };
  for (const Pool output : job.outputs) host_state_.exchange(output, rest_of_enclave);
  run_enclave_up_to(enclave);
  pipeline_.drain();
}

void Offloaded::run(const Stage& stage) {
  const Stopwatch watch;
  const int level = stage.access.level;
  const Clock clock = workspace_.read_clock(level);
  // With a halted clock, the kernels would do nothing and stale buffers would be copied back.
  if (!clock.running()) return;
  Job job{stage.access, [&](const Part& part) { stage.apply_to(part); }};
  for (const GhostRequest& output : stage.outputs) {
    host_state_.set_ghosts(output, clock, level);
    job.outputs.push_back(output.pool);
  }
  if (level == every_level) {
    pipeline_.lend_clock(clock);
    write_everywhere(job, pipeline_.on_host());
    pipeline_.return_findings();
  } else {
    // The other levels' patches must come back unchanged, and only the device has the registers.
    job.access.reads.add(job.access.writes);
    write_everywhere(job, nullptr);
  }
  adapt_batch(watch.seconds(), stage.ends_step);
}

void Offloaded::adapt_batch(double seconds, bool ends_step) {
  constexpr double least_seconds = 0.05;
  const Mesh& mesh = workspace_.mesh();
  const Index travelling = std::ssize(mesh.patches()) - schedule_.kept_count();
  if (workspace_.spec().compute.batch || travelling == 0) return;
  measured_seconds_ += seconds;
  measured_patches_ += travelling;
  if (!ends_step || measured_seconds_ < least_seconds) return;
  const Index in_buffer =
      static_cast<Index>(schedule_.buffer_bytes) / workspace_.arrays().bytes({1, 0});
  batch_ = search_.next(schedule_.batch, measured_seconds_ / static_cast<double>(measured_patches_),
                        std::min(travelling, in_buffer * 3 / 4));
  if (*batch_ != schedule_.batch) resize_batches(schedule_, workspace_.spec(), mesh, *batch_);
  measured_seconds_ = 0;
  measured_patches_ = 0;
}

void Offloaded::adopt(Pool state, int ghost_width, const Work& then) {
  const GhostRequest request{state, ghost_width, 1};
  host_state_.set_ghosts(request, workspace_.read_clock());
  workspace_.queue().finish();
  const auto work = [&](const Part& part) {
    part.queue().launch(part.kernel_queue.reduce_speeds, part.patch_count(),
                        {part.context, part.state(state), inadmissible_rate, nullptr});
    part.kernel_queue.ghosts.fill_boundary(part, request);
    then(part);
  };
  write_everywhere({{.reads = {state}}, work, {state}}, nullptr);
}

void Offloaded::clear_marks() {
  host_state_.clear_marks();
  if (!schedule_.kept) return;
  workspace_.queue().clear(kept_pools()[marks_pool],
                           workspace_.arrays().bytes(marks_pool, schedule_.kept_in_use()));
}

void Offloaded::share_marks() {
  workspace_.queue().finish();
  if (schedule_.kept) {
    pipeline_.kept_runner().run_kept({{}, [](const Part& /*part*/) {}, {marks_pool}});
  }
  pipeline_.drain();
  host_state_.exchange(marks_pool, {});
}

void Offloaded::for_stretches(Index first, Index count, const auto& copy) {
  const Index kept = std::clamp<Index>(schedule_.kept_count() - first, 0, count);
  if (kept > 0) copy(kept_pools(), first, kept, 0);
  copy(host_state_.pools(), first + kept, count - kept, kept * workspace_.mesh().record_bytes());
}

void Offloaded::copy_out(Pool state, Index first, Index count, void* to) {
  for_stretches(first, count, [&](const Pools& pools, Index start, Index size, Index at) {
    pools.copy_to_records(workspace_.queue(), state, start, size, static_cast<char*>(to) + at);
  });
}

void Offloaded::copy_in(Pool state, Index first, Index count, const void* from) {
  for_stretches(first, count, [&](const Pools& pools, Index start, Index size, Index at) {
    pools.copy_from_records(workspace_.queue(), state, start, size,
                            static_cast<const char*>(from) + at);
  });
}

std::vector<Address> Offloaded::as_listed(std::vector<Address> positions) const {
  return FetchedCells::as_listed(workspace_.mesh(), schedule_.kept_count(), std::move(positions));
}

CellPools Offloaded::fetch(Pool pool, std::span<const Address> positions) {
  const auto block = [this](Pool of, Index patch) { return host_state_.block(of, patch); };
  return {kept_pools().whole(pool), fetched_.fetch(workspace_.mesh(), pool, schedule_.kept_count(),
                                                   positions, block, workspace_.queue())};
}

}  // namespace hugoniot
