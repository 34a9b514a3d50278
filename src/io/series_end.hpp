#pragma once

namespace hugoniot {

/// Where a checkpoint finds a series of frames. A run that stopped there has added one since.
struct SeriesEnd {
  double time;
  int frames;
};

}  // namespace hugoniot
