#include "schemes/initial_state.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/exact_sum.hpp"

namespace hugoniot {
namespace {

double integrate_shape(const Workspace& workspace, int addition) {
  const auto kernel = workspace.problem().kernel<ShapeSumArguments>("sum_shape");
  ExactSum sum;
  ExactSum sizes;
  workspace.for_patch_results<ShapeSum>(
      {}, 1,
      [&](const Part& part, const Context& context, Index patches, ShapeSum* sums) {
        part.queue().launch(kernel, patches, {context, addition, sums});
      },
      [&](const std::vector<ShapeSum>& sums) {
        for (const ShapeSum& part : sums) {
          sum.add(part.values.value);
          sum.add(part.values.error);
          sizes.add(part.sizes);
        }
      });
  sum.merge_ranks();
  sizes.merge_ranks();
  if (std::abs(sum.value()) < 1e-6 * sizes.value()) {
    fail<InputError>(
        "{}: its positive and negative parts cancel, so no multiple of it has that total",
        workspace.spec().additions[addition].shape_origin);
  }
  return sum.value() * workspace.spec().domain.cell_volume();
}

/// Those of elements, which other kernels then take from that pool.
void prepare_fields(const Workspace& workspace, const Part& part, Pool pool) {
  const Case& spec = workspace.spec();
  if (!spec.scheme.has_elements() || spec.equation.fields.empty()) return;
  part.queue().launch(workspace.problem().kernel<StateArguments>("fill_fields"),
                      part.patch_count() * spec.domain.patch_elements(),
                      {part.context, part.pools[pool]});
}

}  // namespace

std::vector<int> draft_initial_state(const Workspace& workspace, Pool pool) {
  std::vector<double> amplitudes;
  std::vector<int> missed;
  for (const Addition& addition : workspace.spec().additions) {
    const auto index = static_cast<int>(amplitudes.size());
    const double integral = integrate_shape(workspace, index);
    if (!std::isfinite(integral)) {
      fail<InputError>("{}: is not finite in every cell", addition.shape_origin);
    }
    const bool hits = integral != 0 && std::isfinite(addition.total / integral);
    amplitudes.push_back(hits ? addition.total / integral : 0);
    if (!hits) missed.push_back(index);
  }
  Queue& queue = workspace.queue();
  const DeviceArray<double> on_device(workspace.device(), queue, amplitudes);
  const auto kernel = workspace.problem().kernel<InitialArguments>("initialise");
  workspace.residency().visit({.writes = {pool}}, [&](const Part& part) {
    prepare_fields(workspace, part, pool);
    part.queue().launch(kernel, part.cell_count(),
                        {part.context, part.pools[pool], on_device.data()});
  });
  queue.finish();
  return missed;
}

void renew_fields(const Workspace& workspace, Pool pool) {
  if (workspace.spec().equation.fields.empty()) return;
  const auto kernel = workspace.problem().kernel<StateArguments>("renew_fields");
  workspace.residency().visit({.reads = {pool}, .writes = {pool}}, [&](const Part& part) {
    prepare_fields(workspace, part, other_state(pool));
    part.queue().launch(kernel, part.cell_count(),
                        {part.context, part.pools[pool], part.pools[other_state(pool)]});
  });
}

void fill_initial_state(const Workspace& workspace, Pool pool) {
  const std::vector<int> missed = draft_initial_state(workspace, pool);
  if (missed.empty()) return;
  fail<InputError>("{}: hits no cell: it is zero at every cell centre; widen it, or use more cells",
                   workspace.spec().additions[missed[0]].shape_origin);
}

}  // namespace hugoniot
