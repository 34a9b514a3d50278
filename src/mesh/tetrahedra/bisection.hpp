// Conforming bisection of a box's tetrahedra, after Maubach (1995). The edges that must be split
// with a given edge follow from its midpoint's coordinates.
#pragma once

#include <bit>
#include <unordered_set>

#include "case/case.hpp"

namespace hugoniot::tetrahedra {

/// How often a cell can be halved.
inline constexpr int most_halvings = 16;
inline constexpr std::int64_t cell_steps = 1 << most_halvings;

/// A lattice point, in units of 1 / `cell_steps` of a cell.
using Site = std::array<std::int64_t, 3>;

struct SiteHash {
  std::size_t operator()(const Site& site) const {
    std::size_t hash = 0;
    for (const std::size_t part : site) hash = std::rotl((hash + part) * 0x9e3779b97f4a7c15U, 27);
    return hash;
  }
};

struct Piece {
  std::array<Site, 4> corners;
  int bisections = 0;

  /// Returns the corner whose edge to the first corner is split next.
  int far_corner() const { return 3 - bisections % 3; }

  Site midpoint() const {
    Site middle{};
    for (int axis = 0; axis < 3; ++axis) {
      middle[axis] = (corners[0][axis] + corners[far_corner()][axis]) / 2;
    }
    return middle;
  }

  std::array<Piece, 2> halves() const {
    std::array both{Piece{corners, bisections + 1}, Piece{corners, bisections + 1}};
    std::copy_n(corners.begin() + 1, far_corner(), both[1].corners.begin());
    for (Piece& half : both) half.corners[far_corner()] = midpoint();
    return both;
  }
};

/// The midpoints of the edges that are split, spread over the ranks. Every call is collective.
class Midpoints {
 public:
  explicit Midpoints(const Domain& domain) : domain_(domain) {}

  /// Adds these midpoints, and those that conformity requires.
  void require(std::vector<Site> sites);
  /// Returns, for each piece that has had `level` bisections, whether it is split again.
  std::vector<char> find_splits(const std::vector<Piece>& pieces, int level) const;

 private:
  Site wrapped(Site site) const;
  void append_needs(const Site& site, std::vector<Site>& needs) const;

  const Domain& domain_;
  std::unordered_set<Site, SiteHash> kept_;
};

}  // namespace hugoniot::tetrahedra
