#include "subgrid/deposits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "case/metric_tables.hpp"
#include "kernels/numerics/gauss.hpp"
#include "mesh/forest/location.hpp"
#include "subgrid/cells_around.hpp"

namespace hugoniot {
namespace {

struct Share {
  /// The coordinate in cells of the finest level.
  int cell;
  double weight;
};

/// Returns the shares along one axis of the nodes of the element, on any level, that holds a finest
/// cell. They are the projection of a delta function onto the element's polynomials.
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

/// A tensor product of shares along the axes, times `weight`.
struct Footing {
  std::array<std::vector<Share>, 3> shares;
  double weight = 1;
  /// The index among the source's rows of amplitudes.
  int row = 0;
};

/// Splits a taker's share over the halves of its cell, since the mesh there may be a level finer.
Footing footing_in(const CellsAround& cells, const Taker& taker, int dim, int row) {
  Footing footing{{{{{0, 1}}, {{0, 1}}, {{0, 1}}}}, taker.share, row};
  for (int axis = 0; axis < dim; ++axis) {
    const int first = cells.image_of(taker, axis) * cells.width();
    footing.shares[axis] = {{first, 0.5}, {first + cells.width() / 2, 0.5}};
  }
  return footing;
}

std::vector<Footing> among_cells(const Case& spec, const Mesh& mesh, const PointSource& source,
                                 SourceMedium* medium) {
  const int level = spec.domain.levels == 0 ? 0 : level_at(mesh, finest_cell_at(mesh, source.at));
  if (level == none) return {};
  const CellsAround cells(spec, source, level, medium);
  std::vector<Footing> all;
  const auto add = [&](const std::vector<Taker>& takers, int row) {
    for (const Taker& taker : takers) {
      if (taker.share != 0) all.push_back(footing_in(cells, taker, spec.domain.dim, row));
    }
  };
  add(cells.takers(), 0);
  for (int axis = 0; axis < spec.domain.dim; ++axis) {
    add(cells.changes_for_tractions(axis), 1 + axis);
  }
  return all;
}

/// A source's position, and a point slightly off it. Both take the second's periodic wrap.
struct Approach {
  Position point;
  Position nudged;
};

/// Returns the diagonal nudges of a source that stay within its medium. They have equal weights, so
/// the elements at a face share a source that lies on it.
std::vector<Approach> ways_from(const Domain& domain, const Position& at, SourceMedium* medium) {
  std::vector<Approach> all;
  std::vector<Approach> own;
  for (int child = 0; child < 1 << domain.dim; ++child) {
    Approach way{at, at};
    for (int axis = 0; axis < domain.dim; ++axis) {
      way.nudged[axis] += (child_bit(child, axis) - 0.5) * 1e-5 * domain.finest_spacing(axis);
      const double length = domain.upper[axis] - domain.lower[axis];
      const double laps = std::floor((way.nudged[axis] - domain.lower[axis]) / length);
      for (Position* each : {&way.point, &way.nudged}) {
        (*each)[axis] -= domain.periodic[axis] ? laps * length : 0;
      }
    }
    all.push_back(way);
    const auto [x, y, z] = way.nudged;
    if (medium != nullptr && medium->reaches({x, y, z})) own.push_back(way);
  }
  return own.empty() ? all : own;
}

std::vector<Footing> among_elements(const Mesh& mesh, const Position& at, SourceMedium* medium) {
  const Domain& domain = mesh.domain();
  std::vector<Footing> all;
  const std::vector<Approach> ways = ways_from(domain, at, medium);
  for (const auto& [point, nudged] : ways) {
    const CellCoordinates cell = finest_cell_at(mesh, nudged);
    const int level = level_at(mesh, cell);
    if (level == none) continue;
    Footing& footing = all.emplace_back(Footing{{}, 1 / static_cast<double>(ways.size())});
    for (int axis = 0; axis < 3; ++axis) {
      footing.shares[axis] = node_shares(domain, axis, point[axis], cell[axis], level);
    }
  }
  return all;
}

/// Negative shares suit only waves, since they could make a positive quantity negative.
bool takes_negative_shares(const EquationSpec& equation) {
  const auto keeps_sign = [](const Component& unknown) {
    return unknown.kind == Variable::Kind::positive || unknown.kind == Variable::Kind::non_negative;
  };
  const std::vector<Component>& unknowns = equation.variables.unknowns;
  return equation.has("is_linear") && unknowns.size() > 1 &&
         std::ranges::none_of(unknowns, keeps_sign);
}

std::vector<Footing> footings_of(const Case& spec, const Mesh& mesh, const PointSource& source) {
  const auto medium =
      takes_negative_shares(spec.equation) ? std::make_unique<SourceMedium>(spec, source) : nullptr;
  return spec.domain.nodes > 1 ? among_elements(mesh, source.at, medium.get())
                               : among_cells(spec, mesh, source, medium.get());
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

std::vector<Deposit> find_deposits(const Case& spec, const Mesh& mesh) {
  return find_deposits(spec, mesh,
                       [&](const CellCoordinates& cell) { return find_cell(mesh, cell); });
}

std::vector<Deposit> find_deposits(const Case& spec, const Mesh& mesh,
                                   const std::function<FoundCell(const CellCoordinates&)>& find) {
  const Domain& domain = mesh.domain();
  std::map<std::pair<Address, int>, Deposit> found;
  for (int source = 0; source < std::ssize(spec.point_sources); ++source) {
    for (const Footing& footing : footings_of(spec, mesh, spec.point_sources[source])) {
      for_shares(footing, [&](const CellCoordinates& finest_cell, double weight) {
        const FoundCell cell = find(finest_cell);
        if (cell.position == no_address) return;
        const int row = source * source_rows + footing.row;
        const int up = domain.levels - cell.level;
        const CellMetric metric(mesh.grid(), cell.level,
                                {finest_cell[0] >> up, finest_cell[1] >> up, finest_cell[2] >> up},
                                {domain.chart});
        const double volume = domain.cell_volume() * metric.volume_factor();
        const Deposit nothing{cell.position, cell.patch, row, 0};
        found.try_emplace({cell.position, row}, nothing).first->second.density +=
            std::ldexp(weight / volume, domain.dim * cell.level);
      });
    }
  }
  std::vector<Deposit> deposits;
  deposits.reserve(found.size());
  for (const auto& [key, deposit] : found) deposits.push_back(deposit);
  return deposits;
}

std::vector<double> amplitude_rows(const Case& spec) {
  std::vector<double> all;
  for (const PointSource& source : spec.point_sources) {
    all.insert(all.end(), source.amplitudes.begin(), source.amplitudes.end());
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::copy(traction_part(spec, source, axis), std::back_inserter(all));
    }
  }
  return all;
}

}  // namespace hugoniot
