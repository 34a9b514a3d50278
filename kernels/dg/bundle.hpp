// A *bundle* is a few elements that a work-group interleaves in its memory. It applies the
// element-local derivative, without coupling at the faces, for the ADER predictor.
#pragma once

#include "kernels/dg/galerkin.hpp"
#include "kernels/dg/lanes.hpp"

namespace hugoniot::dg {

/// Where the unknowns before the step are read.
enum class Start : unsigned char { kept, in_pool };

/// Each element has its fields and `Copies` sets of unknowns. Copy 0 starts as the old state.
template <class Operator, int Copies, Start Where>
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
  static constexpr bool keeps_start = Where == Start::kept;
  /// The reals at a node: the fields, a set of unknowns for sums, the copies, and any kept start.
  static constexpr int members =
      Physics::fields + (1 + Copies + (keeps_start ? 1 : 0)) * Flux::size;
  using Places = Lanes<Layout, members>;
  static constexpr int lanes = Places::count;
  static constexpr int stride = Places::stride;

 public:
  using WorkItems = lines::WorkGroup<Layout, Index{stride} * members, lanes * Nodes::face_nodes,
                                     divide_up(Nodes::in_patch, lanes)>;

  Bundle(const LineArguments& arguments, const Group& group)
      : work_group_(arguments, group),
        stage_(arguments.stage),
        patch_(stage_.context.patches[work_group_.item()]),
        scheme_(arguments),
        step_(static_cast<Real>(stage_.context.clock->step)),
        patch_start_(patch_.start),
        inverse_widths_(static_cast<Real>(power_of_two(patch_.level) / edge) *
                        Physics::inverse_spacing(stage_.context.grid)) {
    const auto base = in_patch(stage_.base);
    for_stored([&](int at, Index cell) {
      const State q = base.load(cell);
      for (int k = Flux::size; k < State::size; ++k) field(at, k) = q[k];
      copy(0).store(at, Physics::unknowns_of(q));
    });
    if constexpr (keeps_start) for_nodes([&](int at) { copy(Copies).store(at, copy(0).load(at)); });
  }

  /// Whether any element of the work-group's bundle faces a finer patch.
  static bool faces_finer(const LineArguments& arguments, const Group& group) {
    const WorkItems work_group(arguments, group);
    const Patch& patch = arguments.stage.context.patches[work_group.item()];
    bool found = false;
    for (int lane = 0; lane < lanes; ++lane) {
      for (int side = 0; side < 2 * Layout::dim; ++side) {
        found |= patch.first_jump[side] > none &&
                 Layout::is_at_jump(patch, first_node(work_group.part(), lane), side, edge);
      }
    }
    return found;
  }

  const Physics& physics() const { return scheme_.physics(); }
  Real step() const { return step_; }

  Strided<Flux, Real, stride> copy(int number) const {
    return {work_group_.memory() + Index{stride} * (Physics::fields + (number + 1) * Flux::size)};
  }

  Flux start(int at) const
    requires keeps_start
  {
    return copy(Copies).load(at);
  }

  /// Returns the state that has these unknowns and the node's fields.
  State state(const Flux& unknowns, int at) const {
    State q{};
    for (int k = 0; k < Flux::size; ++k) q[k] = unknowns[k];
    for (int k = Flux::size; k < State::size; ++k) q[k] = field(at, k);
    return q;
  }

  void for_nodes(const auto& body) const {
    work_group_.template each<lanes * Nodes::nodes>(
        [&](int n, int) { body(lines::is_alone ? n : Places::at(n % lanes, n / lanes)); });
  }

  typename Layout::Block in_patch(const StateArrays& pool) const {
    return Layout::view(pool) + patch_start_;
  }

  /// Calls `body(at, offset in the patch)` for each node, in the order of the pool.
  void for_stored(const auto& body) const {
    const auto visit = [&](int lane, Index first, int x, int line) {
      body(Places::at(lane, edge * line) + lanes * x, first + Nodes::offset(edge * line) + x);
    };
    if constexpr (lines::is_alone) {
      Index firsts[lanes];
      for (int lane = 0; lane < lanes; ++lane) firsts[lane] = first_offset(lane);
      work_group_.template each<lanes, Nodes::face_nodes>([&](int lane, int line) {
        HUGONIOT_UNROLL_ALL
        for (int x = 0; x < edge; ++x) visit(lane, firsts[lane], x, line);
      });
    } else {
      // A thread takes a line along the last axis, so that its loads overlap.
      constexpr int across = max(Nodes::face_nodes / edge, 1);
      work_group_.template each<edge, lanes * across>([&](int x, int row) {
        HUGONIOT_UNROLL_ALL
        for (int line = 0; line < Nodes::face_nodes; line += across) {
          visit(row % lanes, first_offset(row % lanes), x, line + row / lanes);
        }
      });
    }
  }

