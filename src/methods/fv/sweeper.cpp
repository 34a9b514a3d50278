#include "methods/fv/sweeper.hpp"

#include <algorithm>

#include "programs/program_text.hpp"

namespace hugoniot {
namespace {

using Flavour = Compute::Flavour;

constexpr int strand_count = 4;

StepArguments part_of(const StageArguments& arguments, Index first, Index count,
                      void* temporaries) {
  StepArguments part{arguments, temporaries, count};
  part.stage.context.patches += first;
  return part;
}

}  // namespace

Sweeper::Sweeper(const Runtime& runtime, Queue& queue, int count)
    : runtime_(runtime),
      queue_(queue),
      count_(count),
      flavour_(flavour_of(runtime.spec(), runtime.device().compiler().traversal())),
      kernels_{runtime.spec().scheme.order == 2 ? find_kernels("predictor") : Kernels{},
               find_kernels("last_stage")},
      strands_(flavour_ == Flavour::graph ? strand_count : 0),
      temporaries_(runtime.device()) {
  for (const Kernels& kernels : kernels_) {
    if (kernels.fused.function != nullptr) queue.preload(kernels.fused);
    for (const KernelHandle& step : kernels.steps) queue.preload(step);
  }
  for (Strand& strand : strands_) {
    strand.resize(runtime.spec().domain.dim);
    for (auto& each : strand) each = runtime.device().make_queue();
  }
}

Sweeper::Kernels Sweeper::find_kernels(const std::string& name) const {
  if (flavour_ == Flavour::fused) return {runtime_.kernel<StageArguments>(name), {}};
  if (flavour_ == Flavour::patchwise) return {{}, {runtime_.kernel<StepArguments>(name)}};
  Kernels found;
  for (int step = 0; step < sweep_steps; ++step) {
    const bool lacks_axis = step > runtime_.spec().domain.dim && step < sweep_steps - 1;
    if (!lacks_axis) {
      found.steps.push_back(runtime_.kernel<StepArguments>(fmt::format("{}_{}", name, step)));
    }
  }
  return found;
}

/// Returns the size of the temporaries for one patch.
Index Sweeper::temporary_bytes() const {
  Index most = 0;
  for (const Kernels& kernels : kernels_) {
    for (const KernelHandle& step : kernels.steps) {
      most = std::max(most, step.shape.temporary_bytes);
    }
  }
  return round_up<Index>(most, TemporaryStack::alignment);
}

/// Returns the most patches in a launch. On a CPU their temporaries should fit the last-level
/// cache, and a GPU needs enough patches to stay busy.
Index Sweeper::most_in_launch() const {
  const double budget = std::min(runtime_.device().shares_host_memory() ? 0x1p24 : 0x1p29,
                                 runtime_.spec().compute.device_memory.value_or(0x1p40) / 8);
  return std::max<Index>(static_cast<Index>(budget) / count_ / at_once() / temporary_bytes(), 1);
}

double Sweeper::most_bytes() const {
  if (flavour_ == Flavour::fused) return 0;
  return static_cast<double>(at_once() * most_in_launch() * temporary_bytes());
}

void Sweeper::fit(Index patches) {
  if (flavour_ == Flavour::fused) return;
  batch_ = std::clamp<Index>(divide_up(patches, at_once()), 1, most_in_launch());
  temporaries_.reserve(at_once() * batch_ * temporary_bytes());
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
  const Index strand_bytes = batch_ * temporary_bytes();
  const TemporaryStack::Frame frame(temporaries_, strand_count * strand_bytes);
  std::vector<std::unique_ptr<Event>> done;
  for (Index strand = 0; strand < strand_count && strand * batch_ < patches; ++strand) {
    Queue& trunk = *strands_[strand][0];
    trunk.wait_for(*ready);
    void* memory = static_cast<char*>(frame.data()) + strand * strand_bytes;
    for (Index first = strand * batch_; first < patches; first += strand_count * batch_) {
      run_group(strands_[strand], kernels,
                part_of(arguments, first, std::min(batch_, patches - first), memory));
    }
    done.push_back(trunk.record());
  }
  for (const std::unique_ptr<Event>& event : done) queue_.wait_for(*event);
}

void Sweeper::run_group(const Strand& strand, const Kernels& kernels, const StepArguments& group) {
  Queue& trunk = *strand[0];
  trunk.launch(kernels.steps.front(), group.patches, group);
  const std::unique_ptr<Event> sampled = trunk.record();
  trunk.launch(kernels.steps[1], group.patches, group);
  for (std::size_t axis = 1; axis < strand.size(); ++axis) {
    strand[axis]->wait_for(*sampled);
    strand[axis]->launch(kernels.steps[1 + axis], group.patches, group);
    trunk.wait_for(*strand[axis]->record());
  }
  trunk.launch(kernels.steps.back(), group.patches, group);
}

}  // namespace hugoniot
