#pragma once

#include <deque>
#include <future>

#include "out_of_core/stream/store.hpp"
#include "stepping/residency_report.hpp"

namespace hugoniot::stream {

/// Consecutive blocks of a store, and their place on the device.
struct Stretch {
  const Store* store;
  Index first;
  Index count;
  char* on_device;

  Index bytes() const { return count * store->block_bytes(); }
};

/// Carries stretches between stores and the device, with a queue for each direction. Data on a disk
/// is staged in pinned buffers, the chunks, which separate threads read ahead and write behind.
class TransferPipeline {
 public:
  /// The number of chunks in each direction. A disk is fastest with several requests at once.
  static constexpr int chunks = 6;
  /// The chunks must hold more than a slab, or the disk would idle while the slab is computed.
  static constexpr int chunks_per_slab = 4;

  /// Without a disk, chunks have 0 bytes.
  TransferPipeline(const Runtime& runtime, Device& host, Index chunk_bytes);
  TransferPipeline(const TransferPipeline&) = delete;
  TransferPipeline& operator=(const TransferPipeline&) = delete;
  ~TransferPipeline() { abandon(); }

  Queue& up() const { return *up_; }
  Queue& down() const { return *down_; }
  StreamTraffic& traffic() { return traffic_; }

  /// Announces an upload for read-ahead. All must be announced, in order, before the first begins.
  void announce(const Stretch& stretch);
  void upload(const Stretch& stretch);
  void download(const Stretch& stretch);
  /// Starts writing the downloaded data to the disk, even if its chunk is not full.
  void dispatch();

  /// Waits until all transfers and writes are done.
  void finish();
  /// Drops the pending work after a failure, and waits until nothing is under way.
  void abandon() noexcept;

 private:
  struct Chunk {
    char* memory = nullptr;
    /// The stretches in the chunk, each with its address in `memory`.
    std::vector<std::pair<Stretch, char*>> pieces;
    std::future<void> disk_work;
    /// The event that follows the chunk's last upload.
    std::shared_ptr<Event> emptied;
  };

  bool pack(Chunk& chunk, Stretch& rest) const;
  void read_ahead();
  void await_disk(Chunk& chunk) const;

  Profile& profile_;
  Index chunk_bytes_;
  Buffer memory_;
  std::unique_ptr<Queue> up_;
  std::unique_ptr<Queue> down_;
  std::array<Chunk, chunks> incoming_;
  std::array<Chunk, chunks> outgoing_;
  std::deque<Stretch> unread_;
  // The numbers of chunks that have reached each step so far.
  Index read_ = 0;
  Index uploaded_ = 0;
  Index dispatched_ = 0;
  /// The next piece of the chunk that is being uploaded.
  std::size_t next_piece_ = 0;
  StreamTraffic traffic_;
};

}  // namespace hugoniot::stream
