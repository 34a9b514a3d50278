#pragma once

#include <vector>

#include "device/device.hpp"

namespace hugoniot {

/// Values on a device.
template <class T>
class DeviceArray {
 public:
  DeviceArray(Device& device, std::size_t size)
      : memory_(device.allocate(size * sizeof(T))), size_(size) {}

  DeviceArray(Device& device, Queue& queue, const std::vector<T>& values)
      : DeviceArray(device, values.size()) {
    queue.copy(data(), values.data(), size_ * sizeof(T));
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  Index size() const { return static_cast<Index>(size_); }

  /// Waits for the queue's earlier work.
  std::vector<T> download(Queue& queue, std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    queue.copy(values.data(), data() + first, count * sizeof(T));
    queue.finish();
    return values;
  }

 private:
  Memory memory_;
  std::size_t size_;
};

}  // namespace hugoniot
