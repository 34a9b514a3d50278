#include "stepping/ghost_fill.hpp"

#include "case/sides.hpp"
#include "stepping/kernel_queue.hpp"

namespace hugoniot {
namespace {

BoundaryArguments boundary_arguments(const Part& part, const GhostRequest& request) {
  const DeviceTables& tables = part.tables;
  return {part.context_of_lists(), tables.slabs.data(),      tables.strips.data(),
          tables.diagonals.data(), part.state(request.pool), request.time,
          request.contents};
}

Index cells_at_jumps(const Part& part) {
  return std::ssize(part.tables.jumps) * (part.domain().face_cells() >> (part.domain().dim - 1));
}

}  // namespace

GhostFill::GhostFill(const Runtime& runtime)
    : ghost_width_(runtime.spec().scheme.ghost_width),
      strip_depth_(stencil_of(runtime.spec()).diagonal_depth()),
      varies_(boundary_varies(runtime.spec())),
      pack_(runtime.kernel<LayerArguments>("pack")),
      unpack_(runtime.kernel<LayerArguments>("unpack")),
      fill_jumps_(runtime.optional_kernel<JumpArguments>("fill_jumps")),
      fill_jumps_of_level_(runtime.optional_kernel<JumpArguments>("fill_jumps_of_level")),
      restrict_(runtime.optional_kernel<RestrictionArguments>("restrict_patches")),
      fill_boundary_(runtime.kernel<BoundaryArguments>("fill_boundary")),
      fill_strips_(runtime.optional_kernel<BoundaryArguments>("fill_strips")) {}

void GhostFill::pack(const Part& part, const GhostTarget& target, std::span<const Layer> layers,
                     void* messages) const {
  part.queue().launch(pack_, std::ssize(layers) * part.domain().face_cells(),
                      {target, layers.data(), messages});
}

void GhostFill::unpack(const Part& part, const GhostTarget& target, std::span<const Layer> layers,
                       void* messages) const {
  const Index face_cells = part.domain().face_cells();
  part.queue().launch(unpack_, std::ssize(layers) * face_cells, {target, layers.data(), messages});
  if (part.domain().nodes > 1 || part.context.level != every_level) return;
  if (part.spec().scheme.padding > 0) return restrict_patches(part, target, {});
  part.queue().launch(fill_jumps_, cells_at_jumps(part),
                      {target, part.context.parameters, part.tables.jumps.data()});
}

void GhostFill::fill_jumps(const Part& part, Pool pool, int width,
                           const NeighbourStates& neighbours) const {
  const Profile::Span span = part.kernel_queue.span("ghost cells");
  const auto blend = [&](const std::optional<PoolBlend>& state) {
    return state ? state->in(part.pools) : Blend{};
  };
  if (part.spec().scheme.padding > 0) {
    return restrict_patches(part, ghosts_of(part, pool, 1), blend(neighbours.finer));
  }
  part.queue().launch(fill_jumps_of_level_, cells_at_jumps(part),
                      {ghosts_of(part, pool, std::min(width, ghost_width_)),
                       part.context.parameters, part.tables.jumps.data(), part.context.level,
                       blend(neighbours.coarser), blend(neighbours.finer)});
}

/// A level reads the restricted copies of its own patches, and of those on the next finer level.
void GhostFill::restrict_patches(const Part& part, const GhostTarget& target,
                                 const Blend& finer) const {
  const std::vector<Restriction>& all = part.on_host.restrictions;
  const auto first_of = [&](int level) {
    return std::ranges::lower_bound(all, level, {}, &Restriction::level) - all.begin();
  };
  const bool has_all = part.context.level == every_level;
  const int level = has_all ? max_level : part.context.level;
  const Index first = has_all ? 0 : first_of(level);
  part.queue().launch(
      restrict_, first_of(level + 2) - first,
      {target.clock, part.tables.restrictions.data() + first, {target.pool}, level, finer});
}

void GhostFill::fill_boundary(const Part& part, const GhostRequest& request) const {
  if (request.pool == marks_pool) return;
  part.queue().launch(fill_boundary_,
                      std::ssize(part.tables.slabs) * ghost_width_ * part.domain().face_cells(),
                      boundary_arguments(part, request));
}

void GhostFill::fill_strips(const Part& part, const GhostRequest& request) const {
  if (request.pool == marks_pool) return;
  const Domain& domain = part.domain();
  part.queue().launch(fill_strips_,
                      std::ssize(part.tables.strips) * strip_depth_ * strip_depth_ *
                          domain.face_cells() / domain.patch,
                      boundary_arguments(part, request));
}

void GhostFill::refill(const Part& part, Pool pool, double time) const {
  if (!varies_) return;
  fill_boundary(part, {pool, ghost_width_, time});
  fill_strips(part, {pool, ghost_width_, time});
}

}  // namespace hugoniot
