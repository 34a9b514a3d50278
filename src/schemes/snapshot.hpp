#pragma once

#include <functional>
#include <span>

#include "schemes/workspace.hpp"

namespace hugoniot {

/// The values of every variable in some cells.
struct Samples {
  Index count = 0;
  /// Slot by slot.
  std::vector<double> values;

  std::span<const double> of(int slot) const {
    return std::span(values).subspan(slot * count, count);
  }
};

struct VariableStatistics {
  double total = 0;
  double min = 0;
  double max = 0;
  double l1 = 0;
  double l2 = 0;
  double linf = 0;
};

struct Statistics {
  /// By slot.
  std::vector<VariableStatistics> variables;
  Bits checksum = 0;
};

/// A state on the device, as output reads it: in pieces of bounded size.
class Snapshot {
 public:
  Snapshot(const Workspace& workspace, const void* pool, double time)
      : workspace_(workspace), pool_(pool), time_(time) {}

  const Mesh& mesh() const { return workspace_.mesh(); }
  double time() const { return time_; }

  Samples sample(Index position) const;

  /// Samples the cells at `position(0)` to `position(count - 1)`, and passes them on in order.
  void sample(Index count, const std::function<Index(Index)>& position,
              const std::function<void(Index first, const Samples&)>& receive) const;

  Statistics statistics(bool with_errors) const;

 private:
  const Workspace& workspace_;
  const void* pool_;
  double time_;
};

}  // namespace hugoniot
