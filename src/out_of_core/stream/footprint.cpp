#include "out_of_core/stream/footprint.hpp"

namespace hugoniot::stream {
namespace {

/// Work that reads ghost cells needs a layer, and a row, of patches on either side.
constexpr int fewest_layers = 3;

int layers_of_slab(const Compute& compute, const Cuts& cuts) {
  return cuts.thickness + (compute.keep_on_device ? 1 : 2) * cuts.depth;
}

int layers_of_ring(const Compute& compute, const StreamPlan& plan) {
  const int slab = layers_of_slab(compute, plan.cuts);
  const int advance = compute.keep_on_device ? plan.cuts.thickness : slab;
  return std::max(slab + (plan.in_flight - 1) * advance, fewest_layers);
}

}  // namespace

/// Every stage lags by the full ghost width, or it would overwrite cells that the previous stage
/// has yet to read.
int lag_of_step(const Scheme& scheme) { return scheme.stages * scheme.ghost_width; }

Footprint::Footprint(const Case& spec, const PatchBox& own, const StreamPlan& plan)
    : spec_(spec),
      plan_(plan),
      bounds_(spec.domain, own, plan.cuts.depth, plan.is_tiled),
      live_layers_(std::max(layers_of_slab(spec.compute, plan.cuts), fewest_layers)),
      ring_(spec,
            {bounds_.all.size(whole_axis), plan.cuts.rows, layers_of_ring(spec.compute, plan)}) {}

int Footprint::overlap() const { return (spec_.compute.keep_on_device ? 1 : 2) * plan_.cuts.depth; }

int Footprint::fewest_rows() const { return std::max(overlap() + 1, fewest_layers); }

Index Footprint::fresh_blocks() const {
  return ring_.layer_blocks() *
         (spec_.compute.keep_on_device ? plan_.cuts.thickness : live_layers_);
}

int Footprint::tiles() const {
  if (!plan_.is_tiled) return 1;
  const int shared_out = spec_.compute.keep_on_device ? bounds_.all.size(tiled_axis) - overlap()
                                                      : bounds_.own.size(tiled_axis);
  return divide_up(shared_out, plan_.cuts.rows - overlap());
}

Index Footprint::parked_blocks() const {
  if (!plan_.is_tiled || !spec_.compute.keep_on_device) return 0;
  return Index{bounds_.all.size(whole_axis)} * overlap() * bounds_.all.size(streamed_axis);
}

/// A set holds the rows of all live patches, and a second table of the rank's own.
Index Footprint::table_bytes() const {
  constexpr Index cells_of_source = 64;
  const Spot size{bounds_.all.size(whole_axis), plan_.cuts.rows, live_layers_};
  Index deposits = cells_of_source * std::ssize(spec_.point_sources);
  for (int axis = 0; axis < 3; ++axis) {
    deposits *= divide_up(size[axis], patches_along(spec_.domain, axis));
  }
  const Index rows = ring_.layer_blocks() * live_layers_;
  const std::size_t once = rows * sizeof(Patch) + ring_.ghost_slabs() * sizeof(BoundarySlab) +
                           deposits * sizeof(Deposit);
  const std::size_t diagonals = stencil_of(spec_).needs_diagonals() ? rows * sizeof(Diagonals) : 0;
  const std::size_t all = 2 * once + diagonals;
  return round_up(static_cast<Index>(all), table_alignment) + 8 * table_alignment;
}

Index Footprint::watched_blocks() const {
  return divide_up<Index>(std::ssize(spec_.output.probes), spec_.domain.patch_cells());
}

double Footprint::device_bytes() const {
  const Stencil stencil = stencil_of(spec_);
  const ArrayList arrays(spec_);
  const Index row_of_probes = std::ssize(spec_.output.probes) *
                              (spec_.equation.variables.columns() + 1) * Index{sizeof(double)};
  const Index of_diagonals = stencil.needs_diagonals() ? Index{sizeof(Diagonals)} : 0;
  const Index of_step = watched_blocks() * arrays.record_bytes() + row_of_probes;
  return static_cast<double>(arrays.bytes(ring_.pool_size()) + ring_.patch_blocks() * of_diagonals +
                             table_sets * table_bytes() + plan_.steps * of_step +
                             (plan_.steps + 1 + Pool::max_copies) * Index{sizeof(Clock)});
}

}  // namespace hugoniot::stream
