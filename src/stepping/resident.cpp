#include "stepping/resident.hpp"

#include <utility>

#include "base/mpi.hpp"
#include "subgrid/deposits.hpp"

namespace hugoniot {

Resident::Resident(Workspace& workspace, const MemoryBudget& budget)
    : workspace_(workspace),
      budget_(budget),
      kernel_queue_(workspace, workspace.queue(), "device"),
      messenger_(workspace.device(), workspace.queue(), workspace.traffic(), workspace.profile()),
      tables_(workspace.device()),
      transfers_(workspace.device()),
      pools_(workspace.device(), workspace.arrays()) {}

Part Resident::whole() const {
  const Mesh& mesh = workspace_.mesh();
  const DeviceTables tables = tables_.view();
  return {kernel_queue_, mesh.tables(),
          tables,        workspace_.context_for(mesh.grid(), tables.patches.data()),
          pools(),       tables.enclave.empty() ? "" : "skeleton"};
}

std::string Resident::plan(const Mesh& next, const Adaptation* regrid) {
  MemoryBudget::Need need = budget_.resident_need(regrid != nullptr ? regrid->size() : next.size());
  need.on_device += kernel_queue_.of_method->most_bytes();
  planned_bytes_ = need.on_device;
  return budget_.shortage(need);
}

void Resident::fit_pool(Pool pool, const Mesh& mesh) {
  const bool is_new = pools_.fit(pool, mesh.pool_size());
  // The first touch places the pages near the threads that will use them.
  if (is_new && workspace_.device().shares_host_memory()) {
    workspace_.queue().clear(pools_[pool].data(), pools_[pool].capacity());
  }
}

void Resident::fit() {
  const Mesh& mesh = workspace_.mesh();
  const Case& spec = workspace_.spec();
  workspace_.queue().finish();
  tables_.upload(workspace_.queue(), mesh.tables(), find_deposits(spec, mesh),
                 spec.compute.overlap);
  messenger_.trim(mesh.lasting_message_bytes());
  messenger_.prepare(mesh.tables().halos.back().route);
  for (const Pool pool : workspace_.arrays().lasting_pools()) fit_pool(pool, mesh);
  kernel_queue_.of_method->fit(std::ssize(mesh.patches()));
  peak_bytes_ = std::max(peak_bytes_, planned_bytes_);
}

/// The new patches go into the other copy of each array, and then the copies are swapped.
void Resident::regrid(Adaptation plan, Pool state) {
  Queue& queue = workspace_.queue();
  for (const Pool pool : workspace_.arrays().of_state(state)) {
    fit_pool(other_state(pool), plan.mesh);
  }
  transfers_.assign(queue, plan.transfers);
  kernel_queue_.make_patches(whole(), transfers_.span(), state, pools().successor(state),
                             messenger_.prepare(plan.migration));
  pools_.take_successor(state);
  plan.for_arrivals(messenger_.exchange(plan.migration, {}),
                    [&](Index first, Index count, const void* records) {
                      copy_in(state, first, count, records);
                    });
  workspace_.set_mesh(std::move(plan.mesh));
  fit();
}

/// Computes the skeleton, then the enclave while the messages travel, and then fills the slabs.
void Resident::run(const Stage& stage) {
  const Part part = whole().on_level(stage.access.level);
  stage.skeleton(part);
  const std::span<const Patch> rows = part.tables.enclave;
  Messenger::Work enclave = [&](int piece, int pieces) {
    if (rows.empty() || !stage.enclave) return;
    const auto start = [&](int n) { return rows.size() * n / pieces; };
    stage.enclave(part, rows.subspan(start(piece), start(piece + 1) - start(piece)));
  };
  if (stage.outputs.empty()) enclave(0, 1);
  for (const GhostRequest& output : stage.outputs) {
    fill_slabs(part, output, std::exchange(enclave, {}));
  }
  stage.then(part);
}

/// A graph cannot hold messages or the profile's timestamps, and a regrid would invalidate it.
std::function<void()> Resident::prepared(std::function<void()> launches) {
  const bool is_recordable =
      mpi::size() == 1 && !workspace_.spec().refinement && !workspace_.profile().is_on();
  return is_recordable ? workspace_.queue().prepare(launches) : launches;
}

void Resident::adopt(Pool state, int ghost_width, const Work& then) {
  const Part part = whole();
  fill_slabs(part, {state, ghost_width, 1}, {});
  then(part);
}

void Resident::fill_slabs(const Part& part, const GhostRequest& request,
                          const Messenger::Work& meanwhile) {
  fill_inside(part, request.pool, request.width, meanwhile);
  const Profile::Span span = kernel_queue_.span("boundary");
  kernel_queue_.ghosts.fill_boundary(part, request);
  kernel_queue_.ghosts.fill_strips(part, request);
}

void Resident::fill_inside(const Part& part, Pool pool, int width,
                           const Messenger::Work& meanwhile) {
  const auto& [route, sent, received] = tables_.halo(width, part.context.level);
  const GhostTarget target = ghosts_of(part, pool, width);
  kernel_queue_.ghosts.pack(part, target, sent.span(), messenger_.prepare(route));
  void* messages = messenger_.exchange(route, meanwhile);
  const Profile::Span span = kernel_queue_.span("ghost cells");
  kernel_queue_.ghosts.unpack(part, target, received.span(), messages);
}

void Resident::clear_marks() {
  const PoolSize size = workspace_.mesh().pool_size();
  pools_.fit(marks_pool, size);
  workspace_.queue().clear(pools_[marks_pool].data(), workspace_.arrays().bytes(marks_pool, size));
}

}  // namespace hugoniot
