#include "case/spacetime.hpp"

#include <fmt/format.h>

#include "case/sides.hpp"

namespace hugoniot {

double room_around(const Case& spec, const Vector3& x) {
  const unsigned walls = side_kinds(spec).walls;
  double room = HUGE_VAL;
  for (int side = 0; side < 6; ++side) {
    const double own = spec.domain.plane_of(side);
    const bool is_wall = (walls >> side & 1U) != 0;
    const double plane = is_wall ? 2 * own - spec.domain.plane_of(opposite(side)) : own;
    room = std::min(room, outwards(side) * (plane - x[side / 2]));
  }
  return room;
}

/// Each level reaches twice as far as the next finer. A heavier puncture needs fewer levels.
std::vector<Ball> Spacetime::balls_around(const std::vector<Vector3>& places,
                                          const Domain& domain) const {
  std::vector<Ball> balls;
  for (std::size_t n = 0; const Vector3& at : places) {
    const double excess =
        punctures[n].mass / std::ranges::min(punctures, {}, &relativity::Puncture::mass).mass;
    double radius = finest_radius * masses[n++];
    for (int level = domain.levels - std::ilogb(1.05 * excess); level > 0; --level, radius *= 2) {
      balls.push_back({{at[0], at[1], at[2]}, radius, level});
    }
  }
  if (!wave_radii.empty()) {
    const int level = std::min(domain.level_nearest(wave_cell_size), domain.levels);
    balls.push_back({{}, 1.1 * std::ranges::max(wave_radii), level});
  }
  return balls;
}

std::vector<Ball> Spacetime::first_balls(const Domain& domain) const {
  std::vector<Vector3> places(punctures.size());
  std::ranges::transform(punctures, places.begin(), &relativity::Puncture::at);
  return balls_around(places, domain);
}

Names Spacetime::table_files() const {
  Names files{"constraints.csv", "punctures.csv", "horizons.csv"};
  for (const char* name : {"psi4", "strain"}) {
    for (const double radius : wave_radii) files.push_back(fmt::format("{}_r{}.csv", name, radius));
  }
  return files;
}

}  // namespace hugoniot
