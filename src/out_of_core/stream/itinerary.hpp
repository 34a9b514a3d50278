// The order in which the patches of a box pass through the device.
#pragma once

#include <vector>

#include "out_of_core/stream/subdomain.hpp"

namespace hugoniot::stream {

/// One position of a pass's wavefront. A stage that lags by `lag` cells works on `extent(lag)`.
struct Slab {
  /// The patches that are on the device.
  PatchBox live;
  /// The index of the first live layer in the ring, before it is reduced modulo the ring's size.
  Index first_layer = 0;
  /// The patches that arrive from the store, and from the previous tile.
  PatchBox fresh;
  PatchBox unparked;
  /// The patches that leave for the store, and for the next tile. No part of their layers stays.
  PatchBox done;
  PatchBox parked;
  /// The cells that a stage with no lag would work on.
  Extent front;
  /// Whether a lag shifts the whole extent back (time skewing), or shrinks it from both ends.
  bool is_skewed = false;

  Extent extent(int lag) const { return moved(is_skewed ? -lag : lag, -lag); }
  /// Returns the cells that hold a stage's results just after it. Stages lie `spacing` apart.
  Extent results(int lag, int spacing) const {
    return is_skewed ? moved(-lag - 2 * spacing, -lag) : extent(lag);
  }

 private:
  Extent moved(int lower, int upper) const;
};

struct Cuts {
  /// The rows of patches along the tiled axis that the device holds.
  int rows;
  /// The layers of patches by which a slab advances.
  int thickness;
  /// The number of patches that the lag of a whole pass spans.
  int depth;
};

/// Returns slabs with time skewing: each stage trails the previous one, into patches that earlier
/// slabs and tiles have left unfinished. No cell is computed twice.
std::vector<Slab> skewed_slabs(const Domain& domain, const Bounds& bounds, const Cuts& cuts);

/// Returns overlapping slabs: each brings its own halo, which it uses up as the lag grows to `lag`.
std::vector<Slab> overlapping_slabs(const Domain& domain, const Bounds& bounds, const Cuts& cuts,
                                    int lag);

}  // namespace hugoniot::stream
