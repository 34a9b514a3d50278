#include "device/device.hpp"

#include "base/error.hpp"

namespace hugoniot {

void require_room(const std::string& kernel, const Shape& shape, int most_threads,
                  int most_local_bytes) {
  const auto require = [&](int needed, int most, std::string_view unit) {
    if (needed <= most) return;
    fail(
        "the kernel {} needs {} {} in a group, but the device has {}; compute.kernel = \"batched\" "
        "needs less",
        kernel, needed, unit, most);
  };
  require(shape.threads, most_threads, "threads");
  require(shape.local_bytes, most_local_bytes, "bytes of local memory");
}

Memory Device::allocate(std::size_t bytes) {
  Memory memory = acquire(bytes);
  const std::scoped_lock turn(counts_);
  bytes_in_use_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, bytes_in_use_);
  ++allocations_;
  const auto release = [this, bytes, free = memory.get_deleter()](void* freed) {
    free(freed);
    const std::scoped_lock later_turn(counts_);
    bytes_in_use_ -= bytes;
  };
  return {memory.release(), release};
}

Memory Device::allocate_pinned(std::size_t bytes) {
  Memory memory = acquire_pinned(bytes);
  const std::scoped_lock turn(counts_);
  ++allocations_;
  return memory;
}

int Placement::choose(int count) const {
  const std::string of_type = type == "any" ? "" : " of the type " + quote(type);
  if (count == 0) fail<DeviceUnavailable>("it has no device{}", of_type);
  if (number && *number >= count) {
    fail<DeviceUnavailable>("it has {} device{}{}, counted from 0, and so no number {}", count,
                            count == 1 ? "" : "s", of_type, *number);
  }
  return number.value_or(rank_on_node % count);
}

}  // namespace hugoniot
