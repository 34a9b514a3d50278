#include "schemes/sweeper.hpp"

#include <algorithm>

namespace hugoniot {
namespace {

using Flavour = Compute::Flavour;

constexpr int lane_count = 4;

StepArguments part_of(const StageArguments& arguments, Index first, Index count,
                      void* temporaries) {
  StepArguments part{arguments, temporaries, count};
  part.stage.context.patches += first;
  return part;
}

}  // namespace

Sweeper::Sweeper(const Workspace& workspace, Queue& queue)
    : workspace_(workspace),
      queue_(queue),
      flavour_(workspace.spec().compute.flavour),
      kernels_{workspace.spec().scheme.order == 2 ? find_kernels("predictor") : Kernels{},
               find_kernels("last_stage")},
      lanes_(flavour_ == Flavour::graph ? lane_count : 0),
      temporaries_(workspace.device()) {
  for (const Kernels& kernels : kernels_) {
    if (kernels.fused.function != nullptr) queue.preload(kernels.fused);
    for (const KernelHandle& step : kernels.steps) queue.preload(step);
  }
  for (Lane& lane : lanes_) {
    lane.resize(workspace.spec().domain.dim);
    for (auto& each : lane) each = workspace.device().make_queue();
  }
}

Sweeper::Kernels Sweeper::find_kernels(const std::string& name) const {
  const Module& scheme = workspace_.scheme();
  if (flavour_ == Flavour::fused) return {scheme.kernel<StageArguments>(name), {}};
  if (flavour_ == Flavour::patchwise) return {{}, {scheme.kernel<StepArguments>(name)}};
  Kernels found;
  for (int step = 0; step < sweep_steps; ++step) {
    const bool lacks_axis = step > workspace_.spec().domain.dim && step < sweep_steps - 1;
    if (!lacks_axis) {
      found.steps.push_back(scheme.kernel<StepArguments>(fmt::format("{}_{}", name, step)));
    }
  }
  return found;
}

/// On a CPU they should stay in the last cache, and on a GPU give each launch enough to do.
double Sweeper::temporary_budget(const Compute& compute, bool on_host) {
  if (compute.flavour == Flavour::fused) return 0;
  return std::min(on_host ? 0x1p24 : 0x1p29, compute.device_memory.value_or(0x1p40) / 8);
}

/// Of a patch.
Index Sweeper::temporary_bytes() const {
  Index most = 0;
  for (const Kernels& kernels : kernels_) {
    for (const KernelHandle& step : kernels.steps) {
      most = std::max(most, step.shape.temporary_bytes);
    }
  }
  return round_up<Index>(most, TemporaryStack::alignment);
}

void Sweeper::fit(Index patches) {
  if (flavour_ == Flavour::fused) return;
  const Index at_once = std::max<Index>(std::ssize(lanes_), 1);
  const auto budget = static_cast<Index>(
      temporary_budget(workspace_.spec().compute, workspace_.device().shares_host_memory()));
  batch_ = std::max<Index>(
      std::min(budget / at_once / temporary_bytes(), divide_up(patches, at_once)), 1);
  temporaries_.reserve(at_once * batch_ * temporary_bytes());
}

void Sweeper::sweep(Role role, const StageArguments& arguments, Index patches) const {
  const Kernels& kernels = kernels_[static_cast<int>(role)];
  if (flavour_ == Flavour::fused) {
    queue_.launch(kernels.fused, patches, arguments);
  } else if (flavour_ == Flavour::graph) {
    run_graph(kernels, arguments, patches);
  } else {
    run_batches(kernels, arguments, patches);
  }
}

void Sweeper::run_batches(const Kernels& kernels, const StageArguments& arguments,
                          Index patches) const {
  const TemporaryStack::Frame frame(temporaries_, batch_ * temporary_bytes());
  for (Index first = 0; first < patches; first += batch_) {
    const StepArguments batch =
        part_of(arguments, first, std::min(batch_, patches - first), frame.data());
    for (const auto& step : kernels.steps) queue_.launch(step, batch.patches, batch);
  }
}

void Sweeper::run_graph(const Kernels& kernels, const StageArguments& arguments,
                        Index patches) const {
  const std::unique_ptr<Event> ready = queue_.record();
  const Index lane_bytes = batch_ * temporary_bytes();
  const TemporaryStack::Frame frame(temporaries_, lane_count * lane_bytes);
  std::vector<std::unique_ptr<Event>> done;
  for (Index lane = 0; lane < lane_count && lane * batch_ < patches; ++lane) {
    Queue& trunk = *lanes_[lane][0];
    trunk.wait_for(*ready);
    void* memory = static_cast<char*>(frame.data()) + lane * lane_bytes;
    for (Index first = lane * batch_; first < patches; first += lane_count * batch_) {
      run_group(lanes_[lane], kernels,
                part_of(arguments, first, std::min(batch_, patches - first), memory));
    }
    done.push_back(trunk.record());
  }
  for (const std::unique_ptr<Event>& event : done) queue_.wait_for(*event);
}

void Sweeper::run_group(const Lane& lane, const Kernels& kernels, const StepArguments& group) {
  Queue& trunk = *lane[0];
  trunk.launch(kernels.steps.front(), group.patches, group);
  const std::unique_ptr<Event> sampled = trunk.record();
  trunk.launch(kernels.steps[1], group.patches, group);
  for (std::size_t axis = 1; axis < lane.size(); ++axis) {
    lane[axis]->wait_for(*sampled);
    lane[axis]->launch(kernels.steps[1 + axis], group.patches, group);
    trunk.wait_for(*lane[axis]->record());
  }
  trunk.launch(kernels.steps.back(), group.patches, group);
}

}  // namespace hugoniot
