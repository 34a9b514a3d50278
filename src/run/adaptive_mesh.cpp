#include "run/adaptive_mesh.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "stepping/initial_state.hpp"

namespace hugoniot {
namespace {

/// The steps between regrids while the mesh lags behind the solution, as when a shock forms.
constexpr int short_interval = 4;

}  // namespace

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

Index AdaptiveMesh::next_due() const {
  if (is_settled_) return std::numeric_limits<Index>::max();
  return loop_.steps() +
         std::max<Index>(loop_.clock().regrid_interval - loop_.clock().since_regrid, 1);
}

bool AdaptiveMesh::asks_for_regrid(std::span<const LevelState> states, double time) {
  tagger_.forget_tags();
  tagger_.find_magnitude(state_after(loop_.steps()));
  for (const LevelState& state : states) tagger_.collect_tags(state, time);
  const Proposal proposal = propose(time, Coarsening::forbidden);
  return mpi::any(proposal.levels != present_levels(workspace_.mesh()));
}

/// Returns the steps in which the fastest wave crosses the margin along one axis.
int AdaptiveMesh::interval_for(double crossing_rate) const {
  if (rule_.every) return *rule_.every;
  const double cells_in_step = mpi::reduced(crossing_rate, MPI_MAX) * loop_.next_step();
  if (!(cells_in_step > 0)) return short_interval;
  return static_cast<int>(std::clamp(rule_.margin / cells_in_step, 1.0, 4.0 * rule_.margin));
}

/// Turns the collected tags and the zones into levels.
AdaptiveMesh::Proposal AdaptiveMesh::propose(double time, Coarsening coarsening) {
  const Mesh& mesh = workspace_.mesh();
  const auto [tags, crossing_rate] = tagger_.findings(time);
  const int interval = interval_for(crossing_rate);
  // A zone holds from the last regrid before its time.
  const double horizon =
      std::min(time + interval * loop_.next_step(), workspace_.spec().time.end.value_or(HUGE_VAL));
  Proposal proposal{{}, interval, tagger_.level_ranges({time, horizon})};
  proposal.levels = wanted_levels(mesh, tags, coarsening, proposal.ranges);
  if (rule_.every || !rule_.follows_solution) return proposal;
  bool lags = false;
  bool is_tagged = false;
  for (const Patch& patch : mesh.patches()) {
    lags |= (tags[patch.number] & tag::urgent) != 0 && proposal.levels[patch.number] > patch.level;
    is_tagged |= (tags[patch.number] & tag::refine) != 0;
  }
  if (mpi::any(lags) || !mpi::any(is_tagged))
    proposal.interval = std::min(interval, short_interval);
  return proposal;
}

/// Returns whether the plan moves some patch towards its zones' bounds, but not all the way.
bool AdaptiveMesh::falls_short_of_zones(const Adaptation& plan, const Proposal& proposal) const {
  if (rule_.zones.empty()) return false;
  return mpi::any(std::ranges::any_of(plan.transfers, [&](const Transfer& transfer) {
    const int level = workspace_.mesh().patches()[transfer.source].level + transfer.change;
    const LevelRange& range = proposal.ranges[transfer.source];
    return (transfer.change > 0 && level < range.lowest) ||
           (transfer.change < 0 && level > range.highest);
  }));
}

void AdaptiveMesh::start() { loop_.note_regrid(rule_.every.value_or(short_interval)); }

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
  auto plan = adapt(workspace_.mesh(), propose(0, Coarsening::forbidden).levels);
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
  tagger_.forget_tags();
  for (const int missed : draft_initial_state(workspace_, state_after(0))) {
    tagger_.seek_shape(missed);
  }
  loop_.take_trial_steps(0);
  tagger_.collect_tags(state_after(0), 0);
  if (rule_.follows_edges && workspace_.spec().equation.has("holds_nothing")) {
    tagger_.seek_edges(state_after(0), round);
  }
  if (rule_.variable || workspace_.spec().equation.has("refinement_indicator")) {
    tagger_.seek_features(round);
    tagger_.collect_tags(state_after(loop_.take_trial_steps(2)), 0);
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
  const Pool state = state_after(loop_.steps());
  const std::string subject = fmt::format("the next mesh, of {} patches,", plan.mesh.all_patches());
  if (std::string shortage = executor_choice_.make_room(plan, state, subject); !shortage.empty()) {
    return shortage;
  }
  loop_.replace_state([&] { workspace_.executor().regrid(std::move(plan), state); });
  loop_.check_state("after a regrid");
  return "";
}

AdaptiveMesh::Outcome AdaptiveMesh::regrid() {
  const Profile::Span span = workspace_.profile().on_host("regrid");
  const ScopeTimer timer(seconds_);
  const auto timed = [&](std::string_view phase, const auto& work) {
    const Profile::Span of_phase = workspace_.profile().on_host(phase);
    return work();
  };
  Outcome outcome;
  std::vector<double> before;
  // A long cycle of local steps stands for several regrids, and a zone may ask for several levels.
  const bool has_only_zones = !rule_.follows_solution && !rule_.zones.empty();
  const Index owed = loop_.clock().since_regrid / loop_.clock().regrid_interval;
  for (int round = 0; round < workspace_.spec().domain.levels; ++round) {
    const Proposal proposal = timed("tags", [&] {
      tagger_.forget_tags();
      tagger_.collect_tags(state_after(loop_.steps()), loop_.time());
      return propose(loop_.time(), Coarsening::allowed);
    });
    auto plan = timed("next mesh", [&] {
      return adapt(workspace_.mesh(), proposal.levels, loop_.work_by_level());
    });
    const bool goes_on =
        plan && (round + 1 < owed || has_only_zones || falls_short_of_zones(*plan, proposal));
    if (plan) {
      for (Transfer& transfer : plan->transfers) transfer.must_conserve = rule_.conserves;
      if (round == 0) before = unconserved_totals();
      outcome.shortage = timed("transfer", [&] { return move_to(std::move(*plan)); });
      if (!outcome.shortage.empty()) break;
      outcome.changed = true;
    }
    loop_.note_regrid(proposal.interval);
    is_settled_ = !plan && !rule_.moves;
    if (!goes_on) break;
  }
  if (outcome.changed) outcome.gains = unconserved_totals();
  for (std::size_t k = 0; k < outcome.gains.size(); ++k) outcome.gains[k] -= before[k];
  return outcome;
}

/// Returns the totals of the unknowns, or nothing if regrids are conservative.
std::vector<double> AdaptiveMesh::unconserved_totals() const {
  return rule_.conserves ? std::vector<double>{} : loop_.snapshot().totals();
}

}  // namespace hugoniot
