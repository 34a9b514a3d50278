#include "solid/tabulate.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "base/error.hpp"
#include "base/present.hpp"
#include "solid/fitted_cells.hpp"

namespace hugoniot::solid {
namespace {

template <class T>
void append_doubles(std::vector<double>& table, const T& value) {
  const auto entries = std::bit_cast<std::array<double, sizeof(T) / sizeof(double)>>(value);
  table.insert(table.end(), entries.begin(), entries.end());
}

class TableWriter {
 public:
  TableWriter(const Staircase& staircase, const FittedCells& fitted, int reach)
      : staircase_(staircase),
        domain_(staircase.domain()),
        fitted_(fitted),
        near_(domain_.levels + 1) {
    // The ghost cells of a coarser patch are means of fine cells, which must all be regular.
    for (const auto* cells : {&staircase.rim(), &fitted.places}) {
      for (const CellCoordinates& cell : *cells) note_patches_around(cell, reach);
    }
    for (int level = domain_.levels; level > 0; --level) {
      for (const auto& [at, unused] : near_[level]) {
        near_[level - 1].try_emplace({at[0] / 2, at[1] / 2, at[2] / 2});
      }
    }
  }

  std::vector<double> write() {
    const CellCoordinates roots{domain_.patches_along(0), domain_.patches_along(1),
                                domain_.patches_along(2)};
    constexpr std::size_t heading = sizeof(Table) / sizeof(double);
    table_.resize(heading + std::size_t{1} * roots[0] * roots[1] * roots[2]);
    for (std::size_t n = heading, end = table_.size(); n < end; ++n) {
      const auto root = static_cast<int>(n - heading);
      const double found =
          node({root % roots[0], root / roots[0] % roots[1], root / roots[0] / roots[1]}, 0);
      table_[n] = found;
    }
    const auto [x, y, z] = staircase_.centre_of(fitted_.places.front());
    std::vector<double> start;
    append_doubles(start, Table{1.0 * domain_.dim,
                                1.0 * domain_.patch,
                                1.0 * domain_.levels,
                                {1.0 * roots[0], 1.0 * roots[1], 1.0 * roots[2]},
                                static_cast<double>(table_.size()),
                                {x, y, z}});
    std::ranges::copy(start, table_.begin());
    for (const FittedCell& cell : fitted_.cells) append_doubles(table_, cell);
    return std::move(table_);
  }

  /// Returns the volume of the fluid in coarsest cells, once the table is written.
  double volume() const { return volume_; }

 private:
  CellCoordinates patch_of(const CellCoordinates& cell) const {
    return {cell[0] / domain_.patch, cell[1] / domain_.patch, cell[2] / domain_.patch};
  }

  void note_patches_around(const CellCoordinates& cell, int margin) {
    for_offsets(domain_.dim, 1, [&](const CellCoordinates& way) {
      const auto there =
          staircase_.shifted(cell, {margin * way[0], margin * way[1], margin * way[2]});
      if (there) near_.back().try_emplace(patch_of(*there));
    });
  }

  CellCoordinates first_cell_of(CellCoordinates patch, int level) const {
    for (int& position : patch) position = position * domain_.patch << (domain_.levels - level);
    return patch;
  }

  double node(const CellCoordinates& patch, int level) {
    if (!near_[level].contains(patch)) {
      if (!staircase_.at(first_cell_of(patch, level)).is_outside) return inside;
      volume_ += std::ldexp(domain_.patch_cells(), -domain_.dim * level);
      return regular;
    }
    const std::size_t start = table_.size();
    if (level == domain_.levels) {
      add_block(first_cell_of(patch, level));
      return static_cast<double>(start);
    }
    table_.resize(start + (1 << domain_.dim));
    for (int n = 0; n < 1 << domain_.dim; ++n) {
      const double child = node({2 * patch[0] + child_bit(n, 0), 2 * patch[1] + child_bit(n, 1),
                                 2 * patch[2] + child_bit(n, 2)},
                                level + 1);
      table_[start + n] = child;
    }
    return static_cast<double>(start);
  }

