#include "out_of_core/stream/streamed.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "device/host/host.hpp"
#include "device/placement.hpp"
#include "out_of_core/stream/passes.hpp"
#include "out_of_core/stream/rates.hpp"

namespace hugoniot::stream {
namespace {

bool has_given_ghosts(const Case& spec) {
  using enum BoundaryRule::Kind;
  return std::ranges::any_of(spec.boundaries, [](const std::vector<BoundaryRule>& rules) {
    return std::ranges::any_of(rules, [](const BoundaryRule& rule) {
      return rule.kind == prescribed || rule.kind == own;
    });
  });
}

}  // namespace

Streamed::Streamed(const Workspace& workspace, const MemoryBudget& budget)
    : workspace_(workspace),
      budget_(budget),
      host_(host::open_device(
          {.threads = host::threads_for(placement_of(workspace.spec().compute))})),
      kernel_queue_(workspace, workspace.queue(), "device"),
      fetched_(workspace.device(), workspace.arrays()) {}

Streamed::Equipment::Equipment(Streamed& of, const Footprint& planned, Subdomain own)
    : footprint(planned),
      subdomain(std::move(own)),
      stores(of.workspace_, *of.host_, subdomain, of.plan_.on_disk, of.message_bytes_),
      wavefront(of.workspace_, of.kernel_queue_, *of.host_, footprint, subdomain, of.chunk_bytes_),
      clocks(of.workspace_.device(), first_step_clock + of.plan_.steps),
      watched(of.workspace_.device(),
              of.plan_.steps * footprint.watched_blocks() * of.workspace_.mesh().record_bytes()) {}

double Streamed::bytes_besides_plan() const {
  return budget_.fixed_device_bytes() + kernel_queue_.of_method->most_bytes() +
         budget_.fetching_bytes();
}

std::string Streamed::plan(const Mesh& next, const Adaptation* /*regrid*/) {
  const StreamPlanner planner(workspace_.spec(), next, budget_, bytes_besides_plan());
  const std::optional<StreamPlan::OnDisk> on_disk = planner.least_on_disk();
  std::string shortage = mpi::first_text(on_disk ? "" : planner.shortage());
  if (!on_disk || !shortage.empty()) return shortage;
  // Both ends of a message must split it into the same pieces.
  message_bytes_ = mpi::reduced(planner.least_chunk_bytes(), MPI_MIN);
  report_.is_on_disk = *on_disk == StreamPlan::OnDisk::all;
  const Allowance allowance{budget_.device_limit() - bytes_besides_plan(),
                            budget_.host_limit() - budget_.forest_bytes(next.size()),
                            report_.is_on_disk ? message_bytes_ : 0};
  mpi::together(
      [&] { report_.rates = measure_rates(workspace_, kernel_queue_, *host_, allowance); });
  plan_ = choose(planner, *on_disk);
  chunk_bytes_ = planner.chunk_bytes(plan_);
  report_.steps_per_pass = plan_.steps;
  report_.slab_thickness = plan_.cuts.thickness * next.domain().patch;
  report_.tiles = Footprint(workspace_.spec(), Bounds::of_own(next), plan_).tiles();
  report_.predicted_updates_per_second = static_cast<double>(next.all_cells()) /
                                         mpi::reduced(planner.seconds_per_step(plan_), MPI_MAX);
  return "";
}

/// All ranks take the same steps in a pass: the fewest that are nearly best for the slowest rank.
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
  Subdomain subdomain(workspace_.mesh(), footprint.bounds(), plan_.cuts.depth);
  mpi::together(
      [&] { equipment_ = std::make_unique<Equipment>(*this, footprint, std::move(subdomain)); });
  kernel_queue_.of_method->fit(footprint.ring().layer_blocks() * footprint.live_layers());
  if (spec.time.step && spec.equation.has("set_fastest_wave") && spec.compute.steps_per_pass != 1) {
    inform(
        "each step of this equation needs the fastest wave of the one before, so with time.step a "
        "pass takes one; without it, a pass takes many");
  }
}

