#include "run/outputs.hpp"

#include <algorithm>
#include <cmath>

#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "io/field_file.hpp"
#include "io/images.hpp"

namespace hugoniot {

Outputs::Outputs(const Workspace& workspace, const RunFolder& folder, TimeLoop& loop, int frames)
    : spec_(workspace.spec()), folder_(folder), loop_(loop), frames_(frames) {
  if (spec_.output.fields) mpi::on_root([&] { folder.claim(file_names::fields); });
  if (!spec_.output.probes.empty()) {
    loop.observe(probes_.emplace(workspace, folder, loop.snapshot(), loop.steps()));
  }
  if (frames_ == 0) write_frame();
  // A run that goes on from its former end must not take a sliver of a step to a frame.
  const bool at_stop = loop.time() >= loop.clock().stop_time;
  plan_frame_after(loop.time() +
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

void Outputs::limit(TimeLoop::Goal& goal) const {
  goal.stop_time = next_frame_time_;
  if (probes_) goal.last_step = std::min(goal.last_step, probes_->last_step_with_room());
}

void Outputs::after_regrid() {
  if (probes_) probes_->locate();
}

void Outputs::after_steps(bool finished) {
  const bool frame_due = finished || loop_.time() >= next_frame_time_;
  if (probes_) {
    constexpr double patience_seconds = 0.2;
    const bool full = probes_->is_full(loop_.steps());
    if (frame_due || full || mpi::any(since_flush_.seconds() > patience_seconds)) flush();
  }
  if (!frame_due) return;
  write_frame();
  plan_frame_after(loop_.time());
}

void Outputs::flush() {
  if (probes_) probes_->collect(loop_.steps());
  since_flush_ = {};
}

void Outputs::write_frame() {
  if (spec_.output.fields) {
    append_fields(folder_.path() / file_names::fields, spec_, loop_.snapshot());
  }
  write_images(folder_, spec_.output, loop_.snapshot(), frames_++);
}

void Outputs::write_lines() const {
  for (const Line& line : spec_.output.lines) write_line(folder_, spec_, line, loop_.snapshot());
}

}  // namespace hugoniot
