#pragma once

#include "base/stopwatch.hpp"
#include "io/csv_files.hpp"
#include "run/time_loop.hpp"

namespace hugoniot {

/// Writes a run's frames, probes and lines when they are due. Its calls are collective.
class Outputs {
 public:
  /// Goes on after that many frames; with none, writes the first.
  Outputs(const Workspace& workspace, const RunFolder& folder, TimeLoop& loop, int frames);

  /// Narrows a batch to what the output allows.
  void limit(TimeLoop::Goal& goal) const;

  void after_regrid();
  void after_steps(bool finished);

  /// Brings the probes' files up to the current step.
  void flush();
  void write_lines() const;

  int frames() const { return frames_; }

 private:
  void write_frame();
  void plan_frame_after(double time);

  const Case& spec_;
  const RunFolder& folder_;
  const TimeLoop& loop_;
  std::optional<ProbeRecorder> probes_;
  Stopwatch since_flush_;
  int frames_;
  double next_frame_time_ = 0;
};

}  // namespace hugoniot
