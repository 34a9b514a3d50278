#pragma once

#include "io/summary.hpp"
#include "stepping/step_queue.hpp"

namespace hugoniot {

/// Recovers from a step that the clock has rejected. It first has the method repair the step a
/// posteriori (MOOD), and otherwise retries with a shorter step.
class Recovery {
 public:
  explicit Recovery(StepQueue& steps)
      : steps_(steps), workspace_(steps.workspace()), clock_(steps.clock()) {}

  /// Returns once a step is accepted. Collective; throws NumericalError.
  void recover();

  Repairs& repairs() { return repairs_; }
  const Repairs& repairs() const { return repairs_; }

 private:
  bool repair();
  [[noreturn]] void give_up(int halvings) const;

  StepQueue& steps_;
  const Workspace& workspace_;
  Clock& clock_;
  Repairs repairs_;
};

}  // namespace hugoniot
