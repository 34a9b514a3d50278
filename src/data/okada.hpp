// The vertical displacement of the surface of an elastic half-space by a rectangular fault (Okada
// 1985, Bull. Seism. Soc. Am. 75, 1135).
#pragma once

namespace hugoniot {

/// A rectangle of uniform slip. Angles are in degrees, as Aki and Richards define them.
struct Subfault {
  /// The depth of the top edge.
  double depth = 0;
  double length = 0;
  double width = 0;
  double strike = 0;
  double dip = 0;
  double rake = 0;
  double slip = 0;
  double opening = 0;
  /// The slip grows linearly from the rupture time on, over the rise time.
  double rupture_time = 0;
  double rise_time = 0;
  double poisson = 0.25;

  /// Returns the share of the slip that has happened by that time.
  double share_at(double time) const;
};

class Okada {
 public:
  explicit Okada(const Subfault& fault);

  /// Returns the uplift at that distance to the east and north of the top edge's centre.
  double uplift(double east, double north) const;

 private:
  double at_corner(double xi, double eta, double q) const;
  double of_point_source(double x, double y, double depth) const;

  Subfault fault_;
  double sin_strike_;
  double cos_strike_;
  double sin_dip_;
  double cos_dip_;
  double strike_slip_;
  double dip_slip_;
  /// mu / (lambda + mu)
  double ratio_;
};

}  // namespace hugoniot
