#include "run/outputs.hpp"

#include <algorithm>
#include <cmath>

#include "base/agreement.hpp"
#include "base/mpi.hpp"

namespace hugoniot {

Outputs::Outputs(const Case& spec, const RunFolder& folder, Engine& engine, int frames,
                 bool has_frame)
    : spec_(spec),
      folder_(folder),
      engine_(engine),
      frames_(frames),
      shown_step_(has_frame ? engine.clock().steps : none) {
  if (spec_.output.fields) mpi::on_root([&] { folder.claim(file_names::fields); });
  for (const ProbeSet& probes : engine.open_probes()) {
    recorders_.emplace_back(probes, folder, spec.output, engine.clock().time);
  }
  engine.write_tables(folder);
  if (frames_ == 0) write_frame();
  const Clock& clock = engine.clock();
  // A run that continues from its former end must not take a tiny step to reach a frame.
  const bool at_stop = clock.time >= clock.stop_time;
  plan_frame_after(clock.time +
                   (at_stop ? Clock::output_rounding * spec_.output.every.value_or(0) : 0));
}

void Outputs::plan_frame_after(double time) {
  const double end = spec_.time.end.value_or(Clock::never);
  next_frame_time_ = end;
  if (!spec_.output.every) return;
  const double every = *spec_.output.every;
  double frame = std::floor(time / every);
  while (frame * every <= time) frame = std::max(frame + 1, std::nextafter(frame, HUGE_VAL));
  if (frame * every < end - Clock::output_rounding * std::min(every, end)) {
    next_frame_time_ = frame * every;
  }
}

void Outputs::after_steps(bool finished) {
  const double time = engine_.clock().time;
  const bool frame_due = finished || time >= next_frame_time_;
  engine_.write_tables(folder_);
  if (!recorders_.empty()) {
    // Opening the files of thousands of stations takes a while.
    const double patience_seconds =
        std::max(0.2, 3e-4 * static_cast<double>(spec_.output.probes.size()));
    if (frame_due || mpi::any(std::ranges::any_of(recorders_, &ProbeRecorder::is_full) ||
                              since_flush_.seconds() > patience_seconds)) {
      flush();
    }
  }
  if (!frame_due) return;
  write_frame();
  plan_frame_after(time);
}

void Outputs::write_frame() {
  const Stopwatch watch;
  engine_.write_frame(folder_, frames_++);
  shown_step_ = engine_.clock().steps;
  frame_seconds_ = watch.seconds();
}

void Outputs::write_last_frame() {
  if (!has_frame()) write_frame();
}

void Outputs::flush() {
  for (ProbeRecorder& recorder : recorders_) recorder.flush();
  since_flush_ = {};
}

}  // namespace hugoniot
