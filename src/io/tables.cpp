#include "io/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.hpp"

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

Position point_on(const Line& line, Index i) {
  Position point{};
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = line.from[axis] +
                  (line.to[axis] - line.from[axis]) * (static_cast<double>(i) + 0.5) / line.points;
  }
  return point;
}

std::vector<Index> probe_positions(const Workspace& workspace) {
  std::vector<Index> positions;
  for (const Probe& probe : workspace.spec().output.probes) {
    positions.push_back(workspace.mesh().position_at(probe.at));
  }
  return positions;
}

}  // namespace

void write_line(const RunFolder& folder, const Case& spec, const Line& line,
                const Snapshot& snapshot) {
  const int dim = spec.domain.dim;
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  const std::filesystem::path file = folder.claim(file_names::line(line));
  write_file(file, heading({axis_names.begin(), axis_names.begin() + dim}, spec));
  snapshot.sample(
      line.points, [&](Index i) { return snapshot.mesh().position_at(point_on(line, i)); },
      [&](Index first, const Samples& samples) {
        std::string text;
        for (Index i = 0; i < samples.count; ++i) {
          const Position point = point_on(line, first + i);
          text += row(std::span(point).first(dim), variables, samples, i);
        }
        append_to_file(file, text);
      });
}

ProbeRecorder::ProbeRecorder(const Workspace& workspace, const RunFolder& folder,
                             const Snapshot& initial)
    : workspace_(workspace),
      variables_(workspace.spec().equation.variables.shown()),
      kernel_(workspace.problem().kernel<RecordArguments>("record")),
      cells_(workspace.device(), workspace.queue(), probe_positions(workspace)),
      row_length_(1 + cells_.size() * workspace.spec().equation.variables.slots()),
      rows_(std::clamp<Index>(Workspace::staging_bytes / Index{sizeof(double)} / row_length_, 1,
                              1024)),
      ring_(workspace.device(), rows_ * row_length_) {
  for (const Probe& probe : workspace.spec().output.probes) {
    files_.push_back(folder.claim(file_names::probe(probe)));
    const Samples samples = initial.sample(workspace.mesh().position_at(probe.at));
    write_file(files_.back(), heading({"t"}, workspace.spec()) +
                                  row(std::array{initial.time()}, variables_, samples, 0));
  }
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
    const std::vector<double> values =
        ring_.download(workspace_.queue(), first * row_length_, count * row_length_);
    Names texts(files_.size());
    for (auto start = values.begin(); start != values.end(); start += row_length_) {
      const Samples samples{cells_.size(), {start + 1, start + row_length_}};
      for (Index probe = 0; probe < cells_.size(); ++probe) {
        texts[probe] += row({start, 1}, variables_, samples, probe);
      }
    }
    for (std::size_t probe = 0; probe < files_.size(); ++probe) {
      append_to_file(files_[probe], texts[probe]);
    }
    collected_ += count;
  }
}

}  // namespace hugoniot
