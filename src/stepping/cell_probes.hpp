// Probes on patches.
#pragma once

#include <algorithm>

#include "mesh/forest/location.hpp"
#include "stepping/probe_source.hpp"
#include "stepping/snapshot.hpp"
#include "stepping/step_queue.hpp"

namespace hugoniot {

/// Samples the probes after every step, into a ring buffer on the device.
class CellProbes : public ProbeSource, public StepObserver {
 public:
  /// Takes the first reading from `start`. `clock` is the host's copy, and must outlive this
  /// object. Collective.
  CellProbes(const Workspace& workspace, const Snapshot& start, const Clock& clock);

  /// Finds the probes' cells in a new mesh.
  void locate();

  /// Returns the last step that may be taken before the ring must be emptied.
  Index last_step_with_room() const { return collected_ + rows_; }
  bool is_full() const override {
    return clock_.steps + workspace_.executor().steps_at_once() > last_step_with_room();
  }

  void record(const CellPools& pools) override;
  std::span<const Address> positions() const override { return positions_; }

  int begin_cycle() override;
  void record(const Step& step, int row) override;
  void fetch_rows(std::span<const int> levels) override;
  void accept_cycle() override { ++collected_; }
  void reject_cycle() override { forget_since(before_cycle_); }

 private:
  void launch(RecordArguments arguments) const;
  void collect() override;
  void keep_own(std::span<const double> row, int level = every_level);
  bool has_own_on(int level) const { return std::ranges::count(levels_, level) > 0; }
  MeshPoint point_of(Index probe) const;

  const Workspace& workspace_;
  const Clock& clock_;
  std::vector<NamedVariable> columns_;
  Kernel<RecordArguments> kernel_;
  Kernel<RecordArguments> derived_kernel_;
  std::vector<Address> positions_;
  /// The level of each probe, or `none` if another rank has it.
  std::vector<int> levels_;
  DeviceArray<Address> cells_;
  DeviceArray<Point<3>> shifts_;
  Index row_length_;
  Index rows_;
  DeviceArray<double> ring_;
  /// The last step whose row has left the ring.
  Index collected_;
  /// The number of readings before the cycle under way.
  std::size_t before_cycle_ = 0;
};

}  // namespace hugoniot
