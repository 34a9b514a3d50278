// Counts the water that passes a side of the domain, and makes an inlet pass exactly its discharge.
//
// The sweeps store no flux, so this kernel recomputes the flux of each boundary face.
#pragma once

#include "kernels/fv/count_flow.hpp"
#include "kernels/problem/cut_faces.hpp"

namespace hugoniot::fv {

/// An item is a cell on the side `CutArguments::side` of a patch.
template <class Stage, class Problem>
struct SideFlows : EachItem<SideFlows<Stage, Problem>, CutArguments> {
  using Layout = typename Stage::Layout;
  using Side = CellSide<Stage>;
  using Cutting = CorrectCutFaces<Side, Problem>;
  using Beyond = GhostCell<Layout, Problem>;

  static void apply(const CutArguments& arguments, Index item) {
    Cutting::visit_face(arguments, item, [&](const Side& face, const Cut* cut) {
      const Inflow inflow = inflow_at(arguments, face, cut);
      if (inflow.wanted != inflow.passed) {
        face.subtract_outflow({static_cast<typename Layout::Real>(
            outwards(face.side) * (inflow.passed - inflow.wanted))});
        Cutting::report_result(face);
      }
      count(arguments, face, inflow.wanted);
    });
  }

 private:
  struct Inflow {
    double passed;
    double wanted;
  };

  static Inflow inflow_at(const CutArguments& arguments, const Side& face, const Cut* cut) {
    const BoundaryArguments boundary = boundary_of(arguments);
    const double time = boundary.context.clock->time_at(boundary.time);
    Beyond ghost{boundary, face.patch, face.side, face.at};
    ghost.at[face.axis()] += outwards(face.side);
    const auto with_prescribed = [&](double flux, const Point<3>& shift) {
      const auto rule = ghost.condition(time, shift);
      const double given = -outwards(face.side) *
                           ghost.at_side(rule, time, shift).prescribed.values[1 + face.axis()];
      const double passed = -outwards(face.side) * flux;
      // An inlet's rule contributes nothing here, since `from_inlets` adds its discharge.
      if (is_inflow(rule)) return Point<2>{passed, 0};
      return Point<2>{passed, rule.fixes_inflow && given >= 0 ? given : passed};
    };
    const Point<2> found = cut == nullptr
                               ? with_prescribed(face.passed()[0], {})
                               : arguments.cuts.mean(*cut, [&](const Point<3>& shift) {
                                   const auto flux = Cutting::flux_at(arguments, face, shift);
                                   return with_prescribed(flux[0], shift);
                                 });
    return {found[0], found[1] + from_inlets(ghost, time, face)};
  }

  static bool is_inflow(const auto& rule) {
    return rule.rule == Rule::own && rule.kind == Stage::Physics::Equation::discharge;
  }

  /// Returns the discharge of the inlets through this face. An inlet's table says which faces it
  /// covers, however its edges cut them.
  static double from_inlets(const Beyond& ghost, double time, const Side& face) {
    Place place =
        ghost.box(ghost.at).template place<typename Layout::Physics>(ghost.context(), time);
    double sum = 0;
    for (int n = 0; Problem::inlet_row(ghost.side, n) != 0; ++n) {
      const int row = Problem::inlet_row(ghost.side, n);
      if constexpr (Layout::dim > 1) place.x[1 - face.axis()] = place.constants[row + water::place];
      const auto rule = Problem::boundary(ghost.side, place);
      if (is_inflow(rule) && rule.row == row) sum += OpenWater(ghost).inflow(row, rule.values[0]);
    }
    return max(sum, -most_outflow(face));
  }

  /// Returns the largest possible outflow: the critical discharge (u + 2 c)^3 / (27 g).
  static double most_outflow(const Side& face) {
    const typename Stage::Physics physics(face.arguments.stage.context.parameters);
    const auto cell = physics.derive(face.load(face.inner()));
    const double leaving =
        outwards(face.side) * cell.velocity[face.axis()] + 2 * physics.equation.celerity(cell.q[0]);
    return max(leaving * leaving * leaving, 0.0) / (27 * physics.equation.gravity);
  }

  static void count(const CutArguments& arguments, const Side& face, double inflow) {
    const Context& context = arguments.lines.stage.context;
    if (inflow == 0 || !Clip<Layout>(context, face.patch).reports()) return;
    double depth = inflow * arguments.weight * context.clock->step *
                   context.grid.inverse_spacing[face.axis()] *
                   power_of_two(face.patch.level * (1 - Layout::dim));
    depth *=
        face.geometry().area_factor(face.axis(), face.side % 2) * face.geometry().volume_factor();
    for (int axis = 0; axis < Layout::dim; ++axis) depth /= context.grid.cells[axis];
    count_flow(context.clock->findings, face.side, depth);
  }
};

}  // namespace hugoniot::fv
