#include "io/csv_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

std::string heading(Names columns, const std::vector<NamedVariable>& variables) {
  for (const NamedVariable& variable : variables) columns.push_back(variable.name);
  return join(columns, ",") + "\n";
}

/// Each number is the shortest text that reads back as the same double.
std::string row(std::span<const double> leading, std::span<const double> values) {
  return fmt::format("{},{}\n", fmt::join(leading, ","), fmt::join(values, ","));
}

/// Of one cell of gathered samples.
std::vector<double> gathered_values(const Samples& samples, Index cell, std::size_t variables) {
  std::vector<double> values(variables);
  for (int slot = 0; double& value : values) value = samples.of(slot++)[cell];
  return values;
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
/// the time of the last row that it has read.
double cut_at(const std::filesystem::path& file, double time) {
  std::ifstream lines(file, std::ios::binary);
  std::uintmax_t kept = 0;
  double found = -HUGE_VAL;
  for (std::string line; std::getline(lines, line) && !lines.eof(); kept += line.size() + 1) {
    std::from_chars(line.data(), line.data() + line.size(), found);
    if (found >= time) break;
  }
  std::filesystem::resize_file(file, kept);
  return found;
}

void start_probe_file(const std::filesystem::path& file, const Case& spec, double time) {
  const bool exists = std::filesystem::exists(file);
  const double every = spec.output.probe_every.value_or(0);
  if (exists && cut_at(file, time - Clock::output_rounding * every) < time - every) {
    warn(fmt::format("{} does not reach t = {:.8g}, so it will have a gap", file.string(), time));
  }
  if (!exists || std::filesystem::is_empty(file)) {
    write_file(file, heading({"t"}, spec.equation.variables.evolving()));
  }
}

}  // namespace

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot) {
  const int dim = spec.domain.dim;
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  std::filesystem::path file;
  snapshot.gather(
      line.points, [&](Index i) { return snapshot.mesh().spot_at(point_on(line, i)); }, variables,
      [&](Index first, const Samples& samples) {
        if (first == 0) {
          file = folder.claim(file_names::line(line));
          write_file(file, heading({axis_names.begin(), axis_names.begin() + dim}, variables));
        }
        std::string text;
        for (Index i = 0; i < samples.count; ++i) {
          const Position point = point_on(line, first + i);
          text += row(std::span(point).first(dim), gathered_values(samples, i, variables.size()));
        }
        append_to_file(file, text);
      });
}

ProbeRecorder::ProbeRecorder(const Workspace& workspace, const RunFolder& folder,
                             const Snapshot& start, Index steps)
    : workspace_(workspace),
      variables_(workspace.spec().equation.variables.evolving()),
      kernel_(workspace.problem().kernel<RecordArguments>("record")),
      cells_(workspace.device(), workspace.spec().output.probes.size()),
      shifts_(workspace.device()),
      row_length_(1 + cells_.size() * workspace.spec().equation.variables.slots()),
      rows_(std::max(
          std::min<Index>(
              workspace.spec().compute.staging_bytes() / Index{sizeof(double)} / row_length_, 1024),
          workspace.residency().steps_at_once())),
      ring_(workspace.device(), rows_ * row_length_),
      collected_(steps) {
  locate();
  const Case& spec = workspace.spec();
  Reading first_reading{start.time(), {}};
  start.gather(
      cells_.size(), [this](Index probe) { return spot_of(probe); }, variables_,
      [&](Index first, const Samples& samples) {
        for (Index i = 0; i < samples.count; ++i) {
          files_.push_back(folder.claim(file_names::probe(spec.output.probes[first + i])));
          start_probe_file(files_.back(), spec, start.time());
          first_reading.values.push_back(gathered_values(samples, i, variables_.size()));
        }
      });
  if (const auto every = spec.output.probe_every) {
    next_row_ = static_cast<Index>(std::ceil(start.time() / *every - Clock::output_rounding));
  }
  mpi::on_root([&] { append({first_reading}); });
}

Mesh::Spot ProbeRecorder::spot_of(Index probe) const {
  return workspace_.mesh().spot_at(workspace_.spec().output.probes[probe].at);
}

void ProbeRecorder::locate() {
  positions_.resize(cells_.size());
  std::vector<Point<3>> shifts(cells_.size());
  for (Index probe = 0; probe < cells_.size(); ++probe) {
    const Mesh::Spot spot = spot_of(probe);
    const Mesh::Found found = workspace_.mesh().find(spot.finest_cell);
    positions_[probe] = found.position;
    shifts[probe] = workspace_.mesh().shift_on_level(spot, found.level);
  }
  if (workspace_.spec().scheme.has_elements()) shifts_.assign(workspace_.queue(), shifts);
  cells_.assign(workspace_.queue(), workspace_.residency().as_listed(positions_));
}

void ProbeRecorder::record(Pool pool) { record(workspace_.residency().fetch(pool, positions_)); }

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
    mpi::on_root([&] { append(readings_in(rows)); });
    collected_ += count;
  }
}

std::vector<ProbeRecorder::Reading> ProbeRecorder::readings_in(
    const std::vector<double>& rows) const {
  std::vector<Reading> readings;
  for (auto start = rows.begin(); start != rows.end(); start += row_length_) {
    const Samples samples{cells_.size(), {start + 1, start + row_length_}};
    Reading& reading = readings.emplace_back(Reading{*start, {}});
    for (Index probe = 0; probe < cells_.size(); ++probe) {
      std::vector<double>& values = reading.values.emplace_back();
      for (const NamedVariable& variable : variables_) {
        values.push_back(samples.of(variable.slot)[probe]);
      }
    }
  }
  return readings;
}

/// The rows that are due up to a step's reading, linear between it and the one before.
std::vector<ProbeRecorder::Reading> ProbeRecorder::rows_up_to(const Reading& now) {
  const auto every = workspace_.spec().output.probe_every;
  if (!every) return {now};
  std::vector<Reading> rows;
  const double rounding = Clock::output_rounding * *every;
  for (; static_cast<double>(next_row_) * *every <= now.time + rounding; ++next_row_) {
    Reading& due = rows.emplace_back(Reading{static_cast<double>(next_row_) * *every, now.values});
    if (due.time >= now.time - rounding || previous_.values.empty()) continue;
    const double share = (due.time - previous_.time) / (now.time - previous_.time);
    for (std::size_t probe = 0; probe < due.values.size(); ++probe) {
      std::ranges::transform(previous_.values[probe], now.values[probe], due.values[probe].begin(),
                             [share](double a, double b) { return std::lerp(a, b, share); });
    }
  }
  previous_ = now;
  return rows;
}

void ProbeRecorder::append(const std::vector<Reading>& readings) {
  Names texts(files_.size());
  for (const Reading& reading : readings) {
    for (const Reading& due : rows_up_to(reading)) {
      for (std::size_t probe = 0; probe < files_.size(); ++probe) {
        texts[probe] += row({&due.time, 1}, due.values[probe]);
      }
    }
  }
  for (std::size_t probe = 0; probe < files_.size(); ++probe) {
    append_to_file(files_[probe], texts[probe]);
  }
}

}  // namespace hugoniot
