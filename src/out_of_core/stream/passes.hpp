#pragma once

#include "out_of_core/stream/streamed.hpp"
#include "stepping/step_queue.hpp"

namespace hugoniot::stream {

/// Advances a streamed state pass by pass. All steps of a pass are under way at once, so they are
/// planned before it and judged after it. An adaptive step is held constant in a pass, with a
/// margin.
class Passes : public Batching {
 public:
  explicit Passes(Streamed& streamed) : streamed_(streamed), most_(streamed.steps_at_once()) {}

  void advance(StepQueue& steps, const Goal& goal, const std::function<void()>& recover) override;

 private:
  /// Takes up to `count` steps. Returns false if it stops before a step that needs a recovery.
  bool take(StepQueue& steps, Index count) const;

  Streamed& streamed_;
  Index most_;
};

}  // namespace hugoniot::stream
