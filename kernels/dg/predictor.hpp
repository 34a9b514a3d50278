// ADER's predictor: what an element would do in the step by itself.
//
// A team keeps a few elements side by side, which a CPU's vectors take together. It writes the
// state's mean over the step to the stage's input, which the corrector then reads.
#pragma once

#include "kernels/dg/element.hpp"
#include "kernels/dg/galerkin.hpp"

namespace hugoniot::dg {

/// For Picard's iteration: a polynomial in time through Gauss points, whose integrals are of twice
/// their order.
struct Collocation {
  /// The weight of the rate at each point, in the change up to each.
  double integral[most_nodes][most_nodes] = {};

  constexpr explicit Collocation(const GaussRule& rule) {
    for (int to = 0; to < rule.size; ++to) {
      const double length = rule.node[to] + 0.5;
      for (int of = 0; of < rule.size; ++of) {
        for (int n = 0; n < rule.size; ++n) {
          integral[to][of] +=
              length * rule.weight[n] * rule.lagrange(of, length * (rule.node[n] + 0.5) - 0.5);
        }
      }
    }
  }
};

template <int Points>
const Collocation& collocation() {
  return tabulated<Collocation, Points>();
}

/// The team's elements, each with its state and `Copies` more sets of unknowns.
template <class Operator, int Copies>
class Bundle {
 public:
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Nodes = Element<Layout>;

 private:
  static constexpr int edge = Nodes::edge;
  static constexpr Index members = State::size + (Copies + 1) * Flux::size;
  static constexpr Index element_reals = Nodes::nodes * members;

  static constexpr int choose_lanes() {
    const auto fitting = static_cast<int>(lines::comfortable_bytes / sizeof(Real) / element_reals);
    const int wanted = lines::is_alone ? lines::cache_line<Real>
                                       : max(min(divide_up(128, Nodes::face_nodes), fitting), 1);
    return divide_up(Nodes::in_patch, divide_up(Nodes::in_patch, wanted));
  }

  static constexpr int lanes = choose_lanes();
  static constexpr int stride = lanes * Nodes::nodes + lines::padding<Real>;

 public:
  using Crew = lines::Team<Layout, stride * members, lanes * Nodes::face_nodes,
                           divide_up(Nodes::in_patch, lanes)>;

  Bundle(const LineArguments& arguments, const Group& group)
      : team_(arguments, group),
        stage_(arguments.stage),
        patch_(stage_.context.patches[team_.item()]),
        scheme_(arguments) {
    const auto base = Layout::view(stage_.base);
    for_stored([&](int at, Index position) { initial().store(at, base.load(position)); });
  }

  const Physics& physics() const { return scheme_.physics(); }
  Real step() const { return static_cast<Real>(stage_.context.clock->step); }

  Strided<State, Real, stride> initial() const { return {team_.memory()}; }
  Strided<Flux, Real, stride> copy(int number) const {
    return {team_.memory() + Index{stride} * (State::size + (number + 1) * Flux::size)};
  }
  Flux start(int at) const { return Physics::unknowns_of(initial().load(at)); }

  /// With the node's fields.
  State state(const Flux& unknowns, int at) const {
    State q = initial().load(at);
    for (int k = 0; k < Flux::size; ++k) q[k] = unknowns[k];
    return q;
  }

  void for_nodes(const auto& body) const {
    team_.template each<lanes * Nodes::nodes>([&](int at, int) { body(at); });
  }

  /// Calls `body(at, position)` for each node, in the order of the pool.
  void for_stored(const auto& body) const {
    const auto visit = [&](int lane, Index first, int x, int line) {
      body(lane + lanes * (x + edge * line), first + Nodes::offset(edge * line) + x);
    };
    const auto first_of = [&](int lane) { return patch_.start + Layout::offset(first_node(lane)); };
    if constexpr (lines::is_alone) {
      Index firsts[lanes];
      for (int lane = 0; lane < lanes; ++lane) firsts[lane] = first_of(lane);
      team_.template each<lanes, Nodes::face_nodes>([&](int lane, int line) {
        HUGONIOT_UNROLL_ALL
        for (int x = 0; x < edge; ++x) visit(lane, firsts[lane], x, line);
      });
    } else {
      team_.template each<edge, lanes * Nodes::face_nodes>(
          [&](int x, int row) { visit(row % lanes, first_of(row % lanes), x, row / lanes); });
    }
  }

