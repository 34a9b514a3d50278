#include "analysis/thin_layers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/given_states.hpp"
#include "base/error.hpp"
#include "case/evaluator.hpp"
#include "case/sides.hpp"
#include "subgrid/cut_sources.hpp"
#include "subgrid/subsampler.hpp"

namespace hugoniot::analysis {
namespace {

/// The finest cells of the domain or of one side, at one time.
struct Cells {
  Region region;
  CellBlock block;

  static Cells of(const Domain& domain) {
    return {Region::of(domain), CellBlock::whole(domain, domain.levels)};
  }

  Cells at(double time) const { return {{region.x, Range::of(time)}, block}; }

  Coordinates nearest(Coordinates cell) const {
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = std::clamp(cell[axis], block.first[axis], block.end[axis] - 1);
    }
    return cell;
  }

  /// Returns a cell such that successive numbers spread evenly over the block.
  Coordinates spread_cell(int number) const {
    Coordinates cell{};
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] = static_cast<int>(spread(number, axis) * block.end[axis]);
    }
    return nearest(cell);
  }
};

/// A value at a point within a cell.
struct InCell {
  double value;
  Coordinates cell;
  Vector3 x;
};

Vector3 point_in(const Region& cell, const Point<3>& shift) {
  const auto [x, y, z] = part_of(cell, shift).x;
  return {x.lower, y.lower, z.lower};
}

/// The range of a function that the cells can represent, from cells all over the block and from the
/// neighbours of chosen ones.
class HeldRange {
 public:
  HeldRange(const Cells& cells, const Subsampler& sampler,
            std::function<double(const Vector3&)> function)
      : cells_(cells), sampler_(sampler), function_(std::move(function)) {
    for (int number = 0; number < 4096; ++number) hold(cells.spread_cell(number));
  }

  void hold_around(const Coordinates& centre) {
    for (int direction = 0; direction < directions; ++direction) {
      Coordinates cell = centre;
      for (int axis = 0; axis < 3; ++axis) cell[axis] += step_along(direction, axis);
      hold(cells_.nearest(cell));
    }
  }

  /// Returns the sample that lies furthest outside the range, if it lies far outside.
  std::optional<InCell> missed(const std::vector<InCell>& found) const {
    const auto beyond = [&](const InCell& each) {
      return std::max(each.value - held_.upper, held_.lower - each.value);
    };
    const auto furthest = std::ranges::max_element(found, {}, beyond);
    const double size = std::max(held_.upper, -held_.lower);
    if (furthest == found.end() || beyond(*furthest) <= std::max(held_.width(), 0.1 * size)) {
      return std::nullopt;
    }
    return *furthest;
  }

 private:
  /// Adds a cell's centre value, clamped between the values near its two faces along each axis.
  void hold(const Coordinates& cell) {
    const Region region = sampler_.region_of(Cut{cells_.block.level, cell, 0, 0});
    double value = function_(point_in(region, {}));
    for (int axis = 0; axis < 3; ++axis) {
      if (region.x[axis].is_point()) continue;
      Point<3> shift{};
      shift[axis] = 0.499;
      const double above = function_(point_in(region, shift));
      const double below = function_(point_in(region, -1.0 * shift));
      value = std::min(std::max(value, std::min(below, above)), std::max(below, above));
    }
    if (std::isfinite(value)) held_ = held_.joined(Range::of(value));
  }

  const Cells& cells_;
  const Subsampler& sampler_;
  std::function<double(const Vector3&)> function_;
  Range held_{HUGE_VAL, -HUGE_VAL};
};

enum class Sought : unsigned char { jumps, jumps_and_peaks };

struct LayerReport {
  bool cuts_cells = false;
  std::optional<InCell> thin_layer{};
};

