#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>
#include "base/text.hpp"

namespace hugoniot {

class Method;

/// A method with a case's settings. Code outside the method reads these properties, and never asks
/// which method it is. The defaults are those of a one-stage scheme on cell means.
struct Scheme {
  enum class Riemann : unsigned char { rusanov, hll, own, godunov };
  enum class Limiter : unsigned char { mc, minmod, van_leer, unlimited };

  struct IdleKey {
    std::string key;
    /// The end of the warning that begins "... has no effect".
    std::string reason;
  };

  static constexpr double default_cfl = 0.9;
  /// The `most_coupling` of low-order schemes. Beyond it, the dissipation at a jump in the medium
  /// drags the heavier side along with the lighter.
  static constexpr double most_coupling_at_low_order = 4;

  /// Null on tetrahedra, which have a stepper of their own.
  std::shared_ptr<const Method> method{};
  /// The scheme's name as the subject of a message.
  std::string title{};
  int order = 1;
  Riemann riemann = Riemann::rusanov;
  Limiter limiter = Limiter::mc;
  /// Whether elements take the flux in split form.
  bool is_split = false;
  double cfl = default_cfl;
  /// The Courant number of a cell, or of a node's share of its element, at the limit of stability.
  double stable_courant = 1;
  /// See `DefaultTraits::diffusion_weight`.
  double diffusion_weight = 1;
  std::vector<IdleKey> idle_keys{};

  // The state.
  /// The number of nodes along each axis of an element. Nodes are stored as cells.
  int nodes = 1;
  /// Whether a cell holds a point value instead of its mean.
  bool has_point_values = false;
  /// The component names of each array of reals that the state holds besides the unknowns. These
  /// arrays start as zeros and have no ghost cells. Output and checkpoints include them.
  std::vector<Names> carried_arrays{};
  /// Whether there is a subcell limiter. The first carried array then records where it has acted.
  bool has_subcell_limiter = false;
  /// The kind of state that checkpoints record, which must match on a restart.
  std::string stored_kind{};
  /// Another kind that a restart accepts, though it lacks the variable `limited`.
  std::string stored_kind_without_limiter{};

  // The step.
  int stages = 1;
  /// The number of pools that a step needs besides those of the old and the new state.
  int spare_pools = 0;
  /// The number of flux registers that a local step fills for the coarser level.
  int flux_registers = 0;
  /// Whether the scheme keeps a byte for each cell, to mark where it falls back on a safer one.
  bool has_marks = false;
  /// The most layers of cells that a stage reads beyond a patch.
  int ghost_width = 1;
  /// Whether a stage also reads beyond the patch's edges and corners.
  bool reads_corners = false;
  /// If the stages work on padded patches, the width of their halo; see `kernels/padding`. The
  /// method's kernels are then `PaddedKernels`.
  int padding = 0;
  /// The number of ghost layers that the transfer to a new mesh reads.
  int transfer_ghost_width = 1;
  /// The order, 2 or 4, of the quadrature that a step applies to a function of time.
  int quadrature_order = 2;
  /// Whether the step is forward Euler, which evaluates a function of time only once.
  bool is_forward_euler = false;

  // The numerics.
  /// False if the method is a recurrence with fixed weights, independent of cell size and step.
  bool discretises_equation = true;
  /// Whether the scheme can keep a scalar within its bounds.
  bool keeps_bounds = false;
  /// Whether the scheme sums the flow through the domain's sides.
  bool counts_side_flows = false;
  /// The most that a general Riemann solver may couple the two sides of a jump in the medium.
  double most_coupling = HUGE_VAL;

  // The features that the scheme supports. A case that needs another is refused.
  /// The optional terms of an equation that the scheme applies, of those in `read_scheme.cpp`.
  Names terms{};
  /// Whether each stage calls `AddedTerms::add_to_cells`.
  bool adds_point_sources = false;
  /// Whether each stage calls `AddedTerms::correct_cuts`, and the method lists `correct_cut_faces`.
  bool corrects_cuts = false;
  /// Whether the kernels follow `Traits::Geometry`, and balance the gravity of a potential.
  bool has_geometry = false;
  /// Whether the method has the kernels of `kernels/solid`, and those that seek a steady state.
  bool fits_solids = false;
  bool finds_steady_states = false;
  bool can_refine = false;
  /// Whether the stepper handles a `Step` of one level.
  bool can_step_locally = false;
  bool can_offload = true;
  /// Streaming needs kernels that keep to their context's extent; see `kernels/core/clip.hpp`.
  bool can_stream = false;
  bool can_pack = false;
  /// Whether the host can take the skeleton of an offloaded state.
  bool can_share_with_host = false;
  /// The values of `compute.kernel` that the scheme supports.
  Names flavours{"fused"};
  /// Whether the default flavour is `batched` on a device with work-groups.
  bool prefers_batches = false;
};

}  // namespace hugoniot
