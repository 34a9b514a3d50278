// The relaxed discrete maximum principle of the subcell limiter (after Dumbser, Zanotti, Loubère
// and Diot 2014). At every node, each watched variable u must satisfy
//
//     min(u_old) - delta_low <= u_new <= max(u_old) + delta_high
//
// where the extrema are over the element and its face neighbours, and `relax` sets the deltas.
#pragma once

#include "kernels/dg/element.hpp"
#include "kernels/dg/line.hpp"
#include "kernels/fv/reconstruction.hpp"

namespace hugoniot::dg {

/// The variables that the limiter tests: those that must keep their sign, with the tracers. Failing
/// that, the unknowns that a wall does not reverse, and failing that, all unknowns.
template <class Physics>
struct Watched {
  using Equation = typename Physics::Equation;

  static constexpr Bits signed_with_tracers(const Components& all) {
    const Bits with_sign = all.positive | all.non_negative;
    return with_sign != 0 ? with_sign | all.tracers : 0;
  }

  static constexpr Bits signed_primitives() {
    if constexpr (HasPrimitives<Equation>) {
      constexpr Components all = Components{}.with(Equation::primitives, Physics::dim);
      return signed_with_tracers(all);
    } else {
      return 0;
    }
  }

  static constexpr Bits choose() {
    constexpr Components all = Components{}.with(Equation::unknowns, Physics::dim);
    if (signed_primitives() != 0) return signed_primitives();
    if (signed_with_tracers(all) != 0) return signed_with_tracers(all);
    const Bits undirected = ~(all.odd[0] | all.odd[1] | all.odd[2]);
    return undirected << (64 - all.count) != 0 ? undirected : ~Bits{0};
  }

  static constexpr Bits chosen = choose();
  static constexpr bool has_signs =
      (signed_primitives() |
       signed_with_tracers(Components{}.with(Equation::unknowns, Physics::dim))) != 0;

  static constexpr int count_below(int end) {
    int found = 0;
    for (int k = 0; k < end; ++k) found += Components::has(chosen, k) ? 1 : 0;
    return found;
  }

  static constexpr int count = count_below(Physics::unknowns);
  using Values = Vector<typename Physics::Real, count>;

  /// Returns the watched variables that are only advected: tracers, or the unknown of a scalar
  /// equation without a source.
  static constexpr Bits choose_carried() {
    Bits tracers = Components{}.with(Equation::unknowns, Physics::dim).tracers;
    if constexpr (signed_primitives() != 0) {
      tracers = Components{}.with(Equation::primitives, Physics::dim).tracers;
    }
    Bits found = Physics::unknowns == 1 && !HasSource<Equation> ? 1 : 0;
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (Components::has(tracers & chosen, k)) found |= Bits{1} << count_below(k);
    }
    return found;
  }

  static constexpr Bits carried = choose_carried();
  static constexpr bool is_carried(int k) { return Components::has(carried, k); }
  static constexpr bool keeps_sign(int k) { return has_signs && !is_carried(k); }
  /// Whether variable k may act as the waves' medium, as a density or a volume fraction does. A
  /// depth that `meet_at_face` balances against the bed does not.
  static constexpr bool is_medium(int k) {
    constexpr bool is_balanced = HasProduct<Equation> && HasMeetAtFace<Equation>;
    return Physics::unknowns > 1 && !is_balanced && keeps_sign(k);
  }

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

/// The range that an element and its neighbours had before the step, widened a little. It also
/// bounds the fastest wave speed, which could otherwise run away in a thin film.
template <class Layout>
class MaximumPrinciple {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Values = typename Watched<Physics>::Values;
  using Nodes = Element<Layout>;
  static constexpr int edge = Nodes::edge;
  static constexpr double most_speed_up = 1.1;
  /// The largest ratio of a medium variable within an element. Beyond it, aliasing amplifies sound
  /// long before any variable leaves its range.
  static constexpr double most_contrast = 2;

 public:
  MaximumPrinciple(const StageArguments& stage, const Patch& patch, const Coordinates& first)
      : physics_(stage.context.parameters),
        inverse_spacing_(Physics::inverse_spacing(stage.context.grid)),
        stage_(stage),
        patch_(patch),
        first_(first),
        start_(Layout::locate(patch, first)) {
    const Profile own = measure(stage.base, start_);
    allowed_ = own.range;
    Values bulge{};
    Values jumps{};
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
      for (int k = 0; k < Values::size; ++k) {
        jumps[k] += fabs(own.lower[axis][k] - below.upper[axis][k]) +
                    fabs(above.lower[axis][k] - own.upper[axis][k]);
      }
    }
    relax(bulge, jumps);
  }

  bool holds() const {
    const Range found = measure(stage_.output, start_).range;
    bool good = found.rate <= Real(most_speed_up) * allowed_.rate;
    for (int k = 0; k < Values::size; ++k) {
      good &= found.least[k] >= allowed_.least[k] && found.most[k] <= allowed_.most[k];
      if (Watched<Physics>::is_medium(k)) {
        good &= found.most[k] <= Real(most_contrast) * found.least[k];
      }
    }
    HUGONIOT_ROLLED
    for (int side = 0; Watched<Physics>::carried != 0 && side < 2 * Layout::dim; ++side) {
      good = good && (!sees_beyond(side) || traces_hold(side));
    }
    return good;
  }

