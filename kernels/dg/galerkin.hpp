// The discontinuous Galerkin spectral element method, DGSEM (Kopriva 2009), as an operator for
// `lines::Sweep`. Along each axis, on an element of width h with Gauss-Legendre nodes x_j, weights
// w_j and Lagrange polynomials l_j:
//
//     dq_i/dt = (sum_j w_j l_i'(x_j) F(q_j) - l_i(1/2) F*_upper + l_i(-1/2) F*_lower) / (w_i h)
//               - B(q_i) sum_j l_j'(x_i) q_j / h
//
// The flux is in weak form, and the non-conservative product in strong form. The Riemann fluxes F*
// include the product's jump terms at the faces. `split_form.hpp` has another form of the flux.
#pragma once

#include "kernels/dg/split_form.hpp"
#include "kernels/fv/stage.hpp"
#include "kernels/lines/sheet.hpp"

namespace hugoniot::dg {

/// What a sweep reads. The Picard predictor gives the state's mean over the step and its *defects*:
/// for each axis, the mean of the flux minus the flux of the mean. A weighted mean has no defects.
enum class Input : unsigned char { state, mean_with_defects };

enum class Form : unsigned char { weak, split };

/// Returns the trace at the face that the nodes `at(i)` run towards. With `invert_product`, the
/// trace's fields only weight the two sides, and using the nearest node's keeps the step stable.
template <class Layout, class Values = typename Layout::State>
Values trace_of(const auto& at) {
  using Physics = typename Layout::Physics;
  auto values = Line<typename Layout::Real, Layout::nodes>::template trace<Values>(at);
  if constexpr (HasInverseProduct<typename Physics::Equation>) {
    const auto nearest = at(Layout::nodes - 1);
    for (int k = Physics::unknowns; k < Layout::State::size; ++k) values[k] = nearest[k];
  }
  return values;
}

/// Returns the jump in the state whose product is `outflow`, at the face that `at(i)` run towards.
template <class Layout, class Physics = typename Layout::Physics>
auto change_at_face(const Physics& physics, const auto& at, const typename Physics::Flux& outflow,
                    int axis) {
  typename Physics::State product{};
  for (int k = 0; k < Physics::unknowns; ++k) product[k] = outflow[k];
  const auto face = physics.derive(trace_of<Layout>(at));
  return Physics::with_unknowns({}, physics.equation.invert_product(face, product, axis));
}

/// Lifts a face's outflow, already divided by the element's width, and subtracts it from a line.
template <class Operator, class Physics, class Flux>
void lift(const Physics& physics, const StateArrays& pool, Address outermost, int inwards, int axis,
          const Flux& outflow) {
  using Layout = typename Operator::Layout;
  constexpr int nodes = Layout::nodes;
  constexpr bool has_media = Operator::inverts_product;
  const auto position = [&](int i) { return outermost + (nodes - 1 - i) * inwards; };
  const auto at = [&](int i) { return Layout::view(pool).load(position(i)); };
  typename Physics::State change{};
  if constexpr (has_media) change = change_at_face<Layout>(physics, at, outflow, axis);
  HUGONIOT_UNROLL_ALL
  for (int i = 0; i < nodes; ++i) {
    auto q = at(i);
    Flux loss = outflow;
    if constexpr (has_media) {
      loss = physics.product(physics.derive(q), change, axis);
    }
    const auto share = static_cast<typename Layout::Real>(line_operators<nodes>().lift[i]);
    for (int k = 0; k < Flux::size; ++k) q[k] -= share * loss[k];
    Layout::view(pool).store_unknowns(position(i), q);
  }
}

/// Subtracts the outflow from the outermost subcell only, so the others stay as checked.
template <class Layout, class Flux>
void drain_subcell(const StateArrays& pool, Address outermost, const Flux& outflow) {
  auto q = Layout::view(pool).load(outermost);
  const auto share = static_cast<typename Layout::Real>(1 / gauss<Layout::nodes>().weight[0]);
  for (int k = 0; k < Flux::size; ++k) q[k] -= share * outflow[k];
  Layout::view(pool).store_unknowns(outermost, q);
}

template <class LayoutType, class Riemann, Input Kind, Form FluxForm = Form::weak>
class Galerkin {
  static constexpr bool has_defects = Kind == Input::mean_with_defects;
  static constexpr bool is_split = FluxForm == Form::split;

 public:
  using Layout = LayoutType;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Pointwise = fv::FirstOrder<Layout, Riemann>;
  /// What a face needs of a node: its state, and then any defect.
  using Source = lines::Source<Layout, has_defects ? Flux::size : 0>;
  using Values = typename Source::Values;

