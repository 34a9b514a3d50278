// The element-local predictor of ADER-DG (Dumbser, Balsara, Toro and Munz 2008). Let N be the
// order, L the DG operator, and L0 that operator without the coupling at the faces. A linear
// equation without a source uses the Cauchy-Kovalevskaya procedure, and any other Picard iteration:
//
//     M <- q_old + dt / k L0(M)                             for k = N down to Sweeps + 1
//     q(t_a) <- q_old + integral from 0 to t_a of L0(q) dt  N - 1 times, at Gauss points t_a
//
// The corrector applies L to the state's mean over the step. From order 4 on, a single corrector
// lets some resolved waves grow, so there are then three `Sweeps`. They are the outer terms of
// Horner's rule. With M_k the mean that is weighted by (1 - t)^k:
//
//     M_(k-1) = q_old + dt / (k + 1) L(M_k)
//
// With local time steps, the elements that face a finer level are also predicted over each of its
// steps. That prediction, `ForFiner`, gives every mean, and the state at the end if there is an
// output for it.
#pragma once

#include "kernels/dg/bundle.hpp"

namespace hugoniot::dg {

/// The integration matrix of Gauss collocation in time, whose order is twice its number of points.
struct Collocation {
  /// `integral[a][b]` is the weight of the rate at point b in the change up to point a.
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

/// The predictor for a linear equation without a source: the inner terms of the Taylor series.
template <class Operator, int Sweeps, bool ForFiner = false>
struct CauchyKovalevskaya {
  using Arguments = LineArguments;
  /// The old state is read once per term. A GPU rereads it through its cache, which leaves local
  /// memory for a third work-group.
  using Elements = Bundle<Operator, 1, lines::is_alone ? Start::kept : Start::in_pool>;
  using Layout = typename Operator::Layout;
  static constexpr Shape shape = Elements::WorkItems::shape_for(288);

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    if (ForFiner && !Elements::faces_finer(arguments, group)) return;
    const Elements elements(arguments, group);
    const int last = !ForFiner ? Sweeps + 1 : arguments.stage.output.unknowns != nullptr ? 1 : 2;
    HUGONIOT_ROLLED
    for (int term = Layout::nodes; term >= last; --term) {
      const auto length = elements.step() / static_cast<typename Layout::Real>(term);
      elements.template differentiate<true>(0,
                                            [&](const auto& loss, int /*at*/, const auto& start) {
                                              return lines::plus(start, -length, loss);
                                            });
      if (ForFiner && term <= Sweeps + 1) {
        write(elements, term > 1 ? arguments.means[term - 2] : arguments.stage.output);
      }
    }
    if constexpr (!ForFiner) write(elements, arguments.means[Sweeps - 1]);
  }

  static void write(const Elements& elements, const StateArrays& pool) {
    const auto mean = elements.copy(0);
    const auto output = elements.in_patch(pool);
    elements.for_stored([&](int at, Index cell) {
      output.store_unknowns(cell, elements.state(mean.load(at), at));
    });
  }
};

/// The predictor for all other equations. It writes the defects, and a base for each sweep: the
/// sweep's predicted result, minus the element-local terms that the sweep itself will add.
template <class Operator, int Sweeps, bool ForFiner = false>
class Picard {
  using Layout = typename Operator::Layout;
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using Flux = typename Physics::Flux;
  static constexpr int points = (Layout::nodes + 1) / 2;
  /// The index of the spare copy, which follows the copies of the time points.
  static constexpr int spare = points;
  static constexpr bool has_spare = Sweeps > 1 || fv::two_sided<Physics>;
  using Elements = Bundle<Operator, points + (has_spare ? 1 : 0), Start::kept>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = Elements::WorkItems::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    if (ForFiner && !Elements::faces_finer(arguments, group)) return;
    const Picard picard(arguments, group);
    // Each iteration gains one order. In the first, all time points have the same state.
    HUGONIOT_ROLLED
    for (int iteration = 1; iteration < Layout::nodes; ++iteration) {
      picard.template find_rates<true>(iteration == 1 ? 1 : points);
      picard.integrate(iteration == 1);
    }
    if constexpr (ForFiner) {
      picard.write_for_finer();
    } else {
      picard.write_means();
      picard.write_defects();
      picard.find_product_of_mean();
      picard.template find_rates<false>(points);
      picard.write_base();
    }
  }

