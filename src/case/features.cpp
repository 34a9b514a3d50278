#include "case/features.hpp"

#include <numbers>
#include <set>
#include <span>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

/// The fraction of its height by which a narrow peak varies within some cell. A Gaussian does so if
/// its width is under one cell, and never from 2.2 cells on.
constexpr double narrow_change = 0.6;

std::vector<Expression> followed_by(std::vector<Expression> first,
                                    const std::vector<Expression>& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// Returns the time-independent part of a sum, or null if the rest varies in space.
Expression steady_part(const Expression& sum) {
  if (!sum->uses.time) return sum;
  if (!sum->uses.space) return make_number(0);
  const std::string_view name = sum->operation->name;
  const auto is_steady = [&](int n) { return !sum->operands[n]->uses.time; };
  const bool is_linear = name == "+" || name == "-" || name == "unary -" ||
                         (name == "*" && (is_steady(0) || is_steady(1))) ||
                         (name == "/" && is_steady(1));
  if (!is_linear) return nullptr;
  std::vector<Expression> parts;
  for (const Expression& operand : sum->operands) {
    if (!parts.emplace_back(steady_part(operand))) return nullptr;
  }
  return make_operation(name, std::move(parts));
}

/// Appends exp(a(x)) for each exp(a(x) + b(t)) in the term, since both have the same fixed peak.
void add_standing_peaks(const Expression& term, std::set<Expression>& seen,
                        std::vector<Expression>& all) {
  if (!term->uses.time || !term->uses.space || !seen.insert(term).second) return;
  for (const Expression& operand : term->operands) add_standing_peaks(operand, seen, all);
  if (term->operation->name != "exp") return;
  if (const Expression exponent = steady_part(term->operands[0])) {
    all.push_back(make_operation("exp", {exponent}));
  }
}

std::vector<Expression> with_standing_peaks(const std::vector<Expression>& expressions,
                                            const Region& whole) {
  std::vector<Expression> all = expressions;
  std::set<Expression> seen;
  for (const Expression& each : expressions) {
    if (!whole.t.is_point()) add_standing_peaks(each, seen, all);
  }
  return all;
}

std::span<const int> operands_in(const Tape::Instruction& instruction) {
  return std::span(instruction.operands).first(instruction.arity);
}

bool may_confine(const Node& node) {
  static const Names functions{"exp", "tanh", "erf", "erfc", "atan", "pow", "min", "max"};
  if (node.operation == nullptr) return false;
  if (node.operation->name == "/") return node.operands[1]->uses.space;
  return find_name(functions, node.operation->name) >= 0;
}

/// Returns whether a periodic or stepwise operation spans several periods or steps in the region.
bool repeats(const Bounds& bounds, int number) {
  const Tape::Instruction& instruction = bounds.tape().instructions()[number];
  const double passed = bounds.range(instruction.operands[0]).width();
  switch (bounds.course(number)) {
    case Monotonicity::sine:
    case Monotonicity::cosine:
    case Monotonicity::tangent:
      return passed > 2 * std::numbers::pi;
    case Monotonicity::remainder:
      return passed > magnitude_of(bounds.range(instruction.operands[1])).upper;
    case Monotonicity::stepwise:
      return bounds.range(number).width() > 2;
    default:
      return false;
  }
}

}  // namespace

Features::Features(const Case& spec, const std::vector<Expression>& expressions,
                   const Region& whole, const Position& spacing,
                   const std::vector<Expression>& fields)
    : bounds_(spec, followed_by(with_standing_peaks(expressions, whole), fields)),
      count_(bounds_.tape().results().size() - fields.size()),
      roles_(bounds_.tape().instructions().size()),
      found_(roles_.size()) {
  assign_roles(whole, find_noise(whole, spacing));
}

/// Flags the instructions that act as noise, which are those that repeat within most cells.
std::vector<bool> Features::find_noise(const Region& whole, const Position& spacing) {
  constexpr int probes = 15;
  // Multiples of these strides form a low-discrepancy sequence in the unit cube.
  constexpr Position strides{0.8191725134, 0.6710436067, 0.5497004779};
  std::vector<int> votes(roles_.size());
  for (int probe = 1; probe <= probes; ++probe) {
    Region cell{{}, Range::of(0)};
    for (int axis = 0; axis < 3; ++axis) {
      const double start = whole.x[axis].at(std::fmod(probe * strides[axis], 1));
      cell.x[axis] = {start, start + std::min(spacing[axis], whole.x[axis].width())};
    }
    bounds_.over(cell);
    for (int n = 0; n < std::ssize(votes); ++n) votes[n] += repeats(bounds_, n) ? 1 : 0;
  }
  std::vector<bool> is_noise(votes.size());
  for (std::size_t n = 0; n < votes.size(); ++n) is_noise[n] = 2 * votes[n] > probes;
  return is_noise;
}

