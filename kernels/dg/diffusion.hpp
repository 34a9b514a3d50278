// Adds the gradient (viscous) fluxes G(w, grad w) to the output of a stage, by the symmetric
// interior penalty method. Along each axis, with the names of `galerkin.hpp` and
// `interior_penalty.hpp`:
//
//     dw/dx_i = (sum_j l_j'(x_i) w_j + (l_i(1/2) [w]_upper + l_i(-1/2) [w]_lower) / (2 w_i)) / h
//     dq_i/dt = (sum_j w_j l_i'(x_j) G_j - l_i(1/2) G*_upper + l_i(-1/2) G*_lower) / (w_i h)
//
// An element needs only its neighbours across faces, so a stage keeps its one round of messages. At
// a level jump the gradient takes no jump, and a mortar adds G*.
#pragma once

#include "kernels/dg/element.hpp"
#include "kernels/dg/interior_penalty.hpp"

namespace hugoniot::dg {

/// A work-group takes a row of elements along x. Both elements at a face compute its flux, and get
/// the same bits.
template <class Layout>
class Diffuse {
  using Penalty = InteriorPenalty<Layout>;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Face = typename Penalty::Face;
  using Gradient = typename Penalty::Gradient;
  using Nodes = Element<Layout>;
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Nodes::edge;

  static constexpr Index reals_of(int elements) {
    return Index{dim} * State::size *
           (elements * Nodes::nodes + lines::padding<Real> +
            2 * Face::size * (elements * Nodes::face_nodes + lines::padding<Real>));
  }
  static constexpr int choose_elements() {
    constexpr int budget = lines::is_alone ? lines::comfortable_bytes : lines::ample_bytes * 2 / 3;
    int count = Nodes::along_patch;
    while (count > 1 &&
           (Nodes::along_patch % count != 0 || reals_of(count) * Index{sizeof(Real)} > budget)) {
      --count;
    }
    return count;
  }
  static constexpr int elements = choose_elements();
  static constexpr int width = elements * edge;
  /// The number of lines along each axis.
  static constexpr int count = elements * Nodes::face_nodes;
  static constexpr int node_stride = count * edge + lines::padding<Real>;
  static constexpr int face_stride = count + lines::padding<Real>;
  using WorkItems =
      lines::WorkGroup<Layout, reals_of(elements), count * edge, Nodes::in_patch / elements>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = WorkItems::shape_for(512);

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Diffuse row(arguments, group);
    row.find_gradients();
    row.find_face_fluxes();
    row.find_node_fluxes();
    row.find_losses();
    row.subtract_losses();
  }

 private:
  Diffuse(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        work_group_(arguments, group),
        patch_(arguments.stage.context.patches[work_group_.item()]),
        first_(Nodes::first_node(work_group_.part() * elements)) {}

  /// The values of an axis at the nodes are first the derivatives, then G, and then the losses.
  template <class T>
  Strided<T, Real, node_stride> at_nodes(int axis) const {
    return {work_group_.memory() + Index{node_stride} * State::size * axis};
  }
  template <class T = Face>
  Strided<T, Real, face_stride> at_faces(int side, int part = 0) const {
    return {at_nodes<State>(dim).data +
            Index{face_stride} * State::size * (side * Face::size + part)};
  }
  /// G* takes the place of the normal derivative, which no other thread reads.
  auto face_fluxes(int side) const { return at_faces<Flux>(side, Penalty::normal); }

  static int node_at(const Coordinates& at) { return at[0] + width * (at[1] + edge * at[2]); }
  static int line_at(int axis, const Coordinates& at) {
    return axis == 0 ? at[0] / edge + elements * (at[1] + edge * at[2])
                     : at[0] + width * at[3 - axis];
  }
  static Coordinates unit(int axis) { return moved({}, axis, 1); }

  /// What lies beyond one side of an element.
  struct Neighbour {
    /// The address that replaces `patch_.start + first_` for the next element's lines.
    Address start;
    Real inwards;
    /// This is 0 at a level jump, where the element stands in for its neighbour, and otherwise 1.
    /// GCC 12 would not vectorise a selection.
    Real weight;
  };

  Neighbour neighbour(int side, int along) const {
    const int axis = side / 2;
    const Coordinates first = moved(first_, axis, along);
    if (Layout::is_at_jump(patch_, first, side, edge)) return {origin(), 0, 0};
    const Diagonals& around = arguments_.stage.diagonals[patch_.start.block];
    const Coordinates next = moved(first, axis, outwards(side) * edge);
    return {locate_around<Layout>(around, next) + -along * Layout::stride(axis),
            Real(inwards_at<Layout>(around, axis, first[axis] + side % 2 * edge)), 1};
  }

  Vector<Neighbour, 2> neighbours(int axis, int along) const {
    return {neighbour(side_of(axis, false), along), neighbour(side_of(axis, true), along)};
  }

  Address origin() const { return patch_.start + Layout::offset(first_); }

  /// Calls `body(axis, first node, neighbours)` for each line of each axis, where the axis is a
  /// type.
  void for_lines(const auto& body) const {
    if constexpr (lines::is_alone) {
      HUGONIOT_ROLLED
      for (int x = 0; x < width; x += edge) {
        const auto beside = neighbours(0, x);
        work_group_.template each<Nodes::rows, Nodes::planes>(
            [&](int y, int z) { body(lines::Axis<0>{}, Coordinates{x, y, z}, beside); });
      }
      lines::for_axes<dim>([&](auto axis) {
        if constexpr (decltype(axis)::value > 0) {
          const auto beside = neighbours(axis.value, 0);
          work_group_.template each<width, Nodes::planes>(
              [&](int x, int v) { body(axis, lines::on_line(axis.value, 0, x, v), beside); });
        }
      });
    } else {
      work_group_.template each<count, dim>([&](int line, int wanted) {
        const Coordinates first =
            wanted == 0 ? moved(Nodes::on_line(0, 0, line / elements), 0, line % elements * edge)
                        : lines::on_line(wanted, 0, line % width, line / width);
        lines::for_axes<dim>([&](auto axis) {
          if (axis.value == wanted) body(axis, first, neighbours(axis.value, first[axis.value]));
        });
      });
    }
  }

  void for_nodes(const auto& body) const {
    work_group_.template each<width, Nodes::face_nodes>([&](int x, int line) {
      body(x + width * line, Layout::offset(Nodes::on_line(0, x, line)));
    });
  }

  /// Also stores what the fluxes need of the faces at both ends of each line.
  void find_gradients() const {
    const Penalty scheme(arguments_, arguments_.stage.input, patch_.level);
    for_lines([&](auto tag, const Coordinates& within, const Vector<Neighbour, 2>& beside) {
      constexpr int axis = decltype(tag)::value;
      const auto line = [&](Address start) {
        return scheme.line(start, Layout::offset(within), Layout::stride(axis));
      };
      const auto own = line(origin());
      const auto half_jump = [&](int side) {
        const int way = outwards(side);
        const Neighbour& next = beside[side % 2];
        const auto inner = scheme.end_of(own, way, axis);
        const auto outer = scheme.end_of(line(next.start), -way, axis);
        at_faces(side).store(line_at(axis, within),
                             way > 0 ? scheme.face(inner, outer, axis, next.inwards)
                                     : scheme.face(outer, inner, axis, next.inwards));
        return Real(0.5 * way) * next.weight * (outer.value - inner.value);
      };
      const State below = half_jump(side_of(axis, false));
      const State above = half_jump(side_of(axis, true));
      const Vector<State, edge> slopes = Line<Real, edge>::slopes(own);
      const double* lift = line_operators<edge>().lift;
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < edge; ++i) {
        const State lifted = Real(lift[i]) * above + Real(lift[edge - 1 - i]) * below;
        at_nodes<State>(axis).store(node_at(moved(within, axis, i)),
                                    scheme.inverse_width(axis) * (slopes[i] + lifted));
      }
    });
  }

