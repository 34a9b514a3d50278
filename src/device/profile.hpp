// The timeline of a rank's host and queues, for `--profile`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/queue.hpp"

namespace hugoniot {

/// Records timed spans, from one thread only. While it is off, a span costs one branch.
class Profile {
 public:
  /// Identifies a kind of span. `name` and `group` must be string literals.
  struct Label {
    /// "host", or the name of a queue.
    std::string track;
    std::string_view name;
    /// The group of patches, such as "skeleton". It may be empty.
    std::string_view group;

    bool operator<(const Label& other) const {
      return std::tie(track, name, group) < std::tie(other.track, other.name, other.group);
    }
  };

  struct Total {
    double seconds = 0;
    Index count = 0;
  };

  struct Interval {
    const Label* label;
    /// The seconds since the profile began.
    double start;
    double seconds;
  };

  /// Times its own scope or, in a queue, the work that is queued within that scope.
  class Span {
   public:
    Span() = default;
    Span(Profile& profile, Queue* queue, Label label);
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;
    ~Span();

   private:
    Profile* profile_ = nullptr;
    Queue* queue_ = nullptr;
    Label label_;
    Stamp start_;
  };

  /// The trace keeps only this many intervals, while the totals count all of them.
  static constexpr std::size_t most_intervals = 200'000;

  explicit Profile(bool is_on = false) : is_on_(is_on) {}

  bool is_on() const { return is_on_; }

  /// Discards all records, and counts time from now.
  void begin();

  Span on_host(std::string_view name, std::string_view group = {}) {
    return is_on_ ? Span(*this, nullptr, {"host", name, group}) : Span();
  }
  Span in_queue(Queue& queue, const std::string& track, std::string_view name,
                std::string_view group = {}) {
    return is_on_ ? Span(*this, &queue, {track, name, group}) : Span();
  }

  /// Adds the spans that have ended to the totals and the trace, and waits for their queues.
  void collect();

  const std::map<Label, Total>& totals() const { return totals_; }
  const std::vector<Interval>& intervals() const { return intervals_; }

 private:
  struct Ended {
    Label label;
    Stamp start;
    Stamp end;
  };

  bool is_on_;
  Instant origin_ = std::chrono::steady_clock::now();
  std::vector<Ended> ended_;
  std::map<Label, Total> totals_;
  std::vector<Interval> intervals_;
};

}  // namespace hugoniot
