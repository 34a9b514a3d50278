#include "stepping/initial_state.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/exact_sum.hpp"
#include "device/host/host.hpp"
#include "device/host/parallel_for.hpp"
#include "device/placement.hpp"
#include "stepping/patch_copies.hpp"
#include "subgrid/cut_cells.hpp"

namespace hugoniot {
namespace {

/// Calls `launch` with the cut cells of one part. Uploading all might exceed the device's memory.
void with_cuts(const Workspace& workspace, const Part& part, const CutList& all,
               const auto& launch) {
  if (all.empty()) {
    launch(Cuts{});
    return;
  }
  const CutTable table(workspace.device(), part.queue(),
                       all.within(part.on_host.patches, workspace.spec().domain.patch));
  launch(table.view());
  part.queue().finish();
}

double integrate_shape(const Workspace& workspace, int addition, const CutList& all) {
  const auto kernel = workspace.kernel<ShapeSumArguments>("sum_shape");
  ExactSum sum;
  ExactSum sizes;
  workspace.for_patch_results<ShapeSum>(
      {}, 1,
      [&](const Part& part, const Context& context, Index patches, ShapeSum* sums) {
        with_cuts(workspace, part, all, [&](const Cuts& cuts) {
          part.queue().launch(kernel, patches, {context, addition, sums, cuts});
        });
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

/// Prepares the fields if the method has a kernel for that. Later kernels read them from `state`.
void prepare_fields(const Workspace& workspace, Queue& queue, const Context& context, Index patches,
                    const StateArrays& state) {
  if (!workspace.has_kernel("fill_fields")) return;
  queue.launch(workspace.kernel<StateArguments>("fill_fields"),
               patches * workspace.spec().domain.patch_elements(), {context, state});
}

/// Renews a part's fields. The old ones are still needed, so prepared fields pass through a buffer.
void renew_fields_of(const Workspace& workspace, const Part& part, Pool pool, Renewal renewal) {
  const Index bytes = workspace.arrays().block_bytes(fields_pool);
  const bool prepares = workspace.has_kernel("fill_fields");
  const Index piece =
      prepares ? divide_up(part.spec().compute.staging_bytes(), bytes) : part.patch_count();
  const DeviceArray<char> buffer(workspace.device(), prepares ? piece * bytes : 0);
  for (Index first = 0; first < part.patch_count(); first += piece) {
    const Index count = std::min(piece, part.patch_count() - first);
    Context context = part.context;
    context.patches += first;
    StateArrays prepared = part.state(pool);
    prepared.fields = buffer.data() - first * bytes;
    prepare_fields(workspace, part.queue(), context, count, prepared);
    part.queue().launch(workspace.kernel<StateArguments>("renew_fields"),
                        count * part.domain().patch_cells(),
                        {context, part.state(pool), prepared, renewal});
  }
  if (prepares) part.queue().finish();
}

/// Applies `Case::computed_initial` to the records of some patches.
template <class Real>
void compute_records(const Workspace& workspace, std::span<const Patch> patches, int threads,
                     void* records) {
  const Case& spec = workspace.spec();
  const Mesh& mesh = workspace.mesh();
  const Index edge = spec.domain.patch;
  const Index cells = spec.domain.patch_cells();
  host::parallel_for(threads, std::ssize(patches), [&](Index number, int /*thread*/) {
    const Patch& patch = patches[number];
    Real* record = static_cast<Real*>(records) + number * mesh.record_bytes() / Index{sizeof(Real)};
    std::vector<double> unknowns(spec.equation.variables.unknown_count());
    for (Index cell = 0; cell < cells; ++cell) {
      Position x{};
      for (Index axis = 0, rest = cell; axis < spec.domain.dim; ++axis, rest /= edge) {
        x[axis] = mesh.grid().cell_centre(static_cast<int>(axis),
                                          patch.first_cell[axis] + static_cast<int>(rest % edge),
                                          patch.level);
      }
      for (Index k = 0; double& value : unknowns) value = record[k++ * cells + cell];
      spec.computed_initial(x, unknowns);
      for (Index k = 0; const double value : unknowns) {
        record[k++ * cells + cell] = static_cast<Real>(value);
      }
    }
  });
}

}  // namespace

void compute_initial_state(const Workspace& workspace, Pool pool) {
  if (!workspace.spec().computed_initial) return;
  const std::span<const Patch> patches = workspace.mesh().patches();
  const int threads = host::threads_for(placement_of(workspace.spec().compute));
  constexpr Index piece_bytes = 64 << 20;
  const Index piece = divide_up(piece_bytes, workspace.mesh().record_bytes());
  std::vector<char> records(std::min<Index>(piece, std::ssize(patches)) *
                            workspace.mesh().record_bytes());
  const auto compute =
      workspace.spec().compute.real_bytes() == 4 ? compute_records<float> : compute_records<double>;
  for (Index first = 0; first < std::ssize(patches); first += piece) {
    const Index count = std::min(piece, std::ssize(patches) - first);
    load_patches(workspace, pool, first, count, records.data());
    compute(workspace, patches.subspan(first, count), threads, records.data());
    store_patches(workspace, pool, first, count, records.data());
  }
}

std::vector<int> draft_initial_state(const Workspace& workspace, Pool pool) {
  Queue& queue = workspace.queue();
  const CutList all = find_cut_cells(workspace.spec(), workspace.mesh());
  std::vector<double> amplitudes;
  std::vector<int> missed;
  for (const Addition& addition : workspace.spec().additions) {
    const auto index = static_cast<int>(amplitudes.size());
    const double integral = integrate_shape(workspace, index, all);
    if (!std::isfinite(integral)) {
      fail<InputError>("{}: is not finite in every cell", addition.shape_origin);
    }
    const bool hits = integral != 0 && std::isfinite(addition.total / integral);
    amplitudes.push_back(hits ? addition.total / integral : 0);
    if (!hits) missed.push_back(index);
  }
  const DeviceArray<double> on_device(workspace.device(), queue, amplitudes);
  const auto kernel = workspace.kernel<InitialArguments>("initialise");
  workspace.executor().visit({.writes = PoolSet::whole(pool)}, [&](const Part& part) {
    prepare_fields(workspace, part.queue(), part.context, part.patch_count(), part.state(pool));
    with_cuts(workspace, part, all, [&](const Cuts& cuts) {
      part.queue().launch(kernel, part.cell_count(),
                          {part.context, part.pools.whole(pool), on_device.data(), cuts});
    });
  });
  queue.finish();
  return missed;
}

void renew_fields(const Workspace& workspace, Pool pool, Renewal renewal) {
  if (workspace.spec().equation.fields.empty()) return;
  workspace.executor().visit(
      {.reads = {pool, fields_pool}, .writes = {pool, fields_pool}},
      [&](const Part& part) { renew_fields_of(workspace, part, pool, renewal); });
}

void fill_initial_state(const Workspace& workspace, Pool pool) {
  const std::vector<int> missed = draft_initial_state(workspace, pool);
  if (missed.empty()) return compute_initial_state(workspace, pool);
  fail<InputError>("{}: hits no cell: it is zero throughout the domain; move it or widen it",
                   workspace.spec().additions[missed[0]].shape_origin);
}

}  // namespace hugoniot
