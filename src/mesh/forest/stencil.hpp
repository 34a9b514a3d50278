#pragma once

#include "kernels/core/cell_format.hpp"

namespace hugoniot {

/// The ghost cells that a scheme reads: only those beyond the patch's sides, also one cell beyond
/// each edge, or the whole box within the ghost width.
enum class Around : unsigned char { sides, edges, box };

/// What a scheme keeps in a cell, and reads around a patch.
struct Stencil {
  CellFormat format;
  int ghost_width = 0;
  Around around = Around::sides;
  /// Whether the levels may step apart, and the flux registers that a level jump then has.
  bool steps_by_level = false;
  int flux_registers = 0;
  /// See `Scheme::padding`.
  int padding = 0;

  bool needs_diagonals() const { return around != Around::sides; }
  /// Returns the depth of the ghost cells in diagonal directions.
  int diagonal_depth() const { return around == Around::box ? ghost_width : 1; }
};

}  // namespace hugoniot