 private:
  Picard(const Arguments& arguments, const Group& group)
      : arguments_(arguments), elements_(arguments, group) {}

  /// Replaces the states at the first `count` time points by their rates of change.
  template <bool WithFlux>
  void find_rates(int count) const {
    HUGONIOT_ROLLED
    for (int point = 0; point < count; ++point) {
      const double time =
          arguments_.stage.context.clock->time_at(gauss<points>().node[point] + 0.5);
      const auto values = elements_.copy(point);
      const auto rate = [&](const Flux& loss, int at, const Flux& /*start*/) {
        return elements_.source(values.load(at), at, time) - loss;
      };
      if constexpr (WithFlux || fv::two_sided<Physics>) {
        elements_.template differentiate<WithFlux>(point, rate);
      } else {
        elements_.for_nodes([&](int at) { values.store(at, rate({}, at, {})); });
      }
    }
  }

  /// Replaces the rates at the time points by the states that their integrals give.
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

  /// Returns a time point's weight in the mean that is weighted by (1 - t)^power.
  static Real weight(int point, int power) {
    double product = (power + 1) * gauss<points>().weight[point];
    for (int n = 1; n < Sweeps; ++n) product *= n <= power ? 0.5 - gauss<points>().node[point] : 1;
    return Real(product);
  }

  /// Returns the mean of `value(unknowns)` over the step. A constant is reproduced exactly.
  Flux mean_of(int at, const auto& value, int power = 0) const {
    const Flux first = value(elements_.copy(0).load(at));
    Flux sum{};
    HUGONIOT_UNROLL
    for (int n = 1; n < points; ++n) {
      sum = sum + weight(n, power) * (value(elements_.copy(n).load(at)) - first);
    }
    return first + sum;
  }

  Flux mean(int at, int power = 0) const {
    return mean_of(at, [](const Flux& value) { return value; }, power);
  }

  /// Writes `value(at)` to a pool. The values are computed first, in an order that vectorises.
  void write(const StateArrays& pool, const auto& value) const {
    const auto results = elements_.copy(-1);
    elements_.for_nodes([&](int at) { results.store(at, value(at)); });
    const auto output = elements_.in_patch(pool);
    elements_.for_stored([&](int at, Index cell) {
      output.store_unknowns(cell, elements_.state(results.load(at), at));
    });
  }

  void write_means() const {
    write(arguments_.means[Sweeps - 1], [&](int at) { return mean(at, Sweeps - 1); });
    if constexpr (Sweeps > 1) {
      HUGONIOT_ROLLED
      for (int power = Sweeps - 1; power > 0; --power) {
        const Real length = elements_.step() / static_cast<Real>(power + 1);
        find_loss_of_mean<true>(power);
        write(arguments_.means[power - 1], [&](int at) {
          return lines::plus(mean(at, power - 1), length, elements_.copy(spare).load(at));
        });
      }
    }
  }

  void write_for_finer() const {
    HUGONIOT_ROLLED
    for (int power = 0; power < Sweeps; ++power) {
      write(arguments_.means[power], [&](int at) { return mean(at, power); });
    }
    write_defects();
    if (arguments_.stage.output.unknowns == nullptr) return;
    find_rates<true>(points);
    write(arguments_.stage.output,
          [&](int at) { return elements_.start(at) + elements_.step() * mean(at); });
  }

  /// Writes the element-local loss of a weighted mean to the spare copy.
  template <bool WithFlux>
  void find_loss_of_mean(int power) const {
    elements_.for_nodes([&](int at) { elements_.copy(spare).store(at, mean(at, power)); });
    elements_.template differentiate<WithFlux>(
        spare, [](const Flux& loss, int /*at*/, const Flux& /*start*/) { return loss; });
  }

  void find_product_of_mean() const {
    if constexpr (fv::two_sided<Physics>) find_loss_of_mean<false>(0);
  }

  void write_defects() const {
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
    write(arguments_.stage.output, [&](int at) {
      Flux rate = mean(at);
      if constexpr (fv::two_sided<Physics>) rate = rate + elements_.copy(spare).load(at);
      return elements_.start(at) + step * rate;
    });
  }

  const Arguments& arguments_;
  Elements elements_;
};

}  // namespace hugoniot::dg
