// A *row* is a few elements along x that a work-group processes together. A GPU's thread takes one
// line of an element, and the lines of all axes run at the same time.
#pragma once

#include "kernels/dg/element.hpp"
#include "kernels/lines/box.hpp"

namespace hugoniot::dg {

/// The size of a row that keeps `PerNode` states at each node, and `PerLine` for each line.
template <class Layout, int PerNode, int PerLine>
struct RowSizes {
  using Real = typename Layout::Real;
  using Nodes = Element<Layout>;

  int elements;

  constexpr lines::Sizes box() const {
    return {{elements * Nodes::edge, Nodes::rows, Nodes::planes}};
  }
  constexpr int line_count() const { return Layout::dim * elements * Nodes::face_nodes; }
  constexpr int line_stride() const { return line_count() + lines::padding<Real>; }
  constexpr Index reals() const {
    return Index{Layout::State::size} *
           (PerNode * box().template node_stride<Real>() + PerLine * line_stride());
  }

  static constexpr RowSizes chosen() {
    constexpr int budget = lines::is_alone ? lines::comfortable_bytes : lines::ample_bytes;
    RowSizes row{Nodes::along_patch};
    while (row.elements > 1 &&
           (Nodes::along_patch % row.elements != 0 || row.reals() * Index{sizeof(Real)} > budget)) {
      --row.elements;
    }
    return row;
  }
};

template <class Layout, class Sizes>
using BoxOfRow = lines::Box<Layout, Sizes::chosen().box(), Sizes::chosen().reals(),
                            Sizes::chosen().line_count()>;

template <class Layout, int PerNode, int PerLine>
class ElementRow : public BoxOfRow<Layout, RowSizes<Layout, PerNode, PerLine>> {
  using Sizes = RowSizes<Layout, PerNode, PerLine>;
  using Base = BoxOfRow<Layout, Sizes>;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Nodes = Element<Layout>;
  static constexpr int dim = Layout::dim;
  static constexpr int edge = Nodes::edge;
  static constexpr int elements = Sizes::chosen().elements;
  static constexpr int width = elements * edge;
  static constexpr int lines_per_axis = elements * Nodes::face_nodes;
  static constexpr int line_stride = Sizes::chosen().line_stride();

 public:
  /// How many nodes a GPU's thread updates together, so that all nodes take one round.
  static constexpr int batch = lines::is_alone || dim == 1 || edge % 2 != 0 ? 1 : 2;

  /// Leaves a GPU's threads all the registers that the local memory's few work-groups can use.
  static constexpr Shape shape() {
    constexpr Shape plain = Base::WorkItems::shape;
    const int groups = 2 * lines::ample_bytes / max(plain.local_bytes, 1);
    return Base::WorkItems::shape_for(min(384, min(groups, 12) * plain.threads));
  }

  /// What lies beyond one end of a line.
  struct Neighbour {
    /// The address that replaces `origin()` for the line of the next element. At the boundary, that
    /// is the ghost element for gradients.
    Address start;
    Real inwards;
    /// This is 0 at a level jump, where the element stands in for its neighbour, and otherwise 1.
    /// GCC 12 would not vectorise a selection.
    Real weight;
  };

  struct Line {
    int axis;
    /// The coordinates in the row of its first node.
    Coordinates within;
    /// Its place in the arrays of lines.
    int number;
    Neighbour below;
    Neighbour above;

    Neighbour beside(int end) const { return end == 0 ? below : above; }

    /// Returns the place of a node in the arrays of nodes.
    int node(int i) const {
      return Base::number(within) + i * Base::number(lines::on_line(axis, 1, 0, 0));
    }
  };

  ElementRow(const LineArguments& arguments, const Group& group)
      : Base(arguments, group),
        level(this->patch.level),
        around_(arguments.stage.diagonals[this->patch.start.block]) {
    HUGONIOT_UNROLL_ALL
    for (int side = 0; side < 2 * dim; ++side) {
      jumps_ |= this->patch.first_jump[side] != none ? 1U << side : 0;
    }
    ends_ = around_.ends;
  }

  template <class T = State>
  Strided<T, Real, Base::node_stride> of_nodes(int array) const {
    return {this->at_nodes() + Index{Base::node_stride} * State::size * array};
  }
  template <class T = State>
  Strided<T, Real, line_stride> of_lines(int array) const {
    return {of_nodes(PerNode).data + Index{line_stride} * State::size * array};
  }