  /// Replaces each value of a copy by `finish(loss, at)`, where the loss is minus its rate of
  /// change within the element: by flux and product, or by the product alone.
  template <bool WithFlux>
  void differentiate(int number, const auto& finish) const {
    const auto values = copy(number);
    const auto sum = copy(-1);
    lines::for_axes<Layout::dim>([&](auto tag) {
      constexpr int axis = decltype(tag)::value;
      const int along = lanes * Nodes::number(lines::on_line(axis, 1, 0, 0));
      const auto factor = static_cast<Real>(stage_.context.grid.inverse_spacing[axis] *
                                            power_of_two(patch_.level) / edge);
      team_.template each<lanes, Nodes::face_nodes>([&](int lane, int line) {
        const int first =
            lane + lanes * Nodes::number(lines::on_line(axis, 0, line % edge, line / edge));
        const auto found = losses<WithFlux>(
            axis, [&](int i) { return state(values.load(first + i * along), first + i * along); });
        HUGONIOT_UNROLL_ALL
        for (int i = 0; i < edge; ++i) {
          const int at = first + i * along;
          const Flux loss = axis == 0 ? factor * found[i] : sum.load(at) + factor * found[i];
          if constexpr (axis + 1 < Layout::dim) {
            sum.store(at, loss);
          } else {
            values.store(at, finish(loss, at));
          }
        }
      });
    });
  }

  Flux source(const Flux& unknowns, int at, double time) const {
    if constexpr (HasSource<typename Physics::Equation>) {
      const auto x = Layout::centre(stage_.context.grid, patch_,
                                    first_node(at % lanes) + Nodes::within(at / lanes));
      return Physics::unknowns_of(
          physics().equation.source(physics().derive(state(unknowns, at)), x, time));
    } else {
      return {};
    }
  }

 private:
  /// Lanes past the patch's last element repeat it.
  Coordinates first_node(int lane) const {
    return Nodes::first_node(min(team_.part() * lanes + lane, Nodes::in_patch - 1));
  }

  template <bool WithFlux>
  Vector<Flux, edge> losses(int axis, const auto& at) const {
    Vector<State, edge> states{};
    Vector<Flux, edge> sum{};
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < edge; ++i) {
      states[i] = at(i);
      if constexpr (WithFlux) {
        sum[i] = Physics::unknowns_of(physics().equation.flux(physics().derive(states[i]), axis));
      }
    }
    sum = Line<Real, edge>::slopes(sum);
    if constexpr (fv::two_sided<Physics>) Operator::add_products(physics(), states, axis, sum);
    return sum;
  }

  Crew team_;
  const StageArguments& stage_;
  const Patch& patch_;
  Operator scheme_;
};

/// For a linear equation without a source: the Taylor series of the mean, by Horner's rule.
template <class Operator>
struct CauchyKovalevskaya {
  using Arguments = LineArguments;
  using Elements = Bundle<Operator, 1>;
  using Layout = typename Operator::Layout;
  static constexpr Shape shape = Elements::Crew::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Elements elements(arguments, group);
    const auto mean = elements.copy(0);
    elements.for_nodes([&](int at) { mean.store(at, elements.start(at)); });
    HUGONIOT_ROLLED
    for (int term = Layout::nodes; term > 1; --term) {
      const auto length = elements.step() / static_cast<typename Layout::Real>(term);
      elements.template differentiate<true>(
          0, [&](const auto& loss, int at) { return elements.start(at) - length * loss; });
    }
    const auto output = Layout::view(arguments.mean);
    elements.for_stored([&](int at, Index position) {
      Layout::store_unknowns(output, position, elements.state(mean.load(at), at));
    });
  }
};

