#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/log.hpp"
#include "case/coordinates.hpp"
#include "case/limits.hpp"
#include "case/metric_tables.hpp"
#include "case/sections.hpp"
#include "kernels/core/mesh.hpp"

namespace hugoniot {
namespace {

using Counts = std::vector<int>;

/// The range of patch sizes that a scheme allows, in cells or elements as users count them.
struct PatchRange {
  int smallest;
  int largest;
  int nodes;

  PatchRange(const Scheme& scheme, int dim, bool refined)
      : smallest(scheme.nodes > 1 ? 1 : limits::smallest_patch),
        largest(limits::largest_patch(dim, scheme.nodes)),
        nodes(scheme.nodes) {
    if (refined) smallest = std::max(smallest, 2 * scheme.ghost_width / nodes);
    // The prolongation of a padded patch must stay within its neighbours.
    if (refined) smallest = std::max(smallest, 4 * (scheme.padding - 1));
  }
};

/// Returns the patch sizes in the range that divide every cell count.
Counts patch_sizes(const Counts& cells, const PatchRange& range) {
  int divisor = 0;
  for (const int count : cells) divisor = std::gcd(divisor, count);
  Counts sizes;
  for (int size = range.smallest; size <= range.largest; ++size) {
    if (divisor % size == 0) sizes.push_back(size);
  }
  return sizes;
}

/// Picks a size near the fastest, and prefers multiples of 8 or 4, which fill vectors and tiles.
int best_patch(const Counts& sizes, int dim, bool follows_fronts, int nodes) {
  const double fastest = dim == 1 ? 256 : dim == 2 ? 32 : 16;
  // Smaller patches follow a front with fewer cells.
  const double ideal = follows_fronts ? fastest / 2 : fastest;
  return *std::ranges::min_element(sizes, {}, [=](int elements) {
    const int size = elements * nodes;
    const double misfit = size % 8 == 0 ? 0 : size % 4 == 0 ? 1 : 1.5;
    return std::abs(std::log2(size / ideal)) + misfit;
  });
}

/// Drops the sizes that are too small for the merged groups around an axis, except the largest.
Counts with_room_to_merge(Counts sizes, const Domain& domain) {
  int wanted = 0;
  for (int angle = 0; angle < domain.dim; ++angle) {
    wanted = std::max(wanted, cells_worth_merging(domain, angle, domain.levels));
  }
  // Larger patches would leave a refined or a 3D mesh too few of them.
  const int most = domain.levels > 0 || domain.dim == 3 ? 32 : sizes.back();
  const auto above = std::ranges::upper_bound(sizes, std::min(wanted, most));
  if (above != sizes.begin()) sizes.erase(sizes.begin(), above - 1);
  return sizes;
}

Counts rounded_to(Counts cells, int size) {
  for (int& count : cells) count = std::max((count + size / 2) / size, 1) * size;
  return cells;
}

/// Describes the nearest counts that some patch size divides, and the nearest multiples of 8.
std::string nearest_counts(const Counts& cells) {
  Counts sizes(limits::largest_patch(static_cast<int>(cells.size())) - limits::smallest_patch + 1);
  std::iota(sizes.begin(), sizes.end(), limits::smallest_patch);
  const Counts nearest = rounded_to(
      cells, *std::ranges::min_element(sizes, {}, [&](int size) {
        const Counts rounded = rounded_to(cells, size);
        return std::transform_reduce(cells.begin(), cells.end(), rounded.begin(), 0, std::plus(),
                                     [](int a, int b) { return std::abs(a - b); });
      }));
  const Counts fast = rounded_to(cells, 8);
  const std::string text = fmt::format("[{}]", fmt::join(nearest, ", "));
  return fast == nearest ? text
                         : fmt::format("{}, and [{}] is faster", text, fmt::join(fast, ", "));
}

int read_patch(const Entry& table, Scope& scope, const Counts& cells, const Scheme& scheme,
               Domain& domain) {
  const bool refined = domain.levels > 0;
  Counts& sizes = domain.patch_sizes;
  const PatchRange range(scheme, scope.dim(), refined);
  const auto [smallest, largest, nodes] = range;
  sizes = patch_sizes(cells, range);
  if (refined) std::erase_if(sizes, [](int size) { return size % 2 != 0; });
  if (refined && sizes.empty()) {
    cells_entry(table).reject(fmt::format(
        "refinement needs an even patch size, and none from {} to {} divides [{}]; try [{}]",
        smallest, largest, fmt::join(cells, ", "), fmt::join(rounded_to(cells, 8), ", ")));
  }
  if (sizes.empty()) {
    cells_entry(table).reject(fmt::format(
        "no patch size from {} to {} divides [{}]; the nearest that works is {}",
        limits::smallest_patch, largest, fmt::join(cells, ", "), nearest_counts(cells)));
  }
  const Entry entry =
      table.get_or("patch", best_patch(with_room_to_merge(sizes, domain), scope.dim(),
                                       refined && scheme.padding == 0, nodes));
  const auto patch = static_cast<int>(scope.integer(entry, smallest, largest));
  if (refined && patch % 2 != 0) {
    entry.reject(fmt::format("refinement needs an even size, not {}; use {}", patch,
                             fmt::join(sizes, " or ")));
  }
  if (std::ranges::find(sizes, patch) == sizes.end()) {
    entry.reject(fmt::format("{} does not divide the cells [{}]; use a patch of {}, or cells [{}]",
                             patch, fmt::join(cells, ", "), fmt::join(sizes, " or "),
                             fmt::join(rounded_to(cells, patch), ", ")));
  }
  return patch;
}

/// Rounds the count to a multiple of the first patch size that errs by 3% at most, or the last.
int fast_count(double wanted, const Counts& patches) {
  const auto nearest = [wanted](int patch) {
    return patch * std::max(std::round(wanted / patch), 1.0);
  };
  const auto is_near = [&](int patch) { return std::abs(nearest(patch) / wanted - 1) <= 0.03; };
  const auto found = std::ranges::find_if(patches, is_near);
  return static_cast<int>(nearest(found != patches.end() ? *found : patches.back()));
}

/// Returns the candidate patch sizes in cells or elements, fastest first. The default ones are
/// even, so that a restart can add levels.
Counts patches_to_try(const Entry& table, Scope& scope, int nodes) {
  if (const auto patch = table.find("patch")) {
    return {static_cast<int>(scope.integer(*patch, 1, limits::largest_patch(scope.dim())))};
  }
  if (table.find("mesh")) return {1};
  return nodes > 1 ? Counts{8, 4, 2} : Counts{32, 16, 8, 4};
}

void read_cell_size(const Entry& table, Scope& scope, Domain& domain) {
  const Entry entry = table.require("cell_size");
  if (table.find("cells")) entry.reject("takes the place of 'cells'; give only one of them");
  std::vector<Entry> sizes = entry.elements(limits::list_entries);
  sizes = sizes.size() == 1 ? std::vector(domain.dim, sizes[0]) : scope.per_axis(entry);
  const Counts patches = patches_to_try(table, scope, domain.nodes);
  Names counts;
  bool is_exact = true;
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double extent = std::abs(domain.upper[axis] - domain.lower[axis]);
    const double wanted = extent / scope.positive_number(sizes[axis]);
    if (wanted * domain.nodes > 0.9 * limits::cells_per_axis) {
      entry.reject(
          fmt::format("gives {:.3g} cells along {}, over the limit", wanted, axis_names[axis]));
    }
    const int count = fast_count(wanted, patches);
    domain.cells[axis] = domain.nodes * count;
    counts.push_back(fmt::format("{} of {:.6g} along {}", count, extent / count, axis_names[axis]));
    is_exact &= std::abs(count / wanted - 1) < 1e-9;
  }
  if (!is_exact) inform(fmt::format("{}: the cells are {}", entry.origin(), join(counts)));
}

void check_extent(const Entry& upper, const Domain& domain, int axis) {
  const double low = domain.lower[axis];
  const double high = domain.upper[axis];
  if (high <= low) {
    upper.reject(
        fmt::format("must be above lower, but {} goes from {} to {}", axis_names[axis], low, high));
  }
  const double spacing = domain.spacing(axis);
  if (!std::isnormal(spacing) || spacing < 1e-13 * std::max(std::abs(low), std::abs(high))) {
    upper.reject(fmt::format("double precision cannot resolve {} cells from {} to {}",
                             domain.cells[axis], low, high));
  }
}

int read_levels(const Entry& entry, Scope& scope) {
  const auto levels = static_cast<int>(scope.integer(entry, 0, max_level));
  if (levels > 0 && scope.dim() == 1) {
    entry.reject("a 1D mesh is never refined; give it more cells instead");
  }
  return levels;
}

void check_depth(const Entry& levels, const Domain& domain) {
  for (int axis = 0; axis < domain.dim; ++axis) {
    const int most =
        std::min(limits::finest_patches(domain.dim), limits::cells_per_axis / domain.patch);
    const double patches = std::ldexp(domain.patches_along(axis), domain.levels);
    if (patches > most) {
      levels.reject(
          fmt::format("the finest level would span {} patches along {}, over the limit of {}",
                      patches, axis_names[axis], most));
    }
    const double size = std::max(std::abs(domain.lower[axis]), std::abs(domain.upper[axis]));
    if (domain.finest_spacing(axis) < 1e-13 * size) {
      levels.reject(fmt::format("double precision cannot resolve the finest cells along {}",
                                axis_names[axis]));
    }
  }
}

}  // namespace

