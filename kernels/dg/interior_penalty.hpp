// The gradient flux G(w, grad w) at a face between elements, by the interior penalty method (Arnold
// 1982). With the mean {.} and the jump [.] of the primitives w, and N nodes on a width h:
//
//     G* = G({w}, {grad w} + N (N + 1) [w] n / h)
//
// By Fourier analysis, that penalty is enough for any symmetric diffusivity tensor in 3D.
#pragma once

#include "kernels/dg/line.hpp"
#include "kernels/lines/work_group.hpp"
#include "kernels/numerics/gradient_flux.hpp"

namespace hugoniot::dg {

/// It is also an operator for `Mortar`.
template <class LayoutType>
class InteriorPenalty {
 public:
  using Layout = LayoutType;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Terms = GradientTerms<Physics>;
  using Gradient = typename Terms::Gradient;
  static constexpr int nodes = Layout::nodes;
  static constexpr bool has_paths = false;
  static constexpr bool inverts_product = false;

  /// A line's primitives at one of its ends, and their derivatives along the line.
  struct End {
    State value;
    State slope;
  };

  /// What a flux needs of two ends: {w} and the normal derivative with its penalty. Fields may
  /// jump, so with fields there are also half the jumps of w and of its derivative.
  enum Part : unsigned char { mean, normal, half_jump, half_kink };
  using Face = Vector<State, Physics::fields == 0 ? 2 : 4>;

  /// A trace: the primitives, and then their derivatives along each axis.
  using Values = Vector<Real, (1 + Layout::dim) * State::size>;

  InteriorPenalty(const LineArguments& arguments, const StateArrays& input, int level)
      : terms_(arguments.stage.context.parameters),
        input_(input),
        inverse_width_(static_cast<Real>(power_of_two(level) / nodes) *
                       Physics::inverse_spacing(arguments.stage.context.grid)) {}

  const Terms& terms() const { return terms_; }
  /// An index that varies would move the array out of a GPU's registers.
  Real inverse_width(int axis) const {
    constexpr int last = Layout::dim - 1;
    return axis == 0      ? inverse_width_[0]
           : axis == last ? inverse_width_[last]
                          : inverse_width_[last / 2];
  }

  /// Returns the primitives of the line that starts `offset` from an address.
  Vector<State, nodes> line(Address start, int offset, int stride) const {
    const auto block = Layout::view(input_) + start + offset;
    return terms_.physics.template primitives_of<nodes>(
        [&](int i) { return block.load(i * stride); });
  }

  /// Returns the upper (1) or the lower (-1) end of a line.
  End end_of(const Vector<State, nodes>& w, int way, int axis) const {
    const auto towards = [&](int i) { return way > 0 ? w[i] : w[nodes - 1 - i]; };
    return {
        Line<Real, nodes>::template trace<State>(towards),
        Real(way) * inverse_width(axis) * Line<Real, nodes>::template slope_at_end<State>(towards)};
  }

  /// `inwards` is 1 at the domain's lower side, -1 at its upper side, and otherwise 0.
  Face face(const End& below, const End& above, int axis, Real inwards = 0) const {
    const State jump = above.value - below.value;
    Face found;
    found[mean] = Terms::leaning(Real(0.5) * (below.value + above.value), jump, axis, inwards);
    found[normal] = lines::plus(Real(0.5) * (below.slope + above.slope),
                                Real(nodes * (nodes + 1)) * inverse_width(axis), jump);
    if constexpr (Physics::fields > 0) {
      found[half_jump] = Real(0.5) * jump;
      found[half_kink] = Real(0.5) * (above.slope - below.slope);
    }
    return found;
  }

  /// Returns G*, given the derivatives along the face. Where a conductivity jumps, the slope jumps
  /// too, so each side pairs its own fields with its own slope.
  Flux flux(const Face& face, Gradient gradient, int axis) const {
    if constexpr (Physics::fields == 0) {
      gradient[axis] = face[normal];
      return terms_.flux(face[mean], gradient, axis);
    } else {
      const auto of_side = [&](Real way) {
        gradient[axis] = face[normal] + way * face[half_kink];
        return terms_.flux(Physics::with_unknowns(face[mean] + way * face[half_jump], face[mean]),
                           gradient, axis);
      };
      return Real(0.5) * (of_side(-1) + of_side(1));
    }
  }

  /// Returns the trace at the face beside `outermost`, whose line continues with stride `inwards`.
  Values trace(Address outermost, int inwards, int axis) const {
    const int stride = Layout::stride(axis);
    const Address first = outermost + min(inwards, 0) * (nodes - 1);
    const auto end = [&](int shift) {
      return end_of(line(first, shift, stride), inwards > 0 ? -1 : 1, axis);
    };
    const End own = end(0);
    Values values;
    put(values, 0, own.value);
    HUGONIOT_ROLLED
    for (int other = 0; other < Layout::dim; ++other) {
      const int node = Layout::coordinates(outermost.cell)[other] % nodes;
      const auto beside = [&](int i) { return end((i - node) * Layout::stride(other)).value; };
      put(values, 1 + other, other == axis ? own.slope : slope_along(other, node, beside));
    }
    return values;
  }

  /// Returns G* between two traces.
  Flux flux(const Values& below, const Values& above, int axis) const {
    Gradient gradient;
    for (int other = 0; other < Layout::dim; ++other) {
      gradient[other] = Real(0.5) * (part(below, 1 + other) + part(above, 1 + other));
    }
    const auto end = [&](const Values& side) { return End{part(side, 0), part(side, 1 + axis)}; };
    return flux(face(end(below), end(above), axis), gradient, axis);
  }

  /// Returns G* at the face between the nodes at these addresses.
  Flux flux(Address below, Address above, int axis) const {
    const int stride = Layout::stride(axis);
    return flux(trace(below, -stride, axis), trace(above, stride, axis), axis);
  }

 private:
  State slope_along(int axis, int node, const auto& at) const {
    Vector<State, nodes> values;
    HUGONIOT_ROLLED
    for (int i = 0; i < nodes; ++i) values[i] = at(i);
    return inverse_width(axis) * Line<Real, nodes>::template slope<State>(
                                     node, [&](int i, int k) { return values[i][k]; });
  }

  static void put(Values& values, int number, const State& w) {
    for (int k = 0; k < State::size; ++k) values[number * State::size + k] = w[k];
  }

  static State part(const Values& values, int number) {
    State w;
    for (int k = 0; k < State::size; ++k) w[k] = values[number * State::size + k];
    return w;
  }

  Terms terms_;
  StateArrays input_;
  Vector<Real, Layout::dim> inverse_width_;
};

}  // namespace hugoniot::dg
