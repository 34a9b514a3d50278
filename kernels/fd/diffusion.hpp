// Adds the gradient (viscous) fluxes G(w, grad w) to the output of a stage, by staggered
// differences of fourth order. At the face between cells i and i + 1, with the central difference D
// along y:
//
//     w       = (9 (w_i + w_(i+1)) - (w_(i-1) + w_(i+2))) / 16,   and dw/dy likewise from D w
//     dw/dx   = (27 (w_(i+1) - w_i) - (w_(i+2) - w_(i-1))) / (24 h)
//     dq_i/dt = -(27 (G_(i+1/2) - G_(i-1/2)) - (G_(i+3/2) - G_(i-3/2))) / (24 h)
//
// Unlike two central differences, these damp a sawtooth.
#pragma once

#include "kernels/fd/derivative.hpp"
#include "kernels/lines/box.hpp"
#include "kernels/numerics/gradient_flux.hpp"
#include "kernels/numerics/lagrange.hpp"

namespace hugoniot::fd {

/// A work-group takes a tile of a patch, and keeps its primitives with those around it.
template <class Layout>
class Diffuse {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Terms = GradientTerms<Physics>;
  static constexpr int dim = Layout::dim;
  static constexpr int reach = 3;
  /// The number of cells in a one-sided difference.
  static constexpr int window = min(5, Layout::edge);

  struct Sizes : lines::Sizes {
    constexpr int with(int rim, int axis) const { return axis < dim ? along[axis] + rim : 1; }
    constexpr int count(int rim) const { return with(rim, 0) * with(rim, 1) * with(rim, 2); }
    /// Returns the number of faces that the tile needs along any one axis.
    constexpr int faces() const {
      int most = 0;
      for (int axis = 0; axis < dim; ++axis) {
        most = max(most, count(0) / along[axis] * (along[axis] + reach));
      }
      return most;
    }
    constexpr Index reals() const {
      return Index{State::size} * count(2 * reach) + Index{Flux::size} * (faces() + count(0));
    }
  };

  /// Shortens the longest axis until the tile fits. A CPU keeps whole rows for its vectors.
  static constexpr Sizes choose() {
    constexpr Index budget = lines::is_alone ? 4 * lines::comfortable_bytes : lines::ample_bytes;
    Sizes box{{{Layout::edge, Layout::rows, dim > 2 ? Layout::edge : 1}}};
    while (box.reals() * Index{sizeof(Real)} > budget) {
      int longest = dim - 1;
      for (int axis = dim - 2; axis >= (lines::is_alone ? 1 : 0); --axis) {
        if (box.along[axis] > box.along[longest]) longest = axis;
      }
      int size = box.along[longest] - 1;
      while (size > 1 && Layout::edge % size != 0) --size;
      // A one-sided difference must stay within the tile's reach.
      if (size < 2) break;
      box.along[longest] = size;
    }
    return box;
  }

  template <int Axis, int Rim = 0>
  static constexpr int size = choose().with(Rim, Axis);
  static constexpr int cells = choose().count(0);
  static constexpr int padded_cells = choose().count(2 * reach);
  static constexpr int faces = choose().faces();
  using Box = lines::Box<Layout, lines::Sizes(choose()), choose().reals(), cells>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::WorkItems::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Diffuse tile(arguments, group);
    tile.load();
    const bool is_regular = tile.around_.ends == 0 && tile.around_.present == Diagonals::all(dim);
    lines::for_axes<dim>([&](auto tag) {
      constexpr int axis = decltype(tag)::value;
      if (is_regular) {
        tile.template find_fluxes<axis, true>();
      } else {
        tile.template find_fluxes<axis, false>();
      }
      tile.template add_losses<axis>();
    });
    tile.subtract_losses();
  }

 private:
  Diffuse(const Arguments& arguments, const Group& group)
      : stage_(arguments.stage),
        box_(arguments, group),
        around_(stage_.diagonals[box_.patch.start.block]) {}

  Strided<State, Real, padded_cells> primitives() const { return {box_.at_nodes()}; }
  Strided<Flux, Real, faces> fluxes() const { return {primitives().address(0, State::size)}; }
  Strided<Flux, Real, cells> losses() const { return {fluxes().address(0, Flux::size)}; }

  static Coordinates rim() { return {reach, dim > 1 ? reach : 0, dim > 2 ? reach : 0}; }
  static int padded_offset(const Coordinates& at) {
    return at[0] + size<0, 2 * reach> * (at[1] + size<1, 2 * reach> * at[2]);
  }
  /// The number of faces normal to `Axis` along another axis. They start below cell -1.
  template <int Axis, int Along>
  static constexpr int faces_along = choose().with(Axis == Along ? reach : 0, Along);
  template <int Axis>
  static int face_offset(const Coordinates& at) {
    return at[0] + faces_along<Axis, 0> * (at[1] + faces_along<Axis, 1> * at[2]);
  }

  template <int X, int Y, int Z>
  void for_box(const auto& body) const {
    box_.work_group.template each<X, Y * Z>(
        [&](int x, int row) { body(x + X * row, Coordinates{x, row % Y, row / Y}); });
  }

  Vector<Real, dim> inverse_spacing() const {
    return static_cast<Real>(power_of_two(box_.patch.level)) *
           Physics::inverse_spacing(stage_.context.grid);
  }

