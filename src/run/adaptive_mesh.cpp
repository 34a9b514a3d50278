#include "run/adaptive_mesh.hpp"

#include <fmt/core.h>

#include "base/stopwatch.hpp"
#include "schemes/initial_state.hpp"

namespace hugoniot {

AdaptiveMesh::AdaptiveMesh(const Refinement& rule, const MemoryBudget& budget, Workspace& workspace,
                           FiniteVolume& scheme, TimeLoop& loop)
    : rule_(rule),
      budget_(budget),
      workspace_(workspace),
      scheme_(scheme),
      loop_(loop),
      regridder_(workspace, rule) {}

void AdaptiveMesh::refine_initial_mesh() {
  // A level's buffer can take a round more than the level itself.
  for (int round = 0; round < 2 * workspace_.spec().domain.levels; ++round) {
    collect_initial_wishes();
    auto plan = adapt(workspace_.mesh(), regridder_.wishes(), Coarsening::forbidden);
    if (!plan) return;
    budget_.require(plan->mesh.size(), fmt::format("{}: an initial mesh of {} patches",
                                                   rule_.levels_origin, plan->mesh.all_patches()));
    workspace_.set_mesh(std::move(plan->mesh));
    scheme_.fit_pools();
  }
}

/// Also those of the state two steps on: a jump in pressure alone makes the density rough at once.
void AdaptiveMesh::collect_initial_wishes() {
  regridder_.forget_wishes();
  for (const int missed : draft_initial_state(workspace_, scheme_.state(0))) {
    regridder_.seek_shape(missed);
  }
  loop_.rehearse(0);
  regridder_.collect_wishes(scheme_.state(0), 0);
  if (rule_.follows_edges && workspace_.spec().equation.has("holds_nothing")) {
    regridder_.seek_edges(scheme_.state(0));
  }
  if (rule_.variable || workspace_.spec().equation.has("refinement_indicator")) {
    regridder_.seek_features();
    regridder_.collect_wishes(scheme_.state(loop_.rehearse(2)), 0);
  }
}

AdaptiveMesh::Outcome AdaptiveMesh::regrid() {
  const ScopeTimer timer(seconds_);
  const Index steps = loop_.steps();
  regridder_.forget_wishes();
  regridder_.collect_wishes(scheme_.state(steps), loop_.time());
  auto plan = adapt(workspace_.mesh(), regridder_.wishes(), Coarsening::allowed);
  if (!plan) return {};

  MeshSize size = plan->mesh.size();
  size.message_bytes +=
      static_cast<double>(plan->migration.sent_bytes() + plan->migration.received_bytes());
  if (const std::string shortage = budget_.shortage(size); !shortage.empty()) {
    return {false,
            fmt::format("the next mesh, of {} patches, {}", plan->mesh.all_patches(), shortage),
            {}};
  }
  peak_bytes_ = std::max(peak_bytes_, budget_.device_bytes(size));
  const std::vector<double> before = unconserved_totals();
  loop_.restate([&] {
    const void* old_pool = scheme_.state(steps);
    regridder_.transfer(*plan, old_pool, scheme_.replace_state(steps, plan->mesh));
    workspace_.set_mesh(std::move(plan->mesh));
    scheme_.fit_pools();
  });
  loop_.check_state("after a regrid");
  std::vector<double> gains = unconserved_totals();
  for (std::size_t k = 0; k < gains.size(); ++k) gains[k] -= before[k];
  return {true, "", gains};
}

/// None if regrids conserve.
std::vector<double> AdaptiveMesh::unconserved_totals() const {
  return rule_.follows_edges ? std::vector<double>{} : loop_.snapshot().totals();
}

}  // namespace hugoniot
