// NVRTC and hipRTC have no standard library, but know the mathematical functions by their global
// names.
#pragma once

#include <cmath>
