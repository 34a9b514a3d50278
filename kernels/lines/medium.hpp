// Surveys a varying medium: how it limits the time step, and whether waves would grow in it.
//
// A discrete derivative couples nodes i and j at the speed sqrt(spectral radius(A_i A_j)), where A
// is the Jacobian. For sound, this pairs one node's stiffness with the other's density.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/lines/findings.hpp"
#include "kernels/lines/jacobian.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot::lines {

/// The medium along one line of an element, with `Rim` more nodes at each end. All nodes take the
/// unknowns of the middle node, so that a shock is not mistaken for a jump in the medium.
template <class Layout, int Rim>
class MediumLine {
  using Physics = typename Layout::Physics;
  using Model = typename Physics::InDouble;
  using Matrix = Jacobian<Physics>;
  static constexpr int nodes = Layout::nodes;
  static constexpr int count = nodes + 2 * Rim;
  static constexpr int middle = count / 2;

 public:
  /// Reads the states from `at(-Rim)` to `at(nodes + Rim - 1)`.
  explicit MediumLine(const auto& at) {
    for (int i = 0; i < count; ++i) states_[i] = rounded<double>(at(i - Rim));
    for (int k = Physics::unknowns; k < Layout::State::size; ++k) {
      double least = states_[0][k];
      double most = least;
      for (int i = 1; i < count; ++i) {
        least = min(least, states_[i][k]);
        most = max(most, states_[i][k]);
      }
      if (most - least <= variation_ * max(most, -least)) continue;
      variation_ = (most - least) / max(most, -least);
      field_ = k - Physics::unknowns;
    }
  }

  /// Whether every field varies by less than a tenth, which the stability limits allow for.
  bool is_smooth() const { return variation_ < 0.1; }
  int roughest_field() const { return field_; }

  struct Waves {
    /// The speeds of the fastest node and of the fastest pair of nodes.
    double own_speed;
    double coupled_speed;
    /// The relative growth of a barely resolved wave while it crosses an element or a cell.
    double growth;
  };

  Waves waves(const Model& model, int axis) const {
    double own = 0;
    HUGONIOT_ROLLED
    for (int i = 0; i < count; ++i) {
      const auto cell = model.derive(state(i));
      if (model.admissible(cell)) own = max(own, model.equation.max_speed(cell, axis));
    }
    // Ahead of a front, speeds fall until their squares underflow.
    if (own < 1e-60) return {};
    Couplings couplings{};
    double fastest = 1;
    // The matrices are recomputed, since storing them all would take gigabytes of stack on a GPU.
    HUGONIOT_ROLLED
    for (int i = 0; i < count; ++i) {
      const Matrix first = matrix(model, i, axis);
      HUGONIOT_ROLLED
      for (int j = 0; j <= i; ++j) {
        couplings[i][j] = couplings[j][i] = first.coupling(matrix(model, j, axis), own);
        if (couplings[i][j] > fastest && couplings[i][j] < 1e30) fastest = couplings[i][j];
      }
    }
    return {own, own * fastest,
            nodes > 1 ? growth_in_element(model, axis, couplings, own) : growth_in_cell(couplings)};
  }

 private:
  /// The coupling speed of each pair of nodes, as a fraction of the fastest node's speed.
  using Couplings = Vector<Vector<double, count>, count>;

  auto state(int i) const { return Model::with_unknowns(states_[i], states_[middle]); }

  /// Returns node i's Jacobian, or zero if interpolation across a jump has left it inadmissible.
  Matrix matrix(const Model& model, int i, int axis) const {
    return model.admissible(model.derive(state(i))) ? Matrix::at(model, state(i), axis) : Matrix{};
  }

  /// Returns the contrast of two nodes: for sound, |log(impedance ratio)| + |speed difference|.
  static double contrast(const Couplings& of, int i, int j) {
    const double apart = of[i][i] * of[j][j];
    return (apart > 1e-6 ? log(max(of[i][j] * of[i][j] / apart, 1.0)) : 0) +
           fabs(of[i][i] - of[j][j]);
  }

  // Both growth estimates are fitted to the scheme's eigenvalues for sound in periodic media.

  /// Estimates the growth for DG. Aliasing contributes through the medium's highest Legendre mode
  /// and total variation, and an approximate Riemann solver through layers one element thick.
  double growth_in_element(const Model& model, int axis, const Couplings& couplings,
                           double speed) const {
    Matrix highest{};
    double variation = 0;
    double factor = 0.01 / (4.5 * 4.5);
    // The leading coefficient of the Legendre polynomial on a length of 1.
    double leading = 1;
    for (int n = 1; n < nodes; ++n) leading *= (4.0 * n - 2) / n;
    HUGONIOT_ROLLED
    for (int i = 0; i < nodes; ++i) {
      highest.add(gauss<nodes>().scale[i] / leading, matrix(model, Rim + i, axis));
      factor *= 4.5;
      for (int j = 0; j < i; ++j) variation = max(variation, contrast(couplings, Rim + i, Rim + j));
    }
    const double root = highest.coupling(matrix(model, middle, axis), speed);
    const double layer =
        contrast(couplings, 0, Rim) * contrast(couplings, count - 1 - Rim, count - 1);
    return factor * (root * root * variation) * (root * root * variation) + 5e-4 * layer;
  }

  /// Estimates the growth for finite differences. The dissipation amplifies waves in a layer a few
  /// cells thick, and far less between distant jumps.
  static double growth_in_cell(const Couplings& of) {
    const double variation = contrast(of, 0, middle) + contrast(of, middle, count - 1);
    const double depth = variation - contrast(of, 0, count - 1);
    const auto fourth = [](double x) { return (x * x) * (x * x); };
    return 3e-5 * fourth(depth) + 5e-7 * fourth(variation);
  }

