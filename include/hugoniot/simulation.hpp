#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <hugoniot/error.hpp>

namespace hugoniot {

struct Case;

/// The resources that a run of a case would need.
struct Plan {
  std::string device;
  /// A description of the equation: its variables, and the optional parts that were found.
  std::string equation;
  /// The size of the initial mesh.
  std::int64_t cells = 0;
  std::int64_t patches = 0;
  /// The device memory of the rank that needs most.
  std::int64_t memory_bytes = 0;
  double first_step = 0;
  /// The residency at the start: "resident", "offload" or "stream".
  std::string residency{};
  /// For a streamed state, a description of the plan and the speed that the model predicts.
  std::string streaming{};
  double predicted_updates_per_second = 0;
  /// For tetrahedra, a description of the mesh's extent and groups.
  std::string mesh{};
  /// Whether the time steps are global or local, in words.
  std::string stepping{};
  /// For tetrahedra, the highest frequency that the mesh resolves, in words.
  std::string highest_frequency{};
};

struct Progress {
  double time = 0;
  std::int64_t steps = 0;
  /// The progress of the run, from 0 to 1.
  double fraction_done = 0;
  double cell_updates_per_second = 0;
};

struct RunOptions {
  /// The folder to write into; by default `output/<case name>`.
  std::filesystem::path output{};
  /// Removes the files of an earlier run in that folder, instead of refusing it.
  bool overwrite = false;
  /// Called before the first step, and then several times a second as far as the steps allow.
  std::function<void(const Progress&)> on_progress{};
  /// A checkpoint to go on from; "latest" is the last one of the run in `output`.
  std::filesystem::path restart{};
  /// Stops with a checkpoint in time to return within this many seconds; 0 for no limit.
  double wall_time = 0;
  /// Polled as often as progress is reported. If it returns true on any rank, the run stops with a
  /// checkpoint.
  std::function<bool()> should_stop{};
  /// Also writes `profile.json` and `trace.json`.
  bool profile = false;
};

/// The main results of a run. `summary.json` holds the rest.
struct Result {
  std::filesystem::path output;
  double time = 0;
  std::int64_t steps = 0;
  double cell_updates_per_second = 0;
  std::string checksum;
  /// Why the run has stopped before its end; empty if it has finished.
  std::string stop_reason{};
  /// The latest checkpoint; empty if there is none.
  std::filesystem::path checkpoint{};
  /// The time by phase as a table, on rank 0, if a profile was asked for.
  std::string profile{};
};

/// A validated case. Every member throws the errors of <hugoniot/error.hpp>. Calls from several
/// threads are serialised, since MPI and HDF5 need that. In an MPI job, all ranks make every call,
/// and all get its result or its error.
class Simulation {
 public:
  /// Each setting is `section.key=value`, as for `--set`.
  explicit Simulation(const std::filesystem::path& case_file,
                      const std::vector<std::string>& settings = {});

  /// Sets the case up as a run would, and writes nothing.
  Plan check() const;

  /// Fills the kernel cache for `host`, `openmp` or a GPU architecture such as `sm_90`; by default
  /// for the case's device. Returns the target.
  std::string compile(const std::string& target = {}) const;

  /// Runs the case from its initial state or a checkpoint, until it ends or is stopped.
  Result run(const RunOptions& options = {}) const;

 private:
  std::shared_ptr<const Case> case_;
};

}  // namespace hugoniot
