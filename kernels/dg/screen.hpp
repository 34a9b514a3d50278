// Finds the troubled elements in the result of a step.
//
// An element is troubled if a node is inadmissible or empty. It is also troubled if it breaks a
// relaxed maximum principle, which is tested only where the solution jumps at a face: a smooth one
// may well have new extrema.
#pragma once

#include "kernels/dg/element.hpp"
#include "kernels/dg/galerkin.hpp"

namespace hugoniot::dg {

/// The variables that the limiter looks at: those that keep a sign, else those without a direction,
/// else all.
template <class Physics>
struct Watched {
  using Equation = typename Physics::Equation;
  using Flux = typename Physics::Flux;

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

  static constexpr bool has(int k) {
    constexpr Bits chosen = choose();
    return Components::has(chosen, k);
  }

  static Flux of(const Physics& physics, const typename Physics::State& q) {
    constexpr bool are_primitives = signed_primitives() != 0;
    return Physics::unknowns_of(are_primitives ? physics.to_primitives(physics.derive(q)) : q);
  }
};

/// The range that an element and its neighbours had before the step, widened a little. It includes
/// the fastest wave, which in a thin film would else run away.
template <class Layout>
class MaximumPrinciple {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Flux = typename Physics::Flux;
  using Nodes = Element<Layout>;
  static constexpr double most_speed_up = 1.1;

 public:
  MaximumPrinciple(const StageArguments& stage, const Patch& patch, const Coordinates& first)
      : physics_(stage.context.parameters), stage_(stage), start_(Layout::locate(patch, first)) {
    const Profile own = measure(stage.base, start_);
    allowed_ = own.range;
    Flux bulge{};
    HUGONIOT_ROLLED
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const auto neighbour = [&](int side) {
        const bool is_known = !Layout::is_at_jump(patch, first, side, Nodes::edge);
        const int distance = outwards(side) * Nodes::edge;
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
    for (int k = 0; k < Flux::size; ++k) {
      good &= !Watched<Physics>::has(k) ||
              (found.least[k] >= allowed_.least[k] && found.most[k] <= allowed_.most[k]);
    }
    return good;
  }

 private:
  struct Range {
    Flux least;
    Flux most;
    Real rate;

    void add(const Range& other) {
      rate = max(rate, other.rate);
      for (int k = 0; k < Flux::size; ++k) {
        least[k] = min(least[k], other.least[k]);
        most[k] = max(most[k], other.most[k]);
      }
    }
  };

  struct Profile {
    Range range;
    Flux mean;
    Vector<Flux, Layout::dim> slope;
  };

  Profile measure(const void* pool, Index first) const {
    Profile found{};
    HUGONIOT_ROLLED
    for (int node = 0; node < Nodes::nodes; ++node) {
      const auto q = Layout::view(pool).load(first + Nodes::offset(node));
      const Flux value = Watched<Physics>::of(physics_, q);
      const Range here{value, value,
                       physics_.rate(q, Physics::inverse_spacing(stage_.context.grid))};
      if (node == 0) found.range = here;
      found.range.add(here);
      const Flux share = Real(Nodes::volume(node)) * value;
      found.mean = found.mean + share;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        const double x = gauss<Nodes::edge>().node[Nodes::within(node)[axis]];
        found.slope[axis] = found.slope[axis] + Real(12 * x) * share;
      }
    }
    return found;
  }

  /// The least of three estimates if they agree in sign, which at a front they do not.
  static Flux smooth_curvature(const Profile& below, const Profile& own, const Profile& above,
                               int axis) {
    const Flux lower = own.slope[axis] - below.slope[axis];
    const Flux upper = above.slope[axis] - own.slope[axis];
    Flux middle = (above.mean + below.mean) - Real(2) * own.mean;
    for (int k = 0; k < Flux::size; ++k) {
      const bool agree = fv::same_sign(lower[k], middle[k]) && fv::same_sign(upper[k], middle[k]);
      middle[k] = agree ? fv::nearer_to_zero(fv::nearer_to_zero(lower[k], upper[k]), middle[k]) : 0;
    }
    return middle;
  }

