#include "data/raster_window.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "base/error.hpp"
#include "data/gap_marks.hpp"

namespace hugoniot {
namespace {

using Indices = std::span<const std::size_t>;

/// Some nodes of a list that are read together, and the stretch of the file that holds them.
struct Piece {
  std::size_t start;
  Indices indices;
  std::size_t first;
  std::size_t count;
};

/// Cuts a list of indices where two of them lie further apart than `gap`.
std::vector<Piece> pieces_of(Indices indices, std::size_t gap) {
  std::vector<Piece> pieces;
  for (std::size_t start = 0, end = 1; end <= indices.size(); ++end) {
    if (end < indices.size() &&
        std::max(indices[end], indices[end - 1]) - std::min(indices[end], indices[end - 1]) <=
            gap) {
      continue;
    }
    const Indices own = indices.subspan(start, end - start);
    const auto [least, most] = std::ranges::minmax(own);
    pieces.push_back({start, own, least, most - least + 1});
    start = end;
  }
  return pieces;
}

void copy_piece(const RasterFile& raster, const std::array<Piece, 3>& piece,
                const std::array<std::size_t, 3>& counts, std::vector<double>& all) {
  const auto& [x, y, z] = piece;
  const std::vector<double> stored =
      raster.read({{x.first, y.first, z.first}, {x.count, y.count, z.count}});
  for (std::size_t k = 0; k < z.indices.size(); ++k) {
    for (std::size_t j = 0; j < y.indices.size(); ++j) {
      const double* from =
          &stored[((z.indices[k] - z.first) * y.count + y.indices[j] - y.first) * x.count];
      std::size_t to = ((z.start + k) * counts[1] + y.start + j) * counts[0] + x.start;
      for (const std::size_t index : x.indices) all[to++] = from[index - x.first];
    }
  }
}

/// Returns the values at all combinations of these indices, with the first running fastest.
std::vector<double> gather(const RasterFile& raster, const RasterRequest& request,
                           const std::array<Indices, 3>& indices) {
  // Within a row, reading a few values too many is faster than seeking.
  constexpr std::size_t gap_in_row = 256;
  const std::array counts{indices[0].size(), indices[1].size(), indices[2].size()};
  std::vector<double> all(counts[0] * counts[1] * counts[2]);
  for (const Piece& z : pieces_of(indices[2], 1)) {
    for (const Piece& y : pieces_of(indices[1], 1)) {
      for (const Piece& x : pieces_of(indices[0], gap_in_row)) {
        copy_piece(raster, {x, y, z}, counts, all);
      }
    }
  }
  blank_gap_marks(all, counts, request.gap_mark);
  for (double& value : all) value = std::isinf(value) ? NAN : value;
  return all;
}

constexpr std::array<std::size_t, 1> only_node{0};

void check_size(double nodes, const RasterRequest& request) {
  if (nodes <= most_raster_nodes) return;
  fail<InputError>("{} has {:.0f} nodes inside the domain, over the limit of {}",
                   request.file.string(), nodes, most_raster_nodes);
}

/// The weights of an axis's nodes in the integrals of their linear interpolant over cells.
class Overlaps {
 public:
  struct Weight {
    std::size_t node;
    std::size_t cell;
    double value;
  };

  Overlaps(const RasterAxis& axis, const RasterRequest& request, double size) {
    const double origin = request.lower[axis.along];
    const auto in_cells = [&](double x) { return (x - origin) / size; };
    first_ = std::max(std::floor(in_cells(axis.nodes.front())), 0.0);
    const double end = std::min(std::ceil(in_cells(axis.nodes.back())),
                                std::round(in_cells(request.upper[axis.along])));
    for (std::size_t cell = 0; static_cast<double>(cell) < end - first_; ++cell) {
      centres.push_back(origin + (first_ + static_cast<double>(cell) + 0.5) * size);
    }
    extents.resize(centres.size());
    for (std::size_t n = 0; n + 1 < axis.size(); ++n) {
      add_interval(n, in_cells(axis.nodes[n]) - first_, in_cells(axis.nodes[n + 1]) - first_);
    }
    merge_weights();
  }

  std::vector<double> centres;
  /// The length of each cell that the nodes span.
  std::vector<double> extents;
  /// They are sorted by node.
  std::vector<Weight> weights;

