#pragma once

#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {

/// The highest frequencies that a mesh resolves.
struct Resolution {
  /// That of the worst element, and that of the median one.
  double everywhere = 0;
  double typical = 0;
  /// The lowest on the straight lines from the middle of the sources to the probes, if there are
  /// any.
  std::optional<double> on_paths;

  /// Collective.
  explicit Resolution(const Model& model);

  std::string in_words() const;
};

}  // namespace hugoniot::seismic
