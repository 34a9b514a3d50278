#include "out_of_core/executor_choice.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "out_of_core/offload/offloaded.hpp"
#include "out_of_core/stream/streamed.hpp"
#include "stepping/resident.hpp"

namespace hugoniot {
namespace {

/// Predicts the speed of offloading. The patches that do not fit cross the link in every stage,
/// while the kernels work on all patches, and the slower of the two counts.
double offloaded_updates_per_second(const Workspace& workspace, const MemoryBudget& budget,
                                    const StreamRates& rates) {
  const Mesh& mesh = workspace.mesh();
  const MeshSize size = mesh.size();
  const bool fits = budget.may_offload() && budget.holds({0, budget.offloaded_host_bytes(size)});
  const double travelling =
      std::max(1 - budget.device_limit() / budget.resident_need(size).on_device, 0.0);
  const double copies = (3.0 * workspace.spec().scheme.stages - 1) / 2;
  const double of_link =
      travelling * copies * static_cast<double>(mesh.record_bytes()) / rates.link_both_ways;
  const double seconds =
      size.patches > 0 ? size.patches * std::max(of_link, rates.seconds_per_patch) : 0;
  return static_cast<double>(mesh.all_cells()) / mpi::reduced(fits ? seconds : HUGE_VAL, MPI_MAX);
}

}  // namespace

ExecutorChoice::ExecutorChoice(Workspace& workspace, const MemoryBudget& budget,
                               const std::string& subject)
    : workspace_(workspace), budget_(budget) {
  using Wanted = Compute::Residency;
  const Wanted wanted = workspace.spec().compute.residency;
  if (wanted == Wanted::offload) {
    workspace.set_executor(std::make_unique<Offloaded>(workspace, budget));
  } else if (wanted == Wanted::stream) {
    workspace.set_executor(std::make_unique<stream::Streamed>(workspace, budget));
  } else {
    workspace.set_executor(std::make_unique<Resident>(workspace, budget));
    is_resident_ = true;
  }
  const bool streams = wanted == Wanted::automatic && budget.could_stream(workspace.mesh()) &&
                       stream_if_better(subject);
  if (!streams) require_room(workspace.mesh(), subject);
  workspace.executor().fit();
}

/// Switches to streaming if the state does not fit and that should beat offloading. Returns whether
/// it did. With an adaptive step, it only recommends streaming.
bool ExecutorChoice::stream_if_better(const std::string& subject) {
  const Mesh& mesh = workspace_.mesh();
  const std::string shortage = mpi::first_text(workspace_.executor().plan(mesh, nullptr));
  if (shortage.empty()) return false;
  auto streamed = std::make_unique<stream::Streamed>(workspace_, budget_);
  const std::string still = streamed->plan(mesh, nullptr);
  if (!still.empty() && !budget_.may_offload()) {
    fail<InputError>("{} {}; streamed, it {}", subject, shortage, still);
  }
  if (!still.empty()) return false;
  const StreamReport& report = streamed->own_report();
  const double gain = report.predicted_updates_per_second /
                      offloaded_updates_per_second(workspace_, budget_, report.rates);
  if (gain <= 1) return false;
  if (!workspace_.spec().lets_stream()) {
    inform(fmt::format("compute.residency = \"stream\" {}; it holds the step through each pass",
                       std::isinf(gain)
                           ? "would make room"
                           : fmt::format("should be {:.1f} times as fast as offloading", gain)));
    return false;
  }
  inform(fmt::format("{} {}; so the state is streamed", subject, shortage));
  workspace_.set_executor(std::move(streamed));
  is_resident_ = false;
  return true;
}

void ExecutorChoice::require_room(const Mesh& next, const std::string& subject) {
  const std::string shortage = plan(next, nullptr, {}, subject);
  if (!shortage.empty()) throw InputError(shortage);
}

std::string ExecutorChoice::make_room(const Adaptation& regrid, Pool state,
                                      const std::string& subject) {
  return plan(regrid.mesh, &regrid, state, subject);
}

std::string ExecutorChoice::plan(const Mesh& next, const Adaptation* regrid, Pool state,
                                 const std::string& subject) {
  Executor& present = workspace_.executor();
  const std::string shortage = mpi::first_text(present.plan(next, regrid));
  if (shortage.empty()) return "";
  if (!is_resident_ || !budget_.may_offload()) return subject + " " + shortage;
  auto offloaded = std::make_unique<Offloaded>(workspace_, budget_);
  const std::string still = mpi::first_text(offloaded->plan(next, regrid));
  if (!still.empty()) return fmt::format("{} {}; offloaded, it {}", subject, shortage, still);
  inform(fmt::format("{} {}; so the host keeps the state, and offloads it in batches", subject,
                     shortage));
  if (regrid != nullptr) offloaded->take_over(present, state);
  earlier_peak_ = present.peak_bytes();
  workspace_.set_executor(std::move(offloaded));
  is_resident_ = false;
  return "";
}

}  // namespace hugoniot
