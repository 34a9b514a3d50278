// Absorbing layers along the sides of a box of cells.
#pragma once

#include "case/scope.hpp"

namespace hugoniot {

/// Returns the thickness that a side's rule gives as `layer`. Throws InputError.
double read_layer(const Entry& entry, Scope& scope, const EquationSpec& equation,
                  const BoundaryRule& rule);

/// Gives the equation the source and the parameters of `WithLayers`, if any side has a layer.
/// Throws InputError for a layer that the cells do not resolve, or that covers only part of a side.
void add_layers(Case& spec);

/// Throws InputError if a layer reaches a probe or a point source.
void check_layers_are_empty(const Case& spec);

}  // namespace hugoniot