 private:
  void add_interval(std::size_t node, double from, double to) {
    for (auto cell = static_cast<std::size_t>(std::max(from, 0.0)); cell < centres.size(); ++cell) {
      const double low = std::max(from, static_cast<double>(cell));
      const double high = std::min(to, static_cast<double>(cell + 1));
      if (high <= low) break;
      const double upper_share = (std::midpoint(low, high) - from) / (to - from);
      weights.push_back({node, cell, (high - low) * (1 - upper_share)});
      weights.push_back({node + 1, cell, (high - low) * upper_share});
      extents[cell] += high - low;
    }
  }

  void merge_weights() {
    const auto key = [](const Weight& each) { return std::pair(each.node, each.cell); };
    std::ranges::stable_sort(weights, {}, key);
    std::vector<Weight> merged;
    for (const Weight& each : weights) {
      if (!merged.empty() && key(merged.back()) == key(each)) {
        merged.back().value += each.value;
      } else {
        merged.push_back(each);
      }
    }
    weights = std::move(merged);
  }

  double first_;
};

/// The integrals of the values over some cells, and the areas that have values.
struct Integrals {
  explicit Integrals(std::size_t cells) : sums(cells), areas(cells) {}

  std::vector<double> sums;
  std::vector<double> areas;
};

Integrals along_row(const double* row, const Overlaps& overlaps) {
  Integrals found(overlaps.centres.size());
  for (const auto& [node, cell, weight] : overlaps.weights) {
    if (std::isnan(row[node])) continue;
    found.sums[cell] += weight * row[node];
    found.areas[cell] += weight;
  }
  return found;
}

}  // namespace

Lattice read_nodes(const RasterFile& raster, const RasterRequest& request,
                   const std::vector<RasterAxis>& axes) {
  Lattice lattice;
  std::array<Indices, 3> indices{only_node, only_node, only_node};
  double nodes = 1;
  for (std::size_t n = 0; n < axes.size(); ++n) {
    lattice.axes[axes[n].along] = axes[n].nodes;
    indices[n] = axes[n].indices;
    nodes *= static_cast<double>(axes[n].size());
  }
  check_size(nodes, request);
  lattice.values = gather(raster, request, indices);
  return lattice;
}

Lattice read_means(const RasterFile& raster, const RasterRequest& request,
                   const std::vector<RasterAxis>& axes, const CellSize& cells) {
  const auto thinned = [&](int n) {
    const double step = std::max(cells[n] / axes[n].mean_spacing() / 4 + 1e-6, 1.0);
    return axes[n].thinned(static_cast<std::size_t>(step));
  };
  const RasterAxis x = thinned(0);
  const RasterAxis y = thinned(1);
  const Overlaps across(x, request, cells[0]);
  const Overlaps down(y, request, cells[1]);
  const std::size_t columns = across.centres.size();
  check_size(static_cast<double>(columns * down.centres.size()), request);
  Integrals all(columns * down.centres.size());
  const std::size_t strip = std::max<std::size_t>((std::size_t{1} << 20U) / x.size(), 8);
  auto weight = down.weights.begin();
  for (std::size_t first = 0; first < y.size(); first += strip) {
    const Indices rows = Indices(y.indices).subspan(first, std::min(strip, y.size() - first));
    const std::vector<double> values = gather(raster, request, {x.indices, rows, only_node});
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Integrals own = along_row(&values[row * x.size()], across);
      for (; weight != down.weights.end() && weight->node == first + row; ++weight) {
        for (std::size_t i = 0; i < columns; ++i) {
          all.sums[weight->cell * columns + i] += weight->value * own.sums[i];
          all.areas[weight->cell * columns + i] += weight->value * own.areas[i];
        }
      }
    }
  }
  // A smaller hole does no harm, and among millions of depths a true one may look like a gap mark.
  constexpr double least_share = 0.5;
  for (std::size_t n = 0; n < all.sums.size(); ++n) {
    const double area = across.extents[n % columns] * down.extents[n / columns];
    all.sums[n] = all.areas[n] >= least_share * area ? all.sums[n] / all.areas[n] : NAN;
  }
  return {{across.centres, down.centres, {0}}, false, std::move(all.sums)};
}

}  // namespace hugoniot
