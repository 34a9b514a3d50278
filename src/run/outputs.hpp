#pragma once

#include "base/stopwatch.hpp"
#include "run/engine.hpp"

namespace hugoniot {

/// Writes a run's frames and probes when they are due. Its calls are collective.
class Outputs {
 public:
  /// Continues after `frames` frames, or writes the first if there are none. `has_frame` says
  /// whether the last frame shows the current state.
  Outputs(const Case& spec, const RunFolder& folder, Engine& engine, int frames, bool has_frame);

  /// Returns the time at which the next frame is due.
  double stop_time() const { return next_frame_time_; }

  void after_steps(bool finished);

  /// Brings the probes' files up to the current step.
  void flush();

  /// Writes a frame for a run that ends early, unless the current state already has one.
  void write_last_frame();
  double seconds_for_frame() const { return frame_seconds_; }
  int frames() const { return frames_; }
  /// Returns whether the current state has a frame.
  bool has_frame() const { return engine_.clock().steps == shown_step_; }

 private:
  void plan_frame_after(double time);
  void write_frame();

  const Case& spec_;
  const RunFolder& folder_;
  Engine& engine_;
  std::vector<ProbeRecorder> recorders_;
  Stopwatch since_flush_;
  int frames_;
  /// The step of the last frame, or `none` if it is unknown.
  Index shown_step_;
  double frame_seconds_ = 0;
  double next_frame_time_ = 0;
};

}  // namespace hugoniot
