#include "stepping/padded_sampler.hpp"

#include <cstring>

#include "base/exact_sum.hpp"
#include "base/mpi.hpp"
#include "case/sides.hpp"

namespace hugoniot {
namespace {

constexpr Index jet_reals = sizeof(Jet) / sizeof(double);

Index diagnostic_bytes(const Case& spec) {
  return std::ssize(spec.equation.diagnostics) * spec.domain.patch_cells() *
         spec.compute.real_bytes();
}

/// Moves a point behind a wall to its mirror image, and returns a bit for each axis of such a wall.
unsigned mirror(const Domain& domain, unsigned walls, Position& x) {
  unsigned axes = 0;
  for (int side = 0; side < 2 * domain.dim; ++side) {
    const int axis = side / 2;
    const double plane = domain.plane_of(side);
    if ((walls >> side & 1U) == 0 || outwards(side) * (x[axis] - plane) <= 0) continue;
    x[axis] = 2 * plane - x[axis];
    axes ^= 1U << axis;
  }
  return axes;
}

}  // namespace

PaddedSampler::PaddedSampler(const Workspace& workspace)
    : workspace_(workspace),
      state_size_(workspace.spec().equation.variables.state_size()),
      diagnostic_count_(std::ssize(workspace.spec().equation.diagnostics)),
      rows_(workspace.device()),
      points_(workspace.device()),
      jets_(workspace.device()),
      results_(workspace.device()),
      in_cells_(workspace.device()) {}

std::vector<Jet> PaddedSampler::jets_at(const Snapshot& state,
                                        const std::vector<Point<3>>& points) {
  const std::vector<double> reals = sample(state, points, Wanted::jets);
  std::vector<Jet> jets(reals.size() / jet_reals);
  std::ranges::copy(std::as_bytes(std::span(reals)),
                    std::as_writable_bytes(std::span(jets)).begin());
  return jets;
}

std::vector<double> PaddedSampler::diagnostics_at(const Snapshot& state,
                                                  const std::vector<Point<3>>& points) {
  return sample(state, points, Wanted::diagnostics);
}

std::optional<std::vector<PaddedSampler::Found>> PaddedSampler::locate(
    const std::vector<Point<3>>& points) const {
  const Mesh& mesh = workspace_.mesh();
  const Domain& domain = mesh.domain();
  const unsigned walls = side_kinds(workspace_.spec()).walls;
  std::vector<Found> own;
  for (std::size_t number = 0; number < points.size(); ++number) {
    Position x{points[number][0], points[number][1], points[number][2]};
    PointInPatch point{points[number], {}, mirror(domain, walls, x), 0};
    for (int axis = 0; axis < domain.dim; ++axis) {
      const bool is_inside = x[axis] >= domain.lower[axis] && x[axis] <= domain.upper[axis];
      if (!is_inside) return {};
    }
    const int patch = find_cell(mesh, finest_cell_at(mesh, x)).patch;
    if (patch == none) continue;
    const Patch& row = mesh.patches()[patch];
    for (int axis = 0; axis < domain.dim; ++axis) {
      point.within[axis] =
          std::ldexp((x[axis] - domain.lower[axis]) / domain.spacing(axis), row.level) -
          row.first_cell[axis] - 0.5;
    }
    own.push_back({patch, number, point});
  }
  std::ranges::stable_sort(own, {}, &Found::patch);
  return own;
}

std::vector<double> PaddedSampler::sample(const Snapshot& state,
                                          const std::vector<Point<3>>& points, Wanted wanted) {
  const std::optional<std::vector<Found>> own = locate(points);
  if (!own) return {};
  const Index width = wanted == Wanted::jets ? state_size_ * jet_reals : diagnostic_count_;
  std::vector<double> all(points.size() * width);
  workspace_.executor().visit({.reads_around = {state.pool()}}, [&](const Part& part) {
    std::vector<Patch> rows;
    std::vector<PointInPatch> listed;
    std::vector<std::size_t> numbers;
    for (const Patch& row : part.on_host.patches) {
      const auto inside = std::ranges::equal_range(*own, row.number, {}, &Found::patch);
      for (const Found& found : inside) {
        listed.emplace_back(found.point).row = static_cast<int>(rows.size());
        numbers.push_back(found.number);
      }
      if (!inside.empty()) rows.push_back(row);
    }
    if (rows.empty()) return;
    const std::vector<double> values = sample_part(part, state, rows, listed, wanted);
    // Adding to 0 turns -0 into 0 on one rank, as the sum over the ranks does on several.
    for (std::size_t n = 0; n < values.size(); ++n) {
      all[numbers[n / width] * width + n % width] += values[n];
    }
  });
  mpi::reduce(all, MPI_SUM);
  return all;
}

std::vector<double> PaddedSampler::sample_part(const Part& part, const Snapshot& state,
                                               const std::vector<Patch>& rows,
                                               const std::vector<PointInPatch>& points,
                                               Wanted wanted) {
  Queue& queue = part.queue();
  rows_.assign(queue, rows);
  points_.assign(queue, points);
  jets_.resize(points.size() * state_size_ * jet_reals);
  results_.resize(points.size() * diagnostic_count_);
  const auto use = [&](const Padded& padded, Index first_row, Index count) {
    const auto first_of = [&](Index row) {
      return std::ranges::lower_bound(points, row, {}, &PointInPatch::row) - points.begin();
    };
    const Index first = first_of(first_row);
    const Index size = first_of(first_row + count) - first;
    const PointArguments arguments{padded, static_cast<int>(first_row), points_.data() + first,
                                   reinterpret_cast<Jet*>(jets_.data()) + first * state_size_,
                                   results_.data() + first * diagnostic_count_};
    queue.launch(workspace_.kernel<PointArguments>("interpolate"), size * state_size_, arguments);
    if (wanted == Wanted::jets) return;
    queue.launch(workspace_.kernel<PointArguments>("diagnose_points"), size, arguments);
  };
  method_kernels<PaddedKernels>(part).pad(part, rows_.span(), {state.pool(), state.time()}, use);
  const DeviceArray<double>& found = wanted == Wanted::jets ? jets_ : results_;
  return found.download(queue, 0, found.size());
}

std::vector<double> PaddedSampler::integrate_squares(const Snapshot& state, int unknown,
                                                     double least) {
  const Case& spec = workspace_.spec();
  const Index of_patch = diagnostic_count_ * (spec.domain.dim > 2 ? spec.domain.patch : 1);
  std::vector<ExactSum> sums(diagnostic_count_);
  workspace_.executor().visit({.reads_around = {state.pool()}}, [&](const Part& part) {
    const auto& kernels = method_kernels<PaddedKernels>(part);
    in_cells_.reserve(kernels.batch() * diagnostic_bytes(spec));
    results_.resize(part.patch_count() * of_patch);
    kernels.pad(part, part.tables.rows, {state.pool(), state.time()},
                [&](const Padded& padded, Index first, Index count) {
                  const DiagnosisArguments found{padded, in_cells_.data()};
                  part.queue().launch(workspace_.kernel<DiagnosisArguments>("diagnose_cells"),
                                      count, found);
                  part.queue().launch(workspace_.kernel<SquareSumArguments>("sum_squares"),
                                      count * of_patch,
                                      {found, unknown, least, results_.data() + first * of_patch});
                });
    for (std::size_t n = 0;
         const double term : results_.download(part.queue(), 0, results_.size())) {
      sums[n++ % sums.size()].add(term);
    }
  });
  std::vector<double> integrals(sums.size());
  std::ranges::transform(sums, integrals.begin(), [&](const ExactSum& sum) {
    return sum.of_all_ranks() * spec.domain.cell_volume();
  });
  return integrals;
}

Buffer diagnose_cells(const Snapshot& state) {
  const Workspace& workspace = state.workspace();
  const Index bytes = diagnostic_bytes(workspace.spec());
  Buffer all(workspace.device());
  all.reserve(state.mesh().patches().size() * bytes);
  workspace.executor().visit({.reads_around = {state.pool()}}, [&](const Part& part) {
    method_kernels<PaddedKernels>(part).pad(
        part, part.tables.rows, {state.pool(), state.time()},
        [&](const Padded& padded, Index first, Index count) {
          part.queue().launch(workspace.kernel<DiagnosisArguments>("diagnose_cells"), count,
                              {padded, static_cast<char*>(all.data()) + first * bytes});
        });
  });
  return all;
}

}  // namespace hugoniot
