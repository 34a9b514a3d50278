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

/// What a run of a case would take.
struct Plan {
  std::string device;
  /// Its variables, and the optional parts that were found.
  std::string equation;
  std::int64_t cells = 0;
  std::int64_t patches = 0;
  /// On the device.
  std::int64_t memory_bytes = 0;
  double first_step = 0;
};

struct Progress {
  double time = 0;
  std::int64_t steps = 0;
  /// From 0 to 1.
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
};

/// The headline of `summary.json`, which holds the rest.
struct Result {
  std::filesystem::path output;
  double time = 0;
  std::int64_t steps = 0;
  double cell_updates_per_second = 0;
  std::string checksum;
};

/// A validated case. Every member throws the errors of <hugoniot/error.hpp>. Calls from several
/// threads take turns, since MPI and HDF5 need that.
class Simulation {
 public:
  /// Each setting is `section.key=value`, as for `--set`.
  explicit Simulation(const std::filesystem::path& case_file,
                      const std::vector<std::string>& settings = {});

  /// Sets the case up as a run would, and writes nothing.
  Plan check() const;

  /// Fills the kernel cache for `host` or a GPU architecture such as `sm_90`; by default for the
  /// case's device. Returns the target.
  std::string compile(const std::string& target = {}) const;

  /// Runs the case from its initial state to its end.
  Result run(const RunOptions& options = {}) const;

 private:
  std::shared_ptr<const Case> case_;
};

}  // namespace hugoniot
