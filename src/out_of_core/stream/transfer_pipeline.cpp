#include "out_of_core/stream/transfer_pipeline.hpp"

#include <utility>

namespace hugoniot::stream {

TransferPipeline::TransferPipeline(const Runtime& runtime, Device& host, Index chunk_bytes)
    : profile_(runtime.profile()),
      chunk_bytes_(chunk_bytes),
      memory_(host),
      up_(runtime.device().make_queue()),
      down_(runtime.device().make_queue()) {
  if (chunk_bytes == 0) return;
  const auto pitch = round_up<Index>(chunk_bytes, ScratchFile::alignment);
  memory_.reserve(2 * pitch * chunks);
  memory_.pin_for(runtime.device());
  for (int n = 0; n < chunks; ++n) {
    incoming_[n].memory = static_cast<char*>(memory_.data()) + 2 * pitch * n;
    outgoing_[n].memory = incoming_[n].memory + pitch;
  }
}

/// Moves as much of the stretch into the chunk as fits. Returns whether that was anything.
bool TransferPipeline::pack(Chunk& chunk, Stretch& rest) const {
  Index used = 0;
  if (!chunk.pieces.empty()) {
    const auto& [last, place] = chunk.pieces.back();
    used = round_up<Index>(place - chunk.memory + last.bytes(), ScratchFile::alignment);
  }
  Stretch piece = rest;
  piece.count = std::min(rest.count, (chunk_bytes_ - used) / rest.store->block_bytes());
  if (piece.count <= 0) return false;
  chunk.pieces.emplace_back(piece, chunk.memory + used);
  rest = {rest.store, rest.first + piece.count, rest.count - piece.count,
          rest.on_device + piece.bytes()};
  return true;
}

void TransferPipeline::announce(const Stretch& stretch) {
  if (stretch.store->is_on_disk()) unread_.push_back(stretch);
}

void TransferPipeline::read_ahead() {
  while (!unread_.empty() && read_ < uploaded_ + chunks) {
    Chunk& chunk = incoming_[read_++ % chunks];
    chunk.pieces.clear();
    while (!unread_.empty() && pack(chunk, unread_.front())) {
      if (unread_.front().count == 0) unread_.pop_front();
    }
    chunk.disk_work = std::async(std::launch::async, [&chunk, emptied = chunk.emptied] {
      if (emptied) emptied->wait();
      for (const auto& [piece, place] : chunk.pieces) {
        piece.store->read(piece.first, piece.count, place);
      }
    });
  }
}

void TransferPipeline::await_disk(Chunk& chunk) const {
  if (!chunk.disk_work.valid()) return;
  const Profile::Span span = profile_.on_host("wait for the disk");
  chunk.disk_work.get();
}

void TransferPipeline::upload(const Stretch& stretch) {
  traffic_.to_device += stretch.bytes();
  if (!stretch.store->is_on_disk()) {
    up_->copy(stretch.on_device, stretch.store->block(stretch.first), stretch.bytes());
    return;
  }
  traffic_.from_disk += stretch.bytes();
  read_ahead();
  for (Index left = stretch.count; left > 0;) {
    Chunk& chunk = incoming_[uploaded_ % chunks];
    await_disk(chunk);
    const auto& [piece, place] = chunk.pieces[next_piece_++];
    up_->copy(piece.on_device, place, piece.bytes());
    left -= piece.count;
    if (next_piece_ < chunk.pieces.size()) continue;
    chunk.emptied = up_->record();
    next_piece_ = 0;
    ++uploaded_;
    read_ahead();
  }
}

void TransferPipeline::download(const Stretch& stretch) {
  traffic_.to_host += stretch.bytes();
  if (!stretch.store->is_on_disk()) {
    down_->copy(stretch.store->block(stretch.first), stretch.on_device, stretch.bytes());
    return;
  }
  traffic_.to_disk += stretch.bytes();
  for (Stretch rest = stretch; rest.count > 0;) {
    Chunk& chunk = outgoing_[dispatched_ % chunks];
    await_disk(chunk);
    if (!pack(chunk, rest)) {
      dispatch();
      continue;
    }
    const auto& [piece, place] = chunk.pieces.back();
    down_->copy(place, piece.on_device, piece.bytes());
  }
}

void TransferPipeline::dispatch() {
  Chunk& chunk = outgoing_[dispatched_ % chunks];
  if (chunk.pieces.empty()) return;
  ++dispatched_;
  chunk.disk_work = std::async(
      std::launch::async, [pieces = std::exchange(chunk.pieces, {}), filled = down_->record()] {
        filled->wait();
        for (const auto& [piece, place] : pieces) {
          piece.store->write(piece.first, piece.count, place);
        }
      });
}

void TransferPipeline::finish() {
  dispatch();
  up_->finish();
  down_->finish();
  for (Chunk& chunk : outgoing_) await_disk(chunk);
}

void TransferPipeline::abandon() noexcept {
  unread_.clear();
  uploaded_ = read_;
  next_piece_ = 0;
  // Destroying a future from std::async waits for its thread.
  for (auto* way : {&incoming_, &outgoing_}) {
    for (Chunk& chunk : *way) {
      chunk.disk_work = {};
      chunk.pieces.clear();
    }
  }
  try {
    finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run is failing already
  }
}

}  // namespace hugoniot::stream
