#pragma once

#include <span>

#include "data/raw_mesh.hpp"

namespace hugoniot {

/// A cell that may take a share of a point source.
struct Taker {
  /// The offset of the cell's centre from the source, in cells.
  Vector3 offset;
  double share;
};

/// The cubic B-spline, ((2 - |d|)^3 - 4 (1 - |d|)^3) / 6, in which negative cubes count as zero.
double spline(double distance);

/// Corrects the shares of cells that lie to one side of a source by moving least squares, so that
/// they again reproduce its total and its centre. Some shares may become negative.
void restore_moments(std::span<Taker> takers);

/// Sets the shares to the least-squares weights of a line that vanishes on the plane at that offset
/// along the axis. The line is fitted to three layers, since the first is the least accurate.
void fit_to_zero(std::span<Taker> takers, int axis, double plane);

}  // namespace hugoniot
