// Moves the layers that ranks exchange between a pool and their messages. An item is a cell.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"

namespace hugoniot {

enum class Way : unsigned char { pack, unpack };

template <class Layout, Way Direction>
struct MoveLayers : EachItem<MoveLayers<Layout, Direction>, LayerArguments> {
  using Word = typename Layout::Word;
  static constexpr int cells = Layout::face_cells;

  static void apply(const LayerArguments& arguments, Index item) {
    const GhostTarget& target = arguments.target;
    if (!target.clock->running()) return;
    const Layer layer = arguments.layers[item / cells];
    const int cell = static_cast<int>(item % cells);
    const Address position = layer.start +
                             cell % Layout::edge * Layout::stride(layer.axis == 0 ? 1 : 0) +
                             cell / Layout::edge * Layout::stride(layer.axis == 2 ? 1 : 2);
    Word* message =
        static_cast<Word*>(arguments.messages) + item / cells * cells * Layout::state_words + cell;
    if (target.marks != nullptr) {
      move_mark(target.marks[Layout::cell_number(position)],
                *reinterpret_cast<unsigned char*>(message));
    } else {
      move_state(Layout::view(target.pool) + position, message);
    }
  }

  /// Copies a state in its stored form. All loads precede the stores, so that they overlap.
  static void move_state(typename Layout::Block state, Word* message) {
    const auto place = [&](bool in_pool, int word) {
      return in_pool ? state.address(0, word) : message + word * cells;
    };
    Word words[Layout::state_words];
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < Layout::state_words; ++n) words[n] = *place(Direction == Way::pack, n);
    HUGONIOT_UNROLL_ALL
    for (int n = 0; n < Layout::state_words; ++n) *place(Direction != Way::pack, n) = words[n];
  }

  /// Copies a mark. Repairs are rare, so a mark simply takes the first byte of a state's slot.
  static void move_mark(unsigned char& mark, unsigned char& sent) {
    if (Direction == Way::pack) {
      sent = mark;
    } else {
      mark = sent;
    }
  }
};

}  // namespace hugoniot
