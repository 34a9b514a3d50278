#include "run/solver.hpp"

#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "run/placement.hpp"
#include "schemes/initial_state.hpp"

namespace hugoniot {
namespace {

Mesh first_mesh(const Case& spec, const Checkpoint* checkpoint, const MemoryBudget& budget) {
  const bool restarts = checkpoint != nullptr;
  Mesh mesh(spec.domain, stencil_of(spec),
            restarts ? checkpoint->read_forest(spec.domain) : Forest::uniform(spec.domain));
  budget.require(mesh.size(), restarts ? "the mesh in " + checkpoint->path().string()
                                       : spec.domain.cells_origin + ": the case");
  return mesh;
}

Workspace make_workspace(const Case& spec, Device& device, Mesh mesh, double& compile_seconds) {
  const Stopwatch watch;
  const Binaries binaries = build_kernels(spec, device.compiler());
  compile_seconds += watch.seconds();
  return {spec, device, binaries, std::move(mesh)};
}

}  // namespace

Solver::Solver(const Case& spec, const Checkpoint* checkpoint, double& compile_seconds)
    : device(open_device_for(spec.compute)),
      budget(spec, *device),
      workspace(
          make_workspace(spec, *device, first_mesh(spec, checkpoint, budget), compile_seconds)),
      scheme(workspace),
      loop(workspace, scheme) {
  if (spec.refinement) adaptive.emplace(*spec.refinement, budget, workspace, scheme, loop);
  if (checkpoint != nullptr) {
    const History& history = checkpoint->header().history;
    checkpoint->read_state(workspace, scheme.state(history.clock.steps));
    renew_fields(workspace, scheme.state(history.clock.steps));
    loop.resume(history.clock, history.repairs);
  } else {
    if (adaptive) adaptive->refine_initial_mesh();
    fill_initial_state(workspace, scheme.state(0));
    loop.start();
  }
  first_bytes_ = budget.device_bytes(workspace.mesh().size());
}

Index Solver::peak_bytes() const {
  const double own = std::max(first_bytes_, adaptive ? adaptive->peak_bytes() : 0);
  return static_cast<Index>(mpi::reduced(own, MPI_MAX));
}

}  // namespace hugoniot
