#include "stepping/cell_probes.hpp"

#include <algorithm>

namespace hugoniot {
namespace {

/// Returns the variables that a probe reads: the evolving and the derived ones.
std::vector<NamedVariable> probed_variables(const Case& spec) {
  std::vector<NamedVariable> all = spec.equation.variables.evolving();
  int column = spec.equation.variables.columns() - static_cast<int>(spec.output.derived.size());
  for (const NamedExpression& derived : spec.output.derived) {
    if (!derived.name.empty()) all.push_back({derived.name, column});
    ++column;
  }
  return all;
}

}  // namespace

CellProbes::CellProbes(const Workspace& workspace, const Snapshot& start, const Clock& clock)
    : ProbeSource(names_of(probed_variables(workspace.spec()))),
      workspace_(workspace),
      clock_(clock),
      columns_(probed_variables(workspace.spec())),
      kernel_(workspace.kernel<RecordArguments>("record")),
      derived_kernel_(workspace.optional_kernel<RecordArguments>("record_derived")),
      cells_(workspace.device(), workspace.spec().output.probes.size()),
      shifts_(workspace.device()),
      row_length_(1 + cells_.size() * workspace.spec().equation.variables.columns()),
      rows_(std::max(
          std::min<Index>(
              workspace.spec().compute.staging_bytes() / Index{sizeof(double)} / row_length_, 1024),
          workspace.executor().steps_at_once())),
      ring_(workspace.device(), rows_ * row_length_),
      collected_(clock.steps) {
  locate();
  start.gather(
      cells_.size(), [this](Index probe) { return point_of(probe); }, columns_,
      [&](Index first, const Samples& samples) {
        for (Index i = 0; i < samples.count; ++i) {
          keep(first + i, start.time(), samples.in_cell(i, columns_.size()));
        }
      });
}

MeshPoint CellProbes::point_of(Index probe) const {
  return mesh_point_at(workspace_.mesh(), workspace_.spec().output.probes[probe].at);
}

void CellProbes::locate() {
  // The rows in the ring belong to the ranks that had the probes until now.
  collect();
  positions_.resize(cells_.size());
  levels_.resize(cells_.size());
  std::vector<Point<3>> shifts(cells_.size());
  for (Index probe = 0; probe < cells_.size(); ++probe) {
    const MeshPoint point = point_of(probe);
    const FoundCell found = find_cell(workspace_.mesh(), point.finest_cell);
    positions_[probe] = found.position;
    levels_[probe] = found.position == no_address ? none : found.level;
    shifts[probe] = shift_on_level(workspace_.mesh(), point, found.level);
  }
  if (workspace_.spec().domain.nodes > 1) shifts_.assign(workspace_.queue(), shifts);
  cells_.assign(workspace_.queue(), workspace_.executor().as_listed(positions_));
}

void CellProbes::record(const CellPools& pools) {
  launch({{workspace_.context(), pools, cells_.data(), cells_.size(), ring_.data(), shifts_.data()},
          rows_,
          row_length_});
}

void CellProbes::launch(RecordArguments arguments) const {
  workspace_.queue().launch(kernel_, cells_.size(), arguments);
  if (workspace_.spec().output.derived.empty()) return;
  // Derived variables need a resident state, whose one part has all patches.
  workspace_.executor().visit({}, [&](const Part& part) {
    arguments.sample.context.patches = part.tables.patches.data();
    part.queue().launch(derived_kernel_, cells_.size(), arguments);
  });
}

int CellProbes::begin_cycle() {
  collect();
  before_cycle_ = kept();
  return static_cast<int>(rows_);
}

void CellProbes::record(const Step& step, int row) {
  if (!has_own_on(step.level)) return;
  Context context = workspace_.context();
  context.clock = workspace_.clock_of(step.level);
  const SampleArguments sample{context,
                               workspace_.executor().fetch(step.next, positions_),
                               cells_.data(),
                               cells_.size(),
                               ring_.data() + row * row_length_,
                               shifts_.data()};
  launch({sample, 1, row_length_});
}

void CellProbes::fetch_rows(std::span<const int> levels) {
  if (std::ranges::none_of(levels, [this](int level) { return has_own_on(level); })) return;
  const std::vector<double> rows =
      ring_.download(workspace_.queue(), 0, levels.size() * row_length_);
  for (Index row = 0; const int level : levels) {
    keep_own(std::span(rows).subspan(row++ * row_length_, row_length_), level);
  }
}

void CellProbes::collect() {
  while (collected_ < clock_.steps) {
    const Index first = collected_ % rows_;
    const Index count = std::min(clock_.steps - collected_, rows_ - first);
    const std::vector<double> rows =
        ring_.download(workspace_.queue(), first * row_length_, count * row_length_);
    for (Index row = 0; row < count; ++row) {
      keep_own(std::span(rows).subspan(row * row_length_, row_length_));
    }
    collected_ += count;
  }
}

/// A row of the ring holds the time, and then each column for all probes.
void CellProbes::keep_own(std::span<const double> row, int level) {
  std::vector<double> values(columns_.size());
  for (Index probe = 0; probe < cells_.size(); ++probe) {
    if (levels_[probe] == none || (level != every_level && levels_[probe] != level)) continue;
    std::ranges::transform(columns_, values.begin(), [&](const NamedVariable& variable) {
      return row[1 + variable.column * cells_.size() + probe];
    });
    keep(probe, row[0], values);
  }
}

}  // namespace hugoniot