  typename Model::State states_[count];
  double variation_ = 0;
  int field_ = 0;
};

/// The kernel that surveys the medium. An item is an element, or a cell of finite differences.
template <class Layout, int Rim>
struct SurveyMedium : EachItem<SurveyMedium<Layout, Rim>, MediumArguments> {
  using Physics = typename Layout::Physics;
  using Nodes = dg::Element<Layout>;
  static constexpr bool has_elements = Layout::nodes > 1;
  /// DG with `invert_product` is energy-stable in any medium, and the limiter bounds a scalar.
  static constexpr bool may_grow =
      !(has_elements && HasInverseProduct<typename Physics::Equation>) &&
      !(Layout::shows_limiter && Physics::unknowns == 1);
  /// The largest ratio of the coupled speed to the cells' own speed that finite differences accept.
  static constexpr double most_coupling = 12;

  static void apply(const MediumArguments& arguments, Index item) {
    Clock& clock = *arguments.context.clock;
    MediumFindings& findings = *arguments.findings;
    if (arguments.is_in_step && (!clock.running() || findings.is_rough == 0)) return;
    if (arguments.is_in_step && IsLinear<typename Physics::Equation>) {
      for (int level = 0; level <= arguments.context.grid.levels; ++level) {
        if (arguments.context.skips(level)) continue;
        dialect::atomic_max(&clock.findings.rate, findings.rates[level]);
      }
      return;
    }
    const double rate = min(rate_of(arguments, item), inadmissible_rate / 2);
    const int level = arguments.context.patches[item / Nodes::in_patch].level;
    if (!arguments.is_in_step) dialect::atomic_max(&findings.rates[level], rate);
    dialect::atomic_max(&clock.findings.rate, rate);
  }

 private:
  /// Returns the item's rate with the coupling of nodes, or zero if the medium is smooth there.
  static double rate_of(const MediumArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item / Nodes::in_patch];
    const Coordinates first = Nodes::first_node(static_cast<int>(item % Nodes::in_patch));
    const typename Physics::InDouble model(context.parameters);
    const auto pool = Layout::view(arguments.state);
    Point<3> speeds{};
    HUGONIOT_ROLLED
    for (int n = 0; n < Layout::dim * Nodes::face_nodes; ++n) {
      const int axis = n / Nodes::face_nodes;
      const Coordinates start = first + Nodes::on_line(axis, 0, n % Nodes::face_nodes);
      const auto line_from = [&](const Coordinates& from) {
        return MediumLine<Layout, Rim>(
            [&](int i) { return pool.load(position(patch, from, axis, i)); });
      };
      const MediumLine<Layout, Rim> line = line_from(start);
      if (line.is_smooth()) continue;
      auto waves = line.waves(model, axis);
      if (!arguments.is_in_step) dialect::atomic_max(&arguments.findings->is_rough, Bits{1});
      if constexpr (!has_elements) {
        // The tip of a body looks like a thin layer on one line only, so check nearby lines too.
        for (int other = 0; !arguments.is_in_step && other < Layout::dim; ++other) {
          if (other == axis) continue;
          waves.growth =
              min(waves.growth, line_from(beside(start, other)).waves(model, axis).growth);
        }
      }
      speeds[axis] = max(speeds[axis], waves.coupled_speed);
      const Index cell = Index{patch.number} * Layout::cells + Layout::offset(start);
      judge(arguments, waves, inverse_spacing(context, patch, axis),
            cell * max_unknowns + line.roughest_field());
    }
    if (speeds[0] + speeds[1] + speeds[2] == 0) return 0;
    double largest = 0;
    HUGONIOT_ROLLED
    for (int node = 0; node < Nodes::nodes; ++node) {
      const auto cell = model.derive(
          rounded<double>(pool.load(Layout::locate(patch, first + Nodes::within(node)))));
      double sum = 0;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        const double own = model.equation.max_speed(cell, axis);
        sum += (own > speeds[axis] ? own : speeds[axis]) * inverse_spacing(context, patch, axis);
      }
      largest = max(largest, sum);
    }
    return largest;
  }

  /// Returns a cell of the same patch that lies a few cells away along the axis.
  static Coordinates beside(Coordinates cell, int axis) {
    constexpr int apart = min(3, Layout::edge / 2);
    cell[axis] += cell[axis] < Layout::edge / 2 ? apart : -apart;
    return cell;
  }

  static double inverse_spacing(const Context& context, const Patch& patch, int axis) {
    return context.grid.inverse_spacing[axis] * power_of_two(patch.level);
  }

  /// Returns the address of a node of the line. DG has no ghosts at a level jump, so there the
  /// line's last node is repeated.
  static Address position(const Patch& patch, const Coordinates& start, int axis, int distance) {
    const int side = side_of(axis, distance > 0);
    if (has_elements && Layout::is_at_jump(patch, start, side, Layout::nodes)) {
      distance = min(max(distance, 0), Layout::nodes - 1);
    }
    return Layout::locate(patch, start, axis, distance);
  }

  static void judge(const MediumArguments& arguments, const auto& waves, double inverse_spacing,
                    Bits place) {
    const double crossings = arguments.duration * waves.own_speed * inverse_spacing / Layout::nodes;
    if (may_grow && waves.growth * crossings > 1) {
      dialect::atomic_min(&arguments.findings->unresolved, place);
    }
    if (!has_elements && waves.coupled_speed > most_coupling * waves.own_speed) {
      dialect::atomic_min(&arguments.findings->abrupt, place);
    }
  }
};

}  // namespace hugoniot::lines
