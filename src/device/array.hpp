#pragma once

#include <span>
#include <vector>

#include "device/buffer.hpp"

namespace hugoniot {

/// An array in a device's memory.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(Device& device, std::size_t size = 0) : buffer_(device) { resize(size); }

  DeviceArray(Device& device, Queue& queue, const std::vector<T>& values)
      : DeviceArray(device, values.size()) {
    assign(queue, values);
  }

  /// Changes the size, and leaves the values undefined.
  void resize(std::size_t size) {
    buffer_.reserve(size * sizeof(T));
    size_ = size;
  }

  void assign(Queue& queue, const std::vector<T>& values) {
    resize(values.size());
    queue.copy(data(), values.data(), size_ * sizeof(T));
  }

  T* data() const { return static_cast<T*>(buffer_.data()); }
  std::span<const T> span() const { return {data(), size_}; }
  Index size() const { return static_cast<Index>(size_); }

  /// Copies a range of values to the host, and waits for it and for the queue's earlier work.
  std::vector<T> download(Queue& queue, std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    queue.copy(values.data(), data() + first, count * sizeof(T));
    queue.finish();
    return values;
  }

 private:
  Buffer buffer_;
  std::size_t size_ = 0;
};

}  // namespace hugoniot
