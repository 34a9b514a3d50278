// Well-balanced prolongation and restriction for shallow water.
//
// A coarse cell at a shore has the mean bed of wet and dry land, and so hides some of the water
// below that bed. A lake stays at rest only if regrids add and remove this hidden water.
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

  /// Returns the parent, which at a shore keeps the surface instead of the volume. The surface is a
  /// depth-weighted mean, so films on higher land count for little.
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

  /// Gives the children the interpolated surface, as far as the available water allows.
  void refine(Family& family) const {
    const Real depth = family.parent[0];
    Depths depths{};
    for (int n = 0; n < children; ++n) {
      const Real level = Water::surface(family.interpolated[n]);
      depths[n] = Water::not_below_zero(level - family.children[n][bed]);
    }
    const Real needed = mean_by_volume(family, [&](int n) { return depths[n]; });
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
  /// Returns the children's mean. Summing diagonal pairs keeps the mesh's symmetries exact.
  static Real mean_of(const auto& value) {
    Real sum = 0;
    for (int n = 0; n < children / 2; ++n) sum += value(n) + value(children - 1 - n);
    return sum / children;
  }

  static Real mean_by_volume(const Family& family, const auto& value) {
    return mean_of([&](int n) { return family.volumes[n] * value(n); });
  }

  /// Returns whether the parent is part of a pool, and not a film on a hillside, whose surface
  /// would flood the lower children.
  bool is_in_pool(const Family& family, Real needed) const {
    bool found = needed <= Real(1.5) * family.parent[0];
    for (const State& next : family.neighbours.values) {
      found |= next[bed] < family.parent[bed] && Water::surface(next) > family.parent[bed] &&
               2 * family.parent[0] > Water::surface(next) - family.parent[bed] &&
               4 * next[0] > needed;
    }
    return found;
  }

  /// Returns the mean depth of the children's initial water that lies below the parent's bed.
  Real hidden(const Family& family) const {
    return mean_by_volume(family, [&](int n) {
      const State& child = family.initial[n];
      const Real level = hugoniot::min(Water::surface(child), family.parent[bed]);
      return child[0] > 0 ? hugoniot::min(child[0], Water::not_below_zero(level - child[bed])) : 0;
    });
  }

  /// Returns the depth of a dry cell's child that is wet initially. Its water stands no higher than
  /// that of the neighbours in the same pool, and is gone if the parent was in that pool too.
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

  /// Sets the children's depths and velocities. The interpolated velocities are shifted so that
  /// their volume-weighted mean is the parent's.
  void fill(Family& family, const Depths& depths) const {
    const auto velocity = [&](int n) { return water.derive(family.interpolated[n]).velocity; };
    const Real depth = mean_by_volume(family, [&](int n) { return depths[n]; });
    auto shift = water.derive(family.parent).velocity;
    for (int i = 0; i < Dim && depth > 0; ++i) {
      shift[i] -= mean_by_volume(family, [&](int n) { return depths[n] * velocity(n)[i]; }) / depth;
    }
    for (int n = 0; n < children; ++n) {
      family.children[n] = Water::column(depths[n], velocity(n) + shift, family.children[n][bed]);
    }
  }
};
