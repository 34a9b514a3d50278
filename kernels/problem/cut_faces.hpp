// Corrects the flux at a boundary face within which the rule changes. Such a *cut face* gets the
// mean of the rules' fluxes. Averaging the ghost cells would be wrong, since fluxes are nonlinear.
//
// The sweep has used the rule at the face's centre, and this pass replaces that flux. Each method
// has a class whose `passed` returns the sweep's flux, and whose `drain` applies the difference.
#pragma once

#include "kernels/core/amendment.hpp"
#include "kernels/fv/single_cell.hpp"
#include "kernels/problem/boundary.hpp"

namespace hugoniot {

inline BoundaryArguments boundary_of(const CutArguments& arguments) {
  const StageArguments& stage = arguments.lines.stage;
  return {stage.context, nullptr,          nullptr,           nullptr,
          stage.input,   stage.input_time, arguments.contents};
}

/// The face between the cell `at` and the outside of the domain.
template <class Layout>
struct SideFace {
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Layout::Physics::Flux;

  const LineArguments& arguments;
  const Patch& patch;
  int side;
  Coordinates at;

  /// Calls `body(face)` if the item, a cell on the given side of a patch, is on the domain's side.
  static void visit(const CutArguments& arguments, Index item, const auto& body) {
    const Context& context = arguments.lines.stage.context;
    if (!context.clock->running()) return;
    const Patch& patch = context.patches[item / Layout::face_cells];
    const int side = arguments.side;
    const int axis = side / 2;
    if (!Layout::is_at_side(context.grid, patch, side)) return;
    Coordinates at = SlabShape{Layout::dim, Layout::edge, 1}.cell(
        side, static_cast<int>(item % Layout::face_cells));
    at[axis] -= outwards(side);
    if (Clip<Layout>(context, patch).has(at)) body(SideFace{arguments.lines, patch, side, at});
  }

  int axis() const { return side / 2; }
  bool is_upper() const { return side % 2 != 0; }
  /// Returns the address of cell i along the axis, where -1 lies below the face and 0 above it.
  Address position(int i) const { return Layout::locate(patch, at, axis(), side % 2 + i); }
  auto geometry() const { return Layout::geometry(arguments.stage.context.grid, patch, at); }
  /// Returns the indices of the cell above the face, among all cells of its level.
  Coordinates above() const { return moved(Layout::indices(patch, at), axis(), side % 2); }
  Address inner() const { return Layout::locate(patch, at); }
  State load(Address where) const { return Layout::view(arguments.stage.input).load(where); }

  /// Returns the flux along the axis that the inner cell sees.
  Flux seen(const auto& face) const { return is_upper() ? fv::leaving(face) : fv::entering(face); }

  Flux solved(const auto& stage, const State& inside, const State& outside) const {
    return seen(stage.flux(stage.sample(is_upper() ? inside : outside, moved(above(), axis(), -1)),
                           stage.sample(is_upper() ? outside : inside, above()), axis()));
  }

  /// Returns the inner cell's loss by a flux during the stage, per width of a cell or an element.
  Flux loss(const Flux& flux) const {
    const Context& context = arguments.stage.context;
    return static_cast<Real>(outwards(side) * arguments.stage.length * context.clock->step *
                             context.grid.inverse_spacing[axis()] * power_of_two(patch.level) /
                             Layout::nodes) *
           fv::through_face<typename Layout::Physics>(geometry(), axis(), side % 2, flux);
  }

  /// Subtracts that loss from the inner cell or subcell alone.
  void subtract_outflow(const Flux& flux) const {
    const auto output = Layout::view(arguments.stage.output);
    const Flux lost = Real(1 / gauss<Layout::nodes>().weight[0]) * loss(flux);
    State q = output.load(inner());
    for (int k = 0; k < Flux::size; ++k) q[k] -= lost[k];
    output.store_unknowns(inner(), q);
  }
};

/// The face for finite volumes, and for the subcells of elements that the limiter has just redone.
template <class Stage>
struct CellSide : SideFace<typename Stage::Layout> {
  using Layout = typename Stage::Layout;
  using Solver = fv::FirstOrder<Layout, typename Stage::Riemann>;

  bool counts() const {
    const LineArguments& given = this->arguments;
    return Layout::nodes == 1 || given.marks[Layout::cell_number(this->inner())] == given.round;
  }

  auto passed() const {
    const LineArguments& given = this->arguments;
    return this->seen(fv::single_face_flux<Stage>({given.stage, given.marks}, this->patch.level,
                                                  this->axis(), this->above(),
                                                  [&](int i) { return this->position(i); }));
  }

