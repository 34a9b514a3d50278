// The gradient fluxes of a troubled element. Its polynomial oscillates, so they come from
// differences between the subcells, in the state before the step.
#pragma once

#include "kernels/dg/interior_penalty.hpp"
#include "kernels/dg/subcell_faces.hpp"

namespace hugoniot::dg {

template <class Layout>
class SubcellDiffusion {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Terms = GradientTerms<Physics>;
  static constexpr int edge = Layout::nodes;

 public:
  SubcellDiffusion(const LineArguments& arguments, const Patch& patch)
      : arguments_(arguments), patch_(patch), terms_(arguments.stage.context.parameters) {}

  /// Subtracts from a subcell what flows out of it during the step.
  void drain(const Coordinates& at) const {
    const StageArguments& stage = arguments_.stage;
    const Subcell own{Layout::locate(patch_, at), patch_.level};
    Flux loss{};
    HUGONIOT_ROLLED
    for (int axis = 0; axis < Layout::dim; ++axis) {
      Flux out{};
      HUGONIOT_ROLLED
      for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
        out = out + outflow(at, side, [](Address) { return true; });
      }
      loss = loss + Real(stage.context.clock->step / width(own, axis)) * out;
    }
    State q = Layout::view(stage.output).load(own.position);
    for (int k = 0; k < Flux::size; ++k) q[k] -= loss[k];
    Layout::view(stage.output).store_unknowns(own.position, q);
  }

  /// Returns a subcell's flux out to the neighbours for which `wanted(position)` holds.
  Flux outflow(const Coordinates& at, int side, const auto& wanted) const {
    const int axis = side / 2;
    const Diagonals& around = arguments_.stage.diagonals[patch_.start.block];
    const int inwards = inwards_at<Layout>(around, axis, at[axis] + side % 2);
    const Subcell own{Layout::locate(patch_, at), patch_.level};
    Subcell other = own;
    if (Layout::is_at_jump(patch_, at, side)) {
      other.level += patch_.first_jump[side] > none ? 1 : -1;
    }
    Flux sum{};
    SubcellFaces<Layout>(arguments_, patch_)
        .for_neighbours(at, side, [&](Address position, double share) {
          if (!wanted(position)) return;
          other.position = inwards == 0
                               ? position
                               : locate_around<Layout>(around, moved(at, axis, outwards(side)));
          const bool is_upper = side % 2 != 0;
          sum = sum + Real(outwards(side) * share) *
                          flux(is_upper ? own : other, is_upper ? other : own, axis, Real(inwards));
        });
    return sum;
  }

 private:
  struct Subcell {
    Address position;
    int level;

    int node(int axis) const { return Layout::coordinates(position.cell)[axis] % edge; }
  };

  double element_width(const Subcell& cell, int axis) const {
    return edge * arguments_.stage.context.grid.spacing[axis] * power_of_two(-cell.level);
  }
  double width(const Subcell& cell, int axis) const {
    return gauss<edge>().weight[cell.node(axis)] * element_width(cell, axis);
  }
  /// Returns the distance from a subcell's node to its lower (0) or upper (1) face.
  double to_face(const Subcell& cell, int axis, int face) const {
    const int node = cell.node(axis);
    return fabs(gauss<edge>().border[node + face] - gauss<edge>().node[node]) *
           element_width(cell, axis);
  }
  State primitives(Address position) const {
    return terms_.primitives(Layout::view(arguments_.stage.base).load(position));
  }

  /// Returns the slope between a subcell's neighbours within its element.
  State slope(const Subcell& cell, int axis) const {
    const int node = cell.node(axis);
    const int below = max(node - 1, 0);
    const int above = min(node + 1, edge - 1);
    const auto at = [&](int i) {
      return primitives(cell.position + (i - node) * Layout::stride(axis));
    };
    const double distance = gauss<edge>().node[above] - gauss<edge>().node[below];
    return Real(1 / (distance * element_width(cell, axis))) * (at(above) - at(below));
  }

  Flux flux(const Subcell& below, const Subcell& above, int axis, Real inwards) const {
    const State left = primitives(below.position);
    const State right = primitives(above.position);
    typename Terms::Gradient gradient{};
    HUGONIOT_ROLLED
    for (int other = 0; other < Layout::dim; ++other) {
      gradient[other] =
          other == axis
              ? Real(1 / (to_face(below, axis, 1) + to_face(above, axis, 0))) * (right - left)
              : Real(0.5) * (slope(below, other) + slope(above, other));
    }
    return terms_.flux(Terms::leaning(Real(0.5) * (left + right), right - left, axis, inwards),
                       gradient, axis);
  }

  const LineArguments& arguments_;
  const Patch& patch_;
  Terms terms_;
};

}  // namespace hugoniot::dg