  void load() const {
    const Terms terms(stage_.context.parameters);
    constexpr int both = 2 * reach;
    for_box<size<0, both>, size<1, both>, size<2, both>>([&](int number, const Coordinates& at) {
      const Address position = locate_around<Layout>(around_, box_.first + at - rim());
      primitives().store(number, terms.primitives(Layout::view(stage_.input).load(position)));
    });
  }

  /// These return the value and the slope midway between `at(-1)` and `at(0)`.
  static auto midway(const auto& at) {
    const auto inner = at(-1) + at(0);
    return Real(0.5) * inner + Real(1.0 / 16) * (inner - (at(-2) + at(1)));
  }
  static auto slope_midway(const auto& at) {
    return Real(9.0 / 8) * (at(0) - at(-1)) - Real(1.0 / 24) * (at(1) - at(-2));
  }

  /// Returns the primitives for the coefficients. Beside a jump, the cubic might make a
  /// conductivity or a density negative.
  static State without_undershoot(const auto& at) {
    State w = midway(at);
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < State::size; ++k) {
      const Real least = min(at(-1)[k], at(0)[k]);
      const bool has_sign = min(least, min(at(-2)[k], at(1)[k])) >= 0;
      w[k] = has_sign ? max(w[k], Real(0.5) * least) : w[k];
    }
    return w;
  }

  /// Returns those primitives at a side of the domain, leaning towards the interior's cubic.
  static State at_side(const State& w, const auto& at, int axis, int inwards) {
    const auto inside = [&](int i) { return at(inwards > 0 ? i : -1 - i) - w; };
    const State excess = Real(35.0 / 16) * (inside(0) - inside(1)) + Real(21.0 / 16) * inside(2) -
                         Real(5.0 / 16) * inside(3);
    return Terms::leaning(w, Real(2) * excess, axis, 1);
  }

  /// Returns whether a cell at a face lacks a neighbour for its central difference along `other`.
  /// At the domain's side all four cells count as one, so that a wall stays symmetric.
  bool lacks_neighbour(int axis, int other, const Coordinates& face, int cell) const {
    if (face[other] >= 2 && face[other] < Layout::edge - 2) return false;
    bool found = false;
    for (int side = 2 * axis; side < 2 * axis + 2; ++side) {
      const bool is_end = (around_.ends >> side & 1U) != 0;
      const int along = face[axis] + (is_end ? side % 2 * 3 - 2 : cell);
      const bool is_beyond = side % 2 == 0 ? along < 0 : along >= Layout::edge;
      found |= is_beyond && !around_.has(side, side_of(other, face[other] >= 2));
    }
    return found;
  }

  /// Returns the derivative at a row near the patch's end, from the patch's own rows.
  static State one_sided(int row, const auto& at) {
    const int start = row < 2 ? -row : Layout::edge - window - row;
    State sum{};
    HUGONIOT_ROLLED
    for (int i = 0; i < window; ++i) {
      sum = sum + Real(lagrange_jet<window>(i, -start)[1]) * (at(start + i) - at(0));
    }
    return sum;
  }

  template <int Axis, bool IsRegular>
  void find_fluxes() const {
    const Terms terms(stage_.context.parameters);
    const Vector<Real, dim> scale = inverse_spacing();
    for_box<faces_along<Axis, 0>, faces_along<Axis, 1>, faces_along<Axis, 2>>(
        [&](int number, const Coordinates& within) {
          const Coordinates face = box_.first + moved(within, Axis, -1);
          const auto w = primitives() + padded_offset(face - box_.first + rim());
          const auto at = [&](int i) { return w.load(padded_offset(moved({}, Axis, i))); };
          typename Terms::Gradient gradient;
          gradient[Axis] = scale[Axis] * slope_midway(at);
          HUGONIOT_UNROLL_ALL
          for (int other = 0; other < dim; ++other) {
            if (other == Axis) continue;
            gradient[other] =
                scale[other] * midway([&](int i) {
                  const auto beside = [&](int j) {
                    return w.load(padded_offset(moved(moved({}, Axis, i), other, j)));
                  };
                  const bool is_central = IsRegular || !lacks_neighbour(Axis, other, face, i);
                  return is_central ? derivative<Real>(beside) : one_sided(face[other], beside);
                });
          }
          const State middle = without_undershoot(at);
          const int inwards = IsRegular ? 0 : inwards_at<Layout>(around_, Axis, face[Axis]);
          fluxes().store(number,
                         terms.flux(inwards == 0 ? middle : at_side(middle, at, Axis, inwards),
                                    gradient, Axis));
        });
  }

  template <int Axis>
  void add_losses() const {
    const Real scale = inverse_spacing()[Axis];
    for_box<size<0>, size<1>, size<2>>([&](int number, const Coordinates& at) {
      const Flux loss = scale * slope_midway([&](int i) {
                          return fluxes().load(face_offset<Axis>(moved(at, Axis, i + 2)));
                        });
      losses().store(number, Axis == 0 ? loss : losses().load(number) + loss);
    });
  }

  void subtract_losses() const {
    const auto length = static_cast<Real>(stage_.length * stage_.context.clock->step);
    const auto output = Layout::view(stage_.output) + box_.origin();
    for_box<size<0>, size<1>, size<2>>([&](int number, const Coordinates& at) {
      const Flux loss = losses().load(number);
      State q = output.load(Layout::offset(at));
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Flux::size; ++k) q[k] = fma(-length, loss[k], q[k]);
      output.store_unknowns(Layout::offset(at), q);
    });
  }

  const StageArguments& stage_;
  Box box_;
  const Diagonals& around_;
};

}  // namespace hugoniot::fd
