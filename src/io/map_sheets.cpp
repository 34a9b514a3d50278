#include "io/map_sheets.hpp"

#include <algorithm>
#include <cmath>

namespace hugoniot {
namespace {

/// The most cells of a map, unless the coarsest mesh has more.
constexpr double most_map_cells = 0x1p24;

/// Returns the sheet around these patches, on the level of the finest.
MapSheet sheet_around(const std::vector<PatchKey>& patches, int edge) {
  MapSheet sheet{std::ranges::max(patches)[0]};
  for (int axis = 0; axis < 2; ++axis) {
    int first = std::numeric_limits<int>::max();
    int end = 0;
    for (const PatchKey& key : patches) {
      first = std::min(first, (key[1 + axis] * edge) << (sheet.level - key[0]));
      end = std::max(end, ((key[1 + axis] + 1) * edge) << (sheet.level - key[0]));
    }
    sheet.first[axis] = first;
    sheet.cells[axis] = end - first;
  }
  return sheet;
}

bool lies_within(const PatchKey& patch, const MapSheet& sheet, int edge) {
  if (patch[0] > sheet.level) return false;
  const int shift = sheet.level - patch[0];
  return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
    return (patch[1 + axis] * edge) << shift >= sheet.first[axis] &&
           ((patch[1 + axis] + 1) * edge) << shift <= sheet.first[axis] + sheet.cells[axis];
  });
}

/// Adds sheets for some patches of one level. A set too large for one is cut at its widest gap, or
/// else in the middle.
void add_sheets(std::vector<PatchKey> patches, int edge, std::vector<MapSheet>& sheets) {
  const MapSheet sheet = sheet_around(patches, edge);
  if (1.0 * sheet.cells[0] * sheet.cells[1] <= most_map_cells) return sheets.push_back(sheet);
  const int along = sheet.cells[0] >= sheet.cells[1] ? 1 : 2;
  std::ranges::stable_sort(patches, {}, [along](const PatchKey& key) { return key[along]; });
  const int middle = (patches.front()[along] + patches.back()[along]) / 2;
  auto cut = std::ranges::partition_point(
      patches, [&](const PatchKey& key) { return key[along] <= middle; });
  const auto gap = [&](auto at) { return (*at)[along] - (*(at - 1))[along]; };
  for (auto at = patches.begin() + 1; at != patches.end(); ++at) {
    if (gap(at) > gap(cut) && gap(at) * edge * 8 > sheet.cells[along - 1]) cut = at;
  }
  add_sheets({patches.begin(), cut}, edge, sheets);
  add_sheets({cut, patches.end()}, edge, sheets);
}

}  // namespace

bool MapSheet::overlaps(const PatchKey& patch, int edge) const {
  return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
    const double size = std::ldexp(edge, level - patch[0]);
    return patch[1 + axis] * size < first[axis] + cells[axis] &&
           (patch[1 + axis] + 1) * size > first[axis];
  });
}

std::vector<MapSheet> plan_sheets(const Domain& domain, const std::vector<PatchKey>& patches) {
  const int finest = std::ranges::max(patches)[0];
  int level = finest;
  while (level > 0 && std::ldexp(domain.cell_count(), 2 * level) > most_map_cells) --level;
  std::vector<MapSheet> sheets{{level, {}, {domain.cells[0] << level, domain.cells[1] << level}}};
  for (int own = finest; own > level; --own) {
    std::vector<PatchKey> left;
    std::ranges::copy_if(patches, std::back_inserter(left), [&](const PatchKey& key) {
      return key[0] == own && std::ranges::none_of(sheets, [&](const MapSheet& sheet) {
               return lies_within(key, sheet, domain.patch);
             });
    });
    if (!left.empty()) add_sheets(std::move(left), domain.patch, sheets);
  }
  return sheets;
}

}  // namespace hugoniot