  void find_face_fluxes() const {
    const Penalty scheme(arguments_, arguments_.stage.input, patch_.level);
    for_lines([&](auto tag, const Coordinates& within, const Vector<Neighbour, 2>& beside) {
      constexpr int axis = decltype(tag)::value;
      const int line = line_at(axis, within);
      HUGONIOT_UNROLL_ALL
      for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
        const Flux flux =
            scheme.flux(at_faces(side).load(line), slopes_in_face(scheme, side, within), axis);
        face_fluxes(side).store(line, beside[side % 2].weight * flux);
      }
    });
  }

  /// Returns the derivatives of {w} along a face.
  Gradient slopes_in_face(const Penalty& scheme, int side, const Coordinates& within) const {
    Gradient gradient{};
    HUGONIOT_UNROLL_ALL
    for (int other = 0; other < dim; ++other) {
      if (other == side / 2) continue;
      const int node = within[other] % edge;
      const int step = line_at(side / 2, unit(other));
      const auto means = at_faces<State>(side) + (line_at(side / 2, within) - node * step);
      gradient[other] = scheme.inverse_width(other) *
                        Line<Real, edge>::template slope<State>(
                            node, [&](int i, int k) { return *means.address(i * step, k); });
    }
    return gradient;
  }

  void find_node_fluxes() const {
    const Physics physics(arguments_.stage.context.parameters);
    const auto input = Layout::view(arguments_.stage.input) + origin();
    for_nodes([&](int node, int cell) {
      Gradient gradient;
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < dim; ++axis) gradient[axis] = at_nodes<State>(axis).load(node);
      const auto here = physics.derive(input.load(cell));
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < dim; ++axis) {
        at_nodes<Flux>(axis).store(
            node, Physics::unknowns_of(physics.equation.gradient_flux(here, gradient, axis)));
      }
    });
  }

  void find_losses() const {
    for_lines([&](auto tag, const Coordinates& within, const auto& /*beside*/) {
      constexpr int axis = decltype(tag)::value;
      const auto values = at_nodes<Flux>(axis) + node_at(within);
      const int step = node_at(unit(axis));
      Vector<Flux, edge + 2> fluxes;
      fluxes[0] = face_fluxes(side_of(axis, false)).load(line_at(axis, within));
      fluxes[edge + 1] = face_fluxes(side_of(axis, true)).load(line_at(axis, within));
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < edge; ++i) fluxes[i + 1] = values.load(i * step);
      const Vector<Flux, edge> losses = Line<Real, edge>::losses(fluxes);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < edge; ++i) values.store(i * step, losses[i]);
    });
  }

  void subtract_losses() const {
    const Penalty scheme(arguments_, arguments_.stage.input, patch_.level);
    const StageArguments& stage = arguments_.stage;
    const auto length = static_cast<Real>(stage.length * stage.context.clock->step);
    const auto output = Layout::view(stage.output) + origin();
    for_nodes([&](int node, int cell) {
      Flux loss{};
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < dim; ++axis) {
        loss = loss + scheme.inverse_width(axis) * at_nodes<Flux>(axis).load(node);
      }
      State q = output.load(cell);
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Flux::size; ++k) q[k] = fma(-length, loss[k], q[k]);
      output.store_unknowns(cell, q);
    });
  }

  const Arguments& arguments_;
  WorkItems work_group_;
  const Patch& patch_;
  /// The coordinates in the patch of the row's first node.
  Coordinates first_;
};

}  // namespace hugoniot::dg