std::vector<bool> Features::parts_of_fields() const {
  const Tape& tape = bounds_.tape();
  std::vector<bool> is_part(roles_.size());
  for (const int field : std::span(tape.results()).subspan(count_)) is_part[field] = true;
  for (std::size_t n = roles_.size(); n-- > 0;) {
    if (!is_part[n]) continue;
    for (const int operand : operands_in(tape.instructions()[n])) is_part[operand] = true;
  }
  return is_part;
}

void Features::assign_roles(const Region& whole, const std::vector<bool>& is_noise) {
  const std::vector<bool> in_field = parts_of_fields();
  std::vector<bool> is_mute = is_noise;
  std::vector<bool> is_broken(roles_.size());
  std::vector<unsigned> axes(roles_.size());
  bounds_.over(whole);
  for (int n = 0; const Tape::Instruction& instruction : bounds_.tape().instructions()) {
    const Node& node = *instruction.node;
    is_mute[n] = is_mute[n] || node.uses.fields || node.kind == Node::Kind::raster ||
                 node.kind == Node::Kind::depth || (node.uses.time && !whole.t.is_point());
    is_broken[n] = bounds_.may_jump(n) || bounds_.course(n) == Monotonicity::angle;
    if (node.kind == Node::Kind::coordinate && !whole.x[node.index].is_point()) {
      axes[n] = 1U << node.index;
    }
    for (const int operand : operands_in(instruction)) {
      is_mute[n] = is_mute[n] || is_mute[operand];
      is_broken[n] = is_broken[n] || is_broken[operand];
      axes[n] |= axes[operand];
    }
    const double height = bounds_.range(n).width();
    if (!is_mute[n] && !in_field[n] && axes[n] != 0) {
      const bool may_peak = !is_broken[n] && may_confine(node) && std::isfinite(height);
      roles_[n] = {bounds_.may_jump(n), may_peak ? height : 0};
    }
    if (roles_[n].may_jump || roles_[n].height > 0) axes_ |= axes[n];
    ++n;
  }
}

bool Features::finds_peak(const Region& region, bool is_cell) {
  const auto is_open = [](const Role& role) { return role.height > 0 && !role.is_narrow; };
  if (std::ranges::none_of(roles_, is_open)) return false;
  bounds_.over(region);
  bool finds = false;
  for (int n = 0; n < std::ssize(roles_); ++n) {
    Role& role = roles_[n];
    if (!is_open(role) || bounds_.range(n).width() <= narrow_change * role.height) continue;
    finds = true;
    role.is_narrow = is_cell;
  }
  return finds;
}

void Features::share_peaks() {
  for (Role& role : roles_) {
    if (role.height > 0) role.is_narrow = mpi::any(role.is_narrow);
  }
}

Features::Roughness Features::roughness_of(int number) const {
  const Range& range = bounds_.range(number);
  if (range.is_point()) return {};
  const Tape::Instruction& instruction = bounds_.tape().instructions()[number];
  if (bounds_.course(number) == Monotonicity::choice) {
    const Range holds = truth_of(bounds_.range(instruction.operands[0]));
    if (holds.is_point()) return found_[instruction.operands[holds.lower != 0 ? 1 : 2]];
  }
  const Role& role = roles_[number];
  Roughness own{role.may_jump && bounds_.may_jump(number),
                role.is_narrow ? std::min(range.width() / role.height, 1.0) : 0};
  for (const int operand : operands_in(instruction)) {
    own = {own.jumps || found_[operand].jumps, std::max(own.change, found_[operand].change)};
  }
  return own;
}

Features::Roughness Features::over(const Region& region) {
  bounds_.over(region);
  for (int n = 0; n < std::ssize(found_); ++n) found_[n] = roughness_of(n);
  Roughness all;
  for (const int result : std::span(bounds_.tape().results()).first(count_)) {
    all = {all.jumps || found_[result].jumps, std::max(all.change, found_[result].change)};
  }
  return all;
}

std::vector<double> Features::values() const {
  std::vector<double> all;
  for (const int result : std::span(bounds_.tape().results()).first(count_)) {
    all.insert(all.end(), {bounds_.range(result).lower, bounds_.range(result).upper});
  }
  return all;
}

std::vector<double> Features::signature(const Region& point) {
  bounds_.over(point);
  std::vector<double> values;
  for (int n = 0; n < std::ssize(roles_); ++n) {
    if (!roles_[n].may_jump) continue;
    const auto operands = bounds_.tape().instructions()[n].operands;
    values.push_back(
        bounds_.course(n) == Monotonicity::remainder
            ? std::floor(bounds_.range(operands[0]).lower / bounds_.range(operands[1]).lower)
            : bounds_.range(n).lower);
  }
  return values;
}

}  // namespace hugoniot
