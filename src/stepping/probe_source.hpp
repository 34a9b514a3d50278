// What a method supplies so that its probes can be recorded.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "case/variables.hpp"

namespace hugoniot {

/// Reads a list of probes at the start and after every step. Each reading is kept by one rank.
class ProbeSource {
 public:
  explicit ProbeSource(Names variables) : variables_(std::move(variables)) {}
  virtual ~ProbeSource() = default;

  const Names& variables() const { return variables_; }

  /// Whether the readings must be taken now, so that the next steps are not held up.
  virtual bool is_full() const { return false; }

  /// Returns this rank's readings since the last call, row after row. A row holds the probe's
  /// number, the time and the variables.
  std::vector<double> take_readings() {
    collect();
    return std::exchange(readings_, {});
  }

 protected:
  /// Fetches the readings that are still on the device, and passes them to `keep`.
  virtual void collect() {}

  void keep(Index probe, double time, std::span<const double> values) {
    readings_.insert(readings_.end(), {static_cast<double>(probe), time});
    readings_.insert(readings_.end(), values.begin(), values.end());
  }

  std::size_t kept() const { return readings_.size(); }
  /// Forgets all that was kept after `kept` had that value.
  void forget_since(std::size_t size) { readings_.resize(size); }

 private:
  Names variables_;
  std::vector<double> readings_;
};

}  // namespace hugoniot
