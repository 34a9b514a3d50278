// Finite differences of order 4 or 6 on a padded patch. The order is 2 (padding - 1).
#pragma once

#include "kernels/lines/simd_lanes.hpp"
#include "kernels/padding/padded_layout.hpp"

namespace hugoniot::fd {

/// The derivatives at a cell. Each is computed where it is used, so those that an equation does not
/// ask for cost nothing. `Real` may hold several cells along x.
template <class Layout, class Real>
class Stencils {
  using Box = padding::PaddedLayout<Layout>;
  static constexpr int reach = Layout::padding;
  static constexpr bool is_sixth = reach == 4;

 public:
  Stencils(const Padded& padded, Index row, const Coordinates& at)
      : centre_(Box::view(padded, row).address(Box::offset(at), 0)) {
    const double refinement = power_of_two(padded.context.patches[row].level);
    for (int axis = 0; axis < Layout::dim; ++axis) {
      per_cell_[axis] = Real(padded.context.grid.inverse_spacing[axis] * refinement);
    }
  }

  Real value(int k, int offset = 0) const {
    return dialect::load_anew(reinterpret_cast<const Real*>(centre_ + k * Box::cells + offset));
  }

  template <class State>
  State state() const {
    return load_members<State, Real>(centre_, Box::cells);
  }

  /// Returns the centred first derivative.
  Real operator()(int k, int axis) const {
    return first_scale(axis) * first(axis, [&](int offset) { return value(k, offset); });
  }

  /// Returns the centred second derivative.
  Real operator()(int k, int axis, int other) const {
    if (axis == other) return second(k, axis);
    const int low = min(axis, other);
    const int high = max(axis, other);
    return first_scale(low) * first_scale(high) * first(high, [&](int outer) {
             return first(low, [&](int inner) { return value(k, outer + inner); });
           });
  }

  /// Returns what the Kreiss-Oliger dissipation with that coefficient adds to the time derivative.
  Real dissipation(int k, int axis, Real coefficient) const {
    return damping(axis, coefficient) * highest(line(k, axis));
  }

  /// Returns the dissipation less velocity times the derivative, whose stencil is shifted upwind by
  /// one cell. That stencil is a centred one plus a multiple of the dissipation's.
  Real transport(int k, int axis, Real coefficient, Real velocity) const {
    const Line near = line(k, axis);
    const auto across = [&](int n) { return near[reach + n] - near[reach - n]; };
    Real centred = Real(21) * across(1) - Real(6) * across(2) + across(3);
    if constexpr (is_sixth) {
      centred = Real(104) * across(1) - Real(32) * across(2) + Real(8) * across(3) - across(4);
    }
    const Real weight = velocity * per_cell_[axis] * Real(is_sixth ? 1.0 / 120 : 1.0 / 24);
    return (damping(axis, coefficient) + max(weight, -weight)) * highest(near) - weight * centred;
  }

 private:
  using Line = Vector<Real, 2 * reach + 1>;

  Line line(int k, int axis) const {
    Line near;
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < Line::size; ++n) near[n] = value(k, (n - reach) * Box::stride(axis));
    return near;
  }

  Real damping(int axis, Real coefficient) const {
    return coefficient * per_cell_[axis] * Real(is_sixth ? 1.0 / 256 : 1.0 / 64);
  }

  Real first_scale(int axis) const {
    return per_cell_[axis] * Real(is_sixth ? 1.0 / 60 : 1.0 / 12);
  }

  static Real first(int axis, const auto& at) {
    const auto across = [&](int n) {
      return at(n * Box::stride(axis)) - at(-n * Box::stride(axis));
    };
    return is_sixth ? Real(45) * across(1) - Real(9) * across(2) + across(3)
                    : Real(8) * across(1) - across(2);
  }

  Real second(int k, int axis) const {
    const auto pair = [&](int n) {
      return value(k, n * Box::stride(axis)) + value(k, -n * Box::stride(axis));
    };
    const Real total = is_sixth ? Real(270) * pair(1) - Real(27) * pair(2) + Real(2) * pair(3) -
                                      Real(490) * value(k)
                                : Real(16) * pair(1) - pair(2) - Real(30) * value(k);
    return per_cell_[axis] * per_cell_[axis] * Real(is_sixth ? 1.0 / 180 : 1.0 / 12) * total;
  }

  /// Returns the sixth or the eighth difference, with the sign that damps.
  static Real highest(const Line& near) {
    const auto pair = [&](int n) { return near[reach + n] + near[reach - n]; };
    if constexpr (is_sixth) {
      return Real(56) * pair(1) - Real(28) * pair(2) + Real(8) * pair(3) - pair(4) -
             Real(70) * near[reach];
    }
    return Real(15) * pair(1) - Real(6) * pair(2) + pair(3) - Real(20) * near[reach];
  }

  const typename Layout::Real* centre_;
  Vector<Real, Layout::dim> per_cell_;
};

/// A base for a kernel that evaluates an equation in each cell of padded patches. An item is a
/// patch. On a CPU, an equation without branches takes several cells at once.
template <class Layout>
struct EachStencil {
  static constexpr int choose_lanes() {
    int count = max(dialect::vector_bytes / int{sizeof(typename Layout::Real)}, 1);
    while (Layout::edge % count != 0) count /= 2;
    return IsBranchFree<typename Layout::Physics::Equation> ? count : 1;
  }
  static constexpr int lanes = choose_lanes();
  using Cells = typename Choice<(lanes > 1), lines::InSimdLanes<Layout, lanes>, Layout>::Type;
  using Real = typename Cells::Real;

  static constexpr int threads =
      dialect::cell_items.threads == 1 ? 1 : min(256, dialect::most_threads);
  static constexpr int cells_of_group = threads == 1 ? Layout::plane_cells : threads;
  static constexpr int groups = divide_up(Layout::cells, cells_of_group);
  static constexpr Shape shape{.threads = threads, .groups_per_item = groups};

  /// Calls `body(row, cell, stencils, position)`.
  static void for_cells(const Padded& padded, const Group& group, const auto& body) {
    const Index row = group.index / groups;
    const int first = static_cast<int>(group.index % groups) * cells_of_group + group.thread;
    HUGONIOT_ROLLED
    for (int n = first; n < min(first + cells_of_group / threads, Layout::cells); n += lanes) {
      const Coordinates at = cell_of(n);
      body(row, Layout::offset(at), Stencils<Layout, Real>(padded, row, at),
           position(padded.context.grid, padded.context.patches[row], at));
    }
  }

  /// A GPU's work-group takes a few rows of a few planes, which share most of their neighbours.
  static Coordinates cell_of(int n) {
    constexpr int edge = Layout::edge;
    constexpr int rows = 4;
    if constexpr (threads == 1 || Layout::dim < 3 || edge % rows != 0) {
      return Layout::coordinates(n);
    }
    return {n % edge, n / edge % rows + n / (rows * edge * edge) * rows, n / (rows * edge) % edge};
  }

  static Vector<Real, Layout::dim> position(const Grid& grid, const Patch& patch,
                                            const Coordinates& at) {
    const auto centre = Layout::centre(grid, patch, at);
    Vector<Real, Layout::dim> x;
    for (int axis = 0; axis < Layout::dim; ++axis) x[axis] = Real(centre[axis]);
    if constexpr (lanes > 1) {
      x[0] = Real::by_lane([&](int i) { return Layout::centre(grid, patch, {at[0] + i})[0]; });
    }
    return x;
  }
};

}  // namespace hugoniot::fd
