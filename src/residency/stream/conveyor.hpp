#pragma once

#include <deque>
#include <future>

#include "residency/stream/store.hpp"
#include "schemes/streamer.hpp"

namespace hugoniot::stream {

/// Consecutive blocks of a store, and their place on the device.
struct Stretch {
  const Store* store;
  Index first;
  Index count;
  char* on_device;

  Index bytes() const { return count * store->block_bytes(); }
};

/// Carries stretches between stores and the device, in a queue for each way. Those of a disk pass
/// through pinned parcels, which threads of their own read ahead and write behind.
class Conveyor {
 public:
  /// For each way; a disk is fastest with several requests at once.
  static constexpr int parcels = 6;

  /// Without a disk, parcels have 0 bytes.
  Conveyor(const Station& station, Device& host, Index parcel_bytes);
  Conveyor(const Conveyor&) = delete;
  Conveyor& operator=(const Conveyor&) = delete;
  ~Conveyor() { abandon(); }

  Queue& up() const { return *up_; }
  Queue& down() const { return *down_; }
  StreamTraffic& traffic() { return traffic_; }

  /// Of every stretch that is to be uploaded, in their order.
  void announce(const Stretch& stretch);
  void upload(const Stretch& stretch);
  void download(const Stretch& stretch);

  /// Until all has arrived.
  void finish();
  /// After a failure: until nothing is under way.
  void abandon() noexcept;

 private:
  struct Parcel {
    char* memory = nullptr;
    std::future<void> disk_work;
    /// After its last upload.
    std::shared_ptr<Event> emptied;
  };

  void for_pieces(const Stretch& stretch, const auto& visit) const;
  void read_ahead();
  void await_disk(Parcel& parcel) const;

  Profile& profile_;
  Index parcel_bytes_;
  Buffer memory_;
  std::unique_ptr<Queue> up_;
  std::unique_ptr<Queue> down_;
  std::array<Parcel, parcels> incoming_;
  std::array<Parcel, parcels> outgoing_;
  std::deque<Stretch> unread_;
  // Counts of pieces.
  Index read_ = 0;
  Index uploaded_ = 0;
  Index downloaded_ = 0;
  StreamTraffic traffic_;
};

}  // namespace hugoniot::stream
