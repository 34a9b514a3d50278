#pragma once

#include "out_of_core/offload/batch.hpp"
#include "out_of_core/offload/copy_list.hpp"
#include "stepping/kernel_queue.hpp"

namespace hugoniot {

/// A range of device memory with a mirror in pinned memory, which is uploaded in one transfer.
class BatchBuffer {
 public:
  struct Place {
    char* on_device;
    char* pinned;
  };

  struct Counts {
    Index to_device = 0;
    Index to_host = 0;

    Counts& operator+=(const Counts& more) {
      to_device += more.to_device;
      to_host += more.to_host;
      return *this;
    }
  };

  BatchBuffer(const KernelQueue& kernel_queue, int threads)
      : kernel_queue_(kernel_queue), threads_(threads) {}

  /// Sets the buffer's memory. For the host's own kernels, both addresses may be the same, and
  /// nothing is transferred.
  void assign(Place start, std::size_t bytes);

  /// Allocates `bytes` in the buffer, of which the next `send` uploads the first `sent`.
  Place take(std::size_t bytes, std::size_t sent = 0);

  /// Schedules the upload of the values, and returns their place on the device. They must stay
  /// valid until `send`.
  template <class T>
  std::span<const T> put(std::span<const T> values) {
    const Place place = take(values.size_bytes(), values.size_bytes());
    gathers_.add(place.pinned, values.data(), values.size_bytes());
    return {reinterpret_cast<const T*>(place.on_device), values.size()};
  }

  /// The copies into the pinned memory that `send` runs, and those out of it that `settle` runs.
  CopyList& gathers() { return gathers_; }
  CopyList& scatters() { return scatters_; }

  /// Whether transfers cross a link, and so may start or end at any pinned memory.
  bool is_remote() const { return start_.on_device != start_.pinned; }
  /// Has the next `send` upload that many bytes from pinned memory outside the buffer.
  void send_also(Place place, std::size_t bytes) { uploads_.emplace_back(place, bytes); }

  void send();
  /// Queues the download of that many bytes to the place's pinned memory.
  void fetch(Place place, std::size_t bytes);

  /// Waits for the kernel queue, runs the scatters, and frees the space that is not retained.
  void settle();
  void retain() { retained_ = used_; }

  const Counts& counts() const { return counts_; }

 private:
  void upload(Place place, std::size_t bytes);

  const KernelQueue& kernel_queue_;
  int threads_;
  Place start_{};
  std::size_t capacity_ = 0;
  std::size_t retained_ = 0;
  std::size_t used_ = 0;
  std::size_t sent_end_ = 0;
  bool is_busy_ = false;
  std::vector<std::pair<Place, std::size_t>> uploads_;
  CopyList gathers_;
  CopyList scatters_;
  Counts counts_;
};

}  // namespace hugoniot
