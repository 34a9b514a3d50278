#pragma once

#include <cstddef>
#include <vector>

namespace hugoniot {

/// The messages of one rank in one exchange: at most one to and from each other rank.
struct Route {
  /// A list of messages, sorted by rank.
  class Messages {
   public:
    struct Message {
      int rank;
      int units;
    };

    /// Adds units to a rank's message. Calls must come in the order of the ranks.
    void add(int rank, int units) {
      if (units <= 0) return;
      if (list_.empty() || list_.back().rank != rank) list_.push_back({rank, 0});
      list_.back().units += units;
      units_ += units;
    }

    const std::vector<Message>& list() const { return list_; }
    std::size_t units() const { return units_; }

   private:
    std::vector<Message> list_;
    std::size_t units_ = 0;
  };

  /// The size of the unit in which messages are counted, so that they may exceed 2 GiB.
  std::size_t unit_bytes = 0;
  Messages sends;
  Messages receives;

  bool empty() const { return sends.units() + receives.units() == 0; }
  std::size_t sent_bytes() const { return sends.units() * unit_bytes; }
  std::size_t received_bytes() const { return receives.units() * unit_bytes; }
};

}  // namespace hugoniot
