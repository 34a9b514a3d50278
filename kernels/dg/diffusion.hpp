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

#include "kernels/dg/interior_penalty.hpp"
#include "kernels/dg/row.hpp"

namespace hugoniot::dg {

/// The gradient fluxes on a row of elements. Both elements at a face compute its flux, and get the
/// same bits. `KeepsTraces` keeps the primitives on both sides of each face for a Riemann solver.
template <class Layout, bool KeepsTraces>
class ViscousRow {
  using Penalty = InteriorPenalty<Layout>;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Face = typename Penalty::Face;
  using Gradient = typename Penalty::Gradient;
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Layout::nodes;

 public:
  using Box = ElementRow<Layout, 1 + dim, 2 * Face::size + (KeepsTraces ? max(edge, 4) : 0)>;
  using Line = typename Box::Line;

  ViscousRow(const LineArguments& arguments, const Group& group)
      : arguments_(arguments), box_(arguments, group) {}

  const Box& box() const { return box_; }
  auto primitives() const { return box_.of_nodes(0); }
  /// The traces below (0) and above (1) the face at one end of each line.
  auto traces(int end, int is_above) const { return spare<State>(2 * end + is_above); }
  /// These arrays of the lines start with the traces.
  template <class T>
  auto spare(int array) const {
    return box_.template of_lines<T>(2 * Face::size + array);
  }

  /// Stores the primitives and their gradients, and what the fluxes need at each face.
  void find_gradients() const {
    const Penalty scheme = penalty();
    box_.template for_lines<true, true>([&](const Line& line) {
      const auto own = primitives_from(scheme, box_.origin(), line);
      const State below = meet(scheme, line, own, 0);
      const State above = meet(scheme, line, own, 1);
      const Vector<State, edge> slopes = dg::Line<Real, edge>::slopes(own);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < edge; ++i) {
        const State gradient = dg::Line<Real, edge>::lifted(i, slopes[i], below, above);
        along<State>(line.axis).store(line.node(i), scheme.inverse_width(line.axis) * gradient);
        if (line.axis == dim - 1) primitives().store(line.node(i), own[i]);
      }
    });
  }

  /// Replaces the traces beyond the boundary by those of the Riemann solver's ghost elements.
  void trace_ghosts() const {
    if (!box_.touches_boundary()) return;
    const Penalty scheme = penalty();
    box_.template for_ends<true>([&](const Line& line, int end) {
      if (line.beside(end).inwards == 0) return;
      const Address ghost = box_.patch.beyond[2 * line.axis + end] + Layout::offset(box_.first) +
                            outwards(end) * edge * Layout::stride(line.axis);
      const auto w = primitives_from(scheme, ghost, line);
      traces(end, end).store(line.number, scheme.end_of(w, -outwards(end), line.axis).value);
    });
  }

