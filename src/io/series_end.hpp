#pragma once

namespace hugoniot {

/// The point at which a checkpoint ends a series of frames.
struct SeriesEnd {
  double time;
  /// Whether the series had a frame at that time. If not, any such frame is from a later stop.
  bool has_frame;

  bool keeps(double frame) const { return frame < time || (frame == time && has_frame); }
};

}  // namespace hugoniot
