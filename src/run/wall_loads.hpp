// What the fluid does to a solid. Every rank gets the same bits, whatever their number.
#pragma once

#include "io/run_folder.hpp"
#include "stepping/snapshot.hpp"

namespace hugoniot {

class WallLoads {
 public:
  /// Samples the surface. The snapshot must be of the state whose fluxes a step applies: at a low
  /// Mach number, the pressure between steps gives other loads than the fluid feels. Collective.
  explicit WallLoads(const Snapshot& snapshot);

  /// Returns the components of the force and then those of the moment, as the history has them.
  std::vector<double> resultants() const;
  /// Writes a row for each face. Only the root calls it.
  void write(const RunFolder& folder) const;

 private:
  std::span<const double> primitives(std::size_t face) const;
  std::span<const double> fluxes(std::size_t face) const;
  Vector3 traction(std::size_t face) const;

  const Case& spec_;
  const std::vector<WallFace>& wall_;
  std::size_t unknowns_;
  /// The first unknown that is a vector's component, which counts as the momentum.
  std::size_t momentum_;
  std::vector<double> rows_;
};

}  // namespace hugoniot
