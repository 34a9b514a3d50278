// Takes a troubled element's step again, by finite volumes.
//
// Each node stands for the average of a subcell as wide as its weight. So both schemes have the
// same values and totals, and nothing is projected. The faces of the element get first-order
// fluxes, which its neighbours find too, and take in the place of those that they had.
#pragma once

#include "kernels/dg/mortar.hpp"

namespace hugoniot::dg {

/// The first-order fluxes out of the faces of an element, from the state before the step.
template <class Layout>
class SubcellFaces {
  using Real = typename Layout::Real;
  using Flux = typename Layout::Physics::Flux;
  using Nodes = JumpNodes<Layout>;
  static constexpr int edge = Layout::nodes;

 public:
  SubcellFaces(const LineArguments& arguments, const Patch& patch)
      : arguments_(arguments), patch_(patch), safe_(arguments.stage, 0) {}

  /// Calls `visit(position, share)` for each subcell that a node's touches beyond that side.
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

  /// Towards those of the neighbours that are `wanted(position)`.
  Flux outflow(const Coordinates& at, int side, const auto& wanted) const {
    const auto cell = [&](Index position) {
      return safe_.sample(Layout::view(arguments_.stage.base).load(position));
    };
    const auto own = cell(Layout::locate(patch_, at));
    const bool is_upper = side % 2 != 0;
    Flux sum{};
    for_neighbours(at, side, [&](Index position, double share) {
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

/// A team has an element. One that the round has marked takes the step of second-order finite
/// volumes, or of first if that is inadmissible. An untroubled one mends its fluxes towards those.
/// The arguments' terms are the inputs of the step's stages, with their weights.
template <class Operator, class Accurate>
class Recompute {
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Nodes = Element<Layout>;
  using Safe = fv::FirstOrder<Layout, fv::Rusanov>;
  using Differences = typename Safe::Differences;

  static constexpr int edge = Nodes::edge;
  static constexpr int sides = 2 * Layout::dim;
  static constexpr int rim = sides * Nodes::face_nodes;
  using Crew = lines::Team<Layout, Index{Nodes::nodes} * State::size + Index{rim} * Flux::size + 1,
                           min(Nodes::nodes, 128), Nodes::in_patch>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Crew::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Recompute element(arguments, group);
    const int mark = element.mark(element.position(0));
    bool has_changed = mark == arguments.round;
    if (has_changed) element.recompute();
    HUGONIOT_ROLLED
    for (int side = 0; mark == 0 && side < sides; ++side) {
      if (!element.touches_marked(side)) continue;
      element.mend(side);
      has_changed = true;
    }
    if (has_changed) element.report_rate();
  }

 private:
  Recompute(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        stage_(arguments.stage),
        team_(arguments, group),
        patch_(stage_.context.patches[team_.item()]),
        first_(Nodes::first_node(team_.part())) {}

  Strided<State, Real, Nodes::nodes> half() const { return {team_.memory()}; }
  /// For each side, what leaves through its nodes.
  Strided<Flux, Real, rim> outflows() const {
    return {team_.memory() + Nodes::nodes * State::size};
  }
  Real* flag() const { return outflows().data + rim * Flux::size; }

  int mark(Index position) const { return arguments_.marks[Layout::cell_number(position)]; }
  bool is_new(Index position) const { return mark(position) == arguments_.round; }
  Index position(int node) const {
    return patch_.start + Layout::offset(first_) + Nodes::offset(node);
  }
  State before(Index position) const { return Layout::view(stage_.base).load(position); }

  Coordinates on_side(int side, int number) const {
    return first_ + lines::on_line(side / 2, side % 2 * (edge - 1), number % edge, number / edge);
  }

  void for_nodes(const auto& body) const {
    team_.template each<1, Nodes::nodes>([&](int, int node) { body(node); });
  }

  /// The corners of a face touch every element beyond it.
  bool touches_marked(int side) const {
    const bool has_finer = Layout::is_at_jump(patch_, on_side(side, 0), side);
    bool found = false;
    for (int corner = 0; corner < (has_finer ? Layout::children / 2 : 1); ++corner) {
      const int number = (corner % 2 + corner / 2 * edge) * (edge - 1);
      SubcellFaces<Layout>(arguments_, patch_)
          .for_neighbours(on_side(side, number), side,
                          [&](Index position, double) { found |= is_new(position); });
    }
    return found;
  }

  /// At a level jump, a mortar has taken the old flux back.
  void mend(int side) const {
    const int axis = side / 2;
    const auto factor =
        static_cast<Real>(stage_.context.clock->step * stage_.context.grid.inverse_spacing[axis] *
                          power_of_two(patch_.level) / edge);
    team_.template each<1, Nodes::face_nodes>([&](int, int number) {
      const Coordinates at = on_side(side, number);
      const SubcellFaces<Layout> faces(arguments_, patch_);
      Flux excess = faces.outflow(at, side, [&](Index position) { return is_new(position); });
      const Index below = Layout::locate(patch_, at, axis, side % 2 - 1);
      const Index above = Layout::locate(patch_, at, axis, side % 2);
      const int terms = Layout::is_at_jump(patch_, at, side) ? 0 : arguments_.terms;
      HUGONIOT_ROLLED
      for (int n = 0; n < terms; ++n) {
        const auto face = Operator(arguments_, arguments_.earlier[n]).flux(below, above, axis);
        excess = excess - Real(arguments_.shares[n]) * faces.outflow_of(face, side);
      }
      drain_subcell<Layout>(stage_.output, Layout::locate(patch_, at), factor * excess);
    });
  }

  void recompute() const {
    team_.template each<1, rim>([&](int, int n) {
      const int side = n / Nodes::face_nodes;
      const SubcellFaces<Layout> faces(arguments_, patch_);
      outflows().store(
          n, faces.outflow(on_side(side, n % Nodes::face_nodes), side, [](Index) { return true; }));
    });
    const auto output = Layout::view(stage_.output);
    for_nodes([&](int node) { half().store(node, first_order(node, 0.5)); });
    const bool fails = team_.template any<1, Nodes::nodes>(flag(), [&](int, int node) {
      const State q = second_order(node);
      Layout::store_unknowns(output, position(node), q);
      const Physics physics(stage_.context.parameters);
      return physics.rate(q, stage_.context.grid, patch_.level) >= inadmissible_rate;
    });
    if (!fails) return;
    for_nodes(
        [&](int node) { Layout::store_unknowns(output, position(node), first_order(node, 1)); });
  }

  StageArguments part_of_step(double input_time, double length) const {
    StageArguments part = stage_;
    part.input_time = input_time;
    part.length = length;
    return part;
  }

  /// `inner(axis, distance)` is the face below the subcell at that distance.
  template <class Stage>
  State advanced(const Stage& stage, int node, const State& centre, const auto& inner) const {
    const Coordinates at = Nodes::within(node);
    Differences differences{};
    HUGONIOT_ROLLED
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int number = at[lines::first_across(axis)] + edge * at[lines::second_across(axis)];
      Flux sum{};
      HUGONIOT_ROLLED
      for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
        const bool is_outer = at[axis] == side % 2 * (edge - 1);
        sum = sum + (is_outer ? outflows().load(side * Nodes::face_nodes + number)
                              : SubcellFaces<Layout>::outflow_of(inner(axis, side % 2), side));
      }
      differences[axis] = Real(1 / (edge * gauss<edge>().weight[at[axis]])) * sum;
    }
    return stage.update(before(position(node)), stage.sample(centre), differences,
                        Layout::centre(stage_.context.grid, patch_, first_ + at));
  }

  State first_order(int node, double length) const {
    const Safe stage(part_of_step(0, length), patch_.level);
    return advanced(stage, node, before(position(node)), [&](int axis, int distance) {
      return stage.face_flux(
          [&](int i) {
            return stage.sample(before(position(node) + (distance + i) * Layout::stride(axis)));
          },
          axis);
    });
  }

  State second_order(int node) const {
    const Accurate stage(part_of_step(0.5, 1), patch_.level);
    return advanced(stage, node, half().load(node), [&](int axis, int distance) {
      return stage.face_flux([&](int i) { return half_sample(stage, node, axis, distance + i); },
                             axis);
    });
  }

  /// Beyond the element there is no half state, so the difference across its face is the old one.
  auto half_sample(const Accurate& stage, int node, int axis, int distance) const {
    Coordinates at = Nodes::within(node);
    const int wanted = at[axis] + distance;
    at[axis] = min(max(wanted, 0), edge - 1);
    const auto nearest = stage.sample(half().load(Nodes::number(at)));
    const int side = side_of(axis, wanted > 0);
    if (at[axis] == wanted || Layout::is_at_jump(patch_, first_ + at, side)) return nearest;
    const auto old = [&](int i) {
      return stage.sample(before(Layout::locate(patch_, first_ + at, axis, i)));
    };
    return nearest + (old(outwards(side)) - old(0));
  }

  void report_rate() const {
    const Physics physics(stage_.context.parameters);
    for_nodes([&](int node) {
      const State q = Layout::view(stage_.output).load(position(node));
      dialect::atomic_max(&stage_.context.clock->findings.rate,
                          physics.rate(q, stage_.context.grid, patch_.level));
    });
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  Crew team_;
  const Patch& patch_;
  Coordinates first_;
};

}  // namespace hugoniot::dg
