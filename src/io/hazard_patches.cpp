#include "io/hazard_patches.hpp"

#include <set>

#include "base/present.hpp"
#include "case/evaluator.hpp"

namespace hugoniot {
namespace {

PatchKey parent_of(const PatchKey& key) { return {key[0] - 1, key[1] / 2, key[2] / 2}; }

/// Finds the water that the cells had before the first step.
class InitialWater {
 public:
  explicit InitialWater(const Case& spec)
      : spec_(spec),
        given_(spec, {spec.initial.values[0]}, true),
        motion_(spec, {spec.equation.seafloor() != nullptr ? spec.equation.seafloor()->displacement
                                                           : make_number(0)}) {}

  std::vector<float> surfaces(const PatchKey& key, const HazardPatch& patch) {
    const Domain& domain = spec_.domain;
    std::vector<float> found(patch.cells());
    for (int cell = 0; float& surface : found) {
      const int row = cell / domain.patch;
      const Vector3 x{
          domain.coordinate(0, key[1] * domain.patch + cell % domain.patch + 0.5, key[0]),
          domain.coordinate(1, key[2] * domain.patch + row + 0.5, key[0]), 0};
      double bed = patch.at(HazardPatch::bed, cell++) - motion_.at(x, patch.time)[0];
      bed += motion_.at(x, 0)[0];
      const double given = given_.at(x, 0, {&bed, 1})[0];
      const double depth = spec_.initial.are_primitives ? given - bed : given;
      surface =
          depth > present(spec_.equation.water).dry_depth ? static_cast<float>(bed + depth) : NAN;
    }
    return found;
  }

 private:
  const Case& spec_;
  Evaluator given_;
  Evaluator motion_;
};

/// A coarse cell tells of the cells within it that are of its own kind, water or land. Deep water
/// had one level in all of them, and a thin layer had one depth. If the fine cells have seen the
/// peak of a flood themselves, the coarse one could only blur its height.
void inherit(const FinestPatch& coarse, std::size_t from, FinestPatch& fine, std::size_t to,
             double least_depth, bool has_peak) {
  if (!coarse.patch.was_wet(from) || coarse.is_land(from) != fine.is_land(to)) return;
  const auto old = [&](int column) { return coarse.patch.at(column, from); };
  const auto raise = [&](int column, float value) {
    fine.patch.at(column, to) = std::max(fine.patch.at(column, to), value);
  };
  const float bed = fine.patch.at(HazardPatch::bed, to);
  const bool is_level =
      !fine.is_land(to) || old(hazard::depth) >= std::abs(old(HazardPatch::bed) - bed);
  const float depth = is_level ? old(hazard::surface) - bed : old(hazard::depth);
  if (depth <= least_depth) return;
  if (has_peak) {
    raise(hazard::surface, is_level ? old(hazard::surface) : bed + depth);
    raise(hazard::depth, depth);
  }
  if (!fine.patch.was_wet(to)) return;
  raise(hazard::speed_squared, old(hazard::speed_squared));
  raise(hazard::momentum_flux,
        old(hazard::momentum_flux) * std::min(depth / old(hazard::depth), 1.0F));
  raise(hazard::earliness, old(hazard::earliness));
}

void inherit(const Case& spec, const FinestPatches::value_type& coarse, const PatchKey& key,
             FinestPatch& fine) {
  const int edge = spec.domain.patch;
  const int levels = key[0] - coarse.first[0];
  const auto within = [&](int axis, int cell) {
    return ((key[1 + axis] * edge + cell) >> levels) - coarse.first[1 + axis] * edge;
  };
  const auto around = [&](int cell) {
    return within(0, cell % edge) + edge * within(1, cell / edge);
  };
  std::vector<float> deepest(fine.patch.cells());
  for (int cell = 0; cell < edge * edge; ++cell) {
    deepest[around(cell)] = std::max(deepest[around(cell)], fine.patch.at(hazard::depth, cell));
  }
  for (int cell = 0; cell < edge * edge; ++cell) {
    const int from = around(cell);
    const bool has_peak = coarse.second.patch.at(hazard::depth, from) > deepest[from];
    inherit(coarse.second, from, fine, cell, present(spec.output.hazard).wet,
            has_peak || !fine.is_land(cell));
  }
}

}  // namespace

void add_patch(HazardPatches& all, const PatchKey& key, HazardPatch patch) {
  const auto [place, is_new] = all.try_emplace(key);
  HazardPatch& kept = place->second;
  // The earliest bed stays.
  if (is_new || patch.time < kept.time) std::swap(kept, patch);
  for (std::size_t n = 0; n < HazardPatch::bed * patch.cells(); ++n) {
    kept.values[n] = std::max(kept.values[n], patch.values[n]);
  }
}

FinestPatches finest_patches(const Case& spec, HazardPatches all) {
  InitialWater initial(spec);
  FinestPatches found;
  std::set<PatchKey> covered;
  // The keys are in the order of their levels.
  for (auto& [key, patch] : all) {
    std::vector<float> surfaces = initial.surfaces(key, patch);
    FinestPatch own{std::move(patch), std::move(surfaces)};
    for (PatchKey above = key; above[0] > 0;) {
      const auto coarse = found.find(above = parent_of(above));
      if (coarse == found.end()) continue;
      inherit(spec, *coarse, key, own);
      covered.insert(above);
      break;
    }
    found.emplace(key, std::move(own));
  }
  std::erase_if(found, [&](const auto& each) { return covered.contains(each.first); });
  return found;
}

}  // namespace hugoniot
