// When a rank's threads and queues do what, for `--profile`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "device/queue.hpp"

namespace hugoniot {

/// Unless it is on, a span costs a branch. One thread uses it.
class Profile {
 public:
  /// Names and groups are literals.
  struct Label {
    /// "host", or the name of a queue.
    std::string track;
    std::string_view name;
    /// Of patches, such as "skeleton"; may be empty.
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
    /// Since the profile began.
    double start;
    double seconds;
  };

  /// Lasts to the end of its scope; in a queue, over the work that is queued until then.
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

  /// The totals count all, but a trace has only the first intervals.
  static constexpr std::size_t most_intervals = 200'000;

  explicit Profile(bool is_on = false) : is_on_(is_on) {}

  bool is_on() const { return is_on_; }

  /// Forgets all so far, and counts time from now.
  void begin();

  Span on_host(std::string_view name, std::string_view group = {}) {
    return is_on_ ? Span(*this, nullptr, {"host", name, group}) : Span();
  }
  Span in_queue(Queue& queue, const std::string& track, std::string_view name,
                std::string_view group = {}) {
    return is_on_ ? Span(*this, &queue, {track, name, group}) : Span();
  }

  /// Takes in the spans that have ended, and waits for their queues.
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
