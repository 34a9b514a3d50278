// Redoes a troubled element's step by finite volumes on its subcells. The scheme is a first-order
// Rusanov half step and then a MUSCL full step, with first-order fluxes at the element's faces:
//
//     q_i(new) = q_i - dt sum over axes of (F_(i+1/2) - F_(i-1/2)) / (w_i h) + dt S_i
//
// Each node stands for the average of a subcell as wide as its Gauss weight w_i. So both schemes
// have the same values and totals, and nothing is projected.
#pragma once

#include "kernels/dg/slow_shock.hpp"
#include "kernels/dg/subcell_faces.hpp"

namespace hugoniot::dg {

/// For each axis the work-group lays the element out as *rows* across its lines, so that the faces
/// between them are one long vector loop.
template <class Accurate, class Layout>
class Subcells {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Nodes = Element<Layout>;
  using Safe = fv::FirstOrder<Layout, fv::Rusanov>;
  using Face = typename Safe::Face;
  using Differences = typename Safe::Differences;

  static constexpr int edge = Nodes::edge;
  static constexpr int width = Nodes::face_nodes;
  static constexpr int rim = 2 * Layout::dim * width;

  /// The work-group's memory, in reals.
  struct Memory {
    /// The element's rows, and one ghost row beyond each end.
    Real rows[State::size * (edge + 2) * width];
    Real faces[sizeof(Face) / sizeof(Real) * (edge + 1) * width];
    /// For each node of each side: the outflow, and the jump in the old reconstruction variables.
    Real outflows[Flux::size * rim];
    Real steps[State::size * rim];
    Real differences[Layout::dim * Flux::size * Nodes::nodes];
    /// The reconstruction variables after the half step, and later the states after the full step.
    Real values[State::size * Nodes::nodes];
    Real rates[Nodes::nodes];
    Real flag;
  };

 public:
  /// The number of elements that a work-group handles in turn. Most elements need no work, and a
  /// GPU is slow to start a work-group.
  static constexpr int turns = lines::is_alone ? 1 : min(Nodes::in_patch, 16);
  static constexpr int work_groups_in_patch = divide_up(Nodes::in_patch, turns);
  /// The size of `Memory` in reals. One more real for each turn follows it.
  static constexpr Index reals = sizeof(Memory) / sizeof(Real);
  using WorkItems =
      lines::WorkGroup<Layout, reals + turns, min(Nodes::nodes, 128), work_groups_in_patch>;

  Subcells(const LineArguments& arguments, const WorkItems& work_group, const Patch& patch,
           const Coordinates& first)
      : arguments_(arguments),
        work_group_(work_group),
        patch_(patch),
        first_(first),
        start_(Layout::locate(patch, first)),
        memory_(*reinterpret_cast<Memory*>(work_group.memory())) {}

  /// Takes a second-order step. It stays at first order at a slow shock, or if that is
  /// inadmissible.
  void step() const {
    HUGONIOT_ROLLED
    for (int axis = 0; axis < Layout::dim; ++axis) cross_at_first_order(axis);
    advance_at_first_order();
    if (is_at_slow_shock()) return;
    HUGONIOT_ROLLED
    for (int axis = 0; axis < Layout::dim; ++axis) cross_at_second_order(axis);
    if (!advance_at_second_order()) return;
    for_nodes([&](int node, const Coordinates& at) {
      after().store_unknowns(Layout::offset(at), values().load(node));
    });
  }

  void report_rate() const {
    const Safe stage(part_of_step(0, 1), patch_.level);
    for_nodes([&](int node, const Coordinates& at) {
      memory_.rates[node] = stage.rate(after().load(Layout::offset(at)), geometry(at));
    });
    work_group_.template each<1, width>([&](int, int line) {
      Real rate = 0;
      for (int i = 0; i < edge; ++i) rate = max(rate, memory_.rates[i + edge * line]);
      dialect::atomic_max(&arguments_.stage.context.clock->findings.rate,
                          rate_on_level(rate, patch_.level));
    });
  }