  /// Replaces each value of a copy by `finish(loss, at, start)`. The loss is the element-local div
  /// F + B grad q, or without `WithFlux` only the non-conservative product B grad q.
  template <bool WithFlux>
  void differentiate(int number, const auto& finish) const {
    const auto values = copy(number);
    const auto sum = copy(-1);
    lines::for_axes<Layout::dim>([&](auto tag) {
      constexpr int axis = decltype(tag)::value;
      constexpr int along = Places::line_step(axis);
      const Real factor = inverse_widths_[axis];
      work_group_.template each<lanes, Nodes::face_nodes>([&](int lane, int line) {
        const int first = lane + Places::line_start(axis, line);
        const auto found = losses<WithFlux>(
            axis, [&](int i) { return state(values.load(first + i * along), first + i * along); });
        HUGONIOT_UNROLL_ALL
        for (int i = 0; i < edge; ++i) {
          const int at = first + i * along;
          const Flux loss =
              axis == 0 ? factor * found[i] : lines::plus(sum.load(at), factor, found[i]);
          if constexpr (axis + 1 < Layout::dim) {
            sum.store(at, loss);
          } else {
            values.store(at, finish(loss, at, start_on_last_axis(lane, first, i)));
          }
        }
      });
    });
  }

  Flux source(const Flux& unknowns, int at, double time) const {
    if constexpr (HasSource<typename Physics::Equation>) {
      const Coordinates node = first_node(Places::lane_at(at)) + Nodes::within(Places::node_at(at));
      const auto x = Layout::centre(stage_.context.grid, patch_, node);
      return Physics::unknowns_of(
          physics().equation.source(physics().derive(state(unknowns, at)), x, time));
    } else {
      return {};
    }
  }

 private:
  /// Returns a node's field, where k is its index in a state.
  Real& field(int at, int k) const { return work_group_.memory()[at + stride * (k - Flux::size)]; }

  /// Returns the first node of a lane's element. Spare lanes repeat the patch's last element.
  static Coordinates first_node(int part, int lane) {
    return Nodes::first_node(min(part * lanes + lane, Nodes::in_patch - 1));
  }
  Coordinates first_node(int lane) const { return first_node(work_group_.part(), lane); }
  Index first_offset(int lane) const { return Layout::offset(first_node(lane)); }

  Flux start_on_last_axis(int lane, int first, int i) const {
    constexpr int axis = Layout::dim - 1;
    if constexpr (keeps_start) {
      return start(first + i * Places::line_step(axis));
    } else {
      const Index line = first_offset(lane) + Nodes::offset(Places::node_at(first));
      return Physics::unknowns_of(in_patch(stage_.base).load(line + i * Layout::stride(axis)));
    }
  }

  template <bool WithFlux>
  Vector<Flux, edge> losses(int axis, const auto& at) const {
    constexpr bool has_flux = WithFlux && !HasInverseProduct<typename Physics::Equation>;
    Vector<State, edge> states{};
    Vector<Flux, edge> fluxes{};
    HUGONIOT_UNROLL_ALL
    for (int i = 0; i < edge; ++i) {
      states[i] = at(i);
      fluxes[i] = Physics::unknowns_of(physics().equation.flux(physics().derive(states[i]), axis));
    }
    if constexpr (!has_flux) {
      return Operator::products(physics(), states, axis);
    } else if constexpr (fv::two_sided<Physics>) {
      return Line<Real, edge>::slopes(fluxes) + Operator::products(physics(), states, axis);
    } else {
      return Line<Real, edge>::slopes(fluxes);
    }
  }

  WorkItems work_group_;
  const StageArguments& stage_;
  const Patch& patch_;
  Operator scheme_;
  Real step_;
  Address patch_start_;
  Vector<Real, Layout::dim> inverse_widths_;
};

}  // namespace hugoniot::dg
