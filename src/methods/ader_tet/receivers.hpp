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

  /// A site has `width` values on the device, from which its variables follow.
  Receivers(const Workspace& workspace, std::vector<Site> sites, Names variables, Index width,
            products::Precision precision);

  bool is_full() const override { return kept() > std::size_t{1} << 23U; }
  void after_tick(int tick, int last) override;
  void after_step(const StepTimes& times, double end) override;

 private:
  /// Queues the reading of the first `count` sites.
  using Read = std::function<void(Index count, void* to)>;

  /// Turns a probe's values on the device into its variables.
  using Show = std::function<std::vector<double>(int number, std::span<const double> values)>;

  void start(Read read, Show show, double time);
  /// Keeps the readings of the sites that the values belong to.
  void keep_all(double time, std::span<const double> values);

  const Workspace& workspace_;
  std::vector<Site> sites_;
  ClusterEnds ends_;
  Index width_;
  Read read_;
  Show show_;
  /// Where each tick's values begin, and where the last tick's end.
  std::vector<Index> offsets_;
  Reals values_;
};

}  // namespace hugoniot::seismic
