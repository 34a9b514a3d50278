// Prolongation and restriction of cell averages. Restriction takes the mean of the children, and
// prolongation is limited piecewise linear. With the one-sided differences a and b along each axis:
//
//     child = parent + sum over axes of +-minmod((a + b) / 8, a / dim, b / dim)
//
// Both are conservative and of second order, and keep admissible states admissible. Mirroring the
// data or swapping x and y changes no bit.
#pragma once

#include "kernels/core/layout.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::amr {

/// Returns a child's offset from the first child of its parent.
template <class Layout>
int child_offset(int child) {
  return Layout::offset({child_bit(child, 0), child_bit(child, 1), child_bit(child, 2)});
}

/// Returns the mean of the values `child(number)`.
template <class Layout>
auto mean_of_children(const auto& child) {
  using Real = typename Layout::Real;
  const auto plane = [&](int n) {
    return (child(n) + child(n + 3)) + (child(n + 1) + child(n + 2));
  };
  if constexpr (Layout::dim == 2) {
    return Real(0.25) * plane(0);
  } else {
    return Real(0.125) * (plane(0) + plane(4));
  }
}

/// The volumes of a cell's children, by which a regrid must weight them. Ghost cells need not be
/// conservative, and take plain means.
template <class Layout>
struct ChildVolumes {
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Geometry = typename Layout::Geometry;
  using Curvature = typename Layout::Physics::StateCurvature;

  const Grid& grid;
  Geometry parent;

  Geometry child(int n) const { return {grid, parent.level + 1, child_of(parent.cell, n)}; }

  /// Returns a child's volume over the mean of the children's.
  Real share(int n) const {
    return static_cast<Real>(child(n).volume_factor() / parent.volume_factor());
  }

  /// Returns the mean by volume, which is exact for a constant.
  auto mean(const auto& value) const {
    const auto plain = mean_of_children<Layout>(value);
    if constexpr (Geometry::is_uniform()) return plain;
    return plain +
           mean_of_children<Layout>([&](int n) { return (share(n) - 1) * (value(n) - plain); });
  }

  /// Returns the parent that has the children's totals, with the moments about the axis.
  State conserving_mean(const auto& value) const {
    State found = mean(value);
    if constexpr (Curvature::matters()) {
      constexpr int unknowns = Layout::Physics::unknowns;
      const auto own = Curvature::template weights<Real, unknowns>(parent);
      const State moments = mean_of_children<Layout>([&](int n) {
        const auto weights = Curvature::template weights<Real, unknowns>(child(n));
        State q = value(n);
        for (int k = 0; k < unknowns; ++k) q[k] *= weights[k] / own[k];
        return q;
      });
      for (int k = 0; k < unknowns; ++k) {
        if (Components::has(Curvature::levered(0) | Curvature::levered(1), k)) {
          found[k] = moments[k];
        }
      }
    }
    return found;
  }
};

/// Returns the children's `mean`, or the equation's well-balanced `coarsen_cells` if it has that.
template <class Layout>
typename Layout::State balanced_mean(const typename Layout::Physics& physics, const auto& child,
                                     const typename Layout::State& mean) {
  if constexpr (HasCoarsenCells<typename Layout::Physics::Equation>) {
    Vector<typename Layout::State, Layout::children> children{};
    for (int n = 0; n < Layout::children; ++n) children[n] = child(n);
    return physics.equation.coarsen_cells(children, mean);
  } else {
    return mean;
  }
}

/// Restricts stored children for a ghost cell. `first` is a view of the first child.
template <class Layout>
typename Layout::State balanced_parent_of(const typename Layout::Physics& physics,
                                          const auto& first) {
  const auto child = [&](int n) { return first.load(child_offset<Layout>(n)); };
  return balanced_mean<Layout>(physics, child, mean_of_children<Layout>(child));
}

/// A cell's limited linear profile. If `Balanced`, it is in the equation's reconstruction
/// variables, and need not be conservative.
template <class Physics, bool Balanced = false>
class Profile {
 public:
  using Real = typename Physics::Real;
  using State = typename Physics::State;

  Profile(const Physics& physics, const State& mean) : physics_(physics), mean_(variables(mean)) {}

  /// Sets the slope along an axis from the two neighbours. It is limited so that the slopes of all
  /// axes together leave no child outside the neighbours' range.
  void set_slope(int axis, const State& below, const State& above) {
    const State first = Real(-1) * change_to(below);
    const State second = change_to(above);
    for (int k = 0; k < State::size; ++k) {
      const Real central = Real(0.125) * (first[k] + second[k]);
      const Real bound = Real(1.0 / Physics::dim) * fv::nearer_to_zero(first[k], second[k]);
      offsets_[axis][k] =
          fv::same_sign(first[k], second[k]) ? fv::nearer_to_zero(bound, central) : Real(0);
    }
    offsets_[axis] = keeping_fractions<Physics>(offsets_[axis], mean_, first, second);
  }

  void flatten_unless_admissible() {
    bool good = true;
    for (int number = 0; number < 1 << Physics::dim; ++number) {
      good &= physics_.admissible(physics_.derive(child(number)));
    }
    if (!good) offsets_ = {};
  }

  State child(int number) const {
    const auto along = [&](int axis) {
      return Real(2 * child_bit(number, axis) - 1) * offsets_[axis];
    };
    State offset = along(0);
    for (int axis = 1; axis < Physics::dim; ++axis) offset = offset + along(axis);
    if constexpr (Balanced) return physics_.from_reconstructed(mean_ + offset, 2);
    const State q = Physics::with_levels(mean_ + offset, -1);
    if constexpr (!has_tracers) return q;
    return carrying(physics_, q, primitives_of_mean()) + with_tracers<Physics>({}, offset);
  }

 private:
  static constexpr bool has_tracers = tracers_of<Physics>() != 0 && !Balanced;

  State variables(const State& q) const {
    return Balanced ? physics_.to_reconstructed(q, 2) : Physics::with_levels(q, 1);
  }

  State primitives_of_mean() const { return physics_.to_primitives(physics_.derive(mean_)); }

  /// Returns the difference to a neighbour. For a tracer, it is the neighbour's excess over this
  /// cell's mass fraction, which keeps the fractions in range where the density varies.
  State change_to(const State& neighbour) const {
    const State change = variables(neighbour) - mean_;
    if constexpr (!has_tracers) return change;
    return with_tracers<Physics>(change,
                                 neighbour - carrying(physics_, neighbour, primitives_of_mean()));
  }

  const Physics& physics_;
  State mean_;
  /// The change from the parent to its upper children, along each axis.
  Vector<State, Physics::dim> offsets_{};
};

}  // namespace hugoniot::amr
