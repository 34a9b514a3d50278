#include "run/checkpointer.hpp"

#include <algorithm>
#include <cmath>

#include "base/agreement.hpp"
#include "base/stopwatch.hpp"

namespace hugoniot {

Checkpointer::Checkpointer(const Case& spec, const RunFolder& folder, const Engine& engine,
                           const Checkpoint* source)
    : spec_(spec), folder_(folder), engine_(engine), clock_(engine.clock()) {
  if (source != nullptr) {
    latest_ = source->path();
    latest_step_ = source->header().history.clock.steps;
  }
  plan_next();
}

void Checkpointer::plan_next() {
  if (!spec_.checkpoints) return;
  if (const auto every = spec_.checkpoints->every) {
    // A frame that misses the time only by rounding gets the checkpoint, rather than the next step.
    constexpr double rounding = Clock::output_rounding;
    next_time_ = (std::floor(clock_.time / *every + 2 * rounding) + 1 - rounding) * *every;
    next_time_ = std::max(next_time_, std::nextafter(clock_.time, HUGE_VAL));
  }
  if (const auto steps = spec_.checkpoints->every_steps) {
    next_step_ = round_up<Index>(clock_.steps + 1, *steps);
  }
}

void Checkpointer::limit(Goal& goal) const {
  goal.pause_time = next_time_;
  goal.last_step = std::min(goal.last_step, next_step_);
}

void Checkpointer::write(const History& history) {
  if (clock_.steps == latest_step_) return;
  const Stopwatch watch;
  const std::string name = file_names::checkpoint(clock_.steps);
  mpi::on_root([&] {
    folder_.claim(file_names::unfinished_checkpoint);
    // A claim marks the latest checkpoint, so an old file of that name must not be claimed yet.
    if (!std::filesystem::exists(folder_.path() / name)) folder_.claim(name);
  });
  write_checkpoint(folder_.path() / name, folder_.path() / file_names::unfinished_checkpoint,
                   header_for(spec_, history), engine_.checkpoint_body());
  mpi::on_root([&] {
    folder_.claim(name);
    remove_surplus();
  });
  latest_ = folder_.path() / name;
  latest_step_ = clock_.steps;
  plan_next();
  last_ = {watch.seconds(), static_cast<double>(engine_.checkpoint_body().bytes())};
  seconds_ += last_.seconds;
}

void Checkpointer::remove_surplus() const {
  if (!spec_.checkpoints || !spec_.checkpoints->keep) return;
  Names files = folder_.files();
  // Keep checkpoints of later steps, which may be all that is left from before a restart.
  std::erase_if(files, [this](const std::string& name) {
    const auto step = file_names::step_of_checkpoint(name);
    return !step || *step > clock_.steps;
  });
  for (int i = 0; i + *spec_.checkpoints->keep < std::ssize(files); ++i) {
    std::filesystem::remove(folder_.path() / files[i]);
  }
}

double Checkpointer::seconds_for_next(double wall_time) const {
  // Assume a slow disk for bytes that have not been timed. That would be far off for the state of a
  // large parallel run, so the guess is capped at a tenth of the wall time.
  constexpr double slow_bytes_per_second = 100e6;
  const double bytes = static_cast<double>(engine_.checkpoint_body().bytes());
  const double guess = std::max(bytes - last_.bytes, 0.0) / slow_bytes_per_second;
  return 2 * last_.seconds + std::min(guess, wall_time / 10);
}

}  // namespace hugoniot
