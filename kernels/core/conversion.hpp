// Kernels that convert between packed records and a checkpoint's plain ones. An item is a cell.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/layout.hpp"

namespace hugoniot {

template <class From, class To>
void convert_cell(void* from, void* to, Index item) {
  const Address at{static_cast<int>(item / From::cells), static_cast<int>(item % From::cells)};
  const auto source = From::record(from, at);
  const auto target = To::record(to, at);
  target.store(0, source.load(0));
  target.store_carried(0, source.load_carried(0));
}

template <class Layout>
struct Decode : EachItem<Decode<Layout>, ConversionArguments> {
  static void apply(const ConversionArguments& arguments, Index item) {
    convert_cell<Layout, typename Layout::Unpacked>(arguments.packed, arguments.unpacked, item);
  }
};

template <class Layout>
struct Encode : EachItem<Encode<Layout>, ConversionArguments> {
  static void apply(const ConversionArguments& arguments, Index item) {
    convert_cell<typename Layout::Unpacked, Layout>(arguments.unpacked, arguments.packed, item);
  }
};

}  // namespace hugoniot
