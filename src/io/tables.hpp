// Lines and probes, as CSV files.
#pragma once

#include "io/run_folder.hpp"
#include "schemes/snapshot.hpp"

namespace hugoniot {

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot);

/// Samples the probes after every step. The rows wait on the device until they are collected.
class ProbeRecorder {
 public:
  /// Starts the files, with a row for the initial state.
  ProbeRecorder(const Workspace& workspace, const RunFolder& folder, const Snapshot& initial);

  /// The most steps that may pass between two collections.
  Index capacity() const { return rows_; }

  /// Queues the sampling of the result of the step under way.
  void record(const void* pool);

  /// Appends the rows of all steps up to this one to the files.
  void collect(Index steps);

 private:
  const Workspace& workspace_;
  std::vector<NamedVariable> variables_;
  std::vector<std::filesystem::path> files_;
  Kernel<RecordArguments> kernel_;
  DeviceArray<Index> cells_;
  Index row_length_;
  Index rows_;
  DeviceArray<double> ring_;
  Index collected_ = 0;
};

}  // namespace hugoniot