void Streamed::regrid(Adaptation /*plan*/, Pool /*state*/) { fail("a streamed mesh is uniform"); }

/// Uploads the clocks of the pools and of the steps. A pool's clock only gives its time, since the
/// findings of its ghost cells have been reported already.
void Streamed::send_clocks(const std::vector<Clock>& of_steps) const {
  std::vector<Clock> all;
  all.reserve(first_step_clock + of_steps.size());
  for (int copy = 0; copy < first_step_clock; ++copy) {
    all.push_back({.time = times_[{Pool::unknowns, copy}]});
  }
  all.insert(all.end(), of_steps.begin(), of_steps.end());
  kernel_queue_.queue.copy(equipment_->clocks.data(), all.data(), all.size() * sizeof(Clock));
}

void Streamed::visit(const Access& access, const Work& work) {
  const Footprint& footprint = equipment_->footprint;
  Wavefront::Job job{.slabs = {}, .lists_own = true};
  for (const Pool pool : workspace_.arrays().pools()) {
    job.loads_halo |= access.reads_around.has(pool);
    if (access.loads(pool)) job.from[pool] = &equipment_->stores[pool];
    if (access.writes.has(pool)) job.to[pool] = &equipment_->stores[pool];
  }
  const int depth = job.loads_halo ? 1 : 0;
  const int layers = std::min(footprint.live_layers(), footprint.ring().layers() / plan_.in_flight);
  const Domain& domain = workspace_.spec().domain;
  job.slabs = overlapping_slabs(domain, footprint.bounds(),
                                {plan_.cuts.rows, std::max(layers - 2 * depth, 1), depth},
                                depth * domain.patch);
  job.work = [&](const Wavefront::Stop& stop) {
    fill_loaded_ghosts(stop, access.reads_around);
    if (stop.own.patch_count() > 0) work(stop.own);
  };
  send_clocks({});
  equipment_->wavefront.run(job);
}

void Streamed::run(const Stage& stage) {
  const Clock clock = workspace_.read_clock();
  // With a halted clock, the kernels would do nothing and the ring's stale data would be stored.
  if (!clock.running()) return;
  visit(stage.access, [&](const Part& part) { stage.apply_to(part); });
  for (const GhostRequest& output : stage.outputs) {
    times_[output.pool] = clock.time_at(output.time);
    equipment_->stores.exchange(output.pool);
  }
}

ResidencyReport Streamed::report() const {
  StreamReport all = report_;
  for (int* value : {&all.slab_thickness, &all.tiles}) *value = mpi::reduced(*value, MPI_MAX);
  all.is_on_disk = mpi::any(all.is_on_disk);
  auto& [to_device, to_host, from_disk, to_disk] = all.bytes;
  for (Index* value : {&to_device, &to_host, &from_disk, &to_disk}) {
    *value = mpi::reduced(*value, MPI_SUM);
  }
  return {.name = "stream", .stream = all};
}

std::unique_ptr<Batching> Streamed::make_batching() { return std::make_unique<Passes>(*this); }

void Streamed::adopt(Pool state, int ghost_width, const Work& then) {
  times_[state] = workspace_.read_clock().time;
  for (const Pool pool : workspace_.arrays().of_state(state)) {
    if (pool.array < Pool::first_carried) equipment_->stores.exchange(pool);
  }
  // Only given ghost values and step limits have anything to report, and a pass may take minutes.
  if (!has_given_ghosts(workspace_.spec()) && !workspace_.spec().equation.has_step_limits()) return;
  visit({.reads = {state}}, [&](const Part& part) {
    part.kernel_queue.ghosts.fill_boundary(part, {state, ghost_width, 1});
    then(part);
  });
}

CellPools Streamed::fetch(Pool pool, std::span<const Address> positions) {
  const auto patch = [&](Pool of, Index number) { return equipment_->stores.patch(of, number); };
  return {{}, fetched_.fetch(workspace_.mesh(), pool, 0, positions, patch, workspace_.queue())};
}

}  // namespace hugoniot::stream
