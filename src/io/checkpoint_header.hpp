// The header of a checkpoint: all that it holds besides the mesh and the state.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/summary.hpp"

namespace hugoniot {

/// The progress of a run, apart from its mesh and state.
struct History {
  /// See `RunFolder::leg`.
  std::string leg;
  /// Only the clock's times and rates are stored; the case supplies the rest.
  Clock clock;
  Repairs repairs;
  Index regrids = 0;
  /// The number of frames written so far.
  int frames = 0;
  /// Whether the last frame shows this state.
  bool has_frame = false;
  std::vector<double> initial_totals;
  /// See `Summary`.
  std::vector<double> regrid_gains;
  double entered_since = 0;
  /// Whether a program may have changed the fields, so that a restart must keep the stored ones.
  bool has_edited_fields = false;
  /// See `Stepper::greatest_size`.
  double greatest_size = 0;
};

using Settings = std::map<std::string, std::string>;

/// The key in the layout that only a mesh has which is not uniform and Cartesian.
inline constexpr const char* coordinates_key = "domain.coordinates";
inline constexpr const char* solid_key = "the solid's surface on the finest level";

struct CheckpointHeader {
  History history;
  /// The settings that give the stored numbers their meaning, such as the domain and the unknowns.
  Settings layout;
  int levels = 0;
  /// The names and positions of the probes, as text.
  std::string probes;
  /// The settings of the case.
  Settings settings;
};

CheckpointHeader header_for(const Case& spec, const History& history);

std::string to_text(const CheckpointHeader& header);
CheckpointHeader header_from_text(const std::string& text, std::int64_t version);

}  // namespace hugoniot
