// The recomputation of the a posteriori subcell limiter (after Dumbser, Zanotti, Loubère and Diot
// 2014). A troubled element redoes its step by finite volumes, with first-order fluxes at its
// faces. Its neighbours replace their DG fluxes there by the same ones, which is conservative.
#pragma once

#include "kernels/dg/subcell_diffusion.hpp"
#include "kernels/dg/subcells.hpp"

namespace hugoniot::dg {

/// Recomputes the elements marked in this round, and corrects their unmarked neighbours' fluxes.
/// The arguments' `earlier` and `shares` are the inputs of the step's stages and their weights.
template <class Operator, class Accurate>
class Recompute {
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Flux = typename Physics::Flux;
  using Nodes = Element<Layout>;
  using Cells = Subcells<Accurate, Layout>;
  using WorkItems = typename Cells::WorkItems;

  static constexpr int edge = Nodes::edge;
  static constexpr int sides = 2 * Layout::dim;
  static constexpr bool diffuses = HasGradientFlux<typename Physics::Equation>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = WorkItems::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const WorkItems work_group(arguments, group);
    Real* is_involved = work_group.memory() + Cells::reals;
    // A work-group's elements lie far apart, which spreads those along a front over work-groups.
    const auto number = [&](int turn) {
      return work_group.part() + turn * Cells::work_groups_in_patch;
    };
    work_group.template each<1, Cells::turns>([&](int, int turn) { is_involved[turn] = 0; });
    work_group.template each<1, Cells::turns * sides>([&](int, int n) {
      if (number(n / sides) >= Nodes::in_patch) return;
      const Recompute element(arguments, work_group, number(n / sides));
      if (element.is_new() || element.needs_mending(n % sides)) is_involved[n / sides] = 1;
    });
    HUGONIOT_ROLLED
    for (int turn = 0; turn < Cells::turns; ++turn) {
      if (is_involved[turn] != 0) Recompute(arguments, work_group, number(turn)).change();
    }
  }

 private:
  Recompute(const Arguments& arguments, const WorkItems& work_group, int number)
      : arguments_(arguments),
        stage_(arguments.stage),
        work_group_(work_group),
        patch_(stage_.context.patches[work_group_.item()]),
        first_(Nodes::first_node(number)) {}

  void change() const {
    const Cells subcells(arguments_, work_group_, patch_, first_);
    if (is_new()) subcells.step();
    if constexpr (diffuses) {
      if (is_new()) diffuse();
    }
    HUGONIOT_ROLLED
    for (int side = 0; side < sides; ++side) {
      if (needs_mending(side)) mend(side);
    }
    subcells.report_rate();
  }

  void diffuse() const {
    work_group_.template each<1, Nodes::nodes>([&](int, int node) {
      SubcellDiffusion<Layout>(arguments_, patch_).drain(first_ + Nodes::within(node));
    });
  }

  int mark(Address position) const { return arguments_.marks[Layout::cell_number(position)]; }
  bool is_new(Address position) const { return mark(position) == arguments_.round; }
  bool is_new() const { return is_new(Layout::locate(patch_, first_)); }
  bool needs_mending(int side) const {
    return mark(Layout::locate(patch_, first_)) == 0 && touches_marked(side);
  }

  Coordinates on_side(int side, int number) const {
    return first_ + Nodes::on_line(side / 2, side % 2 * (edge - 1), number);
  }

  /// Returns whether a newly marked element lies beyond that side. Testing the face's corners
  /// suffices, since they touch every neighbour.
  bool touches_marked(int side) const {
    const bool has_finer = Layout::is_at_jump(patch_, on_side(side, 0), side);
    bool found = false;
    for (int corner = 0; corner < (has_finer ? Layout::children / 2 : 1); ++corner) {
      const int number = (corner % 2 + corner / 2 * edge) * (edge - 1);
      SubcellFaces<Layout>(arguments_, patch_)
          .for_neighbours(on_side(side, number), side,
                          [&](Address position, double) { found |= is_new(position); });
    }
    return found;
  }

  /// Replaces the DG flux on one side by the first-order flux. At a level jump, a mortar has
  /// already undone the DG flux.
  void mend(int side) const {
    const int axis = side / 2;
    const auto factor =
        static_cast<Real>(stage_.context.clock->step * stage_.context.grid.inverse_spacing[axis] *
                          power_of_two(patch_.level) / edge);
    work_group_.template each<1, Nodes::face_nodes>([&](int, int number) {
      const Coordinates at = on_side(side, number);
      const SubcellFaces<Layout> faces(arguments_, patch_);
      const auto is_marked = [&](Address position) { return is_new(position); };
      Flux excess = faces.outflow(at, side, is_marked);
      const Address below = Layout::locate(patch_, at, axis, side % 2 - 1);
      const Address above = Layout::locate(patch_, at, axis, side % 2);
      const int terms = Layout::is_at_jump(patch_, at, side) ? 0 : arguments_.terms;
      HUGONIOT_ROLLED
      for (int n = 0; n < terms; ++n) {
        const auto face = Operator(arguments_, arguments_.earlier[n]).flux(below, above, axis);
        Flux passed = faces.outflow_of(face, side);
        if constexpr (diffuses) {
          const InteriorPenalty<Layout> penalty(arguments_, arguments_.earlier[n], patch_.level);
          passed = passed + faces.outflow_of(penalty.flux(below, above, axis), side);
        }
        excess = excess - Real(arguments_.shares[n]) * passed;
      }
      if constexpr (diffuses) {
        excess = excess + SubcellDiffusion<Layout>(arguments_, patch_).outflow(at, side, is_marked);
      }
      if constexpr (fv::two_sided<Physics>) excess = excess + path_to_subcell(at, side);
      drain_subcell<Layout>(stage_.output, Layout::locate(patch_, at), factor * excess);
    });
  }

  /// Returns the outflow due to the product between each stage's trace, where the element's own
  /// product ends, and the old subcell, where that of the new flux begins. At a level jump, the
  /// mortar has already integrated as far as the fine subcells.
  Flux path_to_subcell(const Coordinates& at, int side) const {
    const int axis = side / 2;
    const Address position = Layout::locate(patch_, at);
    const auto old = Layout::view(stage_.base);
    Flux sum{};
    if (!Layout::is_at_jump(patch_, at, side)) {
      HUGONIOT_ROLLED
      for (int n = 0; n < arguments_.terms; ++n) {
        const Operator scheme(arguments_, arguments_.earlier[n]);
        const auto trace = scheme.trace(position, -outwards(side) * Layout::stride(axis), axis);
        sum = sum + Real(arguments_.shares[n]) * scheme.path_from(trace, old.load(position), axis);
      }
    } else if (patch_.first_jump[side] > none) {
      const Physics physics(stage_.context.parameters);
      SubcellFaces<Layout>(arguments_, patch_)
          .for_neighbours(at, side, [&](Address fine, double share) {
            if (!is_new(fine)) return;
            sum = sum + Real(share) *
                            fv::path_integral<1>(physics, old.load(fine), old.load(position), axis);
          });
    }
    return Real(outwards(side)) * sum;
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  const WorkItems& work_group_;
  const Patch& patch_;
  Coordinates first_;
};

}  // namespace hugoniot::dg