 private:
  /// Returns whether the range includes a neighbour on that side. If not, even the trace of a
  /// smooth solution may leave the range.
  bool sees_beyond(int side) const {
    const int axis = side / 2;
    const int face = patch_.first_cell[axis] + first_[axis] + side % 2 * edge;
    return !Layout::is_at_jump(patch_, first_, side, edge) && face > 0 &&
           face < stage_.context.grid.cells[axis] << patch_.level;
  }

  /// Returns whether the advected variables are in range at a face. Output and regrids evaluate the
  /// polynomial, which can overshoot at a front even if its nodes do not.
  bool traces_hold(int side) const {
    const auto element = Layout::view(stage_.output) + start_;
    bool good = true;
    HUGONIOT_ROLLED
    for (int line = 0; line < Nodes::face_nodes; ++line) {
      const auto towards_face = [&](int i) {
        return element.load(
            Layout::offset(Nodes::on_line(side / 2, side % 2 != 0 ? i : edge - 1 - i, line)));
      };
      const Values trace = Watched<Physics>::of(
          physics_, Line<Real, edge>::template trace<typename Layout::State>(towards_face));
      for (int k = 0; k < Values::size; ++k) {
        if (!Watched<Physics>::is_carried(k)) continue;
        const Real margin = Real(4e-3) * max(fabs(allowed_.least[k]), fabs(allowed_.most[k]));
        good &= trace[k] >= allowed_.least[k] - margin && trace[k] <= allowed_.most[k] + margin;
      }
    }
    return good;
  }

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
    /// The means over the lower and upper faces, which only advected variables need.
    Vector<Values, Layout::dim> lower;
    Vector<Values, Layout::dim> upper;

    void add(const Profile& other) {
      range.add(other.range);
      mean = mean + other.mean;
      HUGONIOT_UNROLL_ALL
      for (int axis = 0; axis < Layout::dim; ++axis) {
        slope[axis] = slope[axis] + other.slope[axis];
        if constexpr (Watched<Physics>::carried == 0) continue;
        lower[axis] = lower[axis] + other.lower[axis];
        upper[axis] = upper[axis] + other.upper[axis];
      }
    }
  };

  /// Returns one node's contribution to its element's profile.
  Profile measure(const typename Layout::State& q, const Coordinates& at) const {
    const Values value = Watched<Physics>::of(physics_, q);
    Profile found{{value, value, physics_.rate(q, inverse_spacing_)}, value, {}, {}, {}};
    HUGONIOT_UNROLL_ALL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      found.mean = Real(gauss<edge>().weight[at[axis]]) * found.mean;
    }
    HUGONIOT_UNROLL_ALL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      found.slope[axis] = Real(12 * gauss<edge>().node[at[axis]]) * found.mean;
      found.lower[axis] = Real(line_operators<edge>().lift[edge - 1 - at[axis]]) * found.mean;
      found.upper[axis] = Real(line_operators<edge>().lift[at[axis]]) * found.mean;
    }
    return found;
  }

  /// Returns an element's profile. It keeps a partial sum for each x, so that a CPU can vectorise.
  Profile measure(const StateArrays& pool, Address first) const {
    const auto view = Layout::view(pool) + first;
    Real memory[edge * sizeof(Profile) / sizeof(Real)];
    const Strided<Profile, Real, edge> sums{memory};
    const Values first_node = Watched<Physics>::of(physics_, view.load(0));
    Profile found{{first_node, first_node, 0}, {}, {}, {}, {}};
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

  /// Returns the minmod of three estimates of the curvature, which is zero at a front.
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

  /// Widens the range by twice what a smooth extremum can hide between two nodes, or by a floor. A
  /// narrow advected plateau would gain that much in every step, so its jumps at the faces are
  /// subtracted. Order 2 omits that, since a smooth extremum's jumps are as large there.
  void relax(const Values& curvature, const Values& jumps) {
    const double gap = gauss<edge>().weight[edge / 2];
    const double front_scale = stage_.context.parameters.ranges->front_scale;
    for (int k = 0; k < Values::size; ++k) {
      Real& least = allowed_.least[k];
      Real& most = allowed_.most[k];
      const Real hidden = Real(gap * gap / 4) * curvature[k];
      const bool is_carried = Watched<Physics>::is_carried(k) || front_scale < 1;
      const Real doubt = is_carried && edge > 2 ? jumps[k] : 0;
      const Real floor = Real(is_carried ? 1e-4 : 1e-3) *
                         max(Real(0.1 * front_scale) * max(fabs(least), fabs(most)), most - least);
      least -= max(floor, hidden - doubt);
      most += max(floor, -hidden - doubt);
    }
  }

  Physics physics_;
  Vector<Real, Layout::dim> inverse_spacing_;
  const StageArguments& stage_;
  const Patch& patch_;
  Coordinates first_;
  Address start_;
  Range allowed_{};
};

}  // namespace hugoniot::dg
