// Samples the case's fields on DG elements.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/dg/line.hpp"
#include "kernels/numerics/averages.hpp"

namespace hugoniot::dg {

/// Sets an element's fields to their values at the nodes. If that polynomial misses the true values
/// at the faces, as it does when a field jumps inside, all nodes get the element's means instead.
template <class Layout, class Fields>
struct ElementFields {
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Nodes = Element<Layout>;
  static constexpr int first_field = Layout::Physics::unknowns;
  static constexpr int edge = Nodes::edge;

  const Context& context;
  /// The coordinates of the element's first node among all nodes of its level.
  Coordinates first;
  int level;
  typename Layout::Block element;

  void set() const {
    if constexpr (Layout::Physics::fields > 0) {
      State mean{};
      HUGONIOT_ROLLED
      for (int node = 0; node < Nodes::nodes; ++node) {
        const State values = value_in(Box::at<Layout>(first + Nodes::within(node), level));
        store(node, values);
        mean = mean + Real(Nodes::volume(node)) * values;
      }
      if (Fields::uniform || is_resolved()) return;
      for (int node = 0; node < Nodes::nodes; ++node) store(node, mean);
    }
  }

 private:
  State value_in(const Box& box) const {
    return rounded<Real>(Fields::at(box.place<typename Layout::Physics>(context, 0)));
  }

  void store(int node, const State& values) const {
    for (int k = first_field; k < State::size; ++k) {
      *element.address(Nodes::offset(node), k) = values[k];
    }
  }

  bool is_resolved() const {
    bool good = true;
    HUGONIOT_ROLLED
    for (int n = 0; n < 2 * Layout::dim * Nodes::face_nodes; ++n) {
      good &= reaches_face(n / Nodes::face_nodes, n % Nodes::face_nodes);
    }
    return good;
  }

  /// Returns whether a line's trace matches the fields at the face, to within a tenth of their
  /// variation along the line plus a thousandth of their value.
  bool reaches_face(int side, int line) const {
    const int axis = side / 2;
    const auto towards_face = [&](int i) {
      Coordinates at{};
      for (int each = 0, rest = line; each < Layout::dim; ++each) {
        at[each] = each != axis ? rest % edge : side % 2 != 0 ? i : edge - 1 - i;
        if (each != axis) rest /= edge;
      }
      return at;
    };
    const auto value = [&](int i) { return element.load(Layout::offset(towards_face(i))); };
    Box box = Box::at<Layout>(first + towards_face(edge - 1), level);
    // Sample just inside the element, since a jump may lie exactly on the face.
    box.node[axis] = outwards(side) * (0.5 - 1e-4);
    const State wanted = value_in(box);
    const State miss = Line<Real, edge>::template trace<State>(value) - wanted;
    bool good = true;
    for (int k = first_field; k < State::size; ++k) {
      Real span = 0;
      for (int i = 0; i < edge; ++i) span = max(span, fabs(value(i)[k] - wanted[k]));
      good &= fabs(miss[k]) <= Real(0.1) * span + Real(1e-3) * fabs(wanted[k]);
    }
    return good;
  }
};

/// The kernel that sets the fields. An item is an element.
template <class Layout, class Fields>
struct FillFields : EachItem<FillFields<Layout, Fields>, StateArguments, Items::patches> {
  using Nodes = Element<Layout>;

  static void apply(const StateArguments& arguments, Index item) {
    const Patch& patch = arguments.context.patches[item / Nodes::in_patch];
    const Coordinates first = Nodes::first_node(static_cast<int>(item % Nodes::in_patch));
    const ElementFields<Layout, Fields> fields{
        arguments.context, Box::of<Layout>(patch, first).cell, patch.level,
        Layout::view(arguments.state) + Layout::locate(patch, first)};
    fields.set();
  }
};

}  // namespace hugoniot::dg