  void add_block(const CellCoordinates& first) {
    const int edge = domain_.patch;
    const std::size_t start = table_.size();
    table_.resize(start + Table::block_heading());
    // Along a row, the solid begins and ends only at the rim.
    bool is_known = false;
    bool is_kept = false;
    for (int n = 0; n < domain_.patch_cells(); ++n) {
      const CellCoordinates cell{first[0] + n % edge, first[1] + n / edge % edge,
                                 first[2] + n / edge / edge};
      const bool is_on_rim = staircase_.is_on_rim(cell);
      if (is_on_rim || !is_known || n % edge == 0) is_kept = staircase_.at(cell).is_kept();
      is_known = !is_on_rim;
      const auto found = fitted_.numbers.find(cell);
      const int status = found != fitted_.numbers.end() ? found->second
                         : is_kept                      ? regular
                                                        : inside;
      table_.push_back(status);
      volume_ += std::ldexp(status >= 0 ? fitted_.cells[status].volume
                            : is_kept   ? 1
                                        : 0,
                            -domain_.dim * domain_.levels);
      if (status < 0) continue;
      if (table_[start + 1] == 0) table_[start] = status;
      table_[start + 1] = status + 1;
    }
  }

  const Staircase& staircase_;
  const Domain& domain_;
  const FittedCells& fitted_;
  /// For each level, the patches that the surface comes near.
  std::vector<ByCell<bool>> near_;
  std::vector<double> table_;
  double volume_ = 0;
};

[[noreturn]] void refuse_unseen(const Case& spec, const Staircase& staircase) {
  if (!staircase.rim().empty() || !staircase.at({}).is_outside) {
    fail<InputError>("leaves no cell of fluid; {}",
                     present(spec.solid).distance
                         ? "it must be negative in the solid, and positive in the fluid"
                         : "is it in the domain's unit? 'scale' converts it");
  }
  std::string extent;
  if (const auto& surface = present(spec.solid).surface) {
    for (int axis = 0; axis < (surface->is_prism ? 2 : spec.domain.dim); ++axis) {
      const auto [low, high] = surface->extent(axis);
      extent += fmt::format("{} {} is from {:.6g} to {:.6g}", axis == 0 ? ": its" : ",",
                            axis_names[axis], low, high);
    }
  }
  fail<InputError>("lies outside the domain, or is smaller than the finest cells{}", extent);
}

std::vector<WallFace> wall_of(const Staircase& staircase, const FittedCells& fitted) {
  const Domain& domain = staircase.domain();
  const double volume = std::ldexp(domain.cell_volume(), -domain.dim * domain.levels);
  std::vector<WallFace> all;
  for (std::size_t n = 0; n < fitted.cells.size(); ++n) {
    for (const FittedFace& face : fitted.cells[n].faces) {
      if (face.is() != Kind::wall) continue;
      WallFace& found = all.emplace_back(
          WallFace{as_vector(staircase.centre_of(fitted.places[n])), {}, face.area * volume});
      for (int axis = 0; axis < domain.dim; ++axis) {
        found.centre[axis] += fitted.cells[n].shift[axis] + face.centre[axis];
        found.normal[axis] = 0 - face.normal[axis];
      }
    }
  }
  return all;
}

/// Returns the finest cell that has a point, and the point's offset from its centre.
std::pair<CellCoordinates, Point<3>> place_of(const Domain& domain, const Position& x) {
  CellCoordinates cell{};
  Point<3> shift{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    const double cells = domain.cells_to(axis, x[axis], domain.levels);
    cell[axis] = std::clamp(static_cast<int>(cells), 0, domain.finest_cells(axis) - 1);
    shift[axis] = cells - cell[axis] - 0.5;
  }
  return {cell, shift};
}

void settle_points(const Staircase& staircase, Case& spec) {
  for (Probe& probe : spec.output.probes) {
    const auto [cell, shift] = place_of(spec.domain, probe.at);
    const auto found = cell_of_fluid(spec, cell, shift);
    if (!found) fail<InputError>("the probe {} lies within it", quote(probe.name));
    if (*found != cell) probe.at = staircase.centre_of(*found);
  }
  for (const PointSource& source : spec.point_sources) {
    const auto [x, y, z] = place_of(spec.domain, source.at).first;
    if (spec.solid_table().status({x, y, z}) == regular) continue;
    fail<InputError>(
        "the point source at ({}) lies within it, or within three cells of it; move that, or take "
        "smaller cells",
        fmt::join(std::span(source.at).first(spec.domain.dim), ", "));
  }
}

/// Returns a view of the solid, if it would be a speck in the whole domain.
std::optional<std::array<Position, 2>> window_around(const std::vector<WallFace>& wall,
                                                     const Domain& domain) {
  std::array<Range, 3> box;
  box.fill({HUGE_VAL, -HUGE_VAL});
  for (const WallFace& face : wall) {
    for (int axis = 0; axis < 3; ++axis) box[axis] = box[axis].joined(Range::of(face.centre[axis]));
  }
  const double size = std::max(box[0].width(), box[1].width());
  if (wall.empty() ||
      30 * size > std::max(domain.upper[0] - domain.lower[0], domain.upper[1] - domain.lower[1])) {
    return std::nullopt;
  }
  std::array<Position, 2> corners{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    corners[0][axis] = std::max(box[axis].at(0.5) - 2 * size, domain.lower[axis]);
    corners[1][axis] = std::min(box[axis].at(0.5) + 2 * size, domain.upper[axis]);
  }
  return corners;
}

void add_table(Case& spec) {
  Solid& solid = present(spec.solid);
  const std::unique_ptr<Body> body =
      solid.distance ? body_of_distance(spec) : body_of_triangles(spec);
  const Staircase staircase(spec.domain, *body);
  const FittedCells fitted = fit_cells(staircase, spec.scheme.ghost_width);
  if (fitted.cells.empty()) refuse_unseen(spec, staircase);
  TableWriter writer(staircase, fitted, spec.scheme.ghost_width);
  solid.table = spec.add_kernel_table(writer.write());
  solid.fluid_cells = writer.volume();
  solid.wall = wall_of(staircase, fitted);
  if (!spec.output.window) spec.output.window = window_around(solid.wall, spec.domain);
  settle_points(staircase, spec);
}

}  // namespace

void tabulate(Case& spec) {
  try {
    add_table(spec);
  } catch (const InputError& error) {
    fail<InputError>("{}: {}", present(spec.solid).origin, error.what());
  }
}

std::optional<CellCoordinates> cell_of_fluid(const Case& spec, const CellCoordinates& cell,
                                             const Point<3>& shift) {
  const Table& table = spec.solid_table();
  const Domain& domain = spec.domain;
  const int own = table.status({cell[0], cell[1], cell[2]});
  if (own != inside) return cell;
  if (table.node({cell[0], cell[1], cell[2]}, domain.levels) < 0) return std::nullopt;
  std::optional<CellCoordinates> found;
  double nearest = HUGE_VAL;
  for_offsets(domain.dim, 1, [&](const CellCoordinates& offset) {
    const Coordinates next{cell[0] + offset[0], cell[1] + offset[1], cell[2] + offset[2]};
    for (int axis = 0; axis < domain.dim; ++axis) {
      if (next[axis] < 0 || next[axis] >= domain.finest_cells(axis)) return;
    }
    const int status = table.status(next);
    for (int side = 0; status >= 0 && side < 2 * domain.dim; ++side) {
      const FittedFace& face = table.fitted(status).faces[side];
      double distance = 0;
      double depth = 0;
      for (int axis = 0; axis < domain.dim; ++axis) {
        const double way =
            shift[axis] - offset[axis] -
            (table.fitted(status).shift[axis] + face.centre[axis]) / domain.finest_spacing(axis);
        distance += way * way;
        depth += way * face.normal[axis];
      }
      // The faces only approximate the surface, and a point on that belongs to the fluid.
      if (face.is() != Kind::wall || depth > 0.15 || distance >= nearest) continue;
      nearest = distance;
      found = {next[0], next[1], next[2]};
    }
  });
  return found;
}

}  // namespace hugoniot::solid
