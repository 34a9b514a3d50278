// The faces between the subcells of two elements, including those across a level jump.
#pragma once

#include "kernels/dg/mortar.hpp"

namespace hugoniot::dg {

/// The first-order Rusanov fluxes out of an element's faces, from the state before the step.
template <class Layout>
class SubcellFaces {
  using Real = typename Layout::Real;
  using Flux = typename Layout::Physics::Flux;
  using Nodes = JumpNodes<Layout>;
  static constexpr int edge = Layout::nodes;

 public:
  SubcellFaces(const LineArguments& arguments, const Patch& patch)
      : arguments_(arguments), patch_(patch), safe_(arguments.stage, 0) {}

  /// Calls `visit(position, area share)` for each subcell that touches `at` beyond that side.
  void for_neighbours(const Coordinates& at, int side, const auto& visit) const {
    const int axis = side / 2;
    if (!Layout::is_at_jump(patch_, at, side)) {
      visit(Layout::locate(patch_, at, axis, outwards(side)), 1.0);
      return;
    }
    const int u = at[lines::first_across(axis)];
    const int v = at[lines::second_across(axis)];
    const int link = patch_.first_jump[side];
    if (link < none) {
      for_coarser(Nodes{arguments_.jumps[Patch::fine_link(link)]}, u, v, visit);
    } else {
      constexpr int half = Layout::edge / 2;
      for_finer(Nodes{arguments_.jumps[link + u / half + 2 * (v / half)]}, u % half, v % half,
                visit);
    }
  }

  /// Returns a subcell's flux out to the neighbours for which `wanted(position)` holds.
  Flux outflow(const Coordinates& at, int side, const auto& wanted) const {
    const auto cell = [&](Address position) {
      return safe_.sample(Layout::view(arguments_.stage.base).load(position), {});
    };
    const auto own = cell(Layout::locate(patch_, at));
    const bool is_upper = side % 2 != 0;
    Flux sum{};
    for_neighbours(at, side, [&](Address position, double share) {
      if (!wanted(position)) return;
      const auto other = cell(position);
      const auto face = safe_.flux(is_upper ? own : other, is_upper ? other : own, side / 2);
      sum = sum + Real(share) * outflow_of(face, side);
    });
    return sum;
  }

  static Flux outflow_of(const auto& face, int side) {
    return side % 2 != 0 ? fv::leaving(face) : Real(-1) * fv::entering(face);
  }

 private:
  static constexpr int rows(int count) { return Layout::dim > 2 ? count : 1; }

  static void for_coarser(const Nodes& jump, int u, int v, const auto& visit) {
    const auto share = [](int fine, int j) {
      return halves<edge>().averaged[fine % (2 * edge)][j];
    };
    HUGONIOT_ROLLED
    for (int n = 0; n < edge * rows(edge); ++n) {
      const double both = share(u, n % edge) * (Layout::dim > 2 ? share(v, n / edge) : 1);
      if (both == 0) continue;
      visit(jump.coarse(Nodes::coarse_first(u) + n % edge, Nodes::coarse_first(v) + n / edge),
            both);
    }
  }

  static void for_finer(const Nodes& jump, int u, int v, const auto& visit) {
    const auto share = [](int coarse, int i) {
      return halves<edge>().averaged[i][coarse % edge] * halves<edge>().ratio[i][coarse % edge];
    };
    constexpr int count = 2 * edge;
    HUGONIOT_ROLLED
    for (int n = 0; n < count * rows(count); ++n) {
      const double both = share(u, n % count) * (Layout::dim > 2 ? share(v, n / count) : 1);
      if (both == 0) continue;
      visit(jump.fine(Nodes::fine_first(u) + n % count, Nodes::fine_first(v) + n / count), both);
    }
  }

  const LineArguments& arguments_;
  const Patch& patch_;
  fv::FirstOrder<Layout, fv::Rusanov> safe_;
};

}  // namespace hugoniot::dg
