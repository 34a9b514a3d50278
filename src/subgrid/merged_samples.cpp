#include "subgrid/merged_samples.hpp"

#include "kernels/core/functions.hpp"

namespace hugoniot {
namespace {

using Subsamples = std::vector<Subsample>;

/// A sample with the values of the expressions there.
struct Reading : Subsample {
  std::vector<double> values;
};

using Readings = std::vector<Reading>;

class SampleMerger {
 public:
  SampleMerger(Features& features, const Region& cell) : features_(features), cell_(cell) {}

  Subsamples run(const Subsamples& samples, int halvings) {
    std::map<std::vector<double>, Readings> alike;
    for (const Subsample& sample : samples) {
      Readings& group = alike[signature_of(sample)];
      group.push_back({sample, features_.values()});
    }
    for (const auto& [signature, group] : alike) merge(group, halvings);
    return merged_;
  }

 private:
  std::vector<double> signature_of(const Subsample& sample) const {
    return features_.signature(part_of(cell_, sample.shift));
  }

  /// Whether `values` are close to the group's means, and the group varies little about them.
  /// Values that are not finite are ignored.
  static bool are_means(const std::vector<double>& values, const Readings& group, double weight) {
    for (std::size_t k = 0; k < values.size(); ++k) {
      double excess = 0;
      double variance = 0;
      double size = 0;
      for (const Reading& reading : group) {
        const double apart = reading.values[k] - values[k];
        excess += reading.weight / weight * apart;
        variance += reading.weight / weight * apart * apart;
        size = std::max(size, std::abs(reading.values[k]));
      }
      if (std::abs(excess) > 3e-3 * size || variance > 1e-2 * size * size) return false;
    }
    return true;
  }

  static Subsample centroid_of(const Readings& group) {
    Subsample sum{};
    for (const Subsample& each : group) {
      sum = {sum.shift + each.weight * each.shift, sum.weight + each.weight};
    }
    for (int axis = 0; axis < 3; ++axis) sum.shift[axis] /= sum.weight;
    return sum;
  }

  bool stands_for(const Subsample& centroid, const Readings& group) const {
    constexpr double most_change = 0.05;
    Point<3> reach{};
    for (int axis = 0; axis < 3; ++axis) {
      for (const Subsample& sample : group) {
        reach[axis] = std::max(reach[axis], std::abs(sample.shift[axis] - centroid.shift[axis]));
      }
    }
    const std::vector<double> of_group = signature_of(group[0]);
    return signature_of(centroid) == of_group &&
           are_means(features_.values(), group, centroid.weight) &&
           features_.over(part_of(cell_, centroid.shift, reach)).change <= most_change;
  }

  void merge(const Readings& group, int halvings) {
    const Subsample centroid = centroid_of(group);
    // Samples that are level with the centroid form parts of their own, which preserves symmetry.
    std::map<int, Readings> parts;
    for (const Reading& sample : group) {
      int direction = no_direction;
      for (int axis = 0; axis < 3; ++axis) {
        const double apart = sample.shift[axis] - centroid.shift[axis];
        direction += direction_stride(axis) * static_cast<int>(functions::sign(apart));
      }
      parts[direction].push_back(sample);
    }
    if (parts.size() == 1 || (halvings <= 0 && stands_for(centroid, group))) {
      merged_.push_back(centroid);
      return;
    }
    for (const auto& [direction, part] : parts) merge(part, halvings - 1);
  }

  Features& features_;
  Region cell_;
  Subsamples merged_;
};

}  // namespace

Subsamples merged_samples(Subsampler& sampler, const Cut& cut, const Subsamples& fine,
                          int halvings) {
  Subsamples samples = SampleMerger(sampler.features(), sampler.region_of(cut)).run(fine, halvings);
  sampler.refer_to_node(cut, samples);
  return samples;
}

}  // namespace hugoniot