  void find_fluxes() const {
    const Penalty scheme = penalty();
    box_.template for_ends<false>([&](const Line& line, int end) {
      const Flux flux =
          scheme.flux(faces(end).load(line.number), slopes_in_face(scheme, line, end), line.axis);
      face_fluxes(end).store(line.number, line.beside(end).weight * flux);
    });
    box_.for_nodes([&](const Coordinates& within) {
      const int node = Box::number(within);
      const State w = primitives().load(node);
      Gradient gradient;
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < dim; ++axis) gradient[axis] = along<State>(axis).load(node);
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < dim; ++axis) {
        along<Flux>(axis).store(node, scheme.terms().flux(w, gradient, axis));
      }
    });
  }

  /// Finds what each node loses along each axis. With `KeepsTraces`, it adds `spare(i)` to node i.
  void find_losses() const {
    box_.template for_lines<true, true>([&](const Line& line) {
      const auto values = along<Flux>(line.axis);
      Vector<Flux, edge + 2> fluxes;
      fluxes[0] = face_fluxes(0).load(line.number);
      fluxes[edge + 1] = face_fluxes(1).load(line.number);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < edge; ++i) fluxes[i + 1] = values.load(line.node(i));
      Vector<Flux, edge> losses = dg::Line<Real, edge>::losses(fluxes);
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < edge; ++i) {
        if constexpr (KeepsTraces) losses[i] = losses[i] + spare<Flux>(i).load(line.number);
        values.store(line.node(i), losses[i]);
      }
    });
  }

  /// Calls `body(within, loss)` with what each node loses in the stage along all axes.
  void for_sums(const auto& body) const {
    const Penalty scheme = penalty();
    const StageArguments& stage = arguments_.stage;
    const auto length = static_cast<Real>(stage.length * stage.context.clock->step);
    box_.for_nodes([&](const Coordinates& within) {
      Flux sum{};
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < dim; ++axis) {
        sum =
            sum + length * scheme.inverse_width(axis) * along<Flux>(axis).load(Box::number(within));
      }
      body(within, sum);
    });
  }

 private:
  Penalty penalty() const { return {arguments_, arguments_.stage.input, box_.level}; }

  /// The values of an axis at the nodes are first the derivatives, then G, and then the losses.
  template <class T>
  auto along(int axis) const {
    return box_.template of_nodes<T>(1 + axis);
  }
  /// G* takes the place of the normal derivative, which no other thread reads.
  auto face_fluxes(int end) const {
    return box_.template of_lines<Flux>(end * Face::size + Penalty::normal);
  }
  template <class T = Face>
  auto faces(int end) const {
    return box_.template of_lines<T>(end * Face::size);
  }

  static auto primitives_from(const Penalty& scheme, Address start, const Line& line) {
    return scheme.line(start, Layout::offset(line.within), Layout::stride(line.axis));
  }

  /// Stores the face at one end of a line, and returns half the jump there.
  State meet(const Penalty& scheme, const Line& line, const Vector<State, edge>& own,
             int end) const {
    const int way = outwards(end);
    const auto next = line.beside(end);
    const auto inner = scheme.end_of(own, way, line.axis);
    const auto outer = scheme.end_of(primitives_from(scheme, next.start, line), -way, line.axis);
    faces(end).store(line.number, way > 0 ? scheme.face(inner, outer, line.axis, next.inwards)
                                          : scheme.face(outer, inner, line.axis, next.inwards));
    if constexpr (KeepsTraces) {
      traces(end, end).store(line.number, outer.value);
      traces(end, 1 - end).store(line.number, inner.value);
    }
    return Real(0.5 * way) * next.weight * (outer.value - inner.value);
  }

  /// Returns the derivatives of {w} along a face.
  Gradient slopes_in_face(const Penalty& scheme, const Line& line, int end) const {
    Gradient gradient{};
    HUGONIOT_UNROLL_ALL
    for (int other = 0; other < dim; ++other) {
      if (other == line.axis) continue;
      const int node = line.within[other] % edge;
      const int step = Box::line_at(line.axis, moved({}, other, 1)) - Box::line_at(line.axis, {});
      const auto means = faces<State>(end) + (line.number - node * step);
      gradient[other] = scheme.inverse_width(other) *
                        dg::Line<Real, edge>::template slope<State>(
                            node, [&](int i, int k) { return *means.address(i * step, k); });
    }
    return gradient;
  }

  const LineArguments& arguments_;
  Box box_;
};

/// The kernel that adds the gradient fluxes after a sweep.
template <class Layout>
struct Diffuse {
  using Viscous = ViscousRow<Layout, false>;
  using Arguments = LineArguments;
  static constexpr Shape shape = Viscous::Box::shape();

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Viscous row(arguments, group);
    row.find_gradients();
    row.find_fluxes();
    row.find_losses();
    const auto output = Layout::view(arguments.stage.output) + row.box().origin();
    row.for_sums([&](const Coordinates& within, const auto& loss) {
      auto q = output.load(Layout::offset(within));
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Layout::Physics::unknowns; ++k) q[k] -= loss[k];
      output.store_unknowns(Layout::offset(within), q);
    });
  }
};

}  // namespace hugoniot::dg
