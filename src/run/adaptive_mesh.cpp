#include "run/adaptive_mesh.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "stepping/initial_state.hpp"

namespace hugoniot {

AdaptiveMesh::AdaptiveMesh(const Refinement& rule, ExecutorChoice& executor_choice,
                           Workspace& workspace, TimeLoop& loop)
    : rule_(rule),
      executor_choice_(executor_choice),
      workspace_(workspace),
      loop_(loop),
      tagger_(workspace, rule) {
  if (!rule.moves) return;
  loop.check_mesh_by(std::bind_front(&AdaptiveMesh::asks_for_regrid, this));
}

void AdaptiveMesh::move_balls(std::vector<Ball> balls, double time) {
  tagger_.move_balls(std::move(balls));
  time_of_balls_ = time;
}

bool AdaptiveMesh::is_due() const {
  const Clock& clock = loop_.clock();
  if (clock.time == time_of_balls_ && clock.since_regrid > 0) return true;
  return !is_settled_ &&
         (clock.since_regrid >= clock.regrid_interval || clock.time >= clock.regrid_time);
}

void AdaptiveMesh::limit(Goal& goal) const {
  if (is_settled_) return;
  const Clock& clock = loop_.clock();
  goal.last_step =
      std::min(goal.last_step, clock.steps + clock.regrid_interval - clock.since_regrid);
  goal.stop_time = std::min(goal.stop_time, clock.regrid_time);
}

bool AdaptiveMesh::asks_for_regrid(std::span<const LevelState> states, double time) {
  tagger_.forget_tags();
  tagger_.find_magnitude(state_after(loop_.steps()));
  for (const LevelState& state : states) tagger_.collect_tags(state, time);
  const Proposal proposal = propose(time, Coarsening::forbidden);
  // A cycle that ends at the start of a zone finds that start again, to the rounding of the search.
  const bool brings_zone =
      proposal.zone_start < Clock::never && loop_.clock().regrid_time == Clock::never;
  return brings_zone || mpi::any(proposal.levels != present_levels(workspace_.mesh()));
}

Proposal AdaptiveMesh::propose(double time, Coarsening coarsening) {
  return hugoniot::propose(workspace_, rule_, tagger_, time, loop_.next_step(), coarsening);
}

/// A zone that depends on the time must be looked for before the first step.
void AdaptiveMesh::start() {
  loop_.schedule_regrid(rule_.every.value_or(Proposal::short_interval),
                        tagger_.has_timed_zones() ? loop_.time() : Clock::never);
}

/// The step may have grown with the regrid, so that fewer steps reach the zones' horizon.
void AdaptiveMesh::schedule(const Proposal& proposal) {
  double interval = proposal.interval;
  if (tagger_.has_timed_zones()) {
    interval =
        std::clamp((proposal.horizon - loop_.time()) / loop_.next_step() + 0.5, 1.0, interval);
  }
  loop_.schedule_regrid(static_cast<int>(interval), proposal.zone_start);
}

void AdaptiveMesh::balance_work() {
  const std::vector<int> weights = loop_.work_by_level();
  if (weights.empty() || mpi::size() == 1) return;
  Adaptation plan = rebalance(workspace_.mesh(), weights);
  const Pool state = state_after(loop_.steps());
  // If a rank lacks the memory for its share of the work, the even partition still serves.
  if (!executor_choice_.make_room(plan, state, "the mesh").empty()) return;
  loop_.repartition([&] { workspace_.executor().regrid(std::move(plan), state); });
}

void AdaptiveMesh::refine_initial_mesh() {
  const Case& spec = workspace_.spec();
  // Sampling the fields in full may cost far more than a round, so the first rounds do without.
  const bool drafts = !spec.equation.fields.empty() && spec.domain.levels > 2;
  Stopwatch since_report;
  int round = 0;
  for (const bool is_draft : {true, false}) {
    if (is_draft && !drafts) continue;
    workspace_.set_draft(is_draft);
    // The margin around a level may need one more round than the level itself.
    for (int n = 0; n < 2 * spec.domain.levels && refine_initial_mesh_once(round++); ++n) {
      if (since_report.seconds() < 2) continue;
      inform(fmt::format("refining the initial mesh: {} patches, down to level {} of {}",
                         workspace_.mesh().all_patches(), workspace_.mesh().grid().finest_in_use,
                         spec.domain.levels));
      since_report = {};
    }
  }
}

/// Returns whether the mesh has changed.
bool AdaptiveMesh::refine_initial_mesh_once(int round) {
  collect_initial_tags(round);
  auto plan =
      adapt(workspace_.mesh(), propose(workspace_.spec().time.start, Coarsening::forbidden).levels);
  if (!plan) return false;
  executor_choice_.require_room(
      plan->mesh, fmt::format("{}: an initial mesh of {} patches", rule_.levels_origin,
                              plan->mesh.all_patches()));
  workspace_.set_mesh(std::move(plan->mesh));
  workspace_.executor().fit();
  return true;
}

/// Tags the initial state, and the state two steps later, since a jump in pressure alone makes the
/// density rough at once. What a round finds between the cell centres is one level finer in the
/// next.
void AdaptiveMesh::collect_initial_tags(int round) {
  const double start = workspace_.spec().time.start;
  tagger_.forget_tags();
  for (const int missed : draft_initial_state(workspace_, state_after(0))) {
    tagger_.seek_shape(missed);
  }
  if (rule_.follows_solution) compute_initial_state(workspace_, state_after(0));
  loop_.take_trial_steps(0);
  tagger_.collect_tags(state_after(0), start);
  if (rule_.follows_edges && workspace_.spec().equation.has("holds_nothing")) {
    tagger_.seek_edges(state_after(0), round);
  }
  if (rule_.variable || workspace_.spec().equation.has("refinement_indicator")) {
    tagger_.seek_features(round);
    tagger_.collect_tags(state_after(loop_.take_trial_steps(2)), start);
  }
}

void AdaptiveMesh::refine_stored_edges() {
  if (!rule_.follows_edges) return;
  const Pool state = state_after(loop_.steps());
  for (int round = 0; round < 2 * workspace_.spec().domain.levels; ++round) {
    tagger_.forget_tags();
    tagger_.collect_tags(state, loop_.time());
    tagger_.seek_edges(state, round);
    auto plan = adapt(workspace_.mesh(), propose(loop_.time(), Coarsening::forbidden).levels);
    if (!plan) return;
    const std::string shortage = move_to(std::move(*plan));
    if (!shortage.empty()) fail<InputError>("{}: {}", rule_.levels_origin, shortage);
  }
}

std::string AdaptiveMesh::move_to(Adaptation plan) {
  const Profile::Span span = workspace_.profile().on_host("transfer");
  const Pool state = state_after(loop_.steps());
  const std::string subject = fmt::format("the next mesh, of {} patches,", plan.mesh.all_patches());
  if (std::string shortage = executor_choice_.make_room(plan, state, subject); !shortage.empty()) {
    return shortage;
  }
  if (before_transfers_) before_transfers_(plan);
  loop_.replace_state([&] { workspace_.executor().regrid(std::move(plan), state); });
  loop_.check_state("after a regrid");
  return "";
}

std::optional<Adaptation> AdaptiveMesh::plan_regrid(Proposal& proposal) {
  {
    const Profile::Span span = workspace_.profile().on_host("tags");
    tagger_.forget_tags();
    tagger_.collect_tags(state_after(loop_.steps()), loop_.time());
    proposal = propose(loop_.time(), Coarsening::allowed);
  }
  const Profile::Span span = workspace_.profile().on_host("next mesh");
  return adapt(workspace_.mesh(), proposal.levels, loop_.work_by_level());
}

/// Each round changes a patch by one level. A long cycle of local steps has missed some regrids,
/// and a zone may ask for several levels.
AdaptiveMesh::Outcome AdaptiveMesh::regrid() {
  const Profile::Span span = workspace_.profile().on_host("regrid");
  const ScopeTimer timer(seconds_);
  const bool has_only_zones = !rule_.follows_solution && rule_.bounds_levels();
  const Index missed = loop_.clock().since_regrid / loop_.clock().regrid_interval - 1;
  Outcome outcome;
  Proposal proposal;
  std::vector<double> before;
  bool goes_on = true;
  for (int round = 0; goes_on && round <= 2 * workspace_.spec().domain.levels; ++round) {
    std::optional<Adaptation> plan = plan_regrid(proposal);
    is_settled_ = !plan && !rule_.moves;
    if (!plan) break;
    goes_on = round < missed || has_only_zones ||
              (rule_.bounds_levels() && falls_short_of_zones(workspace_.mesh(), *plan, proposal));
    for (Transfer& transfer : plan->transfers) transfer.must_conserve = rule_.conserves;
    if (round == 0) before = unconserved_totals();
    outcome.shortage = move_to(std::move(*plan));
    if (!outcome.shortage.empty()) break;
    outcome.changed = true;
  }
  if (outcome.shortage.empty()) schedule(proposal);
  if (outcome.changed) outcome.gains = unconserved_totals();
  for (std::size_t k = 0; k < outcome.gains.size(); ++k) outcome.gains[k] -= before[k];
  return outcome;
}

/// Returns the totals of the unknowns, or nothing if regrids are conservative.
std::vector<double> AdaptiveMesh::unconserved_totals() const {
  return rule_.conserves ? std::vector<double>{} : loop_.snapshot().totals();
}

}  // namespace hugoniot
