#include "stepping/snapshot.hpp"

#include <algorithm>
#include <set>

#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "mesh/forest/location.hpp"
#include "mesh/forest/numbering.hpp"
#include "solid/tabulate.hpp"
#include "stepping/padded_sampler.hpp"

namespace hugoniot {

Samples Snapshot::sample(Address position) const {
  Samples result;
  sample(
      1, [position](Index) { return SamplePoint{position}; }, Purpose::trouble,
      [&](Index, const Samples& samples) { result = samples; });
  return result;
}

Samples Snapshot::sample_ghost(Index number) const {
  const Index columns = workspace_.spec().equation.variables.cell_columns();
  const auto kernel = workspace_.kernel<SampleArguments>("sample");
  const DeviceArray<double> values(workspace_.device(), columns);
  workspace_.executor().visit({PoolSet::whole(pool_), {pool_}}, [&](const Part& part) {
    const std::vector<Patch>& rows = part.on_host.patches;
    const auto row = std::ranges::find(rows, slab_of_ghost(mesh(), number).patch, &Patch::number);
    if (row == rows.end()) return;
    const DeviceArray<Address> cell(workspace_.device(), part.queue(),
                                    {numbered_ghost(mesh(), number, *row).position});
    part.queue().launch(
        kernel, 1,
        {part.context, {part.pools.whole(pool_), nullptr}, cell.data(), 1, values.data()});
    part.queue().finish();
  });
  return {1, values.download(workspace_.queue(), 0, columns)};
}

void Snapshot::sample(Index count, const std::function<SamplePoint(Index)>& point,
                      const std::function<void(Index, const Samples&)>& receive) const {
  sample(count, point, Purpose::output, receive);
}

void Snapshot::sample(Index count, const std::function<SamplePoint(Index)>& point, Purpose purpose,
                      const std::function<void(Index, const Samples&)>& receive) const {
  const Variables& variables = workspace_.spec().equation.variables;
  const bool shifts = purpose == Purpose::output && mesh().domain().nodes > 1;
  const Index columns = purpose == Purpose::output ? variables.columns() : variables.cell_columns();
  const Index piece =
      std::min<Index>(count, workspace_.spec().compute.staging_bytes() / Index{sizeof(double)} /
                                 (columns + (shifts ? 4 : 1)));
  const auto kernel = workspace_.kernel<SampleArguments>("sample");
  const DeviceArray<Address> cells(workspace_.device(), piece);
  const DeviceArray<double> values(workspace_.device(), piece * columns);
  DeviceArray<Point<3>> on_device(workspace_.device());
  Queue& queue = workspace_.queue();
  Executor& residency = workspace_.executor();
  for (Index first = 0, size = 0; first < count; first += size) {
    std::vector<Address> positions;
    std::vector<Point<3>> ways;
    for (const SamplePoint& next : next_points(point, first, std::min(piece, count - first))) {
      positions.push_back(next.position);
      if (shifts) ways.push_back(next.shift);
    }
    size = std::ssize(positions);
    on_device.assign(queue, ways);
    const CellPools pools = residency.fetch(pool_, positions);
    queue.copy(cells.data(), residency.as_listed(std::move(positions)).data(),
               size * sizeof(Address));
    const SampleArguments arguments{workspace_.context(), pools,
                                    cells.data(),         size,
                                    values.data(),        shifts ? on_device.data() : nullptr};
    queue.launch(kernel, size, arguments);
    if (columns > variables.cell_columns()) add_diagnostics(arguments);
    receive(first, {size, values.download(queue, 0, size * columns)});
  }
}

/// Returns up to `most` points from `first` on. A value in an element needs all its nodes, so with
/// elements the list ends before its patches exceed what an executor has room to fetch.
std::vector<SamplePoint> Snapshot::next_points(const std::function<SamplePoint(Index)>& point,
                                               Index first, Index most) const {
  const Index most_patches =
      divide_up(workspace_.spec().compute.staging_bytes(), mesh().record_bytes());
  std::set<Index> patches;
  std::vector<SamplePoint> points;
  for (Index i = first; i < first + most; ++i) {
    const SamplePoint next = point(i);
    if (mesh().domain().nodes > 1) patches.insert(next.position.block);
    if (std::ssize(patches) > most_patches) break;
    points.push_back(next);
  }
  return points;
}

const void* Snapshot::stored_diagnostics() const {
  if (workspace_.spec().scheme.padding == 0 || !workspace_.spec().output.diagnostics) {
    return nullptr;
  }
  if (!diagnostics_) diagnostics_ = std::make_shared<const Buffer>(diagnose_cells(*this));
  return diagnostics_->data();
}

/// Samples the diagnostics. They need a resident state, whose one part has all patches.
void Snapshot::add_diagnostics(SampleArguments arguments) const {
  arguments.values += workspace_.spec().equation.variables.cell_columns() * arguments.count;
  arguments.diagnostics = stored_diagnostics();
  arguments.time = time_;
  workspace_.executor().visit({.reads_around = {pool_}}, [&](const Part& part) {
    arguments.context = part.context;
    part.queue().launch(workspace_.kernel<SampleArguments>("diagnose"), arguments.count, arguments);
  });
}

/// Returns a row for each point on this rank: its index from `first`, its variables and its level.
std::vector<double> Snapshot::own_rows(Index first, Index count, const SpotList& spot,
                                       const std::vector<NamedVariable>& variables) const {
  const std::size_t row_length = variables.size() + 2;
  std::vector<SamplePoint> points;
  std::vector<double> rows;
  for (Index i = 0; i < count; ++i) {
    MeshPoint wanted = spot(first + i);
    if (workspace_.spec().solid) {
      const auto of_fluid =
          solid::cell_of_fluid(workspace_.spec(), wanted.finest_cell, wanted.shift);
      if (!of_fluid) continue;
      wanted.finest_cell = *of_fluid;
    }
    const FoundCell found = find_cell(mesh(), wanted.finest_cell);
    if (found.position == no_address) continue;
    points.push_back({found.position, shift_on_level(mesh(), wanted, found.level)});
    rows.push_back(static_cast<double>(i));
    rows.insert(rows.end(), row_length - 1, found.level);
  }
  sample(
      std::ssize(points), [&](Index i) { return points[i]; },
      [&](Index start, const Samples& samples) {
        for (std::size_t n = 0; n < variables.size(); ++n) {
          const std::span<const double> values = samples.of(variables[n].column);
          for (Index i = 0; i < samples.count; ++i) {
            rows[(start + i) * row_length + 1 + n] = values[i];
          }
        }
      });
  return rows;
}

void Snapshot::gather(Index count, const SpotList& spot,
                      const std::vector<NamedVariable>& variables,
                      const std::function<void(Index, const Samples&)>& receive) const {
  const Index columns = std::ssize(variables) + 1;
  constexpr Index values_in_a_message = 1 << 18;
  const Index piece = values_in_a_message / columns;
  for (Index first = 0; first < count; first += piece) {
    const Index size = std::min(piece, count - first);
    const std::vector<double> rows = mpi::gather(own_rows(first, size, spot, variables));
    mpi::on_root([&] {
      Samples samples{size, std::vector<double>(size * columns, NAN)};
      for (auto row = rows.begin(); row != rows.end(); row += columns + 1) {
        for (Index column = 0; column < columns; ++column) {
          samples.values[column * size + static_cast<Index>(row[0])] = row[1 + column];
        }
      }
      receive(first, samples);
    });
  }
}

std::vector<double> Snapshot::history() const {
  const Case& spec = workspace_.spec();
  const auto kernel = workspace_.kernel<IntegralArguments>("integrate");
  std::vector<ExactSum> sums(spec.output.history.size());
  Access access{.reads = {pool_}};
  if (has_derivatives(values_of(spec.output.history))) access.reads_around.add(pool_);
  workspace_.for_patch_results<CompensatedSum>(
      access, std::ssize(sums),
      [&](const Part& part, const Context& context, Index patches, CompensatedSum* results) {
        part.queue().launch(kernel, patches, {context, part.state(pool_), time_, results});
      },
      [&](const std::vector<CompensatedSum>& results) {
        for (std::size_t n = 0; n < results.size(); ++n) {
          sums[n % sums.size()].add(results[n].value);
          sums[n % sums.size()].add(results[n].error);
        }
      });
  std::vector<double> integrals;
  for (ExactSum& sum : sums) {
    sum.merge_ranks();
    integrals.push_back(sum.value() * spec.domain.cell_volume());
  }
  return integrals;
}

std::vector<double> Snapshot::totals() const {
  return statistics(false).totals(workspace_.spec().equation.variables.unknown_count());
}

Statistics Snapshot::statistics(bool with_errors) const {
  const auto kernel = workspace_.kernel<TallyArguments>("tally");
  const int variables = workspace_.spec().equation.variables.columns();
  const void* diagnostics = stored_diagnostics();
  TallySums sums(variables);
  workspace_.for_patch_results<Tally>(
      {.reads = PoolSet::whole(pool_)}, variables,
      [&](const Part& part, const Context& context, Index patches, Tally* tallies) {
        part.queue().launch(
            kernel, patches,
            {context, part.pools.whole(pool_), time_, with_errors, tallies, diagnostics});
      },
      [&](const std::vector<Tally>& tallies) { sums.add(tallies); });
  const Domain& domain = workspace_.spec().domain;
  const std::optional<Solid>& solid = workspace_.spec().solid;
  return sums.of_all_ranks(domain.cell_volume(), solid ? solid->fluid_cells : domain.cell_count());
}

}  // namespace hugoniot
