#include "subgrid/cut_cells.hpp"

#include "base/mpi.hpp"
#include "case/evaluator.hpp"
#include "subgrid/merged_samples.hpp"

namespace hugoniot {
namespace {

std::vector<Expression> initial_expressions(const Case& spec) {
  std::vector<Expression> all = spec.initial.values;
  for (const Addition& addition : spec.additions) all.push_back(addition.shape);
  return all;
}

CellBlock block_of(const Domain& domain, const Patch& patch) {
  CellBlock block{{}, {}, patch.level};
  for (int axis = 0; axis < 3; ++axis) {
    block.first[axis] = patch.first_cell[axis];
    block.end[axis] = patch.first_cell[axis] + (axis < domain.dim ? domain.patch : 1);
  }
  return block;
}

/// Drops the cuts in which the state jumps just where a field does. Such a cell must take its state
/// from the same side of the jump as its field, however the two expressions are written.
void drop_jumps_of_fields(const Case& spec, Subsampler& state, std::vector<Cut>& cuts) {
  if (spec.equation.fields.empty() || cuts.empty()) return;
  std::vector<Expression> definitions;
  definitions.reserve(spec.equation.fields.size());
  for (const Expression& field : spec.equation.fields) definitions.push_back(field->operands[0]);
  Subsampler fields(spec, definitions, Region::of(spec.domain), {});
  if (fields.axis_count() == 0) return;
  constexpr Point<3> eighth{0.125 - 1e-6, 0.125 - 1e-6, 0.125 - 1e-6};
  std::erase_if(cuts, [&](const Cut& cut) {
    const Region cell = state.region_of(cut);
    if (!fields.features().over(part_of(cell, {}, 4.0 * eighth)).jumps) return false;
    for (int n = 0; n < 1 << 2 * spec.domain.dim; ++n) {
      const Coordinates at{n % 4, n / 4 % 4, n / 16};
      const Region part =
          part_of(cell, {(at[0] - 1.5) / 4, (at[1] - 1.5) / 4, (at[2] - 1.5) / 4}, eighth);
      if (state.features().over(part).jumps != fields.features().over(part).jumps) return false;
    }
    return true;
  });
}

/// Whether the values vary within the cell far less than around it. Then a switch in the
/// expressions, such as a `mod` that wraps a sine, is no jump, and the cell keeps the scheme's
/// order.
bool is_smooth(Evaluator& values, const Region& cell, std::span<const Subsample> samples,
               unsigned axes) {
  const auto widen = [&](std::vector<Range>& ranges, const Point<3>& shift) {
    const auto [x, y, z] = part_of(cell, shift).x;
    const std::span<const double> here = values.at({x.lower, y.lower, z.lower});
    ranges.resize(here.size(), {HUGE_VAL, -HUGE_VAL});
    for (std::size_t k = 0; k < here.size(); ++k) {
      if (std::isfinite(here[k])) ranges[k] = ranges[k].joined(Range::of(here[k]));
    }
  };
  std::vector<Range> within;
  widen(within, {});
  for (const Subsample& sample : samples) widen(within, sample.shift);
  std::vector<Range> around = within;
  for (int side = 0; side < 6; ++side) {
    Point<3> shift{};
    shift[side / 2] = 3 * outwards(side);
    if ((axes >> side / 2 & 1U) != 0) widen(around, shift);
  }
  return std::ranges::equal(within, around, [](const Range& near, const Range& far) {
    return near.width() <= 0.25 * far.width();
  });
}

}  // namespace

CutList find_cut_cells(const Case& spec, const Mesh& mesh) {
  const Domain& domain = spec.domain;
  Subsampler sampler(spec, initial_expressions(spec), Region::of(domain), spec.equation.fields);
  if (sampler.axis_count() == 0 || !spec.scheme.discretises_equation) return {};
  for (const Patch& patch : mesh.patches()) sampler.seek_peaks(block_of(domain, patch));
  sampler.features().share_peaks();
  std::vector<Cut> cuts;
  for (const Patch& patch : mesh.patches()) sampler.find_cuts(block_of(domain, patch), cuts);
  drop_jumps_of_fields(spec, sampler, cuts);
  const unsigned axes = sampler.features().axes();
  const auto count = static_cast<double>(mpi::reduced<Index>(std::ssize(cuts), MPI_SUM));
  const int effort = sampler.effort_for(count_unlike(domain, count, axes));
  Evaluator values(spec, initial_expressions(spec));
  CutList list;
  add_cuts(list, cuts, axes, [&](const Cut& cut) {
    const std::vector<Subsample> samples = sampler.sample(cut, effort);
    const Region cell = sampler.region_of(cut);
    const bool has_peak = sampler.features().over(cell).change > 0;
    if (!has_peak && is_smooth(values, cell, samples, axes)) return std::vector<Subsample>{};
    return merged_samples(sampler, cut, samples, 0);
  });
  return list;
}

}  // namespace hugoniot
