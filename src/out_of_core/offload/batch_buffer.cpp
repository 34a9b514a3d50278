#include "out_of_core/offload/batch_buffer.hpp"

#include <utility>

#include "base/error.hpp"

namespace hugoniot {

void BatchBuffer::assign(Place start, std::size_t bytes) {
  start_ = start;
  capacity_ = bytes;
  retained_ = used_ = sent_end_ = 0;
}

BatchBuffer::Place BatchBuffer::take(std::size_t bytes, std::size_t sent) {
  const std::size_t at = used_;
  if (at + bytes > capacity_) fail("a batch needs more than the {} bytes of its buffer", capacity_);
  used_ = round_up(at + bytes, Batch::alignment);
  if (sent > 0) sent_end_ = at + sent;
  return {start_.on_device + at, start_.pinned + at};
}

void BatchBuffer::send() {
  is_busy_ = true;
  {
    const Profile::Span span = kernel_queue_.runtime.profile().on_host("gather");
    gathers_.run(threads_);
  }
  if (!is_remote() || sent_end_ <= retained_) return;
  const Profile::Span span = kernel_queue_.span("upload");
  // The buffer's own range goes first, since it may span the targets of the other uploads.
  upload({start_.on_device + retained_, start_.pinned + retained_}, sent_end_ - retained_);
  for (const auto& [place, bytes] : uploads_) upload(place, bytes);
  uploads_.clear();
}

void BatchBuffer::upload(Place place, std::size_t bytes) {
  kernel_queue_.queue.copy(place.on_device, place.pinned, bytes);
  counts_.to_device += static_cast<Index>(bytes);
}

void BatchBuffer::fetch(Place place, std::size_t bytes) {
  if (!is_remote() || bytes == 0) return;
  const Profile::Span span = kernel_queue_.span("download");
  kernel_queue_.queue.copy(place.pinned, place.on_device, bytes);
  counts_.to_host += static_cast<Index>(bytes);
}

void BatchBuffer::settle() {
  if (!std::exchange(is_busy_, false)) return;
  Profile& profile = kernel_queue_.runtime.profile();
  {
    const Profile::Span span = profile.on_host("wait for a batch");
    kernel_queue_.queue.finish();
  }
  const Profile::Span span = profile.on_host("scatter");
  scatters_.run(threads_);
  used_ = sent_end_ = retained_;
}

}  // namespace hugoniot