 private:
  Strided<State, Real, (edge + 2) * width> rows() const { return {memory_.rows}; }
  Strided<Face, Real, (edge + 1) * width> faces() const { return {memory_.faces}; }
  Strided<Flux, Real, rim> outflows() const { return {memory_.outflows}; }
  Strided<State, Real, rim> steps() const { return {memory_.steps}; }
  Strided<Differences, Real, Nodes::nodes> differences() const { return {memory_.differences}; }
  Strided<State, Real, Nodes::nodes> values() const { return {memory_.values}; }

  auto before() const { return Layout::view(arguments_.stage.base) + start_; }
  auto after() const { return Layout::view(arguments_.stage.output) + start_; }

  /// Returns the arguments for part of the step. It cannot return the stage itself, since GCC 12
  /// cannot offload a function that returns a class with static members.
  StageArguments part_of_step(double input_time, double length) const {
    StageArguments part = arguments_.stage;
    part.input_time = input_time;
    part.length = length;
    return part;
  }

  void for_nodes(const auto& body) const {
    work_group_.template each<edge, width>(
        [&](int x, int line) { body(x + edge * line, Nodes::on_line(0, x, line)); });
  }

  bool is_at_slow_shock() const {
    return work_group_.template any<1, Layout::dim * width>(&memory_.flag, [&](int, int n) {
      return crosses_slow_shock<Layout>(arguments_.stage, patch_, first_, n / width, n % width);
    });
  }

  /// Computes the fluxes; face n lies above entry n of the rows. Only this is compiled per axis.
  template <class Stage, int First, int Count>
  void find_faces(const Stage& stage, int axis, const auto& sample) const {
    lines::for_axes<Layout::dim>([&](auto fixed) {
      if (fixed.value != axis) return;
      work_group_.template each<Count * width>([&](int n, int) {
        const auto at = [&](int i) { return sample(rows().load(n + (First + 1 + i) * width)); };
        faces().store(n + First * width, stage.face_flux(at, decltype(fixed)::value));
      });
    });
  }

  void cross_at_first_order(int axis) const {
    const Safe stage(part_of_step(0, 1), patch_.level);
    work_group_.template each<1, (edge + 2) * width>([&](int, int n) {
      const Coordinates at = Nodes::on_line(axis, n / width - 1, n % width);
      const Address position = Layout::locate(patch_, first_ + at);
      rows().store(n, Layout::view(arguments_.stage.base).load(position));
    });
    find_faces<Safe, 0, edge + 1>(stage, axis, [&](const State& q) { return stage.sample(q, {}); });
    HUGONIOT_ROLLED
    for (int side = 2 * axis; side < 2 * axis + 2; ++side) close_side(side);
    subtract_faces(axis);
  }

  /// Records the outflows and the jumps at one side. At a level jump the ghost row is not valid.
  void close_side(int side) const {
    const int end = side % 2 * (edge - 1);
    if (Layout::is_at_jump(patch_, first_, side, edge)) {
      work_group_.template each<1, width>([&](int, int line) {
        const Coordinates at = first_ + Nodes::on_line(side / 2, end, line);
        const SubcellFaces<Layout> across(arguments_, patch_);
        outflows().store(side * width + line,
                         across.outflow(at, side, [](Address) { return true; }));
        steps().store(side * width + line, {});
      });
      return;
    }
    const Accurate stage(part_of_step(0, 1), patch_.level);
    const auto sign = static_cast<Real>(outwards(side));
    work_group_.template each<width>([&](int line, int) {
      const Face face = faces().load(side % 2 * edge * width + line);
      const Flux flux = lines::select<Real>(sign > 0, fv::leaving(face), fv::entering(face));
      const auto sample = [&](int row) {
        return stage.sample(rows().load(row * width + line), {});
      };
      outflows().store(side * width + line, sign * flux);
      steps().store(side * width + line, sample(end + 1 + outwards(side)) - sample(end + 1));
    });
  }

