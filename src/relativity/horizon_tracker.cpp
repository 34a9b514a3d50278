#include "relativity/horizon_tracker.hpp"

namespace hugoniot::relativity {

HorizonTracker::HorizonTracker(std::vector<double> masses, double least_radius)
    : masses_(std::move(masses)), least_radius_(least_radius) {
  for (int n = 0; n < std::ssize(masses_); ++n) holes.push_back({n + 1, 1U << n});
}

double HorizonTracker::mass_of(const Hole& hole) const {
  double sum = 0;
  for (std::size_t n = 0; n < masses_.size(); ++n) sum += hole.punctures[n] ? masses_[n] : 0;
  return sum;
}

Vector3 HorizonTracker::centre_of(const Hole& hole, const std::vector<Vector3>& places) const {
  Vector3 centre{};
  for (std::size_t n = 0; n < masses_.size(); ++n) {
    if (hole.punctures[n]) centre = centre + masses_[n] / mass_of(hole) * places[n];
  }
  return centre;
}

/// A horizon counts only if it holds the hole's punctures and no others.
std::optional<Horizon> HorizonTracker::search(Hole& hole, const std::vector<Vector3>& places,
                                              const SliceSampler& sample) const {
  Surface guess{centre_of(hole, places), hole.shape};
  if (guess.shape[0] == 0) guess.shape[0] = mass_of(hole);
  std::optional<Horizon> found = find_horizon(guess, sample, least_radius_);
  for (std::size_t n = 0; found && n < places.size(); ++n) {
    if (found->surface.encloses(places[n]) != hole.punctures[n]) found.reset();
  }
  hole.shape = found ? found->surface.shape : Surface{}.shape;
  return found;
}

bool HorizonTracker::merge_a_pair(const std::vector<Vector3>& places, const SliceSampler& sample) {
  // In this gauge, no common horizon forms while two holes are further apart than their mass.
  constexpr double farthest = 1.2;
  for (auto second = holes.begin(); second != holes.end(); ++second) {
    for (auto first = holes.begin(); first != second; ++first) {
      Hole common{holes.back().number + 1, first->punctures | second->punctures};
      const double distance = norm(centre_of(*first, places) - centre_of(*second, places));
      if (distance > farthest * mass_of(common) || !search(common, places, sample)) continue;
      std::erase_if(holes,
                    [&](const Hole& hole) { return (hole.punctures & common.punctures).any(); });
      holes.push_back(common);
      return true;
    }
  }
  return false;
}

std::vector<std::pair<int, Horizon>> HorizonTracker::find(const std::vector<Vector3>& places,
                                                          const SliceSampler& sample) {
  while (merge_a_pair(places, sample)) {
  }
  std::vector<std::pair<int, Horizon>> all;
  for (Hole& hole : holes) {
    if (const auto found = search(hole, places, sample)) all.emplace_back(hole.number, *found);
  }
  return all;
}

}  // namespace hugoniot::relativity
