#include "case/bounds.hpp"

#include <deque>

#include "data/function_table.hpp"
#include "data/mosaic.hpp"
#include "kernels/problem/lookup.hpp"

namespace hugoniot {
namespace {

/// The bounds of an arbitrary value. They are finite, so that a product with zero is still zero.
constexpr Range any_value{-1e30, 1e30};

Range of_series(const double* table, const Range& time) {
  const auto rows = static_cast<Index>(table[0]);
  const double* times = table + 3;
  // Each of the other two axes has one node.
  const double* values = times + rows + 2;
  Range found = Range::of(lookup::in_table(table, {time.lower}))
                    .joined(Range::of(lookup::in_table(table, {time.upper})));
  for (Index row = lookup::bracket(times, rows, time.lower).node + 1;
       row < rows && times[row] < time.upper; ++row) {
    found = found.joined(Range::of(values[row]));
  }
  return found;
}

Range of_raster(const double* mosaic) {
  const auto [least, most] = MosaicView(mosaic).extremes();
  return {least, most};
}

/// A multilinear function has its extremes at the ends of the ranges, or at the nodes within them.
Range of_table(const FunctionTable& table, const std::array<Range, 3>& ranges) {
  std::array<std::vector<double>, 3> places{{{0}, {0}, {0}}};
  for (int axis = 0; axis < table.inputs(); ++axis) {
    const std::vector<double>& nodes = table.nodes(axis);
    const auto kept = [&](double x) {
      return table.fails_outside() ? std::clamp(x, nodes.front(), nodes.back()) : x;
    };
    places[axis] = {kept(ranges[axis].lower), kept(ranges[axis].upper)};
    const auto first = std::ranges::upper_bound(nodes, ranges[axis].lower);
    places[axis].insert(places[axis].end(), first,
                        std::lower_bound(first, nodes.end(), ranges[axis].upper));
  }
  constexpr std::size_t most_places = 1 << 16;
  if (places[0].size() * places[1].size() * places[2].size() > most_places) return any_value;
  Range found{HUGE_VAL, -HUGE_VAL};
  for (const double x : places[0]) {
    for (const double y : places[1]) {
      for (const double z : places[2]) {
        const double value = table.at(std::array{x, y, z}.data());
        found = found.joined(std::isfinite(value) ? Range::of(value) : any_value);
      }
    }
  }
  return found;
}

}  // namespace

Region Region::of(const Domain& domain) {
  Region whole;
  for (int axis = 0; axis < domain.dim; ++axis) {
    whole.x[axis] = {domain.lower[axis], domain.upper[axis]};
  }
  return whole;
}

Bounds::Bounds(const Case& spec, const std::vector<Expression>& expressions)
    : tape_(spec, expressions), ranges_(tape_.instructions().size()) {
  for (const Tape::Instruction& each : tape_.instructions()) {
    const bool operates = each.arity > 0 && each.node->operation != nullptr;
    courses_.push_back(operates ? monotonicity_of(*each.node->operation) : Monotonicity::monotone);
  }
}

void Bounds::read_rasters() {
  for (int n = 0; n < std::ssize(ranges_); ++n) {
    const Node& node = *tape_.instructions()[n].node;
    if (node.kind == Node::Kind::raster) rasters_[n] = of_raster(tape_.table_of(node));
  }
}

Range Bounds::over(const Region& region) {
  for (int n = 0; n < std::ssize(ranges_); ++n) ranges_[n] = range_of(n, region);
  return ranges_[tape_.results()[0]];
}

bool Bounds::may_jump(int instruction) const {
  return hugoniot::may_jump(courses_[instruction], operands_of(instruction).data(),
                            ranges_[instruction]);
}

std::array<Range, 3> Bounds::operands_of(int instruction) const {
  const auto [a, b, c] = tape_.instructions()[instruction].operands;
  return {ranges_[a], ranges_[b], ranges_[c]};
}

Range Bounds::range_of(int number, const Region& region) const {
  static const Operation* const product = find_operation("*");
  const Tape::Instruction& instruction = tape_.instructions()[number];
  const Node& node = *instruction.node;
  if (!node.uses.anything()) return Range::of(node.value);
  switch (node.kind) {
    case Node::Kind::coordinate:
      return region.x[node.index];
    case Node::Kind::time:
      return region.t;
    case Node::Kind::series:
      return of_series(tape_.table_of(node), region.t);
    case Node::Kind::raster:
      return rasters_.contains(number) ? rasters_.at(number) : any_value;
    case Node::Kind::field:
      return ranges_[instruction.operands[0]];
    case Node::Kind::operation:
      break;
    default:
      return any_value;
  }
  if (node.operation->table) {
    return node.uses.unknowns ? any_value : of_table(*node.operation->table, operands_of(number));
  }
  const bool is_square =
      node.operation == product && instruction.operands[0] == instruction.operands[1];
  return enclose(*node.operation, is_square ? Monotonicity::even : courses_[number],
                 operands_of(number).data());
}

std::optional<bool> holds_somewhere(Bounds& condition, const Region& whole) {
  constexpr int most_parts = 4096;
  if (truth_of(condition.over(whole)).upper == 0) return false;
  std::deque<std::pair<Region, int>> parts{{whole, 0}};
  for (int count = 0; !parts.empty(); ++count, parts.pop_front()) {
    if (count == most_parts) return std::nullopt;
    const auto [region, axis] = parts.front();
    const Range holds = truth_of(condition.over(region));
    if (holds.lower != 0) return true;
    if (holds.upper == 0) continue;
    Region half = region;
    const Range along = region.x[axis];
    half.x[axis].upper = along.at(0.5);
    parts.emplace_back(half, (axis + 1) % 3);
    half.x[axis] = {along.at(0.5), along.upper};
    if (!along.is_point()) parts.emplace_back(half, (axis + 1) % 3);
  }
  return false;
}

}  // namespace hugoniot
