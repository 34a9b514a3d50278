#include "out_of_core/offload/host_state.hpp"

#include "device/host/host.hpp"
#include "device/placement.hpp"

namespace hugoniot {

HostState::HostState(const Workspace& workspace)
    : workspace_(workspace),
      threads_(host::threads_for(placement_of(workspace.spec().compute))),
      host_(host::open_device({.threads = threads_})),
      queue_(host_->make_queue()),
      messenger_(*host_, *queue_, workspace.traffic(), workspace.profile()),
      pools_(*host_, workspace.arrays()),
      ghosts_(workspace.spec().may_step_locally() ? workspace.spec().domain.levels + 2 : 1) {}

/// The other levels read the written layers too, so they learn the width at least.
void HostState::set_ghosts(const GhostRequest& request, const Clock& clock, int level) {
  for (int each = every_level; ByPool<Ghosts> & of_level : ghosts_) {
    Ghosts& ghosts = of_level[request.pool];
    if (level == every_level || each == level || ghosts.request.pool != request.pool) {
      ghosts = {request, clock};
    }
    ++each;
  }
}

HostPool HostState::operator[](Pool pool) const {
  if (pool == marks_pool) return {{}, block(pool, 0), &mesh()};
  return {pools().state(pool), nullptr, &mesh()};
}

void HostState::fit_messages() {
  messenger_.trim(workspace_.mesh().lasting_message_bytes());
  messenger_.prepare(workspace_.mesh().tables().halos.back().route);
}

void HostState::pin() {
  for (const Pool pool : workspace_.arrays().lasting_pools()) {
    pools_[pool].pin_for(workspace_.device());
  }
}

void HostState::clear_marks() {
  fit(marks_pool, mesh());
  queue_->clear(block(marks_pool, 0), workspace_.arrays().bytes(marks_pool, mesh().pool_size()));
}

void HostState::exchange(Pool pool, const Messenger::Work& meanwhile) {
  const Halo& halo = workspace_.mesh().tables().halos[ghosts(pool, every_level).request.width - 1];
  copies_.add_packing((*this)[pool], halo.sent, messenger_.prepare(halo.route));
  copies_.run(threads_);
  copies_.add_unpacking((*this)[pool], halo.received, messenger_.exchange(halo.route, meanwhile));
  copies_.run(threads_);
}

void HostState::migrate(const Adaptation& plan, std::span<const Transfer> transfers, Pool state,
                        const std::function<void(const Place&)>& make_others) {
  const ArrayList& arrays = workspace_.arrays();
  auto* outgoing = static_cast<char*>(messenger_.prepare(plan.migration));
  const Place place = [&](const Transfer& transfer, Pool pool) {
    if (!transfer.leaves_rank) return block(other_state(pool), transfer.block);
    return outgoing + transfer.block * arrays.record_bytes() + arrays.offset_in_record(pool);
  };
  for (const Pool pool : arrays.of_state(state)) {
    fit(other_state(pool), plan.mesh);
    for (const Transfer& transfer : transfers) {
      if (transfer.change != 0) continue;
      copies_.add(place(transfer, pool), block(pool, transfer.source), arrays.block_bytes(pool));
    }
  }
  copies_.run(threads_);
  make_others(place);
  pools_.take_successor(state);
  plan.for_arrivals(messenger_.exchange(plan.migration, {}),
                    [&](Index first, Index count, const void* records) {
                      pools().copy_from_records(*queue_, state, first, count, records);
                    });
  queue_->finish();
}

}  // namespace hugoniot
