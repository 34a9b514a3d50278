// Probes on tetrahedra and on faults.
#pragma once

#include "methods/ader_tet/state.hpp"
#include "stepping/probe_source.hpp"

namespace hugoniot::seismic {

/// Reads each probe at the end of every step of its own cluster.
class Receivers : public ProbeSource, public StepHook {
 public:
  /// Both factories take a first reading of the current state, which is at `time`.
  static std::unique_ptr<Receivers> in_elements(const Workspace& workspace, double time);
  static std::unique_ptr<Receivers> on_faults(const Workspace& workspace, const Faults& faults,
                                              double time);

  /// A probe that this rank owns.
  struct Site {
    int cluster;
    /// The probe's number in the case.
    int number;
  };

  Receivers(const Workspace& workspace, std::vector<Site> sites, Names variables,
            products::Precision precision);

  void after_tick(int tick, int last) override;
  void after_step(const StepTimes& times, double end) override;

 private:
  /// Queues the reading of the first `count` sites.
  using Read = std::function<void(Index count, void* to)>;

  void start(Read read, double time);
  Index width() const { return std::ssize(variables()); }

  const Workspace& workspace_;
  std::vector<Site> sites_;
  ClusterEnds ends_;
  Read read_;
  /// The values of each site in each tick of a step.
  Reals values_;
};

}  // namespace hugoniot::seismic
