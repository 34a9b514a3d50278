// One stage of a tensor-product scheme (DG or finite differences), on any device:
//
//     output = base + sum_j shares[j] (earlier[j] - base) + length dt L(input)
//
// For each axis, the work-group first computes the lines' *flux points*, and from them each node's
// *loss*, which is that axis's part of -L. A mortar adds the fluxes at level jumps later.
//
// The `Operator` is made from the arguments and the patch. It has these members, where
// `at(distance)` gives a node of the line and `point(distance)` a flux point:
//
//   FluxPoint, extra_points, reach   what the first pass stores, and how far it reads
//   line_bytes                       the size of what a thread holds of an element's line
//   source(axis), physics()          where the line's values come from, and the equation
//   flux_point<Axis>(at)             the flux point of an element, which may lie past the last
//   losses<Axis>(at, point)          what each node of an element loses, times the element's width
//   loss<Axis>(at, point, node)      the same for one node, which is used if `is_by_node`
//   shares_points                    if false, each element computes the points that it needs
//   adds_source                      whether the stage adds the equation's source term
//   is_branch_free, On<Layout>       whether lines may run in SIMD lanes, and the operator there
#pragma once

#include "kernels/core/parts.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/lines/sheet.hpp"
#include "kernels/lines/simd_lanes.hpp"
#include "kernels/lines/update.hpp"

namespace hugoniot::lines {

template <class Scalar>
class Sweep {
  using Layout = typename Scalar::Layout;
  using Word = typename Layout::Real;
  static_assert(Layout::Geometry::is_uniform());
  static constexpr int point_reals =
      Scalar::shares_points ? sizeof(typename Scalar::FluxPoint) / sizeof(Word) : 0;
  static constexpr bool uses_lanes =
      wants_lanes<typename Layout::Physics> && Scalar::is_branch_free;
  static constexpr bool is_by_node = Scalar::is_by_node;
  using Box =
      Tile<Layout, Needs{Layout::Physics::unknowns, point_reals, Scalar::extra_points,
                         Scalar::Source::Values::size, Scalar::reach, uses_lanes, is_by_node}>;

  static constexpr int simd_lanes =
      uses_lanes ? most_lanes<Word>(Box::template size<0>, Box::template size<1>) : 1;
  /// The layout that the sweep computes in, which may have SIMD lanes.
  using Cells = typename Choice<(simd_lanes > 1), InSimdLanes<Layout, simd_lanes>, Layout>::Type;
  using Operator = typename Scalar::template On<Cells>;
  using Physics = typename Cells::Physics;
  using Real = typename Cells::Real;
  using Flux = typename Physics::Flux;
  using FluxPoint = typename Operator::FluxPoint;
  using From = typename Operator::Source;

  /// The number of resident threads leaves each the registers for a line: 64, 128, 168 or 255.
  static constexpr int resident_threads = Scalar::line_bytes > 320 || is_by_node ? 256
                                          : Scalar::line_bytes > 200             ? 384
                                          : Scalar::line_bytes > 48              ? 512
                                                                                 : 1024;

  /// How many nodes a GPU's thread finishes together, so that their loads overlap.
  static constexpr int choose_batch() {
    constexpr int spare_bytes = (216 << 10) / resident_threads;
    int batch = is_alone || is_by_node || Layout::dim == 1 ? 1 : Layout::nodes;
    while (batch > 1 && (Layout::nodes % batch != 0 || 2 * batch * sizeof(Flux) > spare_bytes)) {
      --batch;
    }
    return batch;
  }

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::WorkItems::shape_for(resident_threads);

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Sweep sweep(arguments, group);
    for_axes<Layout::dim>([&](auto axis) { sweep.template cross<decltype(axis)::value>(); });
    Update<Box, Cells, choose_batch(), Operator::adds_source, is_by_node>::run(arguments,
                                                                               sweep.tile_);
  }

 private:
  Sweep(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        stage_(arguments.stage),
        tile_(arguments, group),
        length_(stage_.length * stage_.context.clock->step) {}

  Strided<FluxPoint, Word, Box::point_stride, Real> points() const {
    return {tile_.at_flux_points()};
  }

  template <int Axis>
  void cross() const {
    const Operator scheme(arguments_, tile_.patch);
    const auto factor =
        static_cast<Real>(length_ * power_of_two(tile_.patch.level) / Layout::nodes *
                          stage_.context.grid.inverse_spacing[Axis]);
    using Lines = Sheet<Box, Axis, From>;
    Lines::for_each(tile_, scheme.source(Axis), [&](const Lines& sheet) {
      if constexpr (Operator::shares_points) fill_points<Axis>(scheme, sheet);
      sheet.template accumulate<Flux>(factor, [&](const Place& place, const auto& at) {
        const auto points = points_from<Axis>(scheme, sheet, place, at);
        if constexpr (is_by_node) {
          return scheme.template loss<Axis>(at, points, place.node);
        } else {
          return scheme.template losses<Axis>(at, points);
        }
      });
    });
  }

  /// Returns the function `point(distance)`, which gives an element's flux points.
  template <int Axis>
  auto points_from(const Operator& scheme, const auto& sheet, const Place& place,
                   const auto& at) const {
    return [&](int distance) {
      if constexpr (Operator::shares_points) {
        return points().load(place.point + distance * Sheet<Box, Axis, From>::point_step);
      } else {
        const int face = distance * Layout::nodes;
        const FluxPoint point =
            scheme.template flux_point<Axis>([&](int i) { return at(face + i); });
        const bool is_empty = Layout::nodes > 1 && sheet.is_jump(place.within[Axis] + face);
        return select<Real>(is_empty, FluxPoint{}, point);
      }
    };
  }

  template <int Axis>
  void fill_points(const Operator& scheme, const auto& sheet) const {
    sheet.template each<Operator::extra_points>([&](const Place& place, const auto& at) {
      points().store(place.point, scheme.template flux_point<Axis>(at));
    });
    if constexpr (Layout::nodes > 1) sheet.for_jumps([&](int point) { points().store(point, {}); });
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  Box tile_;
  double length_;
};

}  // namespace hugoniot::lines
