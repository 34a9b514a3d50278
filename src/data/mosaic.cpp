#include "data/mosaic.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/problem/lookup.hpp"

namespace hugoniot {
namespace {

constexpr std::size_t tile_entries = sizeof(lookup::Tile) / sizeof(double);

/// Returns a coordinate within each of the intervals into which the tiles' edges cut the rectangle.
std::vector<double> between_edges(const std::vector<MosaicView::TileView>& tiles,
                                  const Rectangle& needed, int axis) {
  std::vector<double> edges{needed.lower[axis], needed.upper[axis]};
  for (const auto& tile : tiles) {
    for (const double edge : {tile.box.lower[axis], tile.box.upper[axis]}) {
      if (edge > needed.lower[axis] && edge < needed.upper[axis]) edges.push_back(edge);
    }
  }
  std::ranges::sort(edges);
  for (std::size_t n = 0; n + 1 < edges.size(); ++n) {
    edges[n] = std::midpoint(edges[n], edges[n + 1]);
  }
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  return edges;
}

}  // namespace

Rectangle Rectangle::within(const Rectangle& other) const {
  return {{std::max(lower[0], other.lower[0]), std::max(lower[1], other.lower[1])},
          {std::min(upper[0], other.upper[0]), std::min(upper[1], other.upper[1])}};
}

void Rectangle::include(double x, double y) {
  lower = {std::min(lower[0], x), std::min(lower[1], y)};
  upper = {std::max(upper[0], x), std::max(upper[1], y)};
}

void Mosaic::append_to(std::vector<double>& all) const {
  const std::size_t start = all.size();
  all.insert(all.end(), {static_cast<double>(tiles.size()), outside});
  for (const auto& [lattice, box] : tiles) {
    all.insert(all.end(), {box.lower[0], box.lower[1], box.upper[0], box.upper[1], 0});
  }
  for (std::size_t offset = start + lookup::mosaic_heading - 1; const Tile& tile : tiles) {
    all[offset += tile_entries] = static_cast<double>(all.size() - start);
    tile.lattice.append_to(all);
  }
}

std::vector<MosaicView::TileView> MosaicView::tiles() const {
  std::vector<TileView> all;
  for (const lookup::Tile& tile :
       std::span(lookup::tiles_of(entries_), static_cast<std::size_t>(entries_[0]))) {
    const double* table = entries_ + static_cast<Index>(tile.offset);
    TileView view{{std::to_array(tile.lower), std::to_array(tile.upper)}, {}, {}, table[0] < 0};
    const double* next = table + 3;
    std::size_t size = 1;
    for (int axis = 0; axis < 3; ++axis) {
      view.axes[axis] = {next, static_cast<std::size_t>(std::abs(table[axis]))};
      next += view.axes[axis].size();
      size *= view.axes[axis].size();
    }
    view.values = {next, size};
    all.push_back(view);
  }
  return all;
}

double MosaicView::at(double x, double y, double third) const {
  return lookup::in_mosaic(entries_, {x, y, third});
}

std::array<double, 2> MosaicView::extremes() const {
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  const auto include = [&](double value) {
    least = value < least ? value : least;
    most = value > most ? value : most;
  };
  include(entries_[1]);
  for (const TileView& tile : tiles()) std::ranges::for_each(tile.values, include);
  return {least, most};
}

std::optional<std::array<double, 2>> MosaicView::gap_in(const Rectangle& needed) const {
  const std::vector<TileView> all = tiles();
  const std::vector<double> columns = between_edges(all, needed, 0);
  for (const double y : between_edges(all, needed, 1)) {
    for (const double x : columns) {
      if (std::isnan(at(x, y))) return {{x, y}};
    }
  }
  for (const auto& [box, axes, values, is_stepwise] : all) {
    for (std::size_t n = 0; n < values.size(); ++n) {
      if (!std::isnan(values[n])) continue;
      const std::size_t row = n / axes[0].size();
      const double x = std::clamp(axes[0][n % axes[0].size()], needed.lower[0], needed.upper[0]);
      const double y = std::clamp(axes[1][row % axes[1].size()], needed.lower[1], needed.upper[1]);
      if (std::isnan(at(x, y, axes[2][row / axes[1].size()]))) return {{x, y}};
    }
  }
  return std::nullopt;
}

}  // namespace hugoniot
