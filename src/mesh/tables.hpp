// Lays a rank's patches and their ghost slabs out in a pool.
//
// A pool is a row of blocks, each shaped like a patch: first the patches, in the forest's order,
// and then blocks whose layers are slabs. A slab thus has a patch's strides, and a kernel reads
// both with the same code.
#pragma once

#include "base/route.hpp"
#include "mesh/neighbourhood.hpp"

namespace hugoniot {

/// What a scheme keeps in a cell, and reads around a patch.
struct Stencil {
  /// Of a state: its unknowns and fields.
  int components = 0;
  int ghost_width = 0;
  int real_bytes = 8;
  /// These follow the state in a cell, and no ghost cell needs them.
  int maxima = 0;
  bool needs_diagonals = false;

  int cell_values() const { return components + maxima; }
};

/// The layers of other ranks' patches from which some width of ghost cells is filled.
struct Halo {
  /// Its units are layers.
  Route route;
  std::vector<Layer> sent;
  std::vector<Layer> received;
};

struct Tables {
  std::vector<Patch> patches;
  std::vector<BoundarySlab> slabs;
  /// One for each patch, if the stencil needs them.
  std::vector<Diagonals> diagonals;
  std::vector<BoundaryStrip> strips;
  /// First those whose coarse patch is this rank's.
  std::vector<Jump> jumps;
  Index own_coarse_jumps = 0;
  /// For each width from 1 on.
  std::vector<Halo> halos;
  /// For each patch, whether other ranks or the flux correction wait for it.
  std::vector<bool> in_skeleton;
  Index blocks = 0;
};

Tables lay_out(const Domain& domain, const Stencil& stencil, const Neighbourhood& leaves);

}  // namespace hugoniot
