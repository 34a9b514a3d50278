#pragma once

#include "products/chain.hpp"

namespace hugoniot::seismic {

/// A device array in either precision, which the host sees as doubles. It starts as zeros.
class Reals {
 public:
  Reals(Device& device, Queue& queue, products::Precision precision, Index size)
      : queue_(&queue), precision_(precision), bytes_(device, size * bytes_of(precision)) {
    queue.clear(bytes_.data(), bytes_.size());
  }

  void* at(Index number) const { return bytes_.data() + number * bytes_of(precision_); }
  /// Returns an operand whose matrices begin at `first`, and lie `stride` reals apart.
  products::Operand operand(Index first = 0, Index stride = 0, const int* index = nullptr) const {
    return {at(first), stride, index};
  }

  void upload(Index first, std::span<const double> values) const {
    const std::vector<char> bytes = in_precision(values, precision_);
    queue_->copy(at(first), bytes.data(), bytes.size());
  }

  /// Returns `count` values, after waiting for the queue's earlier work.
  std::vector<double> download(Index first, Index count) const {
    return precision_ == products::Precision::f32 ? download_as<float>(first, count)
                                                  : download_as<double>(first, count);
  }

 private:
  template <class Real>
  std::vector<double> download_as(Index first, Index count) const {
    std::vector<Real> values(count);
    queue_->copy(values.data(), at(first), count * sizeof(Real));
    queue_->finish();
    return {values.begin(), values.end()};
  }

  Queue* queue_;
  products::Precision precision_;
  DeviceArray<char> bytes_;
};

}  // namespace hugoniot::seismic
