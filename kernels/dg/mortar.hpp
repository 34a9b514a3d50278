// The mortar method for the flux at a level jump. The coarse trace is interpolated to the nodes of
// the fine face, and the fine side uses the Riemann fluxes F*_i there. The coarse side uses their
// L2 projection, which is conservative. Along each axis of the face, with the coarse basis l_j:
//
//     F*_coarse_j = sum over fine nodes i of l_j(x_i) w_i F*_i / (2 w_j)
#pragma once

#include "kernels/amr/registers.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/dg/galerkin.hpp"

namespace hugoniot::dg {

/// The nodes on the two sides of a jump. Those of the fine patch's side are numbered (u, v) along
/// the other axes, and those of the coarse patch's share likewise, with half as many.
template <class Layout>
struct JumpNodes {
  const Jump& jump;

  int axis() const { return jump.side / 2; }
  bool fine_is_below() const { return jump.side % 2 != 0; }
  int into_coarse() const { return outwards(jump.side) * Layout::stride(axis()); }

  Address fine(int u, int v) const {
    return jump.fine.start + Layout::offset(lines::on_line(axis(), depth(true), u, v));
  }
  Coordinates in_coarse(int u, int v) const {
    return lines::on_line(axis(), depth(false), u + jump.shift[lines::first_across(axis())],
                          v + jump.shift[lines::second_across(axis())]);
  }
  Address coarse(int u, int v) const { return jump.coarse.start + Layout::offset(in_coarse(u, v)); }

  /// Along one axis, these return the first node of the coarse element that faces a fine node, and
  /// the first of the fine nodes that face a coarse node's element.
  static int coarse_first(int fine) { return fine / (2 * Layout::nodes) * Layout::nodes; }
  static int fine_first(int coarse) { return coarse / Layout::nodes * 2 * Layout::nodes; }

 private:
  int depth(bool of_fine) const { return of_fine == fine_is_below() ? Layout::edge - 1 : 0; }
};

/// An item is a jump. A launch handles the jumps of one axis, so no two share an element. If marks
/// are given, it acts only on untroubled elements, at their faces with newly marked ones.
///
/// With `LocalSteps`, a level records the fluxes for the coarser one, whose traces are predicted.
/// It takes the fluxes that the finer level has recorded.
template <class Operator, bool LocalSteps = false>
class Mortar {
  using Layout = typename Operator::Layout;
  using Real = typename Layout::Real;
  using Flux = typename Operator::Flux;
  using Values = typename Operator::Values;
  using Nodes = JumpNodes<Layout>;

  static constexpr int nodes = Layout::nodes;
  static constexpr bool is_flat = Layout::dim == 2;
  static constexpr int width = Layout::edge;
  static constexpr int height = is_flat ? 1 : width;
  static constexpr int half_height = is_flat ? 1 : height / 2;
  static constexpr int stride = width * height;
  using WorkItems =
      lines::WorkGroup<Layout, Index{stride} * 2 * (Values::size + Flux::size) + 1, stride>;

 public:
  using Arguments = LineArguments;
  static constexpr Shape shape = WorkItems::shape;

  static void run(const Arguments& arguments, const Group& group) {
    if (!arguments.stage.context.clock->running()) return;
    const Mortar mortar(arguments, group);
    if (mortar.at_.axis() != arguments.axis) return;
    if constexpr (LocalSteps) {
      const Jump& jump = mortar.at_.jump;
      const int level = arguments.stage.context.level;
      if (jump.coarse_level == level && jump.coarse_patch != none) mortar.take_recorded();
      if (jump.coarse_level + 1 != level) return;
    }
    if (arguments.marks != nullptr && !mortar.is_wanted()) return;
    lines::for_axes<Layout::dim>([&](auto tag) {
      if (tag.value == arguments.axis) mortar.template find_fluxes<decltype(tag)::value>();
    });
    if (arguments.marks != nullptr) mortar.mask();
    if (mortar.at_.jump.fine_patch != none) mortar.give_to_fine();
    if (mortar.at_.jump.coarse_patch != none) mortar.give_to_coarse();
  }

