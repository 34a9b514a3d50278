// Merges the narrow cells around an axis, an origin or a pole, so that they do not limit the step.
//
// After a stage, each group of neighbours along the angle takes the least-squares line through its
// values, which keeps their totals and the order 2. A group then behaves as one linear element,
// whose step is that of a cell a third as wide. A vector's line is bent as the components of a
// uniform vector are, so both a symmetric flow and one across the axis stay as they are. A group
// lies within one patch, so it needs no messages. If the widest group allowed is still too narrow,
// its slope takes only a part of its change, which makes up to the whole width count (Chalmers,
// Krivodonova and Qin 2014).
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/fv/stage.hpp"

namespace hugoniot::fv {

/// The polynomials of degree 1 and 2 that are orthogonal under the weights of a group's cells.
template <class Real>
struct GroupBasis {
  Real inverse_weight;
  Real centroid;
  Real variance;
  Real skew;

  /// Returns the basis for `size` equal weights of 1.
  static GroupBasis even(int size) {
    return {1 / Real(size), Real(0.5) * Real(size - 1), Real(size * size - 1) / 12, 0};
  }

  static GroupBasis weighted(int size, const auto& weight) {
    Vector<Real, 4> sums{};
    for (int n = 0; n < size; ++n) {
      const auto x = Real(n);
      sums = sums + weight(n) * Vector<Real, 4>{1, x, x * x, x * x * x};
    }
    const Vector<Real, 4> means = (1 / sums[0]) * sums;
    const Real variance = means[2] - means[1] * means[1];
    const Real third_moment = means[3] - means[1] * (3 * variance + means[1] * means[1]);
    return {1 / sums[0], means[1], variance, third_moment / variance};
  }

  Real line(int n) const { return Real(n) - centroid; }
  /// Its second derivative is 1.
  Real parabola(int n) const { return Real(0.5) * (line(n) * (line(n) - skew) - variance); }
};

/// The kernel that merges along one angle. An item is a place for a group on a line of a patch.
template <class Stage, int Angle>
struct Merge : EachItem<Merge<Stage, Angle>, StageArguments> {
  using Layout = typename Stage::Layout;
  using Physics = typename Stage::Physics;
  using Geometry = typename Stage::Geometry;
  using Real = typename Stage::Real;
  using State = typename Stage::State;
  using Flux = typename Stage::Flux;

  static void apply(const StageArguments& arguments, Index item) {
    const Context& context = arguments.context;
    if (!context.clock->running()) return;
    constexpr int items = Layout::face_cells * most_merged_groups(Layout::edge);
    const Patch& patch = context.patches[item / items];
    const int number = static_cast<int>(item % items);
    Coordinates first = SlabShape{Layout::dim, Layout::edge, 1}.cell(side_of(Angle, false),
                                                                     number % Layout::face_cells);
    first[Angle] = 0;
    const Geometry geometry = Layout::geometry(context.grid, patch, first);
    const double wanted = 3 * geometry.widening(Angle);
    if (wanted == 3) return;
    int size = fewest_merged;
    while (size < geometry.most_merged(Angle) && (size < wanted || Layout::edge % size != 0)) {
      ++size;
    }
    first[Angle] = number / Layout::face_cells * size;
    if (first[Angle] >= Layout::edge) return;
    const Merge group(arguments, patch, first, size);
    group.store(group.limited(group.fit(static_cast<Real>(min(size / wanted, 1.0)))));
  }

 private:
  using Basis = GroupBasis<Real>;

  /// A line through the group, and the range of the values that it replaces.
  struct Line {
    Flux mean;
    Flux slope;
    /// The second derivative.
    Flux bend;
    Flux lowest;
    Flux highest;
  };

  Merge(const StageArguments& given, const Patch& of_patch, const Coordinates& at, int cells)
      : stage_(given, of_patch.level),
        arguments_(given),
        patch_(of_patch),
        first_(at),
        size_(cells),
        plain_(basis_for(false)),
        levered_(basis_for(true)) {}

  /// Only along theta do the cells differ, in their volumes and in the lever arms of some
  /// components.
  static constexpr bool is_levered(int k) {
    return Components::has(Stage::Curvature::levered(Angle), k);
  }

  Real weight(int n, bool has_lever) const {
    if constexpr (!Geometry::chart().varies_along(Angle)) return 1;
    const Geometry cell = geometry(n);
    return static_cast<Real>(cell.entry(Angle, metric::volume) *
                             (has_lever ? cell.entry(Angle, metric::scale) : 1));
  }

  Basis basis_for(bool has_lever) const {
    if constexpr (!Geometry::chart().varies_along(Angle)) return Basis::even(size_);
    return Basis::weighted(size_, [&](int n) { return weight(n, has_lever); });
  }

  const Basis& basis(int k) const { return is_levered(k) ? levered_ : plain_; }

  Address position(int n) const { return patch_.start + Layout::offset(moved(first_, Angle, n)); }
  Geometry geometry(int n) const {
    return Layout::geometry(arguments_.context.grid, patch_, moved(first_, Angle, n));
  }
  State output(int n) const { return Layout::view(arguments_.output).load(position(n)); }
  auto input(int n) const {
    return stage_.sample(Layout::view(arguments_.input).load(position(n)), geometry(n).cell);
  }
  State start(int n) const {
    return stage_.start(input(n), Layout::view(arguments_.base), position(n));
  }

