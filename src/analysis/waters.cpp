#include "analysis/waters.hpp"

#include <numeric>

#include "analysis/outside.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "case/sides.hpp"
#include "kernels/problem/water_tables.hpp"

namespace hugoniot::analysis {
namespace {

using Kind = BoundaryRule::Kind;

/// Where on its side a rule holds.
struct Stretch {
  /// The fraction of each part of the survey that the rule covers.
  std::vector<double> cover;
  /// The parts whose cover is not zero.
  std::vector<int> parts;
  /// A coordinate along the side that lies within the stretch.
  double place = 0;
};

Stretch stretch_at(const Case& spec, const SideSurvey& survey, Evaluator& applies, double time) {
  constexpr int samples = 16;
  const int axis = survey.side() / 2;
  Vector3 x{};
  x[axis] = side_region(spec.domain, survey.side(), spec.domain.levels).x[axis].lower;
  Stretch found{.cover = std::vector<double>(survey.parts()), .parts = {}};
  std::vector<double> places;
  for (int n = 0; n < samples * survey.parts(); ++n) {
    x[1 - axis] = survey.along((n + 0.5) / samples);
    if (applies.at(x, time)[0] == 0) continue;
    if (found.cover[n / samples] == 0) found.parts.push_back(n / samples);
    found.cover[n / samples] += 1.0 / samples;
    places.push_back(x[1 - axis]);
  }
  if (!places.empty()) found.place = places[places.size() / 2];
  return found;
}

/// Returns the stretch of a rule, which may switch on and off. A rule that depends only on the
/// time, and holds at none of the times tried, counts as on the whole side.
Stretch stretch_of(const Case& spec, const SideSurvey& survey, int number) {
  const BoundaryRule& rule = spec.boundaries[survey.side()][number];
  const Expression where = where_rules_apply(spec.boundaries[survey.side()])[number];
  Evaluator applies(spec, {where});
  Stretch stretch = stretch_at(spec, survey, applies, 0);
  // The times do not depend on the end, so that a run can be extended.
  for (int power = -40; where->uses.time && where->uses.space && power < 120; ++power) {
    const Stretch then = stretch_at(spec, survey, applies, std::exp2(power / 4.0));
    if (stretch.parts.empty()) stretch = then;
    if (then.parts.empty() || then.cover == stretch.cover) continue;
    if (spec.own_kind_of(rule) != "discharge") break;
    fail<InputError>("{}: the stretch of a discharge cannot move; give each stretch a rule",
                     rule.origin);
  }
  if (stretch.parts.empty() && where->uses.space) {
    fail<InputError>(
        "{}: this holds on no part of {}, or for too short a time to be found; widen it, and put "
        "the times into its value",
        rule.origin, side_names[survey.side()]);
  }
  if (!stretch.parts.empty()) return stretch;
  Evaluator always(spec, {make_number(1)});
  return stretch_at(spec, survey, always, 0);
}

/// Tabulates how a discharge is spread over an inlet, for levels from the initial one up. Each part
/// carries a flow by its depth: by Manning's law on a slope, and else as critical flow.
Lattice shares_of_inflow(SideSurvey& survey, const Stretch& stretch, const Water& water,
                         double slope) {
  constexpr int levels = 48;
  std::vector<WaterColumn> section(survey.parts());
  for (const int part : stretch.parts) section[part] = survey.at(part);
  const auto [low, high] =
      std::ranges::minmax(stretch.parts, {}, [&](int part) { return section[part].bed; });
  const double relief =
      section[high].bed > section[low].bed ? section[high].bed - section[low].bed : 1;
  const double least = std::max(section[low].depth, relief / 256);
  const bool has_friction = water.manning > 0 && slope > 0;
  const double factor = has_friction ? std::sqrt(slope) / water.manning : std::sqrt(water.gravity);
  Lattice table;
  table.axes[0].resize(survey.parts() + 1);
  for (int part = 0; part <= survey.parts(); ++part) table.axes[0][part] = survey.along(part);
  table.axes[1].clear();
  for (int level = 0; level < levels; ++level) {
    const double depth =
        least * std::pow(16 * std::max(relief / least, 1.0), level / (levels - 1.0));
    std::vector<double> sums{0};
    for (int part = 0; part < survey.parts(); ++part) {
      const double own = std::max(depth - (section[part].bed - section[low].bed), 0.0);
      sums.push_back(sums.back() +
                     stretch.cover[part] * std::pow(own, has_friction ? 5.0 / 3 : 1.5));
    }
    table.axes[1].push_back(factor * survey.part_width() * sums.back());
    for (const double sum : sums) table.values.push_back(sum / sums.back());
  }
  return table;
}

class OpenSide {
 public:
  OpenSide(Case& spec, Water water, int side)
      : spec_(spec), water_(std::move(water)), survey_(spec, side) {}

  void prepare(int number) {
    BoundaryRule& rule = spec_.boundaries[survey_.side()][number];
    const std::string_view kind = spec_.own_kind_of(rule);
    if (rule.kind == Kind::prescribed) rule.fixes_inflow = gives_inflow(rule.state);
    if (kind == "absorbing" || kind == "incoming") {
      add_row(rule, 0, 0, find_outside(survey_, water_));
    }
    if (kind == "discharge") prepare_inlet(rule, stretch_of(spec_, survey_, number));
    if (kind == "normal_depth") prepare_outlet(rule, number);
    if (rule.kind == Kind::outflow && !goes_on()) open_up(rule);
  }

