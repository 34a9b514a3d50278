#include "schemes/deposits.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace hugoniot {
namespace {

struct Share {
  /// Of the finest level.
  int cell;
  double weight;
};

/// The cubic B-spline.
double spline(double distance) {
  const auto cube = [](double x) { return x > 0 ? x * x * x : 0; };
  return (cube(2 - std::abs(distance)) - 4 * cube(1 - std::abs(distance))) / 6;
}

/// Along one axis, among the four nearest cells of a level: anything sharper leaves stripes along
/// the mesh lines. Each is taken in halves, since the mesh there may be a level finer.
std::vector<Share> shares_along(const Domain& domain, int axis, double at, int level) {
  if (axis >= domain.dim) return {{0, 1}};
  const int width = 1 << (domain.levels - level);
  const int cells = domain.cells[axis] << level;
  const double from_first = (at - domain.lower[axis]) / (width * domain.finest_spacing(axis)) - 0.5;
  const double below = std::floor(from_first);
  std::vector<Share> shares;
  for (const int step : {-1, 0, 1, 2}) {
    const int wanted = static_cast<int>(below) + step;
    const int mirrored = std::min(std::max(wanted, -1 - wanted), 2 * cells - 1 - wanted);
    const int cell = domain.periodic[axis] ? (wanted + cells) % cells : mirrored;
    const double weight = spline(from_first - wanted);
    for (const int half : {0, width / 2}) shares.push_back({cell * width + half, weight / 2});
  }
  return shares;
}

}  // namespace

std::vector<Deposit> find_deposits(const std::vector<PointSource>& sources, const Mesh& mesh) {
  return find_deposits(sources, mesh, [&](const CellCoordinates& cell) { return mesh.find(cell); });
}

std::vector<Deposit> find_deposits(const std::vector<PointSource>& sources, const Mesh& mesh,
                                   const std::function<Mesh::Found(const CellCoordinates&)>& find) {
  const Domain& domain = mesh.domain();
  std::map<std::pair<Index, int>, Deposit> found;
  for (int source = 0; source < std::ssize(sources); ++source) {
    const Position& at = sources[source].at;
    const int level = domain.levels == 0 ? 0 : mesh.level_at(mesh.finest_cell_at(at));
    if (level == none) continue;
    for (const Share& z : shares_along(domain, 2, at[2], level)) {
      for (const Share& y : shares_along(domain, 1, at[1], level)) {
        for (const Share& x : shares_along(domain, 0, at[0], level)) {
          const Mesh::Found cell = find({x.cell, y.cell, z.cell});
          if (cell.position == none) continue;
          const Deposit nothing{cell.position, cell.patch, source, 0};
          found.try_emplace({cell.position, source}, nothing).first->second.density += std::ldexp(
              x.weight * y.weight * z.weight / domain.cell_volume(), domain.dim * cell.level);
        }
      }
    }
  }
  std::vector<Deposit> deposits;
  deposits.reserve(found.size());
  for (const auto& [key, deposit] : found) deposits.push_back(deposit);
  return deposits;
}

}  // namespace hugoniot
