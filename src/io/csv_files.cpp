#include "io/csv_files.hpp"

#include <algorithm>

#include "base/agreement.hpp"
#include "base/mpi.hpp"
#include "mesh/forest/location.hpp"

namespace hugoniot {
namespace {

/// Of one cell of gathered samples.
std::vector<double> gathered_values(const Samples& samples, Index cell, std::size_t variables) {
  std::vector<double> values(variables);
  for (int column = 0; double& value : values) value = samples.of(column++)[cell];
  return values;
}

}  // namespace

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot) {
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  snapshot.gather(
      line.points, [&](Index i) { return mesh_point_at(snapshot.mesh(), point_on(line, i)); },
      variables,
      [&](Index first, const Samples& samples) {
        std::vector<double> rows;
        for (Index i = 0; i < samples.count; ++i) {
          std::ranges::copy(gathered_values(samples, i, variables.size()),
                            std::back_inserter(rows));
        }
        write_line_rows(folder, spec, line, first, rows);
      });
}

ProbeRecorder::ProbeRecorder(const Workspace& workspace, const RunFolder& folder,
                             const Snapshot& start, Index steps)
    : workspace_(workspace),
      variables_(workspace.spec().equation.variables.evolving()),
      kernel_(workspace.kernel<RecordArguments>("record")),
      cells_(workspace.device(), workspace.spec().output.probes.size()),
      shifts_(workspace.device()),
      row_length_(1 + cells_.size() * workspace.spec().equation.variables.cell_columns()),
      rows_(std::max(
          std::min<Index>(
              workspace.spec().compute.staging_bytes() / Index{sizeof(double)} / row_length_, 1024),
          workspace.executor().steps_at_once())),
      ring_(workspace.device(), rows_ * row_length_),
      collected_(steps) {
  locate();
  const Output& output = workspace.spec().output;
  start.gather(
      cells_.size(), [this](Index probe) { return spot_of(probe); }, variables_,
      [&](Index first, const Samples& samples) {
        for (Index i = 0; i < samples.count; ++i) {
          ProbeFile& file =
              files_.emplace_back(folder.claim(file_names::probe(output.probes[first + i])),
                                  names_of(variables_), output.probe_every, start.time());
          file.add(start.time(), gathered_values(samples, i, variables_.size()));
          file.flush();
        }
      });
}

MeshPoint ProbeRecorder::spot_of(Index probe) const {
  return mesh_point_at(workspace_.mesh(), workspace_.spec().output.probes[probe].at);
}

void ProbeRecorder::locate() {
  positions_.resize(cells_.size());
  std::vector<Point<3>> shifts(cells_.size());
  for (Index probe = 0; probe < cells_.size(); ++probe) {
    const MeshPoint spot = spot_of(probe);
    const FoundCell found = find_cell(workspace_.mesh(), spot.finest_cell);
    positions_[probe] = found.position;
    shifts[probe] = shift_on_level(workspace_.mesh(), spot, found.level);
  }
  if (workspace_.spec().domain.nodes > 1) shifts_.assign(workspace_.queue(), shifts);
  cells_.assign(workspace_.queue(), workspace_.executor().as_listed(positions_));
}

void ProbeRecorder::record(const CellPools& pools) {
  const Index count = cells_.size();
  workspace_.queue().launch(
      kernel_, count,
      {{workspace_.context(), pools, cells_.data(), count, ring_.data(), shifts_.data()}, rows_});
}

void ProbeRecorder::collect(Index steps) {
  while (collected_ < steps) {
    const Index first = collected_ % rows_;
    const Index count = std::min(steps - collected_, rows_ - first);
    std::vector<double> rows =
        ring_.download(workspace_.queue(), first * row_length_, count * row_length_);
    // All ranks but a probe's owner have zeros for it, and this keeps every bit of the owner's.
    MPI_Reduce(mpi::is_root() ? MPI_IN_PLACE : rows.data(), rows.data(),
               static_cast<int>(rows.size()), MPI_UINT64_T, MPI_BOR, 0, mpi::world());
    mpi::on_root([&] { append(rows); });
    collected_ += count;
  }
}

void ProbeRecorder::append(const std::vector<double>& rows) {
  std::vector<double> values(variables_.size());
  for (auto start = rows.begin(); start != rows.end(); start += row_length_) {
    const Samples samples{cells_.size(), {start + 1, start + row_length_}};
    for (Index probe = 0; probe < cells_.size(); ++probe) {
      std::ranges::transform(variables_, values.begin(), [&](const NamedVariable& variable) {
        return samples.of(variable.column)[probe];
      });
      files_[probe].add(*start, values);
    }
  }
  for (ProbeFile& file : files_) file.flush();
}

}  // namespace hugoniot