/// Compares the values that an expression takes in the cells that it cuts with what cells can hold.
LayerReport seek_layer(const Case& spec, const Expression& expression, const Cells& cells,
                       Sought sought) {
  constexpr std::size_t probes = 64;
  Subsampler sampler(spec, {expression}, cells.region, {});
  if (sought == Sought::jumps_and_peaks) sampler.seek_peaks(cells.block);
  std::vector<Cut> cuts;
  sampler.find_cuts(cells.block, cuts, 1 << 14);
  if (cuts.empty()) return {};
  Evaluator evaluator(spec, {expression});
  const auto value_at = [&](const Vector3& x) { return evaluator.at(x, cells.region.t.lower)[0]; };
  HeldRange held(cells, sampler, value_at);
  std::vector<InCell> within;
  const std::size_t count = std::min(probes, cuts.size());
  for (std::size_t n = 0; n < count; ++n) {
    const Cut& cut = cuts[n * cuts.size() / count];
    held.hold_around(cut.cell);
    for (const Subsample& sample : sampler.sample(cut, 64)) {
      const Vector3 x = point_in(sampler.region_of(cut), sample.shift);
      if (const double value = value_at(x); std::isfinite(value)) {
        within.push_back({value, cut.cell, x});
      }
    }
  }
  return {true, held.missed(within)};
}

void refuse_layer(const Case& spec, const Origin& origin, const std::string& name,
                  const std::optional<InCell>& layer) {
  if (!layer) return;
  fail<InputError>(
      "{}: {} has a layer near [{:.6g}] that is under half a cell thick, which the cells would "
      "miss or magnify; take smaller cells, or widen it to a cell with the same effect",
      origin, name, fmt::join(std::span(layer->x.values).first(spec.domain.dim), ", "));
}

/// Finds a moving layer that is thin most of the time, unlike a zone that grows from nothing. With
/// `is_averaged`, a layer that stands still does not count.
std::optional<InCell> find_moving_layer(const Case& spec, const Expression& expression,
                                        const Cells& cells, bool is_averaged) {
  constexpr int times = 7;
  if (!expression || !expression->uses.space || !expression->uses.time) return std::nullopt;
  Subsampler standing(spec, {expression}, {cells.region.x, {0, HUGE_VAL}}, {});
  standing.seek_peaks(cells.block);
  std::optional<InCell> found;
  int votes = 0;
  for (int n = 0; n < times; ++n) {
    const Cells then = cells.at(spec.time.at_share((n + 0.5) / times));
    const auto [cuts_cells, layer] = seek_layer(spec, expression, then, Sought::jumps_and_peaks);
    if (!layer) {
      votes -= cuts_cells ? 1 : 0;
      continue;
    }
    const Region cell = standing.region_of(Cut{cells.block.level, layer->cell, 0, 0});
    if (is_averaged && standing.features().over(cell).exceeds(1e-4)) continue;
    found = layer;
    ++votes;
  }
  return votes > 0 ? found : std::nullopt;
}

/// Checks the parts of an inline source that have no unknowns.
void check_source(const Case& spec, const Expression& term, const std::vector<Expression>& averaged,
                  std::set<Expression>& seen) {
  if (!term->uses.space || term->operation == nullptr || !seen.insert(term).second) return;
  const Cells cells = Cells::of(spec.domain);
  const Origin& origin = spec.equation.origin;
  const bool is_averaged = std::ranges::count(averaged, term) > 0;
  if (!term->uses.unknowns && term->uses.time) {
    refuse_layer(spec, origin, "the moving source",
                 find_moving_layer(spec, term, cells, is_averaged));
  }
  if (is_averaged) return;
  if (!term->uses.unknowns && !term->uses.time) {
    refuse_layer(spec, origin, "the source",
                 seek_layer(spec, term, cells, Sought::jumps_and_peaks).thin_layer);
    return;
  }
  for (const Expression& operand : term->operands) check_source(spec, operand, averaged, seen);
}

void check_side(const Case& spec, int side) {
  const Domain& domain = spec.domain;
  const Cells cells{side_region(domain, side, domain.levels),
                    CellBlock::at_side(domain, side, domain.levels)};
  for (const BoundaryRule& rule : spec.boundaries[side]) {
    std::vector<Expression> all = rule.state.values;
    all.push_back(rule.where);
    for (const Expression& each : all) {
      refuse_layer(spec, rule.origin, "the moving inlet",
                   find_moving_layer(spec, each, cells, true));
    }
  }
}

