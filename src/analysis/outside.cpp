#include "analysis/outside.hpp"

#include <numeric>
#include <span>

#include "kernels/problem/water_tables.hpp"

namespace hugoniot::analysis {
namespace {

using Columns = std::vector<WaterColumn>;
using water::Outside;

double span_of(std::span<const WaterColumn> columns, auto value) {
  const auto [least, most] = std::ranges::minmax_element(columns, {}, value);
  return std::invoke(value, *most) - std::invoke(value, *least);
}

double relief_of(std::span<const WaterColumn> columns) {
  return span_of(columns, &WaterColumn::surface);
}

bool is_level(std::span<const WaterColumn> columns) {
  return relief_of(columns) <= 1e-12 * (std::abs(columns[0].bed) + columns[0].depth);
}

bool moves(const WaterColumn& column) { return column.velocity != std::array{0.0, 0.0}; }

/// Returns the water columns from the side inwards, up to dry land or a jump in the level.
Columns transect(SideSurvey& survey, int part) {
  const int stride = std::max(survey.rows() / 1024, 1);
  Columns found;
  for (int row = 0; row < survey.rows() && survey.at(part, row).depth > 0; row += stride) {
    found.push_back(survey.at(part, row));
  }
  const auto step = [&](std::size_t n) {
    return std::abs(found[n].surface() - found[n - 1].surface());
  };
  for (std::size_t n = 2; n + 1 < found.size(); ++n) {
    if (step(n) > 10 * std::max(step(n - 1), step(n + 1)) && !is_level({&found[n - 1], 2})) {
      found.resize(n);
    }
  }
  return found;
}

struct Sea {
  double level = 0;
  std::array<double, 2> velocity{};
};

Sea mean_of(std::span<const WaterColumn> columns) {
  Sea mean;
  for (const WaterColumn& column : columns) {
    const auto count = static_cast<double>(columns.size());
    mean.level += column.surface() / count;
    for (int i = 0; i < 2; ++i) mean.velocity[i] += column.velocity[i] / count;
  }
  return mean;
}

std::span<const WaterColumn> calmest_eighth(const Columns& columns) {
  const std::size_t width = std::min(std::max<std::size_t>(columns.size() / 8, 3), columns.size());
  std::span<const WaterColumn> calmest(columns.data(), width);
  for (std::size_t first = 0; first + width <= columns.size(); ++first) {
    const std::span<const WaterColumn> window(&columns[first], width);
    if (relief_of(window) < relief_of(calmest)) calmest = window;
  }
  return calmest;
}

/// Estimates the undisturbed sea: the calmest part if that is flat, the mean if the surface
/// undulates, or the foot of a lone hump or trough. Returns nothing for a surface that only slopes.
std::optional<Sea> still_water(const Columns& columns, double sea_level) {
  const double relief = relief_of(columns);
  const auto near = [sea_level](Sea sea, double margin) {
    if (std::abs(sea.level - sea_level) <= margin) sea.level = sea_level;
    return sea;
  };
  if (const auto calmest = calmest_eighth(columns); relief_of(calmest) <= 0.01 * relief) {
    return near(mean_of(calmest), 0.01 * relief);
  }
  const auto [lowest, highest] = std::ranges::minmax_element(columns, {}, &WaterColumn::surface);
  const auto is_inner = [&](auto at) { return at != columns.begin() && at + 1 != columns.end(); };
  if (is_inner(lowest) && is_inner(highest)) return near(mean_of(columns), 0.5 * relief);
  if (!is_inner(lowest) && !is_inner(highest)) return std::nullopt;
  // The foot may lie further out, if the sea is deep enough for that.
  const WaterColumn& foot = is_inner(highest) ? *lowest : *highest;
  return near({foot.surface(), foot.velocity}, sea_level - foot.bed > relief ? relief : 0);
}

struct Verdict {
  Outside outside;
  Sea sea{};
};

Verdict judge(const Columns& stretch, const Columns& inwards, double sea_level) {
  const bool is_level_inwards = inwards.size() < 2 || is_level(std::span(inwards).first(2));
  if (is_level(stretch) && is_level_inwards) return {Outside::lake, {stretch[0].surface()}};
  const Columns& uneven = is_level(stretch) ? inwards : stretch;
  const double relief = relief_of(uneven);
  if (span_of(uneven, &WaterColumn::depth) < 0.5 * relief) {
    // The surface follows the bed, as that of a deep sea also does after an uplift.
    if (std::ranges::any_of(stretch, moves)) return {Outside::river};
    if (relief > std::ranges::max(uneven, {}, &WaterColumn::depth).depth) return {Outside::nothing};
  }
  const std::optional<Sea> sea = still_water(uneven, sea_level);
  return sea ? Verdict{Outside::sea, *sea} : Verdict{Outside::river};
}

/// Calls `visit(first part, columns)` for each wet stretch of the side.
void for_wet_stretches(SideSurvey& survey, const auto& visit) {
  for (int part = 0; part < survey.parts(); ++part) {
    const int first = part;
    Columns stretch;
    for (; part < survey.parts() && survey.at_side(part).depth > 0; ++part) {
      stretch.push_back(survey.at_side(part));
    }
    if (!stretch.empty()) visit(first, stretch);
  }
}

}  // namespace

Lattice find_outside(SideSurvey& survey, const Water& water) {
  const int parts = survey.parts();
  Lattice table{.is_stepwise = true, .values = std::vector<double>(Index{parts} * water::columns)};
  std::fill_n(table.values.begin(), parts, static_cast<double>(Outside::nothing));
  table.axes[0].resize(parts);
  for (int part = 0; part < parts; ++part) table.axes[0][part] = survey.along(part + 0.5);
  table.axes[1].resize(water::columns);
  std::iota(table.axes[1].begin(), table.axes[1].end(), 0);
  int last_wet = -parts;
  for_wet_stretches(survey, [&](int first, const Columns& stretch) {
    const auto deepest =
        std::ranges::max_element(stretch, {}, &WaterColumn::depth) - stretch.begin();
    const auto [outside, sea] =
        judge(stretch, transect(survey, first + static_cast<int>(deepest)), water.sea_level);
    const std::array row{static_cast<double>(outside), sea.level, sea.velocity[0], sea.velocity[1]};
    // A coarse cell may be wet where its centre is not, so dry parts follow the nearest stretch.
    for (int part = std::max((last_wet + first + 1) / 2, 0); part < parts; ++part) {
      for (int k = 0; k < water::columns; ++k) table.values[part + Index{parts} * k] = row[k];
      const WaterColumn here = survey.at_side(part);
      const bool is_sheltered = here.depth == 0 && outside != Outside::sea && here.bed < sea.level;
      if (is_sheltered) table.values[part] = static_cast<double>(Outside::nothing);
    }
    last_wet = first + static_cast<int>(stretch.size()) - 1;
  });
  return table;
}

bool is_uniform_towards(SideSurvey& survey) {
  for (int part = 0; part < survey.parts(); ++part) {
    const WaterColumn last = survey.at(part);
    for (const int row : {1, survey.rows() / 16}) {
      const WaterColumn inner = survey.at(part, row);
      const double change = std::abs(inner.bed - last.bed) + std::abs(inner.depth - last.depth);
      if (change > 1e-9 * last.depth || inner.velocity != last.velocity) return false;
    }
  }
  return true;
}

bool is_calm_along(SideSurvey& survey) {
  bool is_calm = true;
  for_wet_stretches(survey, [&](int first, const Columns& stretch) {
    const auto is_alike = [&](const WaterColumn& each) {
      return each.velocity == stretch[0].velocity;
    };
    // Water that stands above the dry land beside it is about to fall.
    const auto is_held = [&](int part) {
      return part < 0 || part >= survey.parts() || survey.at(part).bed >= stretch[0].surface();
    };
    is_calm &= is_level(stretch) && std::ranges::all_of(stretch, is_alike) && is_held(first - 1) &&
               is_held(first + static_cast<int>(stretch.size()));
  });
  return is_calm;
}

}  // namespace hugoniot::analysis
