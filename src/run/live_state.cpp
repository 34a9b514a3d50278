#include "run/live_state.hpp"

#include "base/error.hpp"
#include "case/metric_tables.hpp"
#include "kernels/numerics/gauss.hpp"
#include "stepping/patch_copies.hpp"

namespace hugoniot {

LiveState::LiveState(Solver& solver, Keepers& last, const Request& request)
    : solver_(solver),
      last_(last),
      unknowns_{state_after(solver.loop.steps()), request.writes},
      fields_{fields_pool, request.writes && solver.keeps_fields()} {
  const Workspace& workspace = solver.workspace;
  const std::optional<DlpackDevice> own = solver.device->dlpack_device();
  const bool is_in_place = own && (own->type == DlpackDevice::cpu || !request.on_host) &&
                           workspace.spec().compute.mantissa_bits == full_mantissa &&
                           workspace.executor().whole_pool(unknowns_.pool) != nullptr;
  if (is_in_place) {
    device_ = *own;
  } else {
    const Index patches = std::ssize(mesh().patches());
    records_ = std::make_shared<std::vector<char>>(patches * mesh().unpacked_record_bytes());
    load_patches(workspace, unknowns_.pool, 0, patches, records_->data());
  }
  workspace.queue().finish();
}

LiveState::~LiveState() {
  for (const Loan* loan : {&unknowns_, &fields_}) {
    if (loan->keeper.use_count() <= 1) continue;
    solver_.workspace.executor().swap_pool(loan->pool, loan->keeper->memory);
  }
}

LiveArray LiveState::fields() {
  // The libraries for a GPU know no read-only arrays.
  if (unknowns_.is_writable && !fields_.is_writable && device_.type != DlpackDevice::cpu) {
    fail<InputError>(
        "on an adaptive mesh or with a moving sea floor, the fields follow the case and cannot be "
        "edited; run.read() shows them");
  }
  return lend(fields_, spec().equation.variables.fields);
}

LiveArray LiveState::lend(Loan& loan, const std::vector<Component>& components) {
  const Index cells = mesh().domain().patch_cells();
  LiveArray array{{}, std::ssize(components), std::ssize(components) * cells, loan.is_writable};
  loan.was_lent = true;
  if (is_copy()) {
    const Index before = loan.pool == fields_pool ? mesh().stencil().format.unknowns : 0;
    array.data = {records_, records_->data() + before * cells * real_bytes()};
    array.patch_stride = mesh().unpacked_record_bytes() / real_bytes();
  } else {
    if (!loan.keeper) loan.keeper = std::make_shared<Keeper>(solver_.device);
    array.data = {loan.keeper, solver_.workspace.executor().whole_pool(loan.pool)};
  }
  return array;
}

bool LiveState::move_if_in_use(Loan& loan, std::shared_ptr<Keeper>& last) {
  const std::shared_ptr<Keeper> before = std::exchange(last, nullptr);
  if (loan.keeper.use_count() <= 1) return false;
  const Workspace& workspace = solver_.workspace;
  Buffer& other = loan.keeper->memory;
  if (before.use_count() == 1) std::swap(before->memory, other);
  const Index bytes = workspace.arrays().bytes(loan.pool, mesh().pool_size());
  other.fit(bytes);
  workspace.queue().copy(other.data(), workspace.executor().whole_pool(loan.pool), bytes);
  workspace.queue().finish();
  workspace.executor().swap_pool(loan.pool, other);
  last = std::move(loan.keeper);
  return true;
}

bool LiveState::take_back() {
  solver_.device->await_libraries();
  const bool has_moved = move_if_in_use(unknowns_, last_[0]);
  if (move_if_in_use(fields_, last_[1]) || has_moved) solver_.loop.prepare_steps();
  if (!unknowns_.is_writable) return false;
  if (is_copy()) {
    store_patches(solver_.workspace, unknowns_.pool, 0, std::ssize(mesh().patches()),
                  records_->data());
  }
  solver_.has_edited_fields |= fields_.is_writable && fields_.was_lent;
  return true;
}

PatchAxis patches_along(const Mesh& mesh, int axis) {
  const Domain& domain = mesh.domain();
  const Grid& grid = mesh.grid();
  const GaussRule rule(domain.nodes);
  const double unit = domain.nodes * (axis == 0 ? domain.cell_volume() : 1);
  PatchAxis found;
  for (const Patch& patch : mesh.patches()) {
    for (int i = 0; i < domain.patch; ++i) {
      Coordinates cell{};
      cell[axis] = patch.first_cell[axis] + i;
      const CellMetric metric(grid, patch.level, cell, {domain.chart});
      const double width = std::ldexp(grid.spacing[axis], -patch.level);
      const int node = i % domain.nodes;
      const double factor =
          domain.chart.varies_along(axis) ? metric.entry(axis, metric::volume) : 1;
      found.indices.push_back(cell[axis]);
      found.centres.push_back(metric.centre(grid, axis) + width * rule.shift(node));
      found.sizes.push_back(std::ldexp(unit, -patch.level) * factor * rule.weight[node]);
    }
  }
  return found;
}

}  // namespace hugoniot
