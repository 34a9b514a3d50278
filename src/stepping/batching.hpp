#pragma once

#include <functional>
#include <memory>
#include "stepping/pace.hpp"

namespace hugoniot {

class StepQueue;

/// Takes steps in batches, within which the host does not inspect them.
class Batching {
 public:
  virtual ~Batching() = default;

  /// Takes one step or more towards the goal, which the clock must already have as its target.
  /// Calls `recover` for a step that the clock has rejected. Collective.
  virtual void advance(StepQueue& steps, const Goal& goal,
                       const std::function<void()>& recover) = 0;
  /// Returns the number of device allocations made while stepping.
  virtual Index allocations() const { return 0; }
};

/// Returns a `Batching` that queues steps back to back, for a fraction of a second.
std::unique_ptr<Batching> queued_batching();

}  // namespace hugoniot
