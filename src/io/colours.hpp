#pragma once

#include "io/canvas.hpp"

namespace hugoniot {

/// Runs from dark to bright, so it also works in grey and for the colour-blind. NaN is green.
Colour colour_of(double fraction);

/// Runs from blue through nearly white, at a half, to red.
Colour diverging_colour_of(double fraction);

/// Returns the colour of land at a fraction of its height. `light` is from -1 for a slope in the
/// shade to 1 for one that faces the sun.
Colour colour_of_land(double fraction, double light);

}  // namespace hugoniot
