// Moves the layers that ranks exchange between a pool and their messages. An item is a cell.
#pragma once

#include "kernels/each_item.hpp"
#include "kernels/layout.hpp"

namespace hugoniot {

enum class Way : unsigned char { pack, unpack };

template <class Layout, Way Direction>
struct MoveLayers : EachItem<MoveLayers<Layout, Direction>, LayerArguments> {
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  static constexpr int cells = Layout::face_cells;

  static void apply(const LayerArguments& arguments, Index item) {
    const GhostTarget& target = arguments.target;
    if (!target.clock->running()) return;
    const Layer layer = arguments.layers[item / cells];
    const int cell = static_cast<int>(item % cells);
    const Index position = layer.start +
                           cell % Layout::edge * Layout::stride(layer.axis == 0 ? 1 : 0) +
                           cell / Layout::edge * Layout::stride(layer.axis == 2 ? 1 : 2);
    const Strided<State, Real, cells> message{static_cast<Real*>(arguments.messages) +
                                              item / cells * cells * State::size + cell};
    if (target.holds_marks) {
      move_mark(static_cast<unsigned char*>(target.pool)[Layout::cell_number(position)],
                *message.data);
    } else if (Direction == Way::pack) {
      message.store(0, Layout::view(target.pool).load(position));
    } else {
      Layout::view(target.pool).store(position, message.load(0));
    }
  }

  /// Repairs are rare, so a mark simply travels in the place of the first unknown.
  static void move_mark(unsigned char& mark, Real& value) {
    if (Direction == Way::pack) {
      value = mark;
    } else {
      mark = value != 0 ? 1 : 0;
    }
  }
};

}  // namespace hugoniot