 private:
  Mortar(const Arguments& arguments, const Group& group)
      : arguments_(arguments),
        work_group_(arguments, group),
        at_{arguments.jumps[work_group_.item()]} {}

  Strided<Values, Real, stride> traces(int step) const {
    return {work_group_.memory() + Index{stride} * Values::size * step};
  }
  /// Returns the fluxes out of the fine side (0) or the coarse side (1).
  Strided<Flux, Real, stride> outflow(int side) const {
    return {traces(2).data + Index{stride} * Flux::size * side};
  }

  /// Interpolates the values `at(coarse node)` to a fine node, along one axis.
  static auto interpolate(int fine, const auto& at) {
    const double* weights = halves<nodes>().interpolated[fine % (2 * nodes)];
    const auto first = at(Nodes::coarse_first(fine));
    auto sum = first;
    HUGONIOT_UNROLL_ALL
    for (int j = 1; j < nodes; ++j) {
      sum = sum + Real(weights[j]) * (at(Nodes::coarse_first(fine) + j) - first);
    }
    return sum;
  }

  /// Projects the fluxes `at(fine node)` onto a coarse node. When the limiter undoes a flux on part
  /// of a face, it averages over subcells as the new flux does, so that a uniform flux cancels.
  Flux project(int coarse, const auto& at) const {
    const Halves& table = halves<nodes>();
    const auto& shares = arguments_.marks == nullptr ? table.interpolated : table.averaged;
    const Flux first = at(Nodes::fine_first(coarse));
    Flux sum{};
    HUGONIOT_UNROLL_ALL
    for (int i = 1; i < 2 * nodes; ++i) {
      const int j = coarse % nodes;
      const auto weight = Real(shares[i][j] * table.ratio[i][j]);
      sum = sum + weight * (at(Nodes::fine_first(coarse) + i) - first);
    }
    return first + sum;
  }

  template <int Axis>
  void find_fluxes() const {
    const Operator of_coarse(arguments_, arguments_.stage.input, at_.jump.coarse_level);
    const Operator scheme(arguments_, arguments_.stage.input, at_.jump.coarse_level + 1);
    const int out = at_.into_coarse();
    const auto along_face = [](int u, int v) {
      return Layout::offset(lines::on_line(Axis, 0, u, v));
    };
    const Address coarse = at_.coarse(0, 0);
    const Address fine = at_.fine(0, 0);
    const bool fine_is_below = at_.fine_is_below();
    work_group_.template each<width / 2, half_height>([&](int u, int v) {
      traces(0).store(u + width * v, of_coarse.trace(coarse + along_face(u, v), out, Axis));
    });
    work_group_.template each<width, half_height>([&](int u, int v) {
      traces(1).store(u + width * v,
                      interpolate(u, [&](int j) { return traces(0).load(j + width * v); }));
    });
    work_group_.template each<width, height>([&](int u, int v) {
      const Values beyond = coarse_trace(u, v);
      const Values own = scheme.trace(fine + along_face(u, v), -out, Axis);
      const auto face = scheme.flux(lines::select<Real>(fine_is_below, own, beyond),
                                    lines::select<Real>(fine_is_below, beyond, own), Axis);
      outflow(fine_is_below ? 0 : 1).store(u + width * v, fv::leaving(face));
      outflow(fine_is_below ? 1 : 0).store(u + width * v, Real(-1) * fv::entering(face));
    });
    if constexpr (Operator::has_paths && Layout::shows_limiter) {
      if (arguments_.marks != nullptr) add_paths(scheme);
    }
  }

  /// Adds the path integrals between each side's trace and the old fine subcell, where the product
  /// of the limiter's replacement flux begins.
  void add_paths(const Operator& scheme) const {
    const auto towards_coarse = static_cast<Real>(outwards(at_.jump.side));
    work_group_.template each<width, height>([&](int u, int v) {
      const auto old = Layout::view(arguments_.stage.base).load(at_.fine(u, v));
      const auto add = [&](int side, Real sign, const Values& trace) {
        const Flux path = scheme.path_from(trace, old, at_.axis());
        outflow(side).store(u + width * v, outflow(side).load(u + width * v) - sign * path);
      };
      add(0, towards_coarse, scheme.trace(at_.fine(u, v), -at_.into_coarse(), at_.axis()));
      add(1, -towards_coarse, coarse_trace(u, v));
    });
  }

