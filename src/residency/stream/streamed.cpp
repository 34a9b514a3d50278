#include "residency/stream/streamed.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "device/host/host.hpp"
#include "device/placement.hpp"
#include "residency/stream/rates.hpp"

namespace hugoniot::stream {
namespace {

constexpr int first_step_clock = all_pools.size();

bool has_given_ghosts(const Case& spec) {
  using enum BoundaryRule::Kind;
  return std::ranges::any_of(spec.boundaries, [](const std::vector<BoundaryRule>& rules) {
    return std::ranges::any_of(rules, [](const BoundaryRule& rule) {
      return rule.kind == prescribed || rule.kind == own;
    });
  });
}

/// The layer that holds the cell.
int layer_at(const Domain& domain, Index cell) {
  return static_cast<int>((cell - (cell < 0 ? domain.patch - 1 : 0)) / domain.patch);
}

/// The live patches, for work on those cells.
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

}  // namespace

Streamed::Streamed(const Workspace& workspace, const MemoryBudget& budget)
    : workspace_(workspace),
      budget_(budget),
      host_(host::open_device(
          {.threads = host::threads_for(placement_of(workspace.spec().compute))})),
      lane_(workspace, workspace.queue(), "device"),
      fetched_(workspace.device()) {}

Streamed::Equipment::Equipment(Streamed& of, const Footprint& planned, Territory own)
    : footprint(planned),
      territory(std::move(own)),
      stores(of.workspace_, *of.host_, territory, of.plan_.on_disk, of.parcel_bytes_),
      wavefront(of.workspace_, of.lane_, *of.host_, footprint, territory,
                of.plan_.on_disk == StreamPlan::OnDisk::nothing ? 0 : of.parcel_bytes_),
      clocks(of.workspace_.device(), first_step_clock + of.plan_.steps),
      watched(of.workspace_.device(),
              of.plan_.steps * footprint.watched_blocks() * of.workspace_.mesh().block_bytes()) {}

double Streamed::bytes_besides_plan() const {
  return budget_.fixed_device_bytes() + lane_.sweeper.most_bytes() + budget_.fetching_bytes();
}

std::string Streamed::plan(const Mesh& next, const Adaptation* /*regrid*/) {
  const StreamPlanner planner(workspace_.spec(), next, budget_, bytes_besides_plan());
  const std::optional<StreamPlan::OnDisk> on_disk = planner.least_on_disk();
  std::string shortage = mpi::first_text(on_disk ? "" : planner.shortage());
  if (!on_disk || !shortage.empty()) return shortage;
  // Both ends of a message must cut it alike.
  parcel_bytes_ = mpi::reduced(planner.parcel_bytes(), MPI_MIN);
  report_.is_on_disk = *on_disk == StreamPlan::OnDisk::all;
  const Allowance allowance{budget_.device_limit() - bytes_besides_plan(),
                            budget_.host_limit() - budget_.forest_bytes(next.size()),
                            report_.is_on_disk ? parcel_bytes_ : 0};
  mpi::together([&] { report_.rates = measure_rates(workspace_, lane_, *host_, allowance); });
  plan_ = choose(planner, *on_disk);
  report_.steps_per_pass = plan_.steps;
  report_.slab_thickness = plan_.cuts.thickness * next.domain().patch;
  report_.tiles = Footprint(workspace_.spec(), Bounds::of_own(next), plan_).tiles();
  report_.predicted_updates_per_second = static_cast<double>(next.all_cells()) /
                                         mpi::reduced(planner.seconds_per_step(plan_), MPI_MAX);
  return "";
}

/// All ranks take the same steps: the fewest that are nearly the fastest for the slowest rank.
StreamPlan Streamed::choose(const StreamPlanner& planner, StreamPlan::OnDisk on_disk) const {
  constexpr double nearly = 1.02;
  std::vector<StreamPlan> plans;
  std::vector<double> seconds;
  for (const int steps : planner.choices_of_steps()) {
    plans.push_back(planner.best(steps, on_disk, report_.rates));
    seconds.push_back(planner.seconds_per_step(plans.back()));
  }
  mpi::reduce(seconds, MPI_MAX);
  const double limit = nearly * std::ranges::min(seconds);
  return plans[std::ranges::find_if(seconds, [limit](double it) { return it <= limit; }) -
               seconds.begin()];
}

void Streamed::fit() {
  const Case& spec = workspace_.spec();
  const Footprint footprint(spec, Bounds::of_own(workspace_.mesh()), plan_);
  Territory territory(workspace_.mesh(), footprint.bounds(), plan_.cuts.depth);
  mpi::together(
      [&] { equipment_ = std::make_unique<Equipment>(*this, footprint, std::move(territory)); });
  lane_.sweeper.fit(footprint.ring().layer_blocks() * footprint.live_layers());
  if (spec.time.step && spec.equation.has("set_fastest_wave") && spec.compute.steps_per_pass != 1) {
    inform(
        "each step of this equation needs the fastest wave of the one before, so with time.step a "
        "pass takes one; without it, a pass takes many");
  }
}

void Streamed::regrid(Adaptation /*plan*/, Pool /*state*/) { fail("a streamed mesh is uniform"); }

/// The pools' own stand at their times, and what their ghost cells find has been reported already.
void Streamed::send_clocks(const std::vector<Clock>& of_steps) const {
  std::vector<Clock> all;
  all.reserve(all_pools.size() + of_steps.size());
  for (const Pool pool : all_pools) all.push_back({.time = times_[pool]});
  all.insert(all.end(), of_steps.begin(), of_steps.end());
  lane_.queue.copy(equipment_->clocks.data(), all.data(), all.size() * sizeof(Clock));
}

/// Makes the ghost cells of what has just been loaded, and gives the other pools its fields.
void Streamed::prepare_pools(const Wavefront::Stop& stop, const Use& use) const {
  const Scheme& scheme = workspace_.spec().scheme;
  const auto is_read = [&](Pool pool) { return use.reads.has(pool) || use.reads_around.has(pool); };
  const std::span<const Pool> pools = state_pools(scheme);
  const auto source = std::ranges::find_if(pools, is_read);
  for (const Pool pool : pools) {
    if (use.reads_around.has(pool)) {
      Clock* clock = equipment_->clocks.data() + static_cast<int>(pool);
      const Extent loaded = stop.slab.results(0, scheme.ghost_width());
      lane_.ghosts.fill_boundary(clipped(stop, loaded, clock), pool, 0);
    }
    const bool lacks_fields = workspace_.mesh().stencil().format.fields > 0 && !is_read(pool);
    if (use.writes.has(pool) && lacks_fields && source != pools.end()) {
      equipment_->wavefront.copy_fresh(stop.slab, *source, pool);
    }
  }
}

void Streamed::visit(const Use& use, const Work& work) {
  const Footprint& footprint = equipment_->footprint;
  Wavefront::Trip trip{.slabs = {}, .lists_own = true};
  for (const Pool pool : all_pools) {
    trip.loads_halo |= use.reads_around.has(pool);
    if (use.reads.has(pool) || use.reads_around.has(pool)) {
      trip.from[pool] = &equipment_->stores[pool];
    }
    if (use.writes.has(pool)) trip.to[pool] = &equipment_->stores[pool];
  }
  const int depth = trip.loads_halo ? 1 : 0;
  const int layers = std::min(footprint.live_layers(), footprint.ring().layers() / plan_.in_flight);
  const Domain& domain = workspace_.spec().domain;
  trip.slabs = overlapping_slabs(domain, footprint.bounds(),
                                 {plan_.cuts.rows, std::max(layers - 2 * depth, 1), depth},
                                 depth * domain.patch);
  trip.work = [&](const Wavefront::Stop& stop) {
    prepare_pools(stop, use);
    if (stop.own.patch_count() > 0) work(stop.own);
  };
  send_clocks({});
  equipment_->wavefront.run(trip);
}

void Streamed::update(const Update& update) {
  const Clock clock = workspace_.read_clock();
  // Kernels would do nothing, and the ring's leftovers would then be stored.
  if (!clock.running()) return;
  visit(update.use, [&](const Part& part) {
    update.skeleton(part);
    // Only for what it reports.
    part.lane.ghosts.fill_boundary(part, update.output, update.time);
    update.then(part);
  });
  times_[update.output] = clock.time_at(update.time);
  equipment_->stores.exchange(update.output);
}

void Streamed::adopt(Pool state, int /*ghost_width*/, const Work& then) {
  times_[state] = workspace_.read_clock().time;
  equipment_->stores.exchange(state);
  // Else there is nothing to report, and a trip may take minutes.
  if (!has_given_ghosts(workspace_.spec()) && !workspace_.spec().equation.has_step_limits()) return;
  visit({.reads = {state}}, [&](const Part& part) {
    part.lane.ghosts.fill_boundary(part, state, 1);
    then(part);
  });
}

CellPools Streamed::fetch(Pool pool, std::span<const Index> positions) {
  const auto patch = [&](Index number) { return equipment_->stores.patch(pool, number); };
  return {nullptr, fetched_.fetch(workspace_.mesh(), 0, positions, patch, workspace_.queue())};
}

void Streamed::run(Pass& pass) {
  const Case& spec = workspace_.spec();
  const Bounds& bounds = equipment_->footprint.bounds();
  const auto steps = static_cast<int>(pass.clocks.size());
  Wavefront::Trip trip{.slabs = spec.compute.keep_on_device
                                    ? skewed_slabs(spec.domain, bounds, plan_.cuts)
                                    : overlapping_slabs(spec.domain, bounds, plan_.cuts,
                                                        steps * lag_of_step(spec.scheme)),
                       .loads_halo = true,
                       .work = [&](const Wavefront::Stop& stop) { advance(stop, pass); }};
  trip.from[pass.input()] = &equipment_->stores[pass.input()];
  trip.to[pass.output()] = &equipment_->stores[other_state(pass.input())];
  send_clocks(pass.clocks);
  StreamTraffic& traffic = equipment_->wavefront.traffic();
  traffic = report_.bytes;
  equipment_->wavefront.run(trip);
  report_.bytes = traffic;
  ++report_.passes;
  ++report_.repeated_passes;
  pass.clocks = equipment_->clocks.download(lane_.queue, first_step_clock, steps);
}

void Streamed::advance(const Wavefront::Stop& stop, const Pass& pass) const {
  const int spacing = workspace_.spec().scheme.ghost_width();
  prepare_pools(
      stop, {.reads_around = {pass.input()}, .writes = {other_state(pass.input()), Pool::half}});
  int lag = 0;
  for (int step = 0; step < std::ssize(pass.clocks); ++step) {
    Clock* clock = equipment_->clocks.data() + first_step_clock + step;
    for (const Update& stage : pass.stages[pass.clocks[step].steps % 2]) {
      lag += spacing;
      const Part part = clipped(stop, stop.slab.extent(lag), clock);
      stage.skeleton(part);
      stage.then(part);
      lane_.ghosts.fill_boundary(clipped(stop, stop.slab.results(lag, spacing), clock),
                                 stage.output, stage.time);
    }
    watch(stop.slab, stop.slab.extent(lag), pass, step);
  }
}

/// Copies the watched cells that a step has just reached, before the next but one overwrites them.
void Streamed::watch(const Slab& slab, const Extent& extent, const Pass& pass, int step) const {
  const Mesh& mesh = workspace_.mesh();
  const Domain& domain = mesh.domain();
  const CellFormat& format = mesh.stencil().format;
  const auto pitch = static_cast<std::size_t>(domain.patch_cells()) * format.word_bytes();
  char* pool = static_cast<char*>(const_cast<void*>(watched_after(step).fetched));
  for (Index entry = 0; entry < std::ssize(pass.watched); ++entry) {
    if (pass.watched[entry] == none) continue;
    const Patch& patch = mesh.patches()[pass.watched[entry] / mesh.block_words()];
    const Index offset = pass.watched[entry] - patch.start;
    bool is_reached = true;
    for (int axis = 0, rest = static_cast<int>(offset); axis < domain.dim; ++axis) {
      const int cell = patch.first_cell[axis] + rest % domain.patch;
      is_reached &= cell >= extent.lower[axis] && cell < extent.upper[axis];
      rest /= domain.patch;
    }
    if (!is_reached) continue;
    const char* block = equipment_->wavefront.block(state_after(pass.clocks[step].steps + 1), slab,
                                                    spot_of_cell(domain, patch.first_cell));
    lane_.queue.copy_rows(
        {pool + FetchedCells::position_of_entry(mesh, entry) * format.word_bytes(), pitch},
        {block + offset * format.word_bytes(), pitch}, format.word_bytes(), format.words());
  }
}

CellPools Streamed::watched_after(int steps) const {
  const Index bytes = equipment_->footprint.watched_blocks() * workspace_.mesh().block_bytes();
  return {nullptr, equipment_->watched.data() + steps * bytes};
}

void Streamed::keep(const Pass& pass) {
  --report_.repeated_passes;
  if (pass.output() == pass.input()) equipment_->stores.swap(Pool::even, Pool::odd);
  times_[pass.output()] = pass.clocks.back().next_time;
  equipment_->stores.exchange(pass.output());
}

}  // namespace hugoniot::stream