  /// The face below an element.
  using FluxPoint = fv::Face<Physics>;
  static constexpr int extra_points = 1;
  static constexpr bool has_paths = fv::two_sided<Physics>;
  static constexpr bool inverts_product = HasInverseProduct<typename Physics::Equation>;
  /// Whether each thread takes one node, which only the plain weak form allows.
  static constexpr bool is_by_node = Physics::crowds_registers && !inverts_product && !is_split;
  /// On a GPU, solving a linear Riemann problem twice costs less than sharing the result.
  static constexpr bool shares_points =
      lines::is_alone || is_by_node || !IsLinear<typename Physics::Equation>;
  /// If there are defects, the Picard predictor has already added the source.
  static constexpr bool adds_source = !has_defects;
  static constexpr int nodes = Layout::nodes;
  static constexpr int reach = nodes;
  /// The split form holds a line's primitives, its losses and the fluxes to a face together.
  static constexpr int line_bytes = nodes * sizeof(Values) * (is_split ? 3 : 2) / 2;
  static constexpr bool is_branch_free = requires { requires Riemann::is_branch_free; };
  template <class Other>
  using On = Galerkin<Other, Riemann, Kind, FluxForm>;

  explicit Galerkin(const LineArguments& arguments) : Galerkin(arguments, arguments.stage.input) {}
  Galerkin(const LineArguments& arguments, const Patch& /*patch*/) : Galerkin(arguments) {}
  Galerkin(const LineArguments& arguments, const StateArrays& input, int /*level*/ = 0)
      : pointwise_(arguments.stage, 0),
        input_(input),
        defects_{arguments.defects[0].unknowns, arguments.defects[1].unknowns,
                 arguments.defects[2].unknowns},
        defect_share_(input.unknowns == arguments.means[0].unknowns ? 1 : 0) {}

  const Physics& physics() const { return pointwise_.physics(); }
  Source source(int axis) const { return {input_, defects_[axis]}; }

  /// Returns the trace at the face beside `outermost`, whose line continues with stride `inwards`.
  Values trace(Address outermost, int inwards, int axis) const {
    const Source from = source(axis);
    return trace(
        [&](int i) { return from.load(from.cursor(outermost) + (nodes - 1 - i) * inwards); });
  }

  /// Returns the Riemann flux between two traces. An inadmissible trace is replaced by the other,
  /// so that no NaN spreads from a shock.
  FluxPoint flux(const Values& below, const Values& above, int axis) const {
    const auto left = physics().derive(state_in(below));
    const auto right = physics().derive(state_in(above));
    const auto left_holds = holds(left);
    const auto right_holds = holds(right);
    FluxPoint face = pointwise_.flux(lines::select<Real>(left_holds, left, right),
                                     lines::select<Real>(right_holds, right, left), axis);
    if constexpr (fv::two_sided<Physics> && Layout::shows_limiter) {
      // The replaced side still gets the path integral from its own trace to the other.
      const Flux path = fv::path_integral<1>(physics(), state_in(below), state_in(above), axis);
      face = {face.left + lines::select<Real>(left_holds, Flux{}, path),
              face.right - lines::select<Real>(right_holds, Flux{}, path)};
    }
    if constexpr (has_defects) {
      Flux mean{};
      for (int k = 0; k < Flux::size; ++k) {
        mean[k] = Real(0.5) * defect_share_ * (below[State::size + k] + above[State::size + k]);
      }
      return fv::shifted(face, lines::select<Real>(left_holds & right_holds, mean, Flux{}));
    } else {
      return face;
    }
  }

  /// Returns the path integral of the non-conservative product from a trace to another state.
  Flux path_from(const Values& trace, const State& to, int axis) const {
    return fv::path_integral<1>(physics(), state_in(trace), to, axis);
  }

  /// Returns the Riemann flux at the face between the nodes at these addresses.
  FluxPoint flux(Address below, Address above, int axis) const {
    const int stride = Layout::stride(axis);
    return flux(trace(below, -stride, axis), trace(above, stride, axis), axis);
  }

  template <int Axis>
  FluxPoint flux_point(const auto& at) const {
    const auto below = trace([&](int i) { return at(i - nodes); });
    const auto above = trace([&](int i) { return at(nodes - 1 - i); });
    return flux(below, above, Axis);
  }

  template <int Axis>
  Vector<Flux, nodes> losses(const auto& at, const auto& faces) const {
    if constexpr (inverts_product) {
      return losses_in_own_media<Axis>(at, faces);
    } else {
      return plain_losses<Axis>(at, faces);
    }
  }

  /// Returns the loss of one node, bit for bit as `losses` computes it.
  template <int Axis>
  Flux loss(const auto& at, const auto& faces, int node) const {
    const auto weak = [&] {
      const Vector<Flux, nodes + 2> fluxes = fluxes_along<Axis>(at, faces);
      return Line<Real, nodes>::template loss<Flux>(node,
                                                    [&](int i, int k) { return fluxes[i][k]; });
    };
    if constexpr (fv::two_sided<Physics>) {
      const auto slope =
          Line<Real, nodes>::template slope<State>(node, [&](int i, int k) { return at(i)[k]; });
      const Flux product = physics().product(physics().derive(state_in(at(node))), slope, Axis);
      HUGONIOT_FORGET
      return weak() + product;
    } else {
      return weak();
    }
  }