  /// Returns the number of the line through a node.
  static int line_at(int axis, const Coordinates& at) {
    const int number =
        axis == 0 ? at[0] / edge + elements * (at[1] + edge * at[2]) : at[0] + width * at[3 - axis];
    return axis * lines_per_axis + number;
  }

  /// Calls `body(line)` for each line of each axis. With `IsCommon`, a GPU has one copy of the body
  /// for all axes, which spares its instruction cache. Otherwise `line.axis` is a constant. A line
  /// keeps its thread, so the loop needs to wait only before other lines' values are read.
  template <bool IsCommon, bool Waits>
  void for_lines(const auto& body) const {
    if constexpr (lines::is_alone) {
      for_lines_in_vectors(body);
    } else {
      this->work_group.template each<lines_per_axis, dim, Waits>([&](int number, int wanted) {
        Line line{};
        lines::for_axes<dim>([&](auto axis) {
          if (axis.value != wanted) return;
          const Coordinates within =
              axis.value == 0
                  ? moved(Nodes::on_line(0, 0, number / elements), 0, number % elements * edge)
                  : lines::on_line(axis.value, 0, number % width, number / width);
          line = {axis.value, within, wanted * lines_per_axis + number,
                  neighbour(side_of(axis.value, false), within[axis.value]),
                  neighbour(side_of(axis.value, true), within[axis.value])};
          if constexpr (!IsCommon) body(line);
        });
        if constexpr (IsCommon) body(line);
      });
    }
  }

  /// Calls `body(line, end)` for the lower (0) and the upper (1) end of each line.
  template <bool IsCommon>
  void for_ends(const auto& body) const {
    if constexpr (lines::is_alone) {
      for_lines_in_vectors([&](const Line& line) { body(line, 0); });
      for_lines_in_vectors([&](const Line& line) { body(line, 1); });
    } else {
      for_lines<IsCommon, false>([&](const Line& line) {
        HUGONIOT_ROLLED
        for (int end = 0; end < 2; ++end) body(line, end);
      });
    }
  }

  bool touches_boundary() const {
    bool found = false;
    lines::for_axes<dim>([&](auto tag) {
      constexpr int axis = decltype(tag)::value;
      const int last = Base::template size<axis> - edge;
      found |= is_on(ends_, side_of(axis, false), 0) | is_on(ends_, side_of(axis, true), last);
    });
    return found;
  }

  int level;

 private:
  /// Returns whether that side of the element `along` nodes into the row is among the patch's
  /// `sides`.
  bool is_on(unsigned sides, int side, int along) const {
    const bool is_outermost = this->first[side / 2] + along == side % 2 * (Layout::edge - edge);
    return is_outermost & Components::has(sides, side);
  }

  void for_lines_in_vectors(const auto& body) const {
    HUGONIOT_ROLLED
    for (int x = 0; x < width; x += edge) {
      const auto beside = neighbours(0, x);
      this->work_group.template each<Nodes::rows, Nodes::planes>([&](int y, int z) {
        body(Line{0, {x, y, z}, line_at(0, {x, y, z}), beside[0], beside[1]});
      });
    }
    lines::for_axes<dim>([&](auto tag) {
      constexpr int axis = decltype(tag)::value;
      if constexpr (axis > 0) {
        const auto beside = neighbours(axis, 0);
        this->work_group.template each<width, Nodes::planes>([&](int x, int v) {
          const Coordinates within = lines::on_line(axis, 0, x, v);
          body(Line{axis, within, line_at(axis, within), beside[0], beside[1]});
        });
      }
    });
  }

  Neighbour neighbour(int side, int along) const {
    const int axis = side / 2;
    const bool is_jump = is_on(jumps_, side, along);
    const Coordinates next = moved(this->first, axis, along + outwards(side) * edge);
    const bool is_beyond = next[axis] < 0 || next[axis] >= Layout::edge;
    const Address start = around_.beyond[is_beyond ? Diagonals::number(side) : no_direction] +
                          (Layout::offset(next) - along * Layout::stride(axis));
    return {is_jump ? this->origin() : start, Real(is_on(ends_, side, along) ? -outwards(side) : 0),
            Real(is_jump ? 0 : 1)};
  }

  Vector<Neighbour, 2> neighbours(int axis, int along) const {
    return {neighbour(side_of(axis, false), along), neighbour(side_of(axis, true), along)};
  }

  const Diagonals& around_;
  /// A bit for each of the patch's sides at a level jump, and at the domain's boundary.
  unsigned jumps_ = 0;
  unsigned ends_;
};

}  // namespace hugoniot::dg
