#include "io/csv_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

std::string heading(Names columns, const Case& spec) {
  for (const std::string& name : spec.equation.variables.shown_names()) columns.push_back(name);
  return join(columns, ",") + "\n";
}

/// Each number is the shortest text that reads back as the same double.
std::string row(std::span<const double> leading, const std::vector<NamedVariable>& variables,
                const Samples& samples, Index cell) {
  std::vector<double> values(leading.begin(), leading.end());
  for (const NamedVariable& variable : variables) values.push_back(samples.of(variable.slot)[cell]);
  return fmt::format("{}\n", fmt::join(values, ","));
}

/// With the slots that they have in gathered samples.
std::vector<NamedVariable> as_gathered(std::vector<NamedVariable> variables) {
  for (int slot = 0; NamedVariable & variable : variables) variable.slot = slot++;
  return variables;
}

Position point_on(const Line& line, Index i) {
  Position point{};
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = line.from[axis] +
                  (line.to[axis] - line.from[axis]) * (static_cast<double>(i) + 0.5) / line.points;
  }
  return point;
}

/// Cuts a probe's file before its first row that is incomplete or not before the time. Returns
/// whether that row is of this very time.
bool cut_at(const std::filesystem::path& file, double time) {
  std::ifstream lines(file, std::ios::binary);
  std::uintmax_t kept = 0;
  double found = -1;
  for (std::string line; std::getline(lines, line) && !lines.eof(); kept += line.size() + 1) {
    std::from_chars(line.data(), line.data() + line.size(), found);
    if (found >= time) break;
  }
  std::filesystem::resize_file(file, kept);
  return found == time;
}

void start_probe_file(const std::filesystem::path& file, const Case& spec, double time) {
  const bool exists = std::filesystem::exists(file);
  if (exists && !cut_at(file, time)) {
    warn(fmt::format("{} does not reach t = {:.8g}, so it will have a gap", file.string(), time));
  }
  if (!exists || std::filesystem::is_empty(file)) write_file(file, heading({"t"}, spec));
}

}  // namespace

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot) {
  const int dim = spec.domain.dim;
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  const std::vector<NamedVariable> columns = as_gathered(variables);
  std::filesystem::path file;
  snapshot.gather(
      line.points, [&](Index i) { return snapshot.mesh().finest_cell_at(point_on(line, i)); },
      variables,
      [&](Index first, const Samples& samples) {
        if (first == 0) {
          file = folder.claim(file_names::line(line));
          write_file(file, heading({axis_names.begin(), axis_names.begin() + dim}, spec));
        }
        std::string text;
        for (Index i = 0; i < samples.count; ++i) {
          const Position point = point_on(line, first + i);
          text += row(std::span(point).first(dim), columns, samples, i);
        }
        append_to_file(file, text);
      });
}

ProbeRecorder::ProbeRecorder(const Workspace& workspace, const RunFolder& folder,
                             const Snapshot& start, Index steps)
    : workspace_(workspace),
      variables_(workspace.spec().equation.variables.shown()),
      kernel_(workspace.problem().kernel<RecordArguments>("record")),
      cells_(workspace.device(), workspace.spec().output.probes.size()),
      row_length_(1 + cells_.size() * workspace.spec().equation.variables.slots()),
      rows_(std::clamp<Index>(Workspace::staging_bytes / Index{sizeof(double)} / row_length_, 1,
                              1024)),
      ring_(workspace.device(), rows_ * row_length_),
      collected_(steps) {
  locate();
  const Case& spec = workspace.spec();
  start.gather(
      cells_.size(), [this](Index probe) { return cell_of(probe); }, variables_,
      [&](Index first, const Samples& samples) {
        for (Index i = 0; i < samples.count; ++i) {
          files_.push_back(folder.claim(file_names::probe(spec.output.probes[first + i])));
          start_probe_file(files_.back(), spec, start.time());
          append_to_file(files_.back(),
                         row(std::array{start.time()}, as_gathered(variables_), samples, i));
        }
      });
}

CellCoordinates ProbeRecorder::cell_of(Index probe) const {
  return workspace_.mesh().finest_cell_at(workspace_.spec().output.probes[probe].at);
}

void ProbeRecorder::locate() {
  std::vector<Index> positions(cells_.size());
  for (Index probe = 0; probe < cells_.size(); ++probe) {
    positions[probe] = workspace_.mesh().find(cell_of(probe)).position;
  }
  cells_.assign(workspace_.queue(), positions);
}

void ProbeRecorder::record(const void* pool) {
  const Index count = cells_.size();
  workspace_.queue().launch(
      kernel_, count, {{workspace_.context(), pool, cells_.data(), count, ring_.data()}, rows_});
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

void ProbeRecorder::append(const std::vector<double>& rows) const {
  Names texts(files_.size());
  for (auto start = rows.begin(); start != rows.end(); start += row_length_) {
    const Samples samples{cells_.size(), {start + 1, start + row_length_}};
    for (Index probe = 0; probe < cells_.size(); ++probe) {
      texts[probe] += row({start, 1}, variables_, samples, probe);
    }
  }
  for (std::size_t probe = 0; probe < files_.size(); ++probe) {
    append_to_file(files_[probe], texts[probe]);
  }
}

}  // namespace hugoniot
