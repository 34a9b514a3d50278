#pragma once

#include <array>
#include <map>
#include <span>
#include <string>

#include "device/array.hpp"
#include "kernels/problem/cuts.hpp"

namespace hugoniot {

/// Cut cells or faces with their samples, on the host. Cuts with equal samples share them.
class CutList {
 public:
  /// Adds a cut, and returns it with the range of its samples.
  Cut add(Cut cut, const std::vector<Subsample>& its_samples);
  /// Adds a cut that shares the samples of `other`, which is in the list already.
  void add_like(const Cut& cut, const Cut& other) {
    cuts_.push_back({cut.level, cut.cell, other.first, other.count});
  }

  /// Returns the cuts within these patches, each of which has `edge` cells along an axis.
  CutList within(std::span<const Patch> patches, int edge) const;

  bool empty() const { return cuts_.empty(); }
  std::vector<Cut> in_order() const;
  const std::vector<Subsample>& samples() const { return samples_; }

 private:
  std::vector<Cut> cuts_;
  std::vector<Subsample> samples_;
  /// The indices in `cuts_`, keyed by their patch's level and position. `within` fills this lazily.
  mutable std::multimap<std::array<int, 4>, std::size_t> by_patch_;
  /// The start in `samples_` of each distinct set of samples, keyed by its bytes.
  std::map<std::string, int> firsts_;
};

/// A `CutList` in a device's memory.
class CutTable {
 public:
  CutTable(Device& device, Queue& queue, const CutList& list)
      : cuts_(device, queue, list.in_order()), samples_(device, queue, list.samples()) {}

  Cuts view() const { return {cuts_.data(), cuts_.size(), samples_.data()}; }

 private:
  DeviceArray<Cut> cuts_;
  DeviceArray<Subsample> samples_;
};

}  // namespace hugoniot
