// Kernels that do the same independent thing for every item, written once for all devices.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot {

enum class Items : unsigned char { cells, patches };

/// A base for a class that has `static void apply(const Arguments&, Index item)`.
template <class Derived, class ArgumentsType, Items Kind = Items::cells>
struct EachItem {
  using Arguments = ArgumentsType;
  static constexpr Shape shape =
      Kind == Items::patches ? dialect::patch_items : dialect::cell_items;

  static void run(const Arguments& arguments, const Group& group) {
    constexpr int per_group = shape.items_per_group;
    constexpr int stride = shape.threads;
    const Index first = group.index * per_group;
    for (int i = group.thread; i < per_group && first + i < group.items; i += stride) {
      Derived::apply(arguments, first + i);
    }
  }
};

/// Two independent kernels over the same items, which share a launch.
template <class First, class Second>
struct Both : EachItem<Both<First, Second>, typename First::Arguments> {
  static void apply(const typename First::Arguments& arguments, Index item) {
    First::apply(arguments, item);
    Second::apply(arguments, item);
  }
};

}  // namespace hugoniot
