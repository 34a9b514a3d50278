#include "case/raster_levels.hpp"

#include <bit>

#include "base/error.hpp"
#include "case/zones.hpp"

namespace hugoniot {
namespace {

/// The most nodes of the tile for the whole domain, unless the coarsest mesh has more.
constexpr double nodes_of_base = 0x1p24;
constexpr double nodes_of_tile = 0x1p21;

/// Bounds the level that the mesh can ever have in a rectangle. It reads no raster.
class AllowedLevels {
 public:
  explicit AllowedLevels(const Case& spec) : finest_(spec.domain.levels) {
    if (!spec.refinement) return;
    for (const Zone& zone : spec.refinement->zones) {
      zones_.emplace_back(zone, Bounds(spec, {zone.where}));
    }
    if (spec.equation.water) levees_ = &spec.equation.water->levees;
  }

  int in(const Rectangle& box) {
    const Region region{{{{box.lower[0], box.upper[0]}, {box.lower[1], box.upper[1]}}}, all_times};
    if (levees_ != nullptr && any_line_crosses(*levees_, region)) return finest_;
    int level = 0;
    bool is_capped = false;
    for (auto& [zone, bounds] : zones_) {
      const Range holds = truth_of(bounds.over(region));
      if (holds.upper != 0) level = std::max({level, zone.min_level, zone.max_level.value_or(0)});
      is_capped |= zone.max_level && holds.lower != 0;
    }
    return is_capped ? std::min(level, finest_) : finest_;
  }

 private:
  int finest_;
  std::vector<std::pair<Zone, Bounds>> zones_;
  const std::vector<Polyline>* levees_ = nullptr;
};

class LevelReader {
 public:
  LevelReader(const RasterFile& raster, const RasterRequest& request, const Case& spec)
      : raster_(raster),
        request_(request),
        domain_(spec.domain),
        coverage_(coverage_of(raster, request)),
        allowed_(spec) {}

  std::vector<Tile> read() && {
    if (coverage_.box.is_empty()) return read_tiles(raster_, request_, {});
    const int wanted = base_ = allowed_.in(coverage_.box);
    while (base_ > 0 && nodes_in(coverage_.box, base_) > nodes_of_base) --base_;
    tiles_ = read_tiles(raster_, request_, cells_of(base_));
    if (base_ == wanted) return std::move(tiles_);
    const int side = std::max(domain_.cells[0], domain_.cells[1]);
    plan({0, 0}, static_cast<int>(std::bit_ceil<unsigned>(side << base_)));
    for (const auto& [box, level] : planned_) add_tile(box, level);
    return std::move(tiles_);
  }

 private:
  CellSize cells_of(int level) const {
    return {std::ldexp(domain_.spacing(0), -level), std::ldexp(domain_.spacing(1), -level)};
  }

  double nodes_in(const Rectangle& box, int level) const {
    const auto along = [&](int axis) {
      return box.width(axis) / std::max(cells_of(level)[axis], coverage_.spacing[axis]);
    };
    return along(0) * along(1);
  }

  /// Returns a square of the base level's cells, as far as it lies in the domain.
  Rectangle box_of(std::array<int, 2> first, int side) const {
    Rectangle box;
    for (int axis = 0; axis < 2; ++axis) {
      box.lower[axis] = std::max(domain_.coordinate(axis, first[axis], base_), domain_.lower[axis]);
      box.upper[axis] =
          std::min(domain_.coordinate(axis, first[axis] + side, base_), domain_.upper[axis]);
    }
    return box;
  }

  /// Divides the square until its parts need no finer tile, or only a small one.
  void plan(std::array<int, 2> first, int side) {
    const Rectangle box = box_of(first, side);
    const Rectangle covered = box.within(coverage_.box);
    if (covered.is_empty()) return;
    // The 2:1 balance spreads a level by less than a patch of the base level.
    const int reach = domain_.patch;
    const int level = allowed_.in(box_of({first[0] - reach, first[1] - reach}, side + 2 * reach));
    if (level <= base_) return;
    if (nodes_in(covered, level) > nodes_of_tile && side > 1) {
      for (int child = 0; child < 4; ++child) {
        plan({first[0] + child % 2 * side / 2, first[1] + child / 2 * side / 2}, side / 2);
      }
      return;
    }
    planned_.emplace_back(box, level);
    nodes_ += nodes_in(covered, level);
    if (nodes_ <= most_raster_nodes) return;
    fail<InputError>(
        "the mesh may become so fine that it needs over {} nodes of {}; take fewer levels, or "
        "limit them with the max_level of a refinement.zone",
        most_raster_nodes, request_.file.string());
  }

  /// Reads a cell beyond the box, so that neighbouring tiles agree where they meet.
  void add_tile(const Rectangle& box, int level) {
    RasterRequest part = request_;
    part.is_partial = true;
    for (int axis = 0; axis < 2; ++axis) {
      part.lower[axis] = std::max(box.lower[axis] - cells_of(level)[axis], domain_.lower[axis]);
      part.upper[axis] = std::min(box.upper[axis] + cells_of(level)[axis], domain_.upper[axis]);
    }
    for (Tile& tile : read_tiles(raster_, part, cells_of(level))) {
      tile.box = tile.box.within(box);
      tiles_.push_back(std::move(tile));
    }
  }

  const RasterFile& raster_;
  const RasterRequest& request_;
  const Domain& domain_;
  Coverage coverage_;
  AllowedLevels allowed_;
  int base_ = 0;
  std::vector<std::pair<Rectangle, int>> planned_;
  double nodes_ = 0;
  std::vector<Tile> tiles_;
};

}  // namespace

std::vector<Tile> read_for_levels(const RasterFile& raster, const RasterRequest& request,
                                  const Case& spec) {
  return LevelReader(raster, request, spec).read();
}

}  // namespace hugoniot