  /// Returns the coarse trace at a fine node. The rows must have been interpolated already.
  Values coarse_trace(int u, int v) const {
    const auto in_row = [&](int j) { return traces(1).load(u + width * j); };
    return is_flat ? in_row(0) : interpolate(v, in_row);
  }

  /// Whether that side takes the flux at a fine node.
  bool takes(int side, int u, int v) const {
    const auto mark = [&](int of) {
      return arguments_
          .marks[Layout::cell_number(of == 0 ? at_.fine(u, v) : at_.coarse(u / 2, v / 2))];
    };
    return mark(side) == 0 && mark(1 - side) == arguments_.round;
  }

  bool is_wanted() const {
    return work_group_.template any<width / nodes, is_flat ? 1 : height / nodes>(
        outflow(2).data, [&](int u, int v) {
          return takes(0, u * nodes, v * nodes) || takes(1, u * nodes, v * nodes);
        });
  }

  void mask() const {
    work_group_.template each<width, height>([&](int u, int v) {
      for (int side = 0; side < 2; ++side) {
        if (!takes(side, u, v)) outflow(side).store(u + width * v, {});
      }
    });
  }

  void subtract_outflow(int patch, Address outermost, int inwards, const Flux& flux) const {
    const StageArguments& stage = arguments_.stage;
    const double factor = stage.length * stage.context.clock->step / nodes *
                          stage.context.grid.inverse_spacing[at_.axis()] *
                          power_of_two(stage.context.patches[patch].level);
    if (arguments_.marks == nullptr) {
      const typename Layout::Physics physics(stage.context.parameters);
      lift<Operator>(physics, stage.output, outermost, inwards, at_.axis(), Real(factor) * flux);
    } else {
      drain_subcell<Layout>(stage.output, outermost, Real(factor) * flux);
    }
  }

  void give_to_fine() const {
    work_group_.template each<width, height>([&](int u, int v) {
      subtract_outflow(at_.jump.fine_patch, at_.fine(u, v), -at_.into_coarse(),
                       outflow(0).load(u + width * v));
    });
  }

  void give_to_coarse() const {
    work_group_.template each<width, half_height>([&](int u, int v) {
      const auto in_row = [&](int i) { return outflow(1).load(u + width * i); };
      outflow(0).store(u + width * v, is_flat ? in_row(0) : project(v, in_row));
    });
    work_group_.template each<width / 2, half_height>([&](int u, int v) {
      const Flux flux = project(u, [&](int i) { return outflow(0).load(i + width * v); });
      if constexpr (LocalSteps) {
        entry(u, v).write(flux - path_to(arguments_.registers.coarser_start, u, v));
      } else {
        subtract_outflow(at_.jump.coarse_patch, at_.coarse(u, v), at_.into_coarse(), flux);
      }
    });
  }

  void take_recorded() const {
    work_group_.template each<width / 2, half_height>([&](int u, int v) {
      subtract_outflow(at_.jump.coarse_patch, at_.coarse(u, v), at_.into_coarse(),
                       entry(u, v).read() + path_to(arguments_.registers.own_start, u, v));
    });
  }

  amr::RegisterEntry<Layout> entry(int u, int v) const {
    return {arguments_.registers, at_.jump, at_.in_coarse(u, v)};
  }

  /// Returns the coarse side's outflow by the product from its trace to its outermost node's start.
  Flux path_to(const StateArrays& start, int u, int v) const {
    if constexpr (Operator::has_paths) {
      const Operator scheme(arguments_);
      const Address node = at_.coarse(u, v);
      return static_cast<Real>(-outwards(at_.jump.side)) *
             scheme.path_from(scheme.trace(node, at_.into_coarse(), at_.axis()),
                              Layout::view(start).load(node), at_.axis());
    }
    return {};
  }

  const Arguments& arguments_;
  WorkItems work_group_;
  Nodes at_;
};

}  // namespace hugoniot::dg