  /// By twice what a smooth extremum can hide between two nodes, and by a floor.
  void relax(const Flux& curvature) {
    const double gap = gauss<Nodes::edge>().weight[Nodes::edge / 2];
    for (int k = 0; k < Flux::size; ++k) {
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
  const StageArguments& stage_;
  Index start_;
  Range allowed_{};
};

/// Gives every node of a troubled element the round as its mark, and reports the rate of the
/// others. After the first round, only what is inadmissible counts.
template <class Layout>
class Screen {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Nodes = Element<Layout>;
  /// A node's rate; whether its line jumps at a face, or for an element's first node its verdict.
  using Box = lines::Tile<Layout, lines::Needs{2, 1, 1, Layout::State::size, Layout::nodes}>;
  static constexpr int edge = Nodes::edge;
  /// As a part of the variable's size.
  static constexpr double smallest_jump = 0.005;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Box::Crew::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Screen screen(arguments, group);
    screen.find_rates();
    if (arguments.round == first_round) {
      lines::for_axes<Layout::dim>(
          [&](auto axis) { screen.template find_jumps<decltype(axis)::value>(); });
    }
    screen.judge();
    screen.mark();
  }

 private:
  Screen(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        stage_(arguments.stage),
        tile_(arguments, group),
        rates_(tile_.at_nodes()),
        flags_(rates_ + Box::node_stride) {}

  Index position(const Coordinates& within) const {
    return tile_.patch.start + Layout::offset(tile_.first + within);
  }

  void find_rates() const {
    const Physics physics(stage_.context.parameters);
    const auto inverse_spacing = Physics::inverse_spacing(stage_.context.grid);
    const auto before = Layout::view(stage_.base) + position({});
    const auto after = Layout::view(stage_.output) + position({});
    tile_.for_nodes([&](const Coordinates& within) {
      const auto q = after.load(Layout::offset(within));
      const bool is_empty =
          physics.holds_nothing(q) | physics.holds_nothing(before.load(Layout::offset(within)));
      const Real rate = physics.rate(q, inverse_spacing);
      rates_[Box::number(within)] = is_empty ? Real(inadmissible_rate) : rate;
      flags_[Box::number(within)] = 0;
    });
  }

  template <int Axis>
  void find_jumps() const {
    const Physics physics(stage_.context.parameters);
    Real* jumps = tile_.at_slots();
    using Lines = lines::Sheet<Box, Axis, lines::Source<Layout>>;
    Lines::for_each(tile_, {stage_.output}, [&](const Lines& sheet) {
      sheet.template each<1>([&](const lines::Place& place, const auto& at) {
        jumps[place.slot] = is_smooth(physics, at) ? Real(0) : Real(1);
      });
      sheet.for_jumps([&](int slot) { jumps[slot] = 0; });
      sheet.each([&](const lines::Place& place, const auto& /*at*/) {
        flags_[Box::number(place.within)] +=
            jumps[place.slot] + jumps[place.slot + Lines::slot_step];
      });
    });
  }

  /// At the face below `at(0)`.
  static bool is_smooth(const Physics& physics, const auto& at) {
    const auto below =
        Watched<Physics>::of(physics, Line<Real, edge>::trace([&](int i) { return at(i - edge); }));
    const auto above = Watched<Physics>::of(
        physics, Line<Real, edge>::trace([&](int i) { return at(edge - 1 - i); }));
    bool good = true;
    HUGONIOT_UNROLL_ALL
    for (int k = 0; k < Physics::unknowns; ++k) {
      if (!Watched<Physics>::has(k)) continue;
      good &= fabs(above[k] - below[k]) <= Real(smallest_jump / 2) * fabs(above[k] + below[k]);
    }
    return good;
  }

  void judge() const {
    constexpr int rows = Box::template elements<1>;
    tile_.team.template each<Box::template elements<0>, rows * Box::template elements<2>>(
        [&](int x, int row) {
          const Coordinates first = edge * Coordinates{x, row % rows, row / rows};
          flags_[Box::number(first)] = is_troubled(first) ? 1 : 0;
        });
  }

  bool is_troubled(const Coordinates& first) const {
    Real rate = 0;
    Real jumps = 0;
    for (int row = 0; row < Nodes::face_nodes; ++row) {
      const int start = Box::number(first + Nodes::within(row * edge));
      for (int i = 0; i < edge; ++i) {
        rate = max(rate, rates_[start + i]);
        jumps += flags_[start + i];
      }
    }
    if (rate >= Real(inadmissible_rate)) return true;
    if (jumps > 0 && !MaximumPrinciple<Layout>(stage_, tile_.patch, tile_.first + first).holds()) {
      return true;
    }
    dialect::atomic_max(&stage_.context.clock->findings.rate,
                        rate_on_level(rate, tile_.patch.level));
    return false;
  }

  void mark() const {
    unsigned char* marks = arguments_.marks + Layout::cell_number(position({}));
    Real* shown = Layout::limited(Layout::view(stage_.output), position({}));
    const auto verdict = [&](const Coordinates& at) {
      return flags_[Box::number({at[0] / edge * edge, at[1] / edge * edge, at[2] / edge * edge})];
    };
    if (arguments_.round == first_round) {
      tile_.for_nodes([&](const Coordinates& within) {
        shown[Layout::offset(within)] = verdict(within);
        marks[Layout::offset(within)] = verdict(within) != 0 ? 1 : 0;
      });
      return;
    }
    tile_.for_nodes([&](const Coordinates& within) {
      const int cell = Layout::offset(within);
      if (verdict(within) == 0 || marks[cell] != 0) return;
      shown[cell] = 1;
      marks[cell] = static_cast<unsigned char>(arguments_.round);
      dialect::atomic_max(&stage_.context.clock->findings.newly_marked, Bits{1});
    });
  }

  const Arguments& arguments_;
  const StageArguments& stage_;
  Box tile_;
  Real* rates_;
  Real* flags_;
};

}  // namespace hugoniot::dg
