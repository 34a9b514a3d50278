#pragma once

#include <array>
#include <functional>

#include "io/summary.hpp"
#include "io/tables.hpp"
#include "schemes/finite_volume.hpp"

namespace hugoniot {

/// Advances the state. It queues steps in batches and looks at the device's clock only between
/// them; a step that the clock rejects takes the rare path through repair and shorter steps.
class TimeLoop {
 public:
  /// Starts the scheme at its initial state.
  TimeLoop(const Workspace& workspace, FiniteVolume& scheme);

  /// Throws NumericalError if the initial state is inadmissible, and warns of an unstable step.
  void check_initial_state();

  /// The length of the next step, unless a stop shortens it.
  double next_step() const;

  /// Has the probes sampled after every step.
  void observe(ProbeRecorder& probes);

  /// Stops at that time, or at the case's last step. Throws NumericalError.
  void advance_to(double stop_time, const std::function<void()>& after_batch);

  double time() const { return clock_.time; }
  Index steps() const { return clock_.steps; }
  bool out_of_steps() const { return clock_.steps >= clock_.stop_steps; }
  Snapshot snapshot() const { return {workspace_, scheme_.state(clock_.steps), clock_.time}; }
  double largest_courant() const { return clock_.largest_courant; }
  const Repairs& repairs() const { return repairs_; }
  double seconds() const { return seconds_; }

 private:
  void prepare_steps();
  void warn_if_unstable();
  void warn_if_crawling();
  std::string fastest_cell();
  void run_batch();
  void run_steps(Index count);
  void queue_verdict(Index steps);
  void recover();
  bool repair();
  [[noreturn]] void give_up(int halvings) const;
  bool rejected() const { return clock_.status == Clock::Status::rejected; }

  const Workspace& workspace_;
  FiniteVolume& scheme_;
  Kernel<Clock*> finish_step_;
  ProbeRecorder* probes_ = nullptr;
  /// Queue a step from an even and from an odd number of steps, which swap their pools.
  std::array<std::function<void()>, 2> queue_step_;
  /// As last read from the device.
  Clock clock_;
  Index batch_ = 1;
  bool warned_ = false;
  Repairs repairs_;
  double seconds_ = 0;
};

}  // namespace hugoniot
