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

/// The weighted least-squares line through values at 0, 1, 2 and so on, for each component.
template <class Real, int Size>
class LineFit {
  using Values = Vector<Real, Size>;

 public:
  /// Sums are taken of the differences from `reference`, so that a constant stays exact.
  explicit LineFit(const Values& reference) : reference_(reference) {}

  void add(int place, const Values& weights, const Values& values) {
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Size; ++k) {
      const Real moment = weights[k] * Real(place);
      weights_[k] += weights[k];
      places_[k] += moment;
      squares_[k] += moment * Real(place);
      cubes_[k] += moment * Real(place * place);
      values_[k] += weights[k] * (values[k] - reference_[k]);
      products_[k] += moment * (values[k] - reference_[k]);
    }
  }

  Real centroid(int k) const { return places_[k] / weights_[k]; }
  Real mean(int k) const { return reference_[k] + values_[k] / weights_[k]; }
  Real slope(int k) const {
    return (products_[k] - centroid(k) * values_[k]) / (squares_[k] - centroid(k) * places_[k]);
  }

  /// Returns the parabola at a place that changes neither the mean nor the slope, and whose second
  /// derivative is 1.
  Real parabola(int k, int place) const {
    const Real middle = centroid(k);
    const Real variance = squares_[k] / weights_[k] - middle * middle;
    const Real third_moment = cubes_[k] / weights_[k] - middle * (3 * variance + middle * middle);
    const Real x = Real(place) - middle;
    return Real(0.5) * (x * (x - third_moment / variance) - variance);
  }

 private:
  Values reference_;
  Values weights_{};
  Values places_{};
  Values squares_{};
  Values cubes_{};
  Values values_{};
  Values products_{};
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
    const Merge group{{}, Stage(arguments, patch.level), arguments, patch, first, size};
    group.store(group.limited(group.fit(static_cast<Real>(min(size / wanted, 1.0)))));
  }

  Stage stage;
  const StageArguments& arguments;
  const Patch& patch;
  Coordinates first;
  int size;

  /// A line through the group, and the range of the values that it replaces.
  struct Line {
    LineFit<Real, Flux::size> fit;
    Flux slope;
    /// The second derivative.
    Flux bend;
    Flux lowest;
    Flux highest;

    Real straight(int k, int n) const { return slope[k] * (Real(n) - fit.centroid(k)); }
    Real bent(int k, int n) const { return bend[k] * fit.parabola(k, n); }
  };

  Address position(int n) const { return patch.start + Layout::offset(moved(first, Angle, n)); }
  Geometry geometry(int n) const {
    return Layout::geometry(arguments.context.grid, patch, moved(first, Angle, n));
  }
  State output(int n) const { return Layout::view(arguments.output).load(position(n)); }
  auto input(int n) const {
    return stage.sample(Layout::view(arguments.input).load(position(n)), geometry(n).cell);
  }
  State start(int n) const {
    return stage.start(input(n), Layout::view(arguments.base), position(n));
  }

  /// Fits the line, whose slope takes that share of its change during the stage.
  Line fit(Real share) const {
    const Flux reference = Physics::unknowns_of(output(0));
    LineFit<Real, Flux::size> before(reference);
    Line line{before, {}, {}, reference, reference};
    for (int n = 0; n < size; ++n) {
      const Flux weights = Stage::Curvature::template weights<Real, Flux::size>(geometry(n));
      const Flux values = Physics::unknowns_of(output(n));
      line.fit.add(n, weights, values);
      if (share < 1) before.add(n, weights, Physics::unknowns_of(start(n)));
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Flux::size; ++k) {
        line.lowest[k] = min(line.lowest[k], values[k]);
        line.highest[k] = max(line.highest[k], values[k]);
      }
    }
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      line.slope[k] = line.fit.slope(k);
      if (share < 1) line.slope[k] += (1 - share) * (before.slope(k) - line.slope[k]);
    }
    line.bend = bend_of(line.slope);
    return line;
  }

  /// The components of a uniform vector turn against the axes, and so does their slope.
  Flux bend_of(const Flux& slope) const {
    Vector<Flux, Physics::vector_dim> gradient{};
    Stage::Curvature::make_covariant(gradient, slope, geometry(0));
    const double cell_length = arguments.context.grid.spacing[Angle] * power_of_two(-patch.level) /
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
                              ? Real(10 * size) * fabs(line.slope[0]) > line.fit.mean(0)
                              : !Stage::Curvature::matters();
    Flux kept{};
    Real common = 1;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      const Real share = min(share_in_range(line, k, 0), share_in_range(line, k, size - 1));
      kept[k] = is_steep || Components::has(tracers, k) ? share : 1;
      if (Components::has(together, k)) common = min(common, kept[k]);
    }
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Flux::size; ++k) {
      line.slope[k] *= Components::has(together, k) ? common : kept[k];
    }
    line.bend = bend_of(line.slope);
    const Physics& physics = stage.physics();
    const bool holds = physics.admissible(physics.derive(on_line(line, 0))) &&
                       physics.admissible(physics.derive(on_line(line, size - 1)));
    if (!holds) line.slope = line.bend = {};
    return line;
  }

  static Real share_in_range(const Line& line, int k, int n) {
    const Real change = line.straight(k, n);
    const Real room = fabs((change > 0 ? line.highest[k] : line.lowest[k]) - line.fit.mean(k)) +
                      fabs(line.bent(k, n));
    return fabs(change) > room ? room / fabs(change) : Real(1);
  }

  State on_line(const Line& line, int n) const {
    State q = output(n);
    for (int k = 0; k < Flux::size; ++k)
      q[k] = line.fit.mean(k) + line.straight(k, n) + line.bent(k, n);
    return q;
  }

  /// Stores the line. Phi is merged before theta, and a cell's last merging completes its stage.
  void store(const Line& line) const {
    const Context& context = arguments.context;
    const bool completes = Angle < 2 || geometry(0).widening(1) == 1;
    double rate = 0;
    for (int n = 0; n < size; ++n) {
      const State q =
          completes ? stage.finish(on_line(line, n), start(n), input(n)) : on_line(line, n);
      Layout::view(arguments.output).store_unknowns(position(n), q);
      if (!Stage::is_last || !completes || !arguments.checks) continue;
      rate = max(rate, stage.physics().rate(Layout::as_stored(q), context.grid, geometry(n)));
    }
    if (rate > 0) dialect::atomic_max(&context.clock->findings.rate, rate);
  }
};

}  // namespace hugoniot::fv