  static Vector<Flux, nodes> products(const Physics& physics, const Vector<State, nodes>& states,
                                      int axis) {
    const Vector<State, nodes> slopes = Line<Real, nodes>::slopes(states);
    Vector<Flux, nodes> found{};
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < nodes; ++i) {
      found[i] = physics.product(physics.derive(states[i]), slopes[i], axis);
    }
    if constexpr (has_shores) {
      const bool is_cut = is_cut_by_shore(physics, [&](int i) { return states[i]; });
      return lines::select<Real>(is_cut, Vector<Flux, nodes>{}, found);
    }
    return found;
  }

 private:
  static constexpr bool has_shores =
      HasEmptyCells<typename Physics::Equation> && Layout::shows_limiter;

  /// Returns whether a line has a dry node. Its polynomial is then meaningless, and the subcells
  /// will redo the step. Until then the line has no product, and its outermost nodes serve as its
  /// traces, so that it disturbs no neighbour.
  static bool is_cut_by_shore(const Physics& physics, const auto& at) {
    bool found = false;
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < nodes; ++i) found |= physics.holds_nothing(state_in(at(i)));
    return found;
  }

  Values trace(const auto& towards) const {
    Values values;
    if constexpr (is_split) {
      values =
          physics().from_primitives(SplitLine<Physics, nodes>::of(physics(), towards).trace(1));
    } else {
      values = trace_of<Layout, Values>(towards);
    }
    if constexpr (has_shores) {
      const bool is_cut =
          is_cut_by_shore(physics(), towards) | physics().holds_nothing(state_in(values));
      return lines::select<Real>(is_cut, Values(towards(nodes - 1)), values);
    }
    return values;
  }

  auto holds(const typename Physics::Cell& trace) const {
    if constexpr (IsLinear<typename Physics::Equation>) {
      return true;
    } else {
      return physics().is_physical(trace);
    }
  }

  /// Computes the losses in strong form: each node applies its own B(q_i) to the slope plus the
  /// lifted jumps. This keeps waves energy-stable where the medium varies within an element.
  template <int Axis>
  Vector<Flux, nodes> losses_in_own_media(const auto& at, const auto& faces) const {
    Vector<State, nodes> states{};
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < nodes; ++i) states[i] = state_in(at(i));
    const State below = change_at_face<Layout>(
        physics(), [&](int i) { return states[nodes - 1 - i]; }, fv::entering(faces(0)), Axis);
    const State above = change_at_face<Layout>(
        physics(), [&](int i) { return states[i]; }, fv::leaving(faces(1)), Axis);
    const Vector<State, nodes> slopes = Line<Real, nodes>::slopes(states);
    Vector<Flux, nodes> found{};
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < nodes; ++i) {
      const double* shares = line_operators<nodes>().lift;
      const State lifted = lines::plus(lines::plus(slopes[i], Real(shares[i]), above),
                                       Real(-shares[nodes - 1 - i]), below);
      found[i] = physics().product(physics().derive(states[i]), lifted, Axis);
    }
    return found;
  }

  /// Returns the fluxes at the lower face, at the nodes and at the upper face.
  template <int Axis>
  Vector<Flux, nodes + 2> fluxes_along(const auto& at, const auto& faces) const {
    Vector<Flux, nodes + 2> fluxes{};
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < nodes; ++i) {
      const Values here = at(i);
      Flux& flux = fluxes[i + 1];
      flux = Physics::unknowns_of(physics().equation.flux(physics().derive(state_in(here)), Axis));
      for (int k = 0; k < Values::size - State::size; ++k) {
        flux[k] = fma(defect_share_, here[State::size + k], flux[k]);
      }
    }
    fluxes[0] = fv::entering(faces(0));
    fluxes[nodes + 1] = fv::leaving(faces(1));
    return fluxes;
  }

  template <int Axis>
  Vector<Flux, nodes> plain_losses(const auto& at, const auto& faces) const {
    Vector<Flux, nodes> sum;
    if constexpr (is_split) {
      const auto line = SplitLine<Physics, nodes>::of(physics(), at);
      sum = line.losses({line.trace(-1), fv::entering(faces(0))},
                        {line.trace(1), fv::leaving(faces(1))}, Axis);
    } else {
      sum = Line<Real, nodes>::losses(fluxes_along<Axis>(at, faces));
    }
    if constexpr (fv::two_sided<Physics>) {
      Vector<State, nodes> states{};
      HUGONIOT_UNROLL_ALL
      for (int i = 0; i < nodes; ++i) states[i] = state_in(at(i));
      sum = sum + products(physics(), states, Axis);
    }
    return sum;
  }

  static State state_in(const auto& all) {
    State q{};
    for (int k = 0; k < State::size; ++k) q[k] = all[k];
    return q;
  }

  Pointwise pointwise_;
  StateArrays input_;
  const void* defects_[3];
  Real defect_share_;
};

}  // namespace hugoniot::dg