  /// Returns the value at the face from the states `q(depth)`, whose depth counts from the face.
  static auto trace(const auto& q) { return q(0); }
};

/// The kernel that corrects cut faces. An item is a cell on the given side of a patch.
template <class Side, class Problem>
struct CorrectCutFaces : EachItem<CorrectCutFaces<Side, Problem>, CutArguments> {
  using Layout = typename Side::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;

  static void apply(const CutArguments& arguments, Index item) {
    visit_face(arguments, item, [&](const Side& face, const Cut* cut) {
      if (cut == nullptr) return;
      const auto mean = arguments.cuts.mean(*cut, [&](const Point<3>& shift) {
        return rounded<double>(flux_at(arguments, face, shift));
      });
      face.subtract_outflow(rounded<Real>(mean) - face.passed());
      report_result(face);
    });
  }

  /// Calls `visit(face, cut)` if the item is on the domain's side. `cut` is null for an uncut face.
  static void visit_face(const CutArguments& arguments, Index item, const auto& visit) {
    SideFace<Layout>::visit(arguments, item, [&](const SideFace<Layout>& place) {
      const Side face{place};
      if (!face.counts()) return;
      visit(face, arguments.cuts.find(Box::of<Layout>(face.patch, face.at).cell, face.patch.level));
    });
  }

  static Flux flux_at(const CutArguments& arguments, const Side& face, const Point<3>& shift) {
    const StageArguments& stage = arguments.lines.stage;
    const BoundaryArguments boundary = boundary_of(arguments);
    const int way = outwards(face.side);
    bool is_given = false;
    const State outside = Side::trace([&](int depth) {
      GhostCell<Layout, Problem> ghost{boundary, face.patch, face.side, face.at};
      ghost.at[face.axis()] += way * (depth + 1);
      ghost.along_side = shift;
      const auto found = ghost.template now<1>();
      is_given = found.is_given;
      return found.q;
    });
    const State inside = Side::trace([&](int depth) {
      return face.load(Layout::locate(face.patch, face.at, face.axis(), -way * depth));
    });
    const typename Side::Solver solver(stage, face.patch.level);
    const Physics& physics = solver.physics();
    if (is_given) report_inflow(face, physics.rate(outside, stage.context.grid, face.geometry()));
    // As in the sweep, an inadmissible trace is replaced by the other.
    if (!physics.is_physical(physics.derive(inside))) return face.solved(solver, outside, outside);
    if (!physics.is_physical(physics.derive(outside)) && !is_given) {
      return face.solved(solver, inside, inside);
    }
    const bool is_free = is_given && enters_freely(physics, face, inside, outside);
    return face.solved(solver, is_free ? outside : inside, outside);
  }

  /// Returns whether all waves of an inflow run inwards, including the shock that stops it. The
  /// cell of a narrow jet is mostly at rest, so a solver's bound on that shock would throttle it.
  static bool enters_freely(const Physics& physics, const Side& face, const State& inside,
                            const State& outside) {
    if constexpr (fv::two_sided<Physics>) {
      return false;
    } else {
      const int axis = face.axis();
      const auto inward = [&](const State& q) {
        const auto [slowest, fastest] = physics.wave_speeds(physics.derive(q), axis);
        return face.is_upper() ? WaveSpeeds<Real>{-fastest, -slowest}
                               : WaveSpeeds<Real>{slowest, fastest};
      };
      const auto flux = [&](const State& q) {
        return Real(-outwards(face.side)) * physics.equation.flux(physics.derive(q), axis);
      };
      const auto jet = inward(outside);
      const Real back = min(jet.slowest, inward(inside).slowest);
      const Real front = max(jet.fastest, inward(inside).fastest);
      if (!(jet.slowest > 0 && front > back)) return false;
      // The intermediate state of the HLL solver.
      const State between = Physics::with_unknowns(
          inside, 1 / (front - back) *
                      ((front * inside - back * outside) + (flux(outside) - flux(inside))));
      return jet.slowest + inward(between).slowest > 0;
    }
  }

  /// Reports the rate of incoming waves, which limits this step and the next.
  static void report_inflow(const Side& face, double rate) {
    const Context& context = face.arguments.stage.context;
    if (rate >= inadmissible_rate || !Clip<Layout>(context, face.patch).reports()) return;
    dialect::atomic_max(&context.clock->findings.inflow_rate, rate);
    dialect::atomic_max(&context.clock->findings.rate, rate);
  }

  static void report_result(const Side& face) {
    const StageArguments& stage = face.arguments.stage;
    report_amended<Layout>(stage, face.patch, face.at,
                           Layout::view(stage.output).load(face.inner()));
  }
};

}  // namespace hugoniot
