// The parts of a case that only shallow water has.
#pragma once

#include "case/scope.hpp"

namespace hugoniot {

/// The keys of `[equation]` that shallow water has besides its header's parameters.
Names keys_of_water();

/// Reads those keys, `[[seafloor]]` and `[[levee]]`. It refuses the sections for other equations.
void read_water(const Entry& root, Scope& scope, const std::filesystem::path& folder, Case& result);
void read_seafloor(const Entry& list, Scope& scope, const std::filesystem::path& folder,
                   Case& result);
/// Reads the hazard maps, the cross-sections and the flows. The maxima must be known.
void read_output_of_water(const Entry& table, Scope& scope, const std::filesystem::path& folder,
                          Case& so_far, Output& output);
/// Makes the checks and the tables that need the case's files.
void complete_water(const Entry& root, Case& result);

/// Refuses the entry unless the case is shallow water with finite volumes, and has `dim` axes or
/// more.
void require_water(const Entry& entry, const Case& spec, int dim = 1);

/// Reads the lines of a table, from its `line` or its `file`. With `has_crest`, each point has a
/// height.
std::vector<Polyline> read_polylines(const Entry& table, Scope& scope,
                                     const std::filesystem::path& folder, const Case& so_far,
                                     bool has_crest);

}  // namespace hugoniot
