#include "out_of_core/stream/slab_tables.hpp"

namespace hugoniot::stream {

Index SlabTables::rows_below(int layer) const {
  if (layer <= first_layer_) return 0;
  return layer - first_layer_ < std::ssize(starts_) ? starts_[layer - first_layer_]
                                                    : std::ssize(tables_.patches);
}

void SlabTables::drop_below(int layer) {
  const auto rows = static_cast<int>(rows_below(layer));
  const auto renumber = [rows](auto& entries) {
    std::erase_if(entries, [rows](const auto& entry) { return entry.patch < rows; });
    for (auto& entry : entries) entry.patch -= rows;
  };
  tables_.patches.erase(tables_.patches.begin(), tables_.patches.begin() + rows);
  renumber(tables_.slabs);
  renumber(deposits_);
  const int layers = std::clamp(layer - first_layer_, 0, static_cast<int>(starts_.size()));
  starts_.erase(starts_.begin(), starts_.begin() + layers);
  for (int& start : starts_) start -= rows;
  first_layer_ += layers;
}

void SlabTables::add(const Slab& slab, const PatchBox& box, Rows rows) {
  if (starts_.empty()) first_layer_ = box.lower[streamed_axis];
  for (int layer = box.lower[streamed_axis]; layer < box.upper[streamed_axis]; ++layer) {
    starts_.push_back(static_cast<int>(tables_.patches.size()));
    box.layer(layer).for_each([&](const Spot& at) {
      const int block = subdomain_.block_at(at);
      if (block == none || (rows == Rows::own && !subdomain_.is_own(at))) return;
      ring_.add_row(subdomain_, slab, at, tables_);
      add_deposits(block);
    });
  }
}

/// Attaches a block's deposits to the last row.
void SlabTables::add_deposits(int block) {
  for (Deposit deposit : std::ranges::equal_range(sources_, block, {}, &Deposit::patch)) {
    deposit.position.block = tables_.patches.back().start.block;
    deposit.patch = static_cast<int>(tables_.patches.size()) - 1;
    deposits_.push_back(deposit);
  }
}

}  // namespace hugoniot::stream
