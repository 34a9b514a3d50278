// What a case of Einstein's equations has besides the equation: punctures, and what it measures.
#pragma once

#include "case/case.hpp"
#include "relativity/punctures.hpp"

namespace hugoniot {

struct Spacetime {
  std::vector<relativity::Puncture> punctures;
  /// The ADM mass of each puncture, and that of the whole slice.
  std::vector<double> masses;
  double adm_mass = 0;

  /// The time between measurements and regrids.
  double every = 0;
  bool finds_horizons = false;
  /// The radii of the spheres about the origin on which psi4 is measured.
  std::vector<double> wave_radii;
  /// The cells within the largest sphere are about this large, or smaller.
  double wave_cell_size = 0;
  /// See `relativity::strain_of`.
  double lowest_frequency = 0;
  /// The radius of the finest cells around a puncture, in units of its mass.
  double finest_radius = 0;

  /// Returns what must be refined while the punctures are at those places.
  std::vector<Ball> balls_around(const std::vector<Vector3>& places, const Domain& domain) const;
  std::vector<Ball> first_balls(const Domain& domain) const;

  /// Returns the names of the tables' files, as `Table` numbers them. Each sphere then has the
  /// table of psi4, and after those that of the strain.
  Names table_files() const;
  enum Table : unsigned char { constraints, tracks, horizons, first_sphere };
};

/// Returns the distance from a point to the nearest side that is no wall, which is negative beyond
/// it. A wall mirrors the side that faces it.
double room_around(const Case& spec, const Vector3& x);

}  // namespace hugoniot
