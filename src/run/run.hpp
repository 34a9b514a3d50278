#pragma once

#include <hugoniot/simulation.hpp>
#include <limits>

#include "run/checkpointer.hpp"
#include "run/live_state.hpp"
#include "run/outputs.hpp"

namespace hugoniot {

/// Takes a case from its initial state or a checkpoint to its end, and writes its output on the
/// way. Its calls are collective. After one has thrown, the summary says why, and the run is over.
class Run {
 public:
  /// Where to pause, unless the case ends sooner. A step is shortened to land on the time.
  struct Pause {
    double time = Clock::never;
    Index steps = std::numeric_limits<Index>::max();
  };

  /// Sets up the run, and writes the first frame.
  Run(std::shared_ptr<const Case> spec, RunOptions options);

  /// Advances to the pause or the end. Returns the reason for an early stop, or an empty string.
  /// The run can still continue after such a stop.
  std::string march(const Pause& pause);
  /// Writes the results, and a checkpoint if the run stops early or the case asks for checkpoints.
  /// No step may follow.
  Result conclude(const std::string& reason_to_stop);

  bool finished() const;
  /// Returns the progress so far. Not collective.
  Progress progress() const;

  /// Writes a summary, the fields and the lines of the current state into an empty folder. It also
  /// flushes the probes' files in the run's own folder.
  void write_state(const std::filesystem::path& path);

  /// Lends the state out. No other call may follow before `take_state_back`. Throws InputError.
  LiveState& lend_state(const LiveState::Request& request);
  /// Ends the loan. Not collective.
  void take_state_back();
  /// Takes up any edit, as the next step would. Throws if the state is unusable; the run then goes
  /// on only after another edit has mended it.
  void settle_state();

 private:
  void recording_failure(const std::function<void()>& action);
  void record_failure(const std::exception_ptr& failure);
  std::exception_ptr check_state();
  void open_folder();
  void write_case() const;
  void begin(const std::exception_ptr& failure);
  std::string march_in_batches(const Pause& pause);
  void advance(const Pause& pause);
  std::string reason_to_stop(double batch_seconds) const;
  void report_progress() const;
  void write_checkpoint();
  void write_last_state();
  void summarise(const std::filesystem::path& path);

  Stopwatch watch_;
  std::shared_ptr<const Case> case_;
  const Case& spec_;
  RunOptions options_;
  /// The checkpoint that the run restarts from, or null.
  std::unique_ptr<const Checkpoint> source_;
  Summary summary_;
  RunFolder folder_;
  std::unique_ptr<Engine> engine_;
  const Clock& clock_;
  Checkpointer checkpoints_;
  std::unique_ptr<Outputs> outputs_;
  bool has_marched_ = false;
  LiveState::Keepers keepers_;
  std::optional<LiveState> lent_;
  /// Whether the last edit has left a state that has not passed its check.
  bool is_in_doubt_ = false;
};

}  // namespace hugoniot
