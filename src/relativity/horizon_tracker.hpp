#pragma once

#include <bitset>

#include "relativity/horizon.hpp"

namespace hugoniot::relativity {

/// Follows the outermost horizons of some punctures from one time to the next, as they merge.
class HorizonTracker {
 public:
  /// A black hole. The punctures' own are numbered from 1, and a merger takes the next number.
  struct Hole {
    int number;
    std::bitset<32> punctures;
    /// The last shape of its horizon, which is all zeros if that was not found.
    std::array<double, Surface::harmonics> shape{};
  };

  /// A horizon must be larger than `least_radius`.
  HorizonTracker(std::vector<double> masses, double least_radius);

  /// Returns the horizons that it finds with the punctures at those places, by their numbers.
  std::vector<std::pair<int, Horizon>> find(const std::vector<Vector3>& places,
                                            const SliceSampler& sample);

  std::vector<Hole> holes;

 private:
  double mass_of(const Hole& hole) const;
  Vector3 centre_of(const Hole& hole, const std::vector<Vector3>& places) const;
  std::optional<Horizon> search(Hole& hole, const std::vector<Vector3>& places,
                                const SliceSampler& sample) const;
  bool merge_a_pair(const std::vector<Vector3>& places, const SliceSampler& sample);

  std::vector<double> masses_;
  double least_radius_;
};

}  // namespace hugoniot::relativity