void check_inside(const Position& point, const Domain& domain) {
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double rounding = 1e-9 * domain.spacing(axis);
    if (point[axis] < domain.lower[axis] - rounding ||
        point[axis] > domain.upper[axis] + rounding) {
      fail<InputError>("{0} = {1} is outside the domain, where {0} goes from {2} to {3}",
                       axis_names[axis], point[axis], domain.lower[axis], domain.upper[axis]);
    }
  }
}

Position in_turn_of(const Domain& domain, Position point) {
  const bool is_inside = point[0] >= domain.lower[0] && point[0] <= domain.upper[0];
  if (domain.chart.system != System::geographic || is_inside) return point;
  point[0] += 360 * std::round((std::midpoint(domain.lower[0], domain.upper[0]) - point[0]) / 360);
  return point;
}

Position read_point(const Entry& entry, Scope& scope, const Domain& domain) {
  const Position point = in_turn_of(domain, scope.position(entry));
  at_entry(entry, [&] { check_inside(point, domain); });
  return point;
}

int read_dimension(const Entry& domain) {
  if (domain.find("mesh")) return 3;
  const Entry entry = domain.require("lower");
  const std::size_t dim = entry.elements(limits::list_entries).size();
  if (dim < 1 || dim > 3) entry.reject(fmt::format("needs 1, 2 or 3 numbers, not {}", dim));
  return static_cast<int>(dim);
}

