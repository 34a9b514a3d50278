// The points of a mesh that a picture shows.
#pragma once

#include <optional>

#include "io/plot.hpp"
#include "mesh/forest/location.hpp"

namespace hugoniot {

/// A plane through the middle of the third axis. Samples run along x first.
///
/// Where the picture's axes are the mesh's and its cells are equal, the samples are the finest
/// cells, or one per pixel if those are fewer; the polynomials of elements are sampled more finely.
/// Any other mesh is drawn in its true shape, with a sample for each pixel.
class PicturePlane {
 public:
  PicturePlane(const Case& spec, const Mesh& mesh);

  int columns() const { return counts_[0]; }
  Index size() const { return Index{counts_[0]} * counts_[1]; }
  const PlotAxis& axis(int number) const { return axes_[number]; }
  /// Returns where the plane lies, such as "    z = 0.5", or nothing in 1D and 2D.
  std::string place_in_words() const;

  /// Returns nothing for a sample outside the domain.
  std::optional<MeshPoint> point(Index sample) const;
  /// Returns a label that identifies the patch on that level which contains the point.
  Index patch_of(const MeshPoint& point, int level) const;

 private:
  bool is_bent() const { return domain_.dim > 1 && domain_.chart.is_angle(1); }
  void frame_sector();
  std::optional<MeshPoint> under_pixel(Position shown) const;

  const Mesh& mesh_;
  const Domain& domain_;
  /// The finest cell along the third axis.
  int plane_;
  bool samples_cells_;
  std::array<PlotAxis, 2> axes_;
  std::array<int, 2> counts_{};
};

}  // namespace hugoniot
