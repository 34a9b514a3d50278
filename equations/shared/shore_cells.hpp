// Shallow water from a cell to its children and back.
//
// A coarse cell at a shore has the mean bed of wet and dry land, and so hides some of the water
// below its level. Still water stays still only if that comes and goes with the regrids.
#pragma once

#include <hugoniot/equation.hpp>

template <class Water, int Dim, class Real>
struct ShoreCells {
  using State = typename Water::State;
  using Family = hugoniot::CellFamily<State, Dim>;
  static constexpr int children = 1 << Dim;
  static constexpr int bed = Water::bed;
  using Depths = hugoniot::Vector<Real, children>;

  const Water& water;

  /// At a shore the surface holds. Films on the land above it count only by their depth.
  State coarsen(const hugoniot::Vector<State, children>& cells, const State& mean) const {
    if (mean[0] <= 0) return mean;
    const auto depth_of = [&](int n) { return water.holds_nothing(cells[n]) ? 0 : cells[n][0]; };
    const Real wet = mean_of(depth_of);
    if (wet <= 0) return mean;
    const Real level = mean_of([&](int n) { return depth_of(n) * Water::surface(cells[n]); }) / wet;
    bool is_at_shore = false;
    for (const State& cell : cells.values) is_at_shore |= cell[bed] >= level;
    if (!is_at_shore) return mean;
    const Real depth = hugoniot::min(Water::not_below_zero(level - mean[bed]), mean[0]);
    return Water::column(depth, water.derive(mean).velocity, mean[bed]);
  }

  /// Keeps the surface, as far as the children may have the water for that.
  void refine(Family& family) const {
    const Real depth = family.parent[0];
    Depths depths{};
    for (int n = 0; n < children; ++n) {
      const Real level = Water::surface(family.interpolated[n]);
      depths[n] = Water::not_below_zero(level - family.children[n][bed]);
    }
    const Real needed = mean_of([&](int n) { return depths[n]; });
    if (!family.must_conserve && water.holds_nothing(family.parent)) {
      for (int n = 0; n < children; ++n) depths[n] = hidden_depth(family, n);
    } else if (family.must_conserve || !is_in_pool(family, needed)) {
      const Real volume =
          family.must_conserve ? depth : hugoniot::min(needed, depth + hidden(family));
      for (Real& each : depths.values) each = needed > 0 ? each * (volume / needed) : volume;
    }
    fill(family, depths);
  }

 private:
  /// Diagonal by diagonal, so that neither mirroring nor swapping the axes changes a bit.
  static Real mean_of(const auto& value) {
    Real sum = 0;
    for (int n = 0; n < children / 2; ++n) sum += value(n) + value(children - 1 - n);
    return sum / children;
  }

  /// Unlike a film on a hillside, whose surface would drown the lower children.
  bool is_in_pool(const Family& family, Real needed) const {
    bool found = needed <= Real(1.5) * family.parent[0];
    for (const State& next : family.neighbours.values) {
      found |= next[bed] < family.parent[bed] && Water::surface(next) > family.parent[bed] &&
               2 * family.parent[0] > Water::surface(next) - family.parent[bed] &&
               4 * next[0] > needed;
    }
    return found;
  }

  /// What the children have initially, beyond what the parent would have at their level.
  Real hidden(const Family& family) const {
    return mean_of([&](int n) {
      const State& child = family.initial[n];
      const Real level = hugoniot::min(Water::surface(child), family.parent[bed]);
      return child[0] > 0 ? hugoniot::min(child[0], Water::not_below_zero(level - child[bed])) : 0;
    });
  }

  /// Of a dry cell's child that is wet initially. Its water stands no higher than the neighbours'
  /// that shared it, and is gone if the parent shared it too.
  Real hidden_depth(const Family& family, int n) const {
    const State& child = family.initial[n];
    const Real initial = Water::surface(child);
    if (child[0] <= 0 || initial > Water::surface(family.parent) + water.dry_depth) {
      return family.parent[0];
    }
    Real level = initial;
    bool found = false;
    for (const State& next : family.neighbours.values) {
      if (next[bed] >= initial) continue;
      level = found ? hugoniot::min(level, Water::surface(next)) : Water::surface(next);
      found = true;
    }
    return Water::not_below_zero(hugoniot::min(level, Water::surface(family.parent)) - child[bed]);
  }

  /// With the interpolated velocities, shifted so that their mean by volume is the parent's.
  void fill(Family& family, const Depths& depths) const {
    const auto velocity = [&](int n) { return water.derive(family.interpolated[n]).velocity; };
    const Real depth = mean_of([&](int n) { return depths[n]; });
    auto shift = water.derive(family.parent).velocity;
    for (int i = 0; i < Dim && depth > 0; ++i) {
      shift[i] -= mean_of([&](int n) { return depths[n] * velocity(n)[i]; }) / depth;
    }
    for (int n = 0; n < children; ++n) {
      family.children[n] = Water::column(depths[n], velocity(n) + shift, family.children[n][bed]);
    }
  }
};
