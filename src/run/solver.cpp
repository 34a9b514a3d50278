#include "run/solver.hpp"

#include "analysis/invariants.hpp"
#include "analysis/low_waves.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "case/seafloor.hpp"
#include "run/case_device.hpp"
#include "run/patch_checkpoint.hpp"
#include "stepping/initial_state.hpp"

namespace hugoniot {
namespace {

Workspace make_workspace(const Case& spec, const Checkpoint* checkpoint, Device& device,
                         const MemoryBudget& budget, Profile& profile, double& compile_seconds) {
  // A restart cannot change its precision, so only a new run is checked.
  if (checkpoint == nullptr) analysis::refuse_waves_below_rounding(spec);
  Mesh mesh(
      spec.domain, stencil_of(spec),
      checkpoint != nullptr ? read_forest(*checkpoint, spec.domain) : Forest::uniform(spec.domain));
  const Stopwatch watch;
  const Binaries binaries =
      build_kernels(spec, device.compiler(), budget.may_stream(mesh) ? Clips::yes : Clips::no);
  compile_seconds += watch.seconds();
  return {spec, device, binaries, profile, std::move(mesh)};
}

/// Widens the unknowns' bounds, since a stored state may hold values that the case no longer gives.
void admit_stored_state(const Workspace& workspace, Pool state) {
  const EquationSpec& equation = workspace.spec().equation;
  if (equation.traits.bounded == 0) return;
  const Statistics found = Snapshot(workspace, state, 0).statistics(false);
  const Variables& variables = equation.variables;
  Ranges ranges = equation.traits.ranges;
  for (int k = 0; k < variables.unknown_count(); ++k) {
    const auto& of = found.variables[k + variables.primitives.size()];
    analysis::widen_bounds(ranges, k, of.min, of.max);
  }
  workspace.set_ranges(ranges);
}

}  // namespace

Solver::Solver(const Case& spec, const Checkpoint* checkpoint, double& compile_seconds,
               bool profiles)
    : device(device_of_case(spec)),
      profile(profiles),
      budget(spec, *device),
      workspace(make_workspace(spec, checkpoint, *device, budget, profile, compile_seconds)),
      executor_choice(workspace, budget,
                      checkpoint != nullptr ? "the mesh in " + checkpoint->path().string()
                                            : spec.domain.cells_origin + ": the case"),
      loop(workspace) {
  if (spec.refinement) adaptive.emplace(*spec.refinement, executor_choice, workspace, loop);
  if (spec.output.hazard) hazard.emplace(spec.domain);
  if (hazard && adaptive) {
    adaptive->before_transfers(
        [this](const Adaptation& plan) { hazard->keep(loop.snapshot(), plan); });
  }
  if (checkpoint != nullptr) {
    resume(*checkpoint);
  } else {
    // What the sea floor has done before the start raises no wave.
    if (spec.time.start > 0) set_time_of_bed(spec.time.start * (1 - 1e-12));
    if (adaptive) adaptive->refine_initial_mesh();
    fill_initial_state(workspace, state_after(0));
    if (set_time_of_bed(spec.time.start)) {
      renew_fields(workspace, state_after(0), Renewal::moved_bed);
    }
    loop.start();
    if (adaptive) adaptive->start();
  }
  if (adaptive) adaptive->balance_work();
}

void Solver::resume(const Checkpoint& checkpoint) {
  const Case& spec = workspace.spec();
  const History& history = checkpoint.header().history;
  const Pool state = state_after(history.clock.steps);
  read_patches(checkpoint, workspace, state);
  const bool has_more_levels = spec.domain.levels > checkpoint.header().levels;
  const bool has_edges = spec.equation.has("holds_nothing");
  const auto totals = [&] {
    return has_edges ? Snapshot(workspace, state, 0).totals() : std::vector<double>{};
  };
  const std::vector<double> stored = totals();
  set_time_of_bed(history.clock.time);
  loop.stepper().greatest_size = history.greatest_size;
  has_edited_fields = history.has_edited_fields;
  if (!has_edited_fields) {
    renew_fields(workspace, state, has_more_levels ? Renewal::more_levels : Renewal::new_fields);
  }
  if (hazard) hazard->restore(checkpoint);
  admit_stored_state(workspace, state);
  loop.resume(history.clock, history.repairs);
  if (has_more_levels && has_edges && adaptive) adaptive->refine_stored_edges();
  if (has_more_levels && adaptive) adaptive->start();
  const std::vector<double> now = totals();
  for (std::size_t k = 0; now != stored && k < now.size(); ++k) {
    restart_gains.push_back(now[k] - stored[k]);
  }
}

void Solver::adopt_edited_state() {
  has_edited_fields = mpi::any(has_edited_fields);
  admit_stored_state(workspace, state_after(loop.steps()));
  loop.adopt_edited_state();
}

bool Solver::set_time_of_bed(double time) {
  const Seafloor* seafloor = workspace.spec().equation.seafloor();
  const double before = workspace.field_time();
  if (seafloor != nullptr) workspace.set_field_time(time_of_bed(*seafloor, time));
  return workspace.field_time() != before;
}

void Solver::advance(Goal goal) {
  if (const Seafloor* seafloor = workspace.spec().equation.seafloor()) {
    goal.stop_time = std::min(goal.stop_time, next_move(*seafloor, loop.time()));
    goal.is_global = is_in_motion(*seafloor, loop.time());
    if (goal.is_global) goal.last_step = std::min(goal.last_step, loop.steps() + 1);
  }
  loop.advance(goal);
  if (!set_time_of_bed(loop.time())) return;
  const Profile::Span span = profile.on_host("sea floor");
  const ScopeTimer timer(seafloor_seconds);
  const Pool state = state_after(loop.steps());
  loop.replace_state([&] {
    renew_fields(workspace, state, Renewal::moved_bed);
    loop.stepper().reduce_speeds(state);
  });
  loop.check_state("after the sea floor has moved");
}

Index Solver::peak_bytes() const {
  return static_cast<Index>(mpi::reduced(executor_choice.peak_bytes(), MPI_MAX));
}

}  // namespace hugoniot
