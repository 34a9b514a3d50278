#pragma once

#include "out_of_core/executor_choice.hpp"
#include "run/regrid_criteria.hpp"
#include "run/time_loop.hpp"

namespace hugoniot {

/// Decides when and whether to regrid. The clock holds when the next regrid is due, so a restart
/// finds it there. All calls are collective.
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

  /// Schedules the first regrid of a new run, or of one with more levels.
  void start();
  /// Partitions the mesh by the work of local steps, if the run takes them.
  void balance_work();

  /// Moves the rule's balls to their places at that time. A regrid is then due, if the run is at
  /// that time and has not made it yet.
  void move_balls(std::vector<Ball> balls, double time);

  /// Has the action called with each plan, just before the state moves onto its mesh.
  void before_transfers(std::function<void(const Adaptation&)> action) {
    before_transfers_ = std::move(action);
  }

  /// Whether a regrid precedes the next step.
  bool is_due() const;
  /// Ends a batch of steps where the next regrid is due.
  void limit(Goal& goal) const;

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
  bool refine_initial_mesh_once(int round);
  void collect_initial_tags(int round);
  Proposal propose(double time, Coarsening coarsening);
  std::optional<Adaptation> plan_regrid(Proposal& proposal);
  void schedule(const Proposal& proposal);
  bool asks_for_regrid(std::span<const LevelState> states, double time);
  /// Moves the state onto the planned mesh. Returns the shortage of memory, if there is one.
  std::string move_to(Adaptation plan);
  std::vector<double> unconserved_totals() const;

  const Refinement& rule_;
  ExecutorChoice& executor_choice_;
  Workspace& workspace_;
  TimeLoop& loop_;
  Tagger tagger_;
  std::function<void(const Adaptation&)> before_transfers_;
  /// Whether the mesh has met the criteria, and only `move_balls` can change them.
  bool is_settled_ = false;
  double time_of_balls_ = Clock::never;
  double seconds_ = 0;
};

}  // namespace hugoniot
