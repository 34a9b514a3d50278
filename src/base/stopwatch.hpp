#pragma once

#include <chrono>

namespace hugoniot {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Time::now() - start_).count(); }

 private:
  using Time = std::chrono::steady_clock;
  Time::time_point start_ = Time::now();
};

/// Adds the time of a scope to a total.
class ScopeTimer {
 public:
  explicit ScopeTimer(double& total) : total_(total) {}
  ScopeTimer(const ScopeTimer&) = delete;
  ScopeTimer& operator=(const ScopeTimer&) = delete;
  ~ScopeTimer() { total_ += watch_.seconds(); }

 private:
  double& total_;
  Stopwatch watch_;
};

}  // namespace hugoniot
