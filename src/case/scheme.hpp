#pragma once

#include <cmath>
#include <memory>
#include <string>
#include <vector>
#include "base/text.hpp"

namespace hugoniot {

class Method;

/// A method with a case's settings. Code outside the method reads what it declares here, and never
/// asks which one it is. The defaults are those of a one-stage scheme on cell means.
struct Scheme {
  enum class Riemann : unsigned char { rusanov, hll, own, godunov };
  enum class Limiter : unsigned char { mc, minmod, van_leer, unlimited };

  struct IdleKey {
    std::string key;
    /// It ends the sentence "... has no effect".
    std::string reason;
  };

  static constexpr double default_cfl = 0.9;
  /// Beyond this, the dissipation at a jump drags the heavier side along with the lighter.
  static constexpr double most_coupling_at_low_order = 4;

  /// Null on tetrahedra, which have a stepper of their own.
  std::shared_ptr<const Method> method{};
  /// As the subject of a message.
  std::string title{};
  int order = 1;
  Riemann riemann = Riemann::rusanov;
  Limiter limiter = Limiter::mc;
  double cfl = default_cfl;
  /// The Courant number of a cell, or of a node's share of its element, at the limit of stability.
  double stable_courant = 1;
  std::vector<IdleKey> idle_keys{};

  // The state.
  /// An element has this many along an axis, and they take the places of cells.
  int nodes = 1;
  /// Otherwise a cell holds its mean.
  bool has_point_values = false;
  /// Arrays of reals that the state has besides the unknowns, each by the names of its components.
  /// They begin as zeros and have no ghost cells. Output and checkpoints show them.
  std::vector<Names> carried_arrays{};
  /// The first of those then tells where it has acted.
  bool has_subcell_limiter = false;
  /// A restart must keep this text.
  std::string stored_kind{};
  /// A checkpoint of this kind also serves, though it lacks the variable `limited`.
  std::string stored_kind_without_limiter{};

  // The step.
  int stages = 1;
  /// The copies of the unknowns that it needs besides those of the states before and after it.
  int spare_pools = 0;
  /// Whether it has a byte for each cell, to mark those in which it falls back on a safer scheme.
  bool has_marks = false;
  /// The most layers of cells that a stage reads beyond a patch.
  int ghost_width = 1;
  /// Whether it also reads beyond the patch's edges and corners.
  bool reads_corners = false;
  /// The layers that the transfer to a new mesh reads.
  int transfer_ghost_width = 1;
  /// The order, 2 or 4, of the rule by which it integrates a function of time.
  int quadrature_order = 2;
  /// Such a step reads a function of time only once.
  bool is_forward_euler = false;

  // The numerics.
  /// Otherwise the method is a recurrence of its own, whose weights hold for one cell and one step.
  bool discretises_equation = true;
  /// Whether it can keep a scalar within its bounds.
  bool keeps_bounds = false;
  /// Whether it sums the flow through the domain's sides.
  bool counts_side_flows = false;
  /// The most that a general Riemann solver may couple the two sides of a jump in the medium.
  double most_coupling = HUGE_VAL;

  // What it works with.
  bool can_refine = false;
  bool can_offload = true;
  /// Its kernels must then keep to their context's extent; see `kernels/core/clip.hpp`.
  bool can_stream = false;
  bool can_pack = false;
  /// Whether the host can take the skeleton of an offloaded state.
  bool can_share_with_host = false;
  /// The values of `compute.kernel`.
  Names flavours{"fused"};
};

}  // namespace hugoniot
