#pragma once

#include <cstddef>
#include <vector>

namespace hugoniot {

/// The messages of one rank in one exchange: at most one to and from each other rank.
struct Route {
  /// In the order of the ranks.
  class Messages {
   public:
    struct Message {
      int rank;
      int units;
    };

    /// The rank must not be lower than the one before.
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

  /// Messages are counted in these, so that they may exceed 2 GiB.
  std::size_t unit_bytes = 0;
  Messages sends;
  Messages receives;

  bool empty() const { return sends.units() + receives.units() == 0; }
  std::size_t sent_bytes() const { return sends.units() * unit_bytes; }
  std::size_t received_bytes() const { return receives.units() * unit_bytes; }
};

}  // namespace hugoniot
