#pragma once

#include "kernels/core/cell_format.hpp"

namespace hugoniot {

/// The ghost cells that a scheme reads: only those beyond the patch's sides, also those beyond its
/// edges, or the whole box within the ghost width.
enum class Around : unsigned char { sides, edges, box };

/// What a scheme keeps in a cell, and reads around a patch.
struct Stencil {
  CellFormat format;
  int ghost_width = 0;
  Around around = Around::sides;
  /// The depth of the ghost cells that gradients have at the boundary and beyond edges, or 0.
  int gradient_depth = 0;
  /// Whether the levels may step apart, and the flux registers that a level jump then has.
  bool steps_by_level = false;
  int flux_registers = 0;
  /// See `Scheme::padding`.
  int padding = 0;

  bool needs_diagonals() const { return around != Around::sides || gradient_depth > 0; }
  /// Returns the depth of the ghost cells in diagonal directions.
  int diagonal_depth() const { return around == Around::box ? ghost_width : gradient_depth; }
};

}  // namespace hugoniot