  /// Fits a line to `state(n)`. It sums differences from the first, so that a constant stays exact.
  Line fit_to(const auto& state) const {
    const Flux reference = Physics::unknowns_of(state(0));
    Line line{{}, {}, {}, reference, reference};
    for (int n = 1; n < size_; ++n) {
      const State q = state(n);
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Flux::size; ++k) {
        const Real term = weight(n, is_levered(k)) * (q[k] - reference[k]);
        line.mean[k] += term;
        line.slope[k] += term * basis(k).line(n);
        line.lowest[k] = min(line.lowest[k], q[k]);
        line.highest[k] = max(line.highest[k], q[k]);
      }
    }
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      line.mean[k] = reference[k] + line.mean[k] * basis(k).inverse_weight;
      line.slope[k] *= basis(k).inverse_weight / basis(k).variance;
    }
    return line;
  }

  /// Fits the stage's result, whose slope takes that share of its change.
  Line fit(Real share) const {
    Line line = fit_to([&](int n) { return output(n); });
    if (share < 1) {
      const Flux before = fit_to([&](int n) { return start(n); }).slope;
      line.slope = before + share * (line.slope - before);
    }
    line.bend = bend_of(line.slope);
    return line;
  }

  /// The components of a uniform vector turn against the axes, and so does their slope.
  Flux bend_of(const Flux& slope) const {
    Vector<Flux, Physics::vector_dim> gradient{};
    Stage::Curvature::make_covariant(gradient, slope, geometry(0));
    const double cell_length = arguments_.context.grid.spacing[Angle] *
                               power_of_two(-patch_.level) /
                               geometry(0).template frame<double>().inverse_width[Angle];
    return static_cast<Real>(-cell_length) * gradient[Angle];
  }

  /// Keeps a steep line within the range of the values, and flattens it if an end is inadmissible.
  /// A gentle one is left alone, since clipping it in every stage would cost an order. Tracers are
  /// limited together with the density, so that their fractions keep their sum.
  Line limited(Line line) const {
    constexpr Bits tracers = Physics::with_fields(Physics::Equation::unknowns).tracers;
    constexpr Bits together = tracers != 0 ? tracers | 1U : 0;
    const bool is_steep = Physics::has_mass()
                              ? Real(10 * size_) * fabs(line.slope[0]) > line.mean[0]
                              : !Stage::Curvature::matters();
    Flux kept{};
    Real common = 1;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      const Real share = min(share_in_range(line, k, 0), share_in_range(line, k, size_ - 1));
      kept[k] = is_steep || Components::has(tracers, k) ? share : 1;
      if (Components::has(together, k)) common = min(common, kept[k]);
    }
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      line.slope[k] *= Components::has(together, k) ? common : kept[k];
    }
    line.bend = bend_of(line.slope);
    const Physics& physics = stage_.physics();
    const bool holds = physics.admissible(physics.derive(on_line(line, 0))) &&
                       physics.admissible(physics.derive(on_line(line, size_ - 1)));
    if (!holds) line.slope = line.bend = {};
    return line;
  }

  Real share_in_range(const Line& line, int k, int n) const {
    const Real change = line.slope[k] * basis(k).line(n);
    const Real room = fabs((change > 0 ? line.highest[k] : line.lowest[k]) - line.mean[k]) +
                      fabs(line.bend[k] * basis(k).parabola(n));
    return fabs(change) > room ? room / fabs(change) : Real(1);
  }

  State on_line(const Line& line, int n) const {
    State q = Physics::fields > 0 ? output(n) : State{};
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      q[k] = line.mean[k] + line.slope[k] * basis(k).line(n) + line.bend[k] * basis(k).parabola(n);
    }
    return q;
  }

  /// Stores the line. Phi is merged before theta, and a cell's last merging completes its stage.
  void store(const Line& line) const {
    const Context& context = arguments_.context;
    const bool completes = Angle < 2 || geometry(0).widening(1) == 1;
    double rate = 0;
    for (int n = 0; n < size_; ++n) {
      Point<Layout::dim> x{};
      for (int axis = 0; axis < Layout::dim; ++axis) {
        x[axis] = geometry(n).centre(context.grid, axis);
      }
      const State q =
          completes ? stage_.finish(on_line(line, n), start(n), input(n), x) : on_line(line, n);
      Layout::view(arguments_.output).store_unknowns(position(n), q);
      if (!Stage::is_last || !completes || !arguments_.checks) continue;
      rate = max(rate, stage_.physics().rate(Layout::as_stored(q), context.grid, geometry(n)));
    }
    if (rate > 0) dialect::atomic_max(&context.clock->findings.rate, rate);
  }

  Stage stage_;
  const StageArguments& arguments_;
  const Patch& patch_;
  Coordinates first_;
  int size_;
  Basis plain_;
  Basis levered_;
};

}  // namespace hugoniot::fv
