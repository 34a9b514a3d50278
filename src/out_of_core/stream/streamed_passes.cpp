// The members of `Streamed` that work on boxes of cells which end within patches.
#include "out_of_core/stream/streamed.hpp"

namespace hugoniot::stream {
namespace {

/// Returns the layer of patches that holds the cell.
int layer_at(const Domain& domain, Index cell) {
  return static_cast<int>((cell - (cell < 0 ? domain.patch - 1 : 0)) / domain.patch);
}

/// Returns the part of the live patches, with its work restricted to the extent.
Part clipped(const Wavefront::Stop& stop, const Extent& extent, Clock* clock) {
  Part part = stop.live;
  const Domain& domain = part.domain();
  const Index first = stop.rows.rows_below(layer_at(domain, extent.lower[domain.dim - 1]));
  const Index end = stop.rows.rows_below(layer_at(domain, extent.upper[domain.dim - 1] - 1) + 1);
  part.tables.skeleton = part.tables.patches.subspan(first, std::max<Index>(end - first, 0));
  part.context.extent = extent;
  part.context.clock = clock;
  return part;
}

bool lies_in(const Extent& extent, const Mesh& mesh, Address at) {
  const int edge = mesh.domain().patch;
  for (int axis = 0, rest = at.cell; axis < mesh.domain().dim; ++axis, rest /= edge) {
    const int cell = mesh.patches()[at.block].first_cell[axis] + rest % edge;
    if (cell < extent.lower[axis] || cell >= extent.upper[axis]) return false;
  }
  return true;
}

}  // namespace

/// Fills the boundary's ghost cells for the patches that have just been loaded.
void Streamed::fill_loaded_ghosts(const Wavefront::Stop& stop, PoolSet pools) const {
  const int width = workspace_.spec().scheme.ghost_width;
  for (Pool pool; pool.copy < Pool::max_copies; ++pool.copy) {
    if (!pools.has(pool)) continue;
    Clock* clock = equipment_->clocks.data() + pool.copy;
    kernel_queue_.ghosts.fill_boundary(clipped(stop, stop.slab.results(0, width), clock),
                                       {pool, width, 0});
  }
}

void Streamed::run_pass(Pass& pass) {
  const Case& spec = workspace_.spec();
  const Bounds& bounds = equipment_->footprint.bounds();
  const auto steps = static_cast<int>(pass.clocks.size());
  Wavefront::Job job{.slabs = spec.compute.keep_on_device
                                  ? skewed_slabs(spec.domain, bounds, plan_.cuts)
                                  : overlapping_slabs(spec.domain, bounds, plan_.cuts,
                                                      steps * lag_of_step(spec.scheme)),
                     .loads_halo = true,
                     .work = [&](const Wavefront::Stop& stop) { advance(stop, pass); }};
  for (const Pool pool : workspace_.arrays().of_state(pass.input())) {
    job.from[pool] = &equipment_->stores[pool];
    if (pool == fields_pool) continue;
    job.to[{pool.array, pass.output().copy}] = &equipment_->stores[other_state(pool)];
  }
  send_clocks(pass.clocks);
  StreamTraffic& traffic = equipment_->wavefront.traffic();
  traffic = report_.bytes;
  equipment_->wavefront.run(job);
  report_.bytes = traffic;
  ++report_.passes;
  pass.clocks = equipment_->clocks.download(kernel_queue_.queue, first_step_clock, steps);
}

void Streamed::advance(const Wavefront::Stop& stop, const Pass& pass) const {
  const int spacing = workspace_.spec().scheme.ghost_width;
  fill_loaded_ghosts(stop, {pass.input()});
  int lag = 0;
  for (int step = 0; step < std::ssize(pass.clocks); ++step) {
    Clock* clock = equipment_->clocks.data() + first_step_clock + step;
    for (const Stage& stage : pass.stages[pass.clocks[step].steps % 2]) {
      lag += spacing;
      const Part part = clipped(stop, stop.slab.extent(lag), clock);
      stage.skeleton(part);
      stage.then(part);
      kernel_queue_.ghosts.fill_boundary(clipped(stop, stop.slab.results(lag, spacing), clock),
                                         stage.outputs[0]);
    }
    watch(stop.slab, stop.slab.extent(lag), pass, step);
  }
}

/// Saves the watched cells that a step has reached, before the step after next overwrites them.
void Streamed::watch(const Slab& slab, const Extent& extent, const Pass& pass, int step) const {
  const Mesh& mesh = workspace_.mesh();
  const Domain& domain = mesh.domain();
  const ArrayList& arrays = workspace_.arrays();
  const Index word = mesh.stencil().format.word_bytes();
  const std::size_t pitch = domain.patch_cells() * word;
  for (Index entry = 0; entry < std::ssize(pass.watched); ++entry) {
    const Address from = pass.watched[entry];
    if (from == no_address || !lies_in(extent, mesh, from)) continue;
    const Address to = FetchedCells::address_of_entry(mesh, entry);
    const Index in_pool = to.block * arrays.record_bytes() + to.cell * word;
    const Spot spot = spot_of_cell(domain, mesh.patches()[from.block].first_cell);
    for (const Pool pool : arrays.of_state(state_after(pass.clocks[step].steps + 1))) {
      kernel_queue_.queue.copy_rows(
          {watched_pool(step) + in_pool + arrays.offset_in_record(pool), pitch},
          {equipment_->wavefront.block(pool, slab, spot) + from.cell * word, pitch}, word,
          arrays.block_bytes(pool) / pitch);
    }
  }
}

char* Streamed::watched_pool(int step) const {
  const Index bytes = equipment_->footprint.watched_blocks() * workspace_.mesh().record_bytes();
  return equipment_->watched.data() + step * bytes;
}

void Streamed::keep(const Pass& pass) {
  ++report_.kept_passes;
  for (const Pool pool : workspace_.arrays().of_state(pass.input())) {
    if (pass.output() == pass.input() && pool != fields_pool) equipment_->stores.swap(pool);
  }
  times_[pass.output()] = pass.clocks.back().next_time;
  equipment_->stores.exchange(pass.output());
}

}  // namespace hugoniot::stream
