#include "residency/stream/conveyor.hpp"

namespace hugoniot::stream {

Conveyor::Conveyor(const Station& station, Device& host, Index parcel_bytes)
    : profile_(station.profile()),
      parcel_bytes_(parcel_bytes),
      memory_(host),
      up_(station.device().make_queue()),
      down_(station.device().make_queue()) {
  if (parcel_bytes == 0) return;
  const auto pitch = round_up<Index>(parcel_bytes, ScratchFile::alignment);
  memory_.reserve(2 * pitch * parcels);
  memory_.pin_for(station.device());
  for (int n = 0; n < parcels; ++n) {
    incoming_[n].memory = static_cast<char*>(memory_.data()) + 2 * pitch * n;
    outgoing_[n].memory = incoming_[n].memory + pitch;
  }
}

/// Of even size, and none larger than a parcel.
void Conveyor::for_pieces(const Stretch& stretch, const auto& visit) const {
  const Index bytes = stretch.store->block_bytes();
  const Index size = divide_up(stretch.count, divide_up(stretch.count, parcel_bytes_ / bytes));
  for (Index done = 0; done < stretch.count; done += size) {
    visit(Stretch{stretch.store, stretch.first + done, std::min(size, stretch.count - done),
                  stretch.on_device + done * bytes});
  }
}

void Conveyor::announce(const Stretch& stretch) {
  if (!stretch.store->is_on_disk()) return;
  for_pieces(stretch, [this](const Stretch& piece) { unread_.push_back(piece); });
  read_ahead();
}

void Conveyor::read_ahead() {
  for (; !unread_.empty() && read_ < uploaded_ + parcels; unread_.pop_front()) {
    Parcel& parcel = incoming_[read_++ % parcels];
    parcel.disk_work = std::async(std::launch::async, [piece = unread_.front(), to = parcel.memory,
                                                       emptied = parcel.emptied] {
      if (emptied) emptied->wait();
      piece.store->read(piece.first, piece.count, to);
    });
  }
}

void Conveyor::await_disk(Parcel& parcel) const {
  if (!parcel.disk_work.valid()) return;
  const Profile::Span span = profile_.on_host("wait for the disk");
  parcel.disk_work.get();
}

void Conveyor::upload(const Stretch& stretch) {
  traffic_.to_device += stretch.bytes();
  if (!stretch.store->is_on_disk()) {
    up_->copy(stretch.on_device, stretch.store->block(stretch.first), stretch.bytes());
    return;
  }
  traffic_.from_disk += stretch.bytes();
  for_pieces(stretch, [this](const Stretch& piece) {
    Parcel& parcel = incoming_[uploaded_++ % parcels];
    await_disk(parcel);
    up_->copy(piece.on_device, parcel.memory, piece.bytes());
    parcel.emptied = up_->record();
    read_ahead();
  });
}

void Conveyor::download(const Stretch& stretch) {
  traffic_.to_host += stretch.bytes();
  if (!stretch.store->is_on_disk()) {
    down_->copy(stretch.store->block(stretch.first), stretch.on_device, stretch.bytes());
    return;
  }
  traffic_.to_disk += stretch.bytes();
  for_pieces(stretch, [this](const Stretch& piece) {
    Parcel& parcel = outgoing_[downloaded_++ % parcels];
    await_disk(parcel);
    down_->copy(parcel.memory, piece.on_device, piece.bytes());
    parcel.disk_work =
        std::async(std::launch::async, [piece, from = parcel.memory, filled = down_->record()] {
          filled->wait();
          piece.store->write(piece.first, piece.count, from);
        });
  });
}

void Conveyor::finish() {
  up_->finish();
  down_->finish();
  for (Parcel& parcel : outgoing_) await_disk(parcel);
}

void Conveyor::abandon() noexcept {
  unread_.clear();
  uploaded_ = read_;
  // The future of a thread waits for it as it goes.
  for (auto* way : {&incoming_, &outgoing_}) {
    for (Parcel& parcel : *way) parcel.disk_work = {};
  }
  try {
    finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the run is failing already
  }
}

}  // namespace hugoniot::stream