struct TimedExtreme {
  InCell where;
  double time;
};

/// Returns the sampled minimum and maximum of each unknown's source. Every other sample is a cell's
/// centre.
std::vector<TimedExtreme> extremes_of_source(const HostEquation& equation, const State& q,
                                             const Cells& cells, const Subsampler& sampler) {
  constexpr int samples = 1 << 20;
  std::vector<TimedExtreme> found;
  for (int k = 0; k < equation.unknowns(); ++k) {
    found.insert(found.end(), {{{HUGE_VAL, {}, {}}, 0}, {{-HUGE_VAL, {}, {}}, 0}});
  }
  for (int n = 0; n < samples; ++n) {
    const Coordinates cell = cells.spread_cell(n / 2);
    Point<3> shift{};
    for (int axis = 0; axis < 3 && n % 2 == 1; ++axis) {
      shift[axis] = std::fmod(spread(n / 2, axis) * cells.block.end[axis], 1) - 0.5;
    }
    const Vector3 x = point_in(sampler.region_of(Cut{cells.block.level, cell, 0, 0}), shift);
    const double time = equation.spec().time.at_share(spread(n, 3));
    const State source = equation.source(q, {x[0], x[1], x[2]}, time);
    for (std::size_t k = 0; 2 * k < found.size(); ++k) {
      if (source[k] < found[2 * k].where.value) found[2 * k] = {{source[k], cell, x}, time};
      if (source[k] > found[2 * k + 1].where.value) found[2 * k + 1] = {{source[k], cell, x}, time};
    }
  }
  return found;
}

}  // namespace

void check_thin_layers(const Case& spec) {
  const EquationSpec& equation = spec.equation;
  for (std::size_t k = 0; k < equation.fields.size(); ++k) {
    if (!equation.fields[k]->uses.space) continue;
    const LayerReport report =
        seek_layer(spec, equation.fields[k]->operands[0], Cells::of(spec.domain), Sought::jumps);
    refuse_layer(spec, equation.origin,
                 fmt::format("the field '{}'", equation.variables.fields[k].name),
                 report.thin_layer);
  }
  const std::vector<Expression> averaged = averaged_terms(spec);
  std::set<Expression> seen;
  for (const Expression& term : equation.source) check_source(spec, term, averaged, seen);
  for (int side = 0; spec.domain.dim > 1 && side < 2 * spec.domain.dim; ++side) {
    check_side(spec, side);
  }
}

void check_thin_layers_of_source(const HostEquation& equation) {
  const Case& spec = equation.spec();
  if (!spec.equation.has_coded_source) return;
  const State q = placed_states(equation, given_tables(spec).front()).front().q;
  if (!equation.source_reads_place(q)) return;
  State doubled = q;
  for (double& value : doubled) value *= 2;
  const Cells cells = Cells::of(spec.domain);
  const Subsampler sampler(spec, {make_number(0)}, cells.region, {});
  for (int n = 0; const TimedExtreme& extreme : extremes_of_source(equation, q, cells, sampler)) {
    const auto source_of = [&, k = n++ / 2](const State& state, const Vector3& x) {
      return equation.source(state, {x[0], x[1], x[2]}, extreme.time)[k];
    };
    // A term that grows with the state may rightly be singular, as a geometric one is at an axis.
    const InCell& where = extreme.where;
    if (!(std::abs(source_of(doubled, where.x) - where.value) < 0.1 * std::abs(where.value))) {
      continue;
    }
    HeldRange held(cells, sampler, [&](const Vector3& x) { return source_of(q, x); });
    held.hold_around(where.cell);
    refuse_layer(spec, spec.equation.origin, "the source", held.missed({where}));
  }
}

}  // namespace hugoniot::analysis
