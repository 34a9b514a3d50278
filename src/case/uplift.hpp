#pragma once

#include "case/case.hpp"
#include "data/lattice.hpp"
#include "data/okada.hpp"

namespace hugoniot {

struct PlacedFault {
  Subfault fault;
  /// A point in the domain's coordinates, and the way in metres, east and north, from there to the
  /// centre of the top edge.
  std::array<double, 2> at;
  std::array<double, 2> to_top;
};

/// Tabulates the faults' uplift over the whole domain, in x, y and t. The nodes are centres of the
/// finest cells, and grow apart with the distance from the faults. Throws InputError.
Lattice tabulate_uplift(const Case& spec, const std::vector<PlacedFault>& faults);

}  // namespace hugoniot
