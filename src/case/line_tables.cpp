#include "case/line_tables.hpp"

#include <numbers>

#include "base/error.hpp"
#include "data/mosaic.hpp"
#include "kernels/problem/water_tables.hpp"

namespace hugoniot {
namespace {

/// Returns a line in units of a level's cells. It is shifted by a hair, so that it passes through
/// no cell's centre.
Polyline in_cells(const Domain& domain, Polyline line, int level) {
  constexpr std::array hair{1e-7 * std::numbers::sqrt2, 1e-7 * std::numbers::pi};
  for (Position& point : line) {
    for (int axis = 0; axis < 2; ++axis) {
      point[axis] = domain.cells_to(axis, point[axis], level) + hair[axis];
    }
  }
  return line;
}

/// The upper face of a cell along an axis.
struct Crest {
  std::array<int, 2> cell;
  int axis;
  double height;
};

void add_crests(const Domain& domain, const Position& from, const Position& to, int axis,
                std::vector<Crest>& crests) {
  const int across = 1 - axis;
  const auto first_beyond = [&](double place) {
    return static_cast<int>(
        std::clamp(std::ceil(place - 0.5), 0.0, 1.0 * domain.finest_cells(across)));
  };
  const auto [first, end] = std::minmax({first_beyond(from[across]), first_beyond(to[across])});
  for (int row = first; row < end; ++row) {
    const double share = (row + 0.5 - from[across]) / (to[across] - from[across]);
    const double below = std::floor(std::lerp(from[axis], to[axis], share) - 0.5);
    if (below < -1 || below >= domain.finest_cells(axis)) continue;
    Crest crest{{row, row}, axis, std::lerp(from[2], to[2], share)};
    crest.cell[axis] = static_cast<int>(below);
    crests.push_back(crest);
    const int cells = domain.finest_cells(axis);
    // Both ends of a periodic axis show the same face.
    if (!domain.periodic[axis] || (below != -1 && below != cells - 1)) continue;
    crest.cell[axis] += below == -1 ? cells : -cells;
    crests.push_back(crest);
  }
}

}  // namespace

std::vector<Polyline> with_periodic_images(const Domain& domain, const Polyline& line) {
  std::vector<Polyline> all{line};
  for (int axis = 0; axis < 2; ++axis) {
    if (!domain.periodic[axis]) continue;
    const auto [low, high] =
        std::ranges::minmax(line, {}, [axis](const Position& each) { return each[axis]; });
    const double period = domain.upper[axis] - domain.lower[axis];
    // A line that overhangs a flat domain is only drawn generously.
    const bool wraps = domain.chart.system == System::geographic && high[0] - low[0] <= period;
    for (const double shift : {-period, period}) {
      const double room =
          shift > 0 ? low[axis] - domain.lower[axis] : domain.upper[axis] - high[axis];
      if (room > domain.spacing(axis) || (room < 0 && !wraps)) continue;
      for (Position& point : all.emplace_back(line)) point[axis] += shift;
    }
  }
  return all;
}

std::vector<double> crest_table(const Domain& domain, const std::vector<Polyline>& levees) {
  using water::CrestTable;
  std::vector<Crest> crests;
  for (const Polyline& levee : levees) {
    const Polyline line = in_cells(domain, levee, domain.levels);
    for (std::size_t n = 0; n + 1 < line.size(); ++n) {
      for (const int axis : {0, 1}) add_crests(domain, line[n], line[n + 1], axis, crests);
    }
  }
  if (crests.empty()) fail<InputError>("no levee is long enough to part two cells");
  CrestTable heading{};
  for (int axis = 0; axis < 2; ++axis) {
    const auto [low, high] =
        std::ranges::minmax(crests, {}, [axis](const Crest& each) { return each.cell[axis]; });
    heading.first[axis] = low.cell[axis];
    heading.blocks[axis] = divide_up(high.cell[axis] - low.cell[axis] + 1, water::crest_block);
  }
  const double blocks = heading.blocks[0] * heading.blocks[1];
  if (blocks > 0x1p26) fail<InputError>("the levees span too many of the finest cells");
  constexpr std::size_t block_entries = std::size_t{2} * water::crest_block * water::crest_block;
  std::vector<double> table{heading.first[0], heading.first[1], heading.blocks[0],
                            heading.blocks[1]};
  // All blocks without a levee share the first.
  const double bare = static_cast<double>(table.size()) + blocks;
  table.resize(static_cast<std::size_t>(bare), bare);
  table.resize(table.size() + block_entries, water::no_crest);
  for (const auto& [cell, axis, height] : crests) {
    const auto [block, entry] = heading.find(cell[0], cell[1]);
    if (table[block] == bare) {
      table[block] = static_cast<double>(table.size());
      table.resize(table.size() + block_entries, water::no_crest);
    }
    double& stored = table[static_cast<std::size_t>(table[block]) + entry + axis];
    stored = std::max(stored, height);
  }
  return table;
}

std::vector<double> section_table(const Domain& domain, const std::vector<CrossSection>& sections) {
  std::vector<double> table{0};
  for (double number = 0; const CrossSection& section : sections) {
    for (const Polyline& image : with_periodic_images(domain, section.line)) {
      const Polyline line = in_cells(domain, image, 0);
      Rectangle box = Rectangle::nowhere();
      for (const auto& [x, y, height] : line) box.include(x, y);
      table.insert(table.end(), {box.lower[0], box.lower[1], box.upper[0], box.upper[1], number,
                                 static_cast<double>(line.size())});
      for (const auto& [x, y, height] : line) table.insert(table.end(), {x, y});
      ++table[0];
    }
    ++number;
  }
  return table;
}

}  // namespace hugoniot
