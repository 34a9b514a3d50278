#include "schemes/deposits.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/gauss.hpp"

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

/// Likewise among the nodes of the element around a cell of the finest level: by the projection of
/// a point onto its polynomials, whatever that element's level is.
std::vector<Share> node_shares(const Domain& domain, int axis, double at, int finest_cell,
                               int level) {
  if (axis >= domain.dim) return {{0, 1}};
  const GaussRule rule(domain.nodes);
  const int width = 1 << (domain.levels - level);
  const int first = finest_cell / (width * rule.size) * width * rule.size;
  const double cells_in = (at - domain.lower[axis]) / domain.finest_spacing(axis) - first;
  std::vector<Share> shares;
  for (int i = 0; i < rule.size; ++i) {
    const double value = rule.lagrange(i, cells_in / (width * rule.size) - 0.5);
    shares.push_back({first + i * width, value / (rule.size * rule.weight[i])});
  }
  return shares;
}

/// Shares along each axis, whose products count that much.
struct Footing {
  std::array<std::vector<Share>, 3> shares;
  double weight = 1;
};

std::vector<Footing> among_cells(const Mesh& mesh, const Position& at) {
  const Domain& domain = mesh.domain();
  const int level = domain.levels == 0 ? 0 : mesh.level_at(mesh.finest_cell_at(at));
  if (level == none) return {};
  Footing footing;
  for (int axis = 0; axis < 3; ++axis) {
    footing.shares[axis] = shares_along(domain, axis, at[axis], level);
  }
  return {footing};
}

/// Each way from the point counts alike, so the elements at a face share a source on it.
std::vector<Footing> among_elements(const Mesh& mesh, const Position& at) {
  const Domain& domain = mesh.domain();
  std::vector<Footing> all;
  for (int way = 0; way < 1 << domain.dim; ++way) {
    Position point = at;
    Position nudged = at;
    for (int axis = 0; axis < domain.dim; ++axis) {
      nudged[axis] += (child_bit(way, axis) - 0.5) * 1e-5 * domain.finest_spacing(axis);
      const double length = domain.upper[axis] - domain.lower[axis];
      const double laps = std::floor((nudged[axis] - domain.lower[axis]) / length);
      for (Position* each : {&point, &nudged}) {
        (*each)[axis] -= domain.periodic[axis] ? laps * length : 0;
      }
    }
    const CellCoordinates cell = mesh.finest_cell_at(nudged);
    const int level = mesh.level_at(cell);
    if (level == none) continue;
    Footing& footing = all.emplace_back(Footing{{}, power_of_two(-domain.dim)});
    for (int axis = 0; axis < 3; ++axis) {
      footing.shares[axis] = node_shares(domain, axis, point[axis], cell[axis], level);
    }
  }
  return all;
}

void for_shares(const Footing& footing, const auto& visit) {
  for (const Share& z : footing.shares[2]) {
    for (const Share& y : footing.shares[1]) {
      for (const Share& x : footing.shares[0]) {
        visit({x.cell, y.cell, z.cell}, footing.weight * x.weight * y.weight * z.weight);
      }
    }
  }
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
    for (const Footing& footing :
         domain.nodes > 1 ? among_elements(mesh, at) : among_cells(mesh, at)) {
      for_shares(footing, [&](const CellCoordinates& finest_cell, double weight) {
        const Mesh::Found cell = find(finest_cell);
        if (cell.position == none) return;
        const Deposit nothing{cell.position, cell.patch, source, 0};
        found.try_emplace({cell.position, source}, nothing).first->second.density +=
            std::ldexp(weight / domain.cell_volume(), domain.dim * cell.level);
      });
    }
  }
  std::vector<Deposit> deposits;
  deposits.reserve(found.size());
  for (const auto& [key, deposit] : found) deposits.push_back(deposit);
  return deposits;
}

}  // namespace hugoniot
