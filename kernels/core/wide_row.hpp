// Lets vector loops read and write packed cells whose words are narrow.
//
// GCC gives all vectors of a loop one size, so a row of 16 bytes would hold its arithmetic to two
// doubles at a time. Such words are therefore regrouped into wide ones, in short loops of their
// own. The bits keep their order, so the same code decodes both.
#pragma once

#include "kernels/core/layout.hpp"

namespace hugoniot {

/// A buffer that stands in for `Count` cells of a pool that lie `Step` apart.
template <class Layout, int Count, int Step = 1>
class WideRow {
  using Narrow = typename Layout::Word;
  using Wide = unsigned;
  static constexpr bool regroups = sizeof(Narrow) < sizeof(Wide);
  static constexpr int ratio = max(int{sizeof(Wide)} / Layout::format().word_bytes(), 1);
  static constexpr int unknowns = Layout::Physics::unknowns;
  static constexpr int head = Layout::format().bytes_of(unknowns) / sizeof(Narrow);
  static constexpr int tail = Layout::state_words - head;
  static constexpr int wide_head = divide_up(head, ratio);

 public:
  /// The stride between cells in the views that `reading` and `writing` provide.
  static constexpr int step = regroups ? 1 : Step;

  /// Returns a view from which to load the states of the cells.
  auto reading(typename Layout::Block pool) {
    if constexpr (regroups) {
      widen<head>(pool.unknowns, 0);
      widen<tail>(pool.fields, wide_head);
      return view();
    } else {
      return pool;
    }
  }

  /// Calls `write(view)`, and passes the unknowns that it stores on to the pool.
  void writing(typename Layout::Block pool, const auto& write) {
    if constexpr (regroups) {
      write(view());
      for_words<head>(
          [&](int cell, int word) {
            __builtin_memcpy(pool.address(cell * Step, word), place(0, cell, word), sizeof(Narrow));
          },
          [](int /*cell*/, int /*word*/) {});
    } else {
      write(pool);
    }
  }

 private:
  auto view() {
    using Storage = Words<Wide, Count, Layout::format().mantissa_bits>;
    return BlockView<typename Layout::State, unknowns, Storage, typename Layout::Coding>{
        words_, words_ + wide_head * Count};
  }

  /// Returns the address of a narrow word. The first one is the highest part of its wide word.
  char* place(int first_wide, int cell, int word) {
    constexpr bool is_little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    const int part = is_little_endian ? ratio - 1 - word % ratio : word % ratio;
    return reinterpret_cast<char*>(words_ + (first_wide + word / ratio) * Count) +
           (cell * ratio + part) * sizeof(Narrow);
  }

  template <int Words>
  void widen(const Narrow* first, int first_wide) {
    const auto put = [&](int cell, int word, Narrow value) {
      __builtin_memcpy(place(first_wide, cell, word), &value, sizeof value);
    };
    for_words<Words>(
        [&](int cell, int word) { put(cell, word, first[cell * Step + word * Layout::cells]); },
        [&](int cell, int word) { put(cell, word, 0); });
  }

  /// Visits `Words` narrow words of each cell, and the padding of the last wide word.
  template <int Words>
  static void for_words(const auto& visit, const auto& visit_padding) {
    HUGONIOT_UNROLL_ALL
    for (int first = 0; first < Words; first += ratio) {
      HUGONIOT_INDEPENDENT
      for (int cell = 0; cell < Count; ++cell) {
        HUGONIOT_UNROLL
        for (int part = 0; part < ratio; ++part) {
          first + part < Words ? visit(cell, first + part) : visit_padding(cell, first + part);
        }
      }
    }
  }

  alignas(dialect::vector_bytes)
      Wide words_[regroups ? (wide_head + divide_up(tail, ratio)) * Count : 1];
};

}  // namespace hugoniot