Entry cells_entry(const Entry& domain) {
  return domain.require(domain.find("cell_size") ? "cell_size" : "cells");
}

Domain read_extent(const Entry& table, Scope& scope, int nodes) {
  Domain domain;
  domain.nodes = nodes;
  domain.dim = scope.dim();
  domain.lower = scope.position(table.require("lower"));
  std::copy_n(scope.position(table.require("upper")).begin(), domain.dim, domain.upper.begin());
  domain.cells_origin = cells_entry(table).origin();
  read_coordinates(table, scope, domain);
  if (table.find("cell_size")) {
    read_cell_size(table, scope, domain);
  } else {
    for (int axis = 0; const Entry& count : scope.per_axis(table.require("cells"))) {
      domain.cells[axis++] =
          nodes * static_cast<int>(scope.integer(count, 1, limits::cells_per_axis / nodes));
    }
  }
  for (int axis = 0; axis < domain.dim; ++axis) check_extent(table.require("upper"), domain, axis);
  return domain;
}

Domain read_domain(const Entry& root, Scope& scope, const Scheme& scheme,
                   std::optional<double> finest_size) {
  const Entry table = root.require("domain");
  Domain domain = read_extent(table, scope, scheme.nodes);
  if (finest_size) {
    const int levels = domain.level_nearest(*finest_size);
    if (levels > max_level) {
      cells_entry(table).reject(
          fmt::format("{} levels would be needed to reach cells of {:.3g}, over the limit of {}",
                      levels, *finest_size, max_level));
    }
    root.get_or_table("refinement").get_or("levels", levels);
  }
  const auto refinement = root.find("refinement");
  domain.levels = refinement ? read_levels(refinement->require("levels"), scope) : 0;
  Counts cells(domain.cells.begin(), domain.cells.begin() + domain.dim);
  for (int& count : cells) count /= domain.nodes;
  domain.patch = domain.nodes * read_patch(table, scope, cells, scheme, domain);
  if (refinement && domain.levels > 0) check_depth(refinement->require("levels"), domain);
  return domain;
}

}  // namespace hugoniot