 private:
  void add_row(BoundaryRule& rule, double slope, double place, const Lattice& table) {
    std::vector<double> entries{slope, place};
    table.append_to(entries);
    rule.row = spec_.add_kernel_table(entries);
  }

  bool gives_inflow(const StateSpec& state) const {
    const Expression& normal = state.values[1 + survey_.side() / 2];
    const bool varies = normal->uses.space || normal->uses.time;
    return !state.are_primitives && (varies || outwards(survey_.side()) * normal->value < 0);
  }

  void prepare_inlet(BoundaryRule& rule, const Stretch& stretch) {
    if (!spec_.counts_water()) {
      fail<InputError>(R"({}: a discharge needs method = "fv")", rule.origin);
    }
    if (rule.state.values[0]->uses.space) {
      fail<InputError>(
          "{}: 'total' is the discharge through the whole stretch, so it cannot depend on the "
          "place",
          rule.origin);
    }
    const double slope = -survey_.descent(stretch.parts).slope;
    add_row(rule, slope, stretch.place, shares_of_inflow(survey_, stretch, water_, slope));
  }

  void prepare_outlet(BoundaryRule& rule, int number) {
    if (water_.manning == 0) {
      fail<InputError>(
          R"({}: without friction there is no normal depth; set equation.manning, or take "outflow")",
          rule.origin);
    }
    const Expression given = rule.state.values.empty() ? make_number(0) : rule.state.values[0];
    const bool is_given = given->uses.space || given->uses.time || given->value != 0;
    if (given->value < 0 && !given->uses.space && !given->uses.time) {
      fail<InputError>("{}: 'slope' is the fall of the bed towards the side, and must be positive",
                       rule.origin);
    }
    const double slope =
        is_given ? 0 : survey_.descent(stretch_of(spec_, survey_, number).parts).slope;
    if (!is_given && slope <= 0) {
      fail<InputError>(
          R"({}: the bed does not fall towards {}, so it has no normal depth; give a 'slope', or take "stage" or "outflow")",
          rule.origin, side_names[survey_.side()]);
    }
    if (!is_given) {
      inform(fmt::format("{}: the bed falls towards {} with a slope of {:.3g}", rule.origin,
                         side_names[survey_.side()], slope));
    }
    add_row(rule, slope, 0, {});
  }

  bool is_driven(int side) const {
    return std::ranges::any_of(spec_.boundaries[side],
                               [](const BoundaryRule& rule) { return !rule.state.values.empty(); });
  }

  /// Returns whether waves run along the side, over a bed that continues beyond it. Copying the
  /// last cell is then exact; anywhere else it lets the level drift or grow.
  bool goes_on() {
    const int side = survey_.side();
    if (spec_.domain.dim == 1 || is_driven(opposite(side))) return false;
    if (!is_uniform_towards(survey_)) return false;
    const int across = 2 * (1 - side / 2);
    return !is_calm_along(survey_) || is_driven(across) || is_driven(across + 1);
  }

  /// Makes an outflow absorbing. A river on a steady slope then leaves at its normal depth.
  void open_up(BoundaryRule& rule) {
    const std::vector<OwnBoundary>& kinds = spec_.equation.boundary_kinds;
    rule.kind = Kind::own;
    rule.own_kind =
        static_cast<int>(std::ranges::find(kinds, "absorbing", &OwnBoundary::name) - kinds.begin());
    std::vector<int> all(survey_.parts());
    std::iota(all.begin(), all.end(), 0);
    const auto [slope, is_steady] = survey_.descent(all);
    add_row(rule, is_steady && water_.manning > 0 ? slope : 0, 0, find_outside(survey_, water_));
  }

  Case& spec_;
  Water water_;
  SideSurvey survey_;
};

/// Returns the rule of that kind at the corner with side `other`, if the corner is wet; else null.
const BoundaryRule* rule_at_corner(const Case& spec, int side, int other, std::string_view kind) {
  for (int number = 0; number < std::ssize(spec.boundaries[side]); ++number) {
    const BoundaryRule& rule = spec.boundaries[side][number];
    if (spec.own_kind_of(rule) != kind) continue;
    SideSurvey survey(spec, side);
    const int part = other % 2 == 0 ? 0 : survey.parts() - 1;
    if (survey.at(part).depth > 0 && stretch_of(spec, survey, number).cover[part] > 0) return &rule;
  }
  return nullptr;
}

/// Refuses a tide beside an absorbing side, whose fixed level would let it pour round the corner.
void check_corner(const Case& spec, int side, int other) {
  const BoundaryRule* stage = rule_at_corner(spec, side, other, "stage");
  if (stage == nullptr || !stage->state.values[0]->uses.time) return;
  if (rule_at_corner(spec, other, side, "absorbing") == nullptr) return;
  fail<InputError>(
      R"({}: this level changes, but the water beyond {} does not, and would pour round the corner; give that side the same stage, or a "wall"; for a wave, take "incoming")",
      stage->origin, side_names[other]);
}

}  // namespace

void prepare_open_water(Case& spec) {
  for (int side = 0; spec.equation.water && side < 2 * spec.domain.dim; ++side) {
    OpenSide open(spec, *spec.equation.water, side);
    for (int number = 0; number < std::ssize(spec.boundaries[side]); ++number) open.prepare(number);
  }
  for (int side = 0; spec.equation.water && spec.domain.dim == 2 && side < 4; ++side) {
    for (const bool upper : {false, true}) check_corner(spec, side, side_of(1 - side / 2, upper));
  }
}

}  // namespace hugoniot::analysis
