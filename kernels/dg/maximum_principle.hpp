// Whether an element's step has stayed within the range that it had around it.
#pragma once

#include "kernels/dg/element.hpp"
#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::dg {

/// The variables that the limiter looks at: those that keep a sign, else those without a direction,
/// else all.
template <class Physics>
struct Watched {
  using Equation = typename Physics::Equation;

  static constexpr Bits signed_primitives() {
    if constexpr (HasPrimitives<Equation>) {
      constexpr Components all = Components{}.with(Equation::primitives, Physics::dim);
      return all.positive | all.non_negative;
    } else {
      return 0;
    }
  }

  static constexpr Bits choose() {
    constexpr Components all = Components{}.with(Equation::unknowns, Physics::dim);
    if (signed_primitives() != 0) return signed_primitives();
    if ((all.positive | all.non_negative) != 0) return all.positive | all.non_negative;
    const Bits undirected = ~(all.odd[0] | all.odd[1] | all.odd[2]);
    return undirected << (64 - all.count) != 0 ? undirected : ~Bits{0};
  }

  static constexpr Bits chosen = choose();

  static constexpr int count_below(int end) {
    int found = 0;
    for (int k = 0; k < end; ++k) found += Components::has(chosen, k) ? 1 : 0;
    return found;
  }

  static constexpr int count = count_below(Physics::unknowns);
  using Values = Vector<typename Physics::Real, count>;

  static Values of(const Physics& physics, const typename Physics::State& q) {
    constexpr bool are_primitives = signed_primitives() != 0;
    const auto all = are_primitives ? physics.to_primitives(physics.derive(q)) : q;
    Values found{};
    int next = 0;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (Components::has(chosen, k)) found[next++] = all[k];
    }
    return found;
  }
};

/// The range that an element and its neighbours had before the step, widened a little. It includes
/// the fastest wave, which in a thin film would else run away.
template <class Layout>
class MaximumPrinciple {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Values = typename Watched<Physics>::Values;
  using Nodes = Element<Layout>;
  static constexpr int edge = Nodes::edge;
  static constexpr double most_speed_up = 1.1;

 public:
  MaximumPrinciple(const StageArguments& stage, const Patch& patch, const Coordinates& first)
      : physics_(stage.context.parameters),
        inverse_spacing_(Physics::inverse_spacing(stage.context.grid)),
        stage_(stage),
        start_(Layout::locate(patch, first)) {
    const Profile own = measure(stage.base, start_);
    allowed_ = own.range;
    Values bulge{};
    HUGONIOT_ROLLED
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const auto neighbour = [&](int side) {
        const bool is_known = !Layout::is_at_jump(patch, first, side, edge);
        const int distance = outwards(side) * edge;
        return is_known ? measure(stage.base, Layout::locate(patch, first, axis, distance)) : own;
      };
      const Profile below = neighbour(side_of(axis, false));
      const Profile above = neighbour(side_of(axis, true));
      allowed_.add(below.range);
      allowed_.add(above.range);
      bulge = bulge + smooth_curvature(below, own, above, axis);
    }
    relax(bulge);
  }

  bool holds() const {
    const Range found = measure(stage_.output, start_).range;
    bool good = found.rate <= Real(most_speed_up) * allowed_.rate;
    for (int k = 0; k < Values::size; ++k) {
      good &= found.least[k] >= allowed_.least[k] && found.most[k] <= allowed_.most[k];
    }
    return good;
  }

 private:
  struct Range {
    Values least;
    Values most;
    Real rate;

    void add(const Range& other) {
      rate = max(rate, other.rate);
      for (int k = 0; k < Values::size; ++k) {
        least[k] = min(least[k], other.least[k]);
        most[k] = max(most[k], other.most[k]);
      }
    }
  };

  struct Profile {
    Range range;
    Values mean;
    Vector<Values, Layout::dim> slope;

    void add(const Profile& other) {
      range.add(other.range);
      mean = mean + other.mean;
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < Layout::dim; ++axis) slope[axis] = slope[axis] + other.slope[axis];
    }
  };

  /// A node's share of its element's.
  Profile measure(const typename Layout::State& q, const Coordinates& at) const {
    const Values value = Watched<Physics>::of(physics_, q);
    Profile found{{value, value, physics_.rate(q, inverse_spacing_)}, value, {}};
    HUGONIOT_UNROLL_ALL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      found.mean = Real(gauss<edge>().weight[at[axis]]) * found.mean;
    }
    HUGONIOT_UNROLL_ALL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      found.slope[axis] = Real(12 * gauss<edge>().node[at[axis]]) * found.mean;
    }
    return found;
  }

  /// First for each x, which lets a CPU take a line as a vector.
  Profile measure(const void* pool, Index first) const {
    const auto view = Layout::view(pool) + first;
    Real memory[edge * sizeof(Profile) / sizeof(Real)];
    const Strided<Profile, Real, edge> sums{memory};
    const Values first_node = Watched<Physics>::of(physics_, view.load(0));
    Profile found{{first_node, first_node, 0}, {}, {}};
    for (int x = 0; x < edge; ++x) sums.store(x, found);
    HUGONIOT_ROLLED
    for (int line = 0; line < Nodes::face_nodes; ++line) {
      HUGONIOT_INDEPENDENT
      for (int x = 0; x < edge; ++x) {
        const Coordinates at = Nodes::on_line(0, x, line);
        Profile sum = sums.load(x);
        sum.add(measure(view.load(Layout::offset(at)), at));
        sums.store(x, sum);
      }
    }
    for (int x = 0; x < edge; ++x) found.add(sums.load(x));
    return found;
  }

  /// The least of three estimates if they agree in sign, which at a front they do not.
  static Values smooth_curvature(const Profile& below, const Profile& own, const Profile& above,
                                 int axis) {
    const Values lower = own.slope[axis] - below.slope[axis];
    const Values upper = above.slope[axis] - own.slope[axis];
    Values middle = (above.mean + below.mean) - Real(2) * own.mean;
    for (int k = 0; k < Values::size; ++k) {
      const bool agree = fv::same_sign(lower[k], middle[k]) && fv::same_sign(upper[k], middle[k]);
      middle[k] = agree ? fv::nearer_to_zero(fv::nearer_to_zero(lower[k], upper[k]), middle[k]) : 0;
    }
    return middle;
  }

  /// By twice what a smooth extremum can hide between two nodes, and by a floor.
  void relax(const Values& curvature) {
    const double gap = gauss<edge>().weight[edge / 2];
    for (int k = 0; k < Values::size; ++k) {
      Real& least = allowed_.least[k];
      Real& most = allowed_.most[k];
      const Real hidden = Real(gap * gap / 4) * curvature[k];
      const Real floor =
          max(Real(1e-4) * max(fabs(least), fabs(most)), Real(1e-3) * (most - least));
      least -= max(floor, hidden);
      most += max(floor, -hidden);
    }
  }

  Physics physics_;
  Vector<Real, Layout::dim> inverse_spacing_;
  const StageArguments& stage_;
  Index start_;
  Range allowed_{};
};

}  // namespace hugoniot::dg
