#include "run/adaptive_mesh.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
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
  loop.check_mesh_by({rule.every, std::bind_front(&AdaptiveMesh::asks_for_regrid, this)});
}

Index AdaptiveMesh::next_due() const {
  if (is_settled_) return std::numeric_limits<Index>::max();
  return loop_.steps() + std::max<Index>(rule_.every - loop_.clock().since_regrid, 1);
}

bool AdaptiveMesh::asks_for_regrid(std::span<const LevelState> states, double time) {
  tagger_.forget_tags();
  tagger_.find_magnitude(state_after(loop_.steps()));
  for (const LevelState& state : states) tagger_.collect_tags(state, time);
  return asks_to_refine(workspace_.mesh(), tagger_.tags(time));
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
  // The buffer around a level may need one more round than the level itself.
  for (int round = 0; round < 2 * workspace_.spec().domain.levels; ++round) {
    collect_initial_tags();
    auto plan = adapt(workspace_.mesh(), tagger_.tags(0), Coarsening::forbidden);
    if (!plan) return;
    executor_choice_.require_room(
        plan->mesh, fmt::format("{}: an initial mesh of {} patches", rule_.levels_origin,
                                plan->mesh.all_patches()));
    workspace_.set_mesh(std::move(plan->mesh));
    workspace_.executor().fit();
  }
}

/// Tags the initial state, and the state two steps later, since a jump in pressure alone makes the
/// density rough at once.
void AdaptiveMesh::collect_initial_tags() {
  tagger_.forget_tags();
  for (const int missed : draft_initial_state(workspace_, state_after(0))) {
    tagger_.seek_shape(missed);
  }
  loop_.take_trial_steps(0);
  tagger_.collect_tags(state_after(0), 0);
  if (rule_.follows_edges && workspace_.spec().equation.has("holds_nothing")) {
    tagger_.seek_edges(state_after(0));
  }
  if (rule_.variable || workspace_.spec().equation.has("refinement_indicator")) {
    tagger_.seek_features();
    tagger_.collect_tags(state_after(loop_.take_trial_steps(2)), 0);
  }
}

void AdaptiveMesh::refine_stored_edges() {
  if (!rule_.follows_edges) return;
  const Pool state = state_after(loop_.steps());
  for (int round = 0; round < 2 * workspace_.spec().domain.levels; ++round) {
    tagger_.forget_tags();
    tagger_.collect_tags(state, loop_.time());
    tagger_.seek_edges(state);
    auto plan = adapt(workspace_.mesh(), tagger_.tags(loop_.time()), Coarsening::forbidden);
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
  tagger_.forget_tags();
  tagger_.collect_tags(state_after(loop_.steps()), loop_.time());
  auto plan = adapt(workspace_.mesh(), tagger_.tags(loop_.time()), Coarsening::allowed,
                    loop_.work_by_level());
  if (!plan) {
    is_settled_ = !rule_.moves;
    loop_.note_regrid();
    return {};
  }
  for (Transfer& transfer : plan->transfers) transfer.must_conserve = rule_.follows_edges;
  const std::vector<double> before = unconserved_totals();
  if (std::string shortage = move_to(std::move(*plan)); !shortage.empty()) {
    return {false, std::move(shortage), {}};
  }
  loop_.note_regrid();
  std::vector<double> gains = unconserved_totals();
  for (std::size_t k = 0; k < gains.size(); ++k) gains[k] -= before[k];
  return {true, "", gains};
}

/// Returns the totals of the unknowns, or nothing if regrids are conservative.
std::vector<double> AdaptiveMesh::unconserved_totals() const {
  return rule_.follows_edges ? std::vector<double>{} : loop_.snapshot().totals();
}

}  // namespace hugoniot
