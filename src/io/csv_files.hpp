// Lines and probes, as CSV files. The root writes them, and every call that does is collective.
#pragma once

#include "io/probe_files.hpp"
#include "mesh/forest/location.hpp"
#include "stepping/snapshot.hpp"
#include "stepping/step_queue.hpp"

namespace hugoniot {

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot);

/// Samples the probes after every step. The rows wait on the device until they are collected.
class ProbeRecorder : public StepObserver {
 public:
  /// Makes the files end with this state, which is that after so many steps. Rows of earlier times
  /// stay.
  ProbeRecorder(const Workspace& workspace, const RunFolder& folder, const Snapshot& start,
                Index steps);

  /// Finds the probes' cells in a new mesh.
  void locate();

  /// The step by which the rows must be collected.
  Index last_step_with_room() const { return collected_ + rows_; }
  /// Whether they must be now, after that many steps, for the next not to be held up.
  bool is_full(Index steps) const {
    return steps + workspace_.executor().steps_at_once() > last_step_with_room();
  }

  void record(const CellPools& pools) override;
  std::span<const Address> positions() const override { return positions_; }

  /// Appends the rows of all steps up to this one to the files.
  void collect(Index steps);

 private:
  MeshPoint spot_of(Index probe) const;
  void append(const std::vector<double>& rows);

  const Workspace& workspace_;
  std::vector<NamedVariable> variables_;
  std::vector<ProbeFile> files_;
  Kernel<RecordArguments> kernel_;
  std::vector<Address> positions_;
  DeviceArray<Address> cells_;
  DeviceArray<Point<3>> shifts_;
  Index row_length_;
  Index rows_;
  DeviceArray<double> ring_;
  Index collected_;
};

}  // namespace hugoniot
