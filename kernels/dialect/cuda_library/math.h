// NVRTC has no standard library, but knows the mathematical functions by their global names.
#pragma once

#include <cmath>
