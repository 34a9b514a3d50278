#pragma once

#include "out_of_core/executor_choice.hpp"
#include "run/time_loop.hpp"
#include "stepping/tagger.hpp"

namespace hugoniot {

/// Decides when and whether to regrid. It keeps no state between regrids, so checkpoints need none.
/// Its calls are collective.
class AdaptiveMesh {
 public:
  AdaptiveMesh(const Refinement& rule, ExecutorChoice& executor_choice, Workspace& workspace,
               TimeLoop& loop);

  /// Refines level by level, evaluating the initial condition anew each time. The pools must be
  /// filled afterwards. Throws InputError if the mesh outgrows the memory.
  void refine_initial_mesh();

  /// After a restart with more levels, refines the edges of empty regions to the finest level if
  /// the rule asks for it. That preserves their equilibrium but not the totals. Throws InputError
  /// if the mesh outgrows the memory.
  void refine_stored_edges();

  /// Whether a regrid precedes the next step.
  bool is_due() const { return loop_.steps() > 0 && loop_.steps() % rule_.every == 0; }
  Index next_due() const { return round_up<Index>(loop_.steps() + 1, rule_.every); }

  struct Outcome {
    bool changed = false;
    /// Describes the shortage of memory if the new mesh does not fit. The old mesh then stays.
    std::string shortage;
    /// The change in the total of each unknown. It is empty if regrids are conservative.
    std::vector<double> gains;
  };

  Outcome regrid();

  double seconds() const { return seconds_; }

 private:
  void collect_initial_tags();
  /// Moves the state onto the planned mesh. Returns the shortage of memory, if there is one.
  std::string move_to(Adaptation plan);
  std::vector<double> unconserved_totals() const;

  const Refinement& rule_;
  ExecutorChoice& executor_choice_;
  Workspace& workspace_;
  TimeLoop& loop_;
  Tagger tagger_;
  double seconds_ = 0;
};

}  // namespace hugoniot
