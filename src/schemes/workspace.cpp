#include "schemes/workspace.hpp"

#include <algorithm>

#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "schemes/deposits.hpp"

namespace hugoniot {
namespace {

/// The constants, and the lookups after them.
DeviceArray<double> upload_constants(const Case& spec, Device& device, Queue& queue) {
  std::vector<double> values(spec.constants.size());
  std::ranges::transform(spec.constants, values.begin(), &Constant::value);
  DeviceArray<double> all(device, values.size() + spec.lookups.size());
  queue.copy(all.data(), values.data(), values.size() * sizeof(double));
  queue.copy(all.data() + values.size(), spec.lookups.data(), spec.lookups.size() * sizeof(double));
  return all;
}

}  // namespace

Workspace::Workspace(const Case& spec, Device& device, const Binaries& binaries, Mesh mesh)
    : spec_(spec),
      device_(device),
      mesh_(std::move(mesh)),
      queue_(device.make_queue()),
      messenger_(std::make_unique<Messenger>(device, *queue_)),
      scheme_(device.load(binaries.scheme)),
      problem_(device.load(binaries.problem)),
      levels_(binaries.levels.empty() ? nullptr : device.load(binaries.levels)),
      tables_(device, mesh_.stencil().ghost_width),
      constants_(upload_constants(spec, device, *queue_)),
      clock_(device, *queue_, {Clock{}}),
      pinned_clock_(device.allocate_pinned(sizeof(Clock))),
      context_{nullptr, clock_.data(), {}, {{}, constants_.data()}} {
  std::ranges::copy(spec.equation.parameters, context_.parameters.values);
  upload_mesh();
}

void Workspace::set_mesh(Mesh mesh) {
  mesh_ = std::move(mesh);
  upload_mesh();
}

void Workspace::upload_mesh() {
  queue_->finish();
  tables_.upload(*queue_, mesh_.tables(), find_deposits(spec_.point_sources, mesh_),
                 spec_.compute.overlap);
  context_.grid = mesh_.grid();
  context_.patches = tables_.patches.data();
  const Route& widest = mesh_.tables().halos.back().route;
  // One large migration must not hold its memory for the rest of the run.
  messenger_->trim(std::max<std::size_t>(2 * widest.sent_bytes() + 2 * widest.received_bytes(),
                                         mesh_.tables().blocks * mesh_.block_bytes() / 8));
  messenger_->prepare(widest);
}

Clock Workspace::read_clock() const {
  queue_->copy(pinned_clock_.get(), clock_.data(), sizeof(Clock));
  queue_->finish();
  return *static_cast<const Clock*>(pinned_clock_.get());
}

void Workspace::write_clock(const Clock& clock) const {
  queue_->copy(clock_.data(), &clock, sizeof clock);
}

void Workspace::merge_findings() const {
  if (mpi::size() == 1) return;
  Clock clock = read_clock();
  Findings& found = clock.findings;
  const std::array places{&found.bad_cell, &found.bad_ghost, &found.bad_source};
  const auto flag = [](bool value) { return value ? 1.0 : 0.0; };
  std::array all{flag(*places[0] != nowhere),
                 flag(*places[1] != nowhere),
                 flag(*places[2] != nowhere),
                 flag(found.newly_marked != 0),
                 found.rate,
                 found.inflow_rate};
  {
    const ScopeTimer timer(merging_seconds_);
    mpi::reduce(all, MPI_MAX);
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (all[i] > 0) *places[i] = std::min(*places[i], elsewhere);
  }
  found.newly_marked = all[3] > 0 ? 1 : 0;
  found.rate = all[4];
  found.inflow_rate = all[5];
  write_clock(clock);
}

}  // namespace hugoniot