  /// Computes the second-order flux differences along an axis. The neighbours have no half-step
  /// state, so the slopes use the old jumps across the element's faces.
  void cross_at_second_order(int axis) const {
    work_group_.template each<1, Nodes::nodes>([&](int, int n) {
      const int node = Nodes::number(Nodes::on_line(axis, n / width, n % width));
      rows().store(width + n, values().load(node));
    });
    work_group_.template each<width, 2>([&](int line, int upper) {
      const State nearest = rows().load((upper != 0 ? edge : 1) * width + line);
      rows().store(upper * (edge + 1) * width + line,
                   nearest + steps().load((2 * axis + upper) * width + line));
    });
    const Accurate stage(part_of_step(0.5, 1), patch_.level);
    find_faces<Accurate, 1, edge - 1>(stage, axis, [](const State& sample) { return sample; });
    if constexpr (fv::two_sided<Physics>) join_paths(stage, axis);
    subtract_faces(axis);
  }

  /// Adds the path integral between an outermost subcell's half-step state, where the product from
  /// its inner face ends, and its old state, where the product to its outer face begins.
  void join_paths(const Accurate& stage, int axis) const {
    work_group_.template each<1, 2 * width>([&](int, int n) {
      const int side = 2 * axis + n / width;
      const Coordinates at = Nodes::on_line(axis, side % 2 * (edge - 1), n % width);
      const State half = Physics::state_of(stage.cell(values().load(Nodes::number(at))));
      const Flux path =
          fv::path_integral<1>(stage.physics(), half, before().load(Layout::offset(at)), axis);
      const int place = 2 * axis * width + n;
      outflows().store(place, outflows().load(place) + Real(outwards(side)) * path);
    });
  }

  void subtract_faces(int axis) const {
    const Strided<Flux, Real, Nodes::nodes> of_axis{differences().address(0, axis * Flux::size)};
    work_group_.template each<1, Nodes::nodes>([&](int, int n) {
      const int along = n / width;
      const auto outer = outflows() + (2 * axis * width + n % width);
      const Flux below = along == 0 ? outer.load(0) : Real(-1) * fv::entering(faces().load(n));
      const Flux above =
          along == edge - 1 ? outer.load(width) : fv::leaving(faces().load(n + width));
      of_axis.store(Nodes::number(Nodes::on_line(axis, along, n % width)),
                    Real(1 / (edge * gauss<edge>().weight[along])) * (below + above));
    });
  }

  auto geometry(const Coordinates& at) const {
    return Layout::geometry(arguments_.stage.context.grid, patch_, first_ + at);
  }

  State advanced(const auto& stage, int node, const Coordinates& at, const auto& centre) const {
    return stage.update(before().load(Layout::offset(at)), centre, differences().load(node),
                        geometry(at),
                        Layout::centre(arguments_.stage.context.grid, patch_, first_ + at));
  }

  /// Computes the half step, and writes the first-order full step to the output as a fallback.
  void advance_at_first_order() const {
    const Safe half(part_of_step(0, 0.5), patch_.level);
    const Safe whole(part_of_step(0, 1), patch_.level);
    const Accurate accurate(part_of_step(0.5, 1), patch_.level);
    for_nodes([&](int node, const Coordinates& at) {
      const auto centre = half.sample(before().load(Layout::offset(at)), {});
      values().store(node, accurate.sample(advanced(half, node, at, centre), {}));
      after().store_unknowns(Layout::offset(at), advanced(whole, node, at, centre));
    });
  }

  /// Returns whether the result is admissible.
  bool advance_at_second_order() const {
    const Accurate stage(part_of_step(0.5, 1), patch_.level);
    for_nodes([&](int node, const Coordinates& at) {
      const State q = advanced(stage, node, at, values().load(node));
      values().store(node, q);
      memory_.rates[node] = stage.rate(q, geometry(at));
    });
    return !work_group_.template any<1, Nodes::nodes>(&memory_.flag, [&](int, int node) {
      return rate_on_level(memory_.rates[node], patch_.level) >= inadmissible_rate;
    });
  }

  const LineArguments& arguments_;
  const WorkItems& work_group_;
  const Patch& patch_;
  Coordinates first_;
  Address start_;
  Memory& memory_;
};

}  // namespace hugoniot::dg