/// For any other. It also writes the defects, and to the stage's output the base with what source
/// and product add to it.
template <class Operator>
class Picard {
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Flux = typename Physics::Flux;
  static constexpr int points = (Layout::nodes + 1) / 2;
  using Elements = Bundle<Operator, points>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Elements::Crew::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Picard picard(arguments, group);
    const Elements& elements = picard.elements_;
    elements.for_nodes([&](int at) { elements.copy(0).store(at, elements.start(at)); });
    // Each gains an order. In the first, all points have the same state.
    HUGONIOT_ROLLED
    for (int iteration = 1; iteration < Layout::nodes; ++iteration) {
      picard.template find_rates<true>(iteration == 1 ? 1 : points);
      picard.integrate(iteration == 1);
    }
    picard.write_means();
    picard.template find_rates<false>(points);
    picard.write_base();
  }

 private:
  Picard(const Arguments& arguments, const Group& group)
      : arguments_(arguments), elements_(arguments, group) {}

  /// Replaces the states at the first points by their rates of change.
  template <bool WithFlux>
  void find_rates(int count) const {
    HUGONIOT_ROLLED
    for (int point = 0; point < count; ++point) {
      const double time =
          arguments_.stage.context.clock->time_at(gauss<points>().node[point] + 0.5);
      const auto values = elements_.copy(point);
      const auto rate = [&](const Flux& loss, int at) {
        return elements_.source(values.load(at), at, time) - loss;
      };
      if constexpr (WithFlux || fv::two_sided<Physics>) {
        elements_.template differentiate<WithFlux>(point, rate);
      } else {
        elements_.for_nodes([&](int at) { values.store(at, rate({}, at)); });
      }
    }
  }

  /// And the rates by the states that they lead to.
  void integrate(bool first_serves_all) const {
    const Real step = elements_.step();
    elements_.for_nodes([&](int at) {
      Vector<Flux, points> rates{};
      HUGONIOT_UNROLL
      for (int n = 0; n < points; ++n) rates[n] = elements_.copy(first_serves_all ? 0 : n).load(at);
      HUGONIOT_UNROLL
      for (int to = 0; to < points; ++to) {
        Flux change{};
        HUGONIOT_UNROLL
        for (int n = 0; n < points; ++n) {
          change = change + Real(collocation<points>().integral[to][n]) * rates[n];
        }
        elements_.copy(to).store(at, elements_.start(at) + step * change);
      }
    });
  }

  /// Of `value(unknowns)` over the step. A constant keeps its bits.
  Flux mean_of(int at, const auto& value) const {
    const Flux first = value(elements_.copy(0).load(at));
    Flux sum{};
    HUGONIOT_UNROLL
    for (int n = 1; n < points; ++n) {
      sum = sum + Real(gauss<points>().weight[n]) * (value(elements_.copy(n).load(at)) - first);
    }
    return first + sum;
  }

  Flux mean(int at) const {
    return mean_of(at, [](const Flux& value) { return value; });
  }

  /// In vector loops first, since the pool's order does not suit them.
  void write(void* pool, const auto& value) const {
    const auto results = elements_.copy(-1);
    elements_.for_nodes([&](int at) { results.store(at, value(at)); });
    elements_.for_stored([&](int at, Index position) {
      Layout::store_unknowns(Layout::view(pool), position, elements_.state(results.load(at), at));
    });
  }

  void write_means() const {
    write(arguments_.mean, [&](int at) { return mean(at); });
    lines::for_axes<Layout::dim>([&](auto tag) {
      constexpr int axis = decltype(tag)::value;
      write(arguments_.defects[axis], [&](int at) {
        const Physics& physics = elements_.physics();
        const auto flux = [&](const Flux& unknowns) {
          return Physics::unknowns_of(
              physics.equation.flux(physics.derive(elements_.state(unknowns, at)), axis));
        };
        return mean_of(at, flux) - flux(mean(at));
      });
    });
  }

  void write_base() const {
    const Real step = elements_.step();
    write(arguments_.stage.output, [&](int at) { return elements_.start(at) + step * mean(at); });
  }

  const Arguments& arguments_;
  Elements elements_;
};

}  // namespace hugoniot::dg
