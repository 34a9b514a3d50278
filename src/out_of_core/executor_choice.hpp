#pragma once

#include "stepping/memory_budget.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// Chooses where the state lives, and moves it to the host once it outgrows the device. All ranks
/// choose alike, so every call is collective. `subject` names the mesh in messages, as in "the next
/// mesh".
class ExecutorChoice {
 public:
  /// Gives the workspace an executor with pools for its mesh. Throws InputError.
  ExecutorChoice(Workspace& workspace, const MemoryBudget& budget, const std::string& subject);

  /// Plans for a mesh that takes nothing over from the present state. Throws InputError.
  void require_room(const Mesh& next, const std::string& subject);

  /// Plans for a regrid of that state. Returns a message if memory is short, or else "".
  std::string make_room(const Adaptation& regrid, Pool state, const std::string& subject);

  double peak_bytes() const { return std::max(earlier_peak_, workspace_.executor().peak_bytes()); }

 private:
  bool stream_if_better(const std::string& subject);
  std::string plan(const Mesh& next, const Adaptation* regrid, Pool state,
                   const std::string& subject);

  Workspace& workspace_;
  const MemoryBudget& budget_;
  bool is_resident_ = false;
  double earlier_peak_ = 0;
};

}  // namespace hugoniot
