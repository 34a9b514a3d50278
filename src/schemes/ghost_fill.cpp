#include "schemes/ghost_fill.hpp"

namespace hugoniot {

GhostFill::GhostFill(const Workspace& workspace)
    : workspace_(workspace),
      pack_(workspace.problem().kernel<LayerArguments>("pack")),
      unpack_(workspace.problem().kernel<LayerArguments>("unpack")),
      fill_jumps_(workspace.levels_kernel<JumpArguments>("fill_jumps")),
      fill_boundary_(workspace.problem().kernel<BoundaryArguments>("fill_boundary")),
      fill_strips_(workspace.problem().kernel_if<BoundaryArguments>(
          workspace.mesh().stencil().needs_diagonals, "fill_strips")) {}

void GhostFill::fill(void* pool, int width, double time, const Messenger::Work& enclave) const {
  fill_inside({workspace_.context().clock, pool, false, width}, enclave);
  const DeviceTables& tables = workspace_.tables();
  const Domain& domain = workspace_.spec().domain;
  const BoundaryArguments arguments{workspace_.context(),
                                    tables.slabs.data(),
                                    tables.strips.data(),
                                    tables.diagonals.data(),
                                    pool,
                                    time};
  Queue& queue = workspace_.queue();
  queue.launch(fill_boundary_, tables.slabs.size() * workspace_.mesh().slab_shape().cells(),
               arguments);
  queue.launch(fill_strips_, tables.strips.size() * domain.face_cells() / domain.patch, arguments);
}

void GhostFill::fill_marks(void* marks) const {
  fill_inside({workspace_.context().clock, marks, true, 1}, {});
}

void GhostFill::fill_inside(const GhostTarget& target, const Messenger::Work& enclave) const {
  const Domain& domain = workspace_.spec().domain;
  const Index face_cells = domain.face_cells();
  const Route& route = workspace_.mesh().tables().halos[target.width - 1].route;
  const DeviceTables& tables = workspace_.tables();
  const auto& [sent, received] = tables.halos[target.width - 1];
  Queue& queue = workspace_.queue();
  Messenger& messenger = workspace_.messenger();
  queue.launch(pack_, sent.size() * face_cells, {target, sent.data(), messenger.prepare(route)});
  void* messages = messenger.exchange(route, enclave);
  queue.launch(unpack_, received.size() * face_cells, {target, received.data(), messages});
  queue.launch(fill_jumps_, tables.jumps.size() * (face_cells >> (domain.dim - 1)),
               {target, workspace_.context().parameters, tables.jumps.data()});
}

}  // namespace hugoniot
