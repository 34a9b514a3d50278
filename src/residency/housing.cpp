#include "residency/housing.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "residency/offloaded.hpp"
#include "residency/resident.hpp"

namespace hugoniot {

Housing::Housing(Workspace& workspace, const MemoryBudget& budget, const std::string& subject)
    : workspace_(workspace), budget_(budget) {
  if (workspace.spec().compute.residency == Compute::Residency::offload) {
    workspace.set_residency(std::make_unique<Offloaded>(workspace, budget));
  } else {
    workspace.set_residency(std::make_unique<Resident>(workspace, budget));
  }
  require_room(workspace.mesh(), subject);
  workspace.residency().fit();
}

void Housing::require_room(const Mesh& next, const std::string& subject) {
  const std::string shortage = plan(next, nullptr, {}, subject);
  if (!shortage.empty()) throw InputError(shortage);
}

std::string Housing::make_room(const Adaptation& regrid, Pool state, const std::string& subject) {
  return plan(regrid.mesh, &regrid, state, subject);
}

std::string Housing::plan(const Mesh& next, const Adaptation* regrid, Pool state,
                          const std::string& subject) {
  Residency& present = workspace_.residency();
  const std::string shortage = mpi::first_text(present.plan(next, regrid));
  if (shortage.empty()) return "";
  if (present.offload_report() || !budget_.may_offload()) return subject + " " + shortage;
  auto offloaded = std::make_unique<Offloaded>(workspace_, budget_);
  const std::string still = mpi::first_text(offloaded->plan(next, regrid));
  if (!still.empty()) return fmt::format("{} {}; offloaded, it {}", subject, shortage, still);
  inform(fmt::format("{} {}; so the host keeps the state, and offloads it in batches", subject,
                     shortage));
  if (regrid != nullptr) offloaded->take_over(present, state);
  earlier_peak_ = present.peak_bytes();
  workspace_.set_residency(std::move(offloaded));
  return "";
}

}  // namespace hugoniot
