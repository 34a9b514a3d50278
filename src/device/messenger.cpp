#include "device/messenger.hpp"

#include "base/mpi.hpp"
#include "base/stopwatch.hpp"

namespace hugoniot {

Messenger::Messenger(Device& device, Queue& queue, Traffic& traffic, Profile& profile)
    : queue_(queue),
      copies_(device.make_queue()),
      direct_(device.mpi_reads_memory()),
      outgoing_{Buffer(device), Buffer(device, Buffer::Place::pinned)},
      incoming_{Buffer(device), Buffer(device, Buffer::Place::pinned)},
      traffic_(traffic),
      profile_(profile) {}

void* Messenger::prepare(const Route& route) {
  if (route.empty()) return nullptr;
  outgoing_.on_device.reserve(route.sent_bytes());
  incoming_.on_device.reserve(route.received_bytes());
  if (!direct_) {
    outgoing_.pinned.reserve(route.sent_bytes());
    incoming_.pinned.reserve(route.received_bytes());
  }
  return outgoing_.on_device.data();
}

void Messenger::trim(std::size_t bytes) {
  for (Box* box : {&outgoing_, &incoming_}) {
    for (Buffer* buffer : {&box->on_device, &box->pinned}) {
      if (buffer->capacity() > bytes) buffer->fit(0);
    }
  }
}

void* Messenger::exchange(const Route& route, const Work& meanwhile) {
  if (route.empty()) {
    if (meanwhile) meanwhile(0, 1);
    return nullptr;
  }
  const std::unique_ptr<Event> packed = queue_.record();
  if (queue_.is_asynchronous()) {
    if (meanwhile) meanwhile(0, 1);
    post(route, *packed);
  } else {
    // MPI makes progress only within its calls, so poll between the parts of the work.
    constexpr int parts = 8;
    post(route, *packed);
    for (int part = 0; meanwhile && part < parts; ++part) {
      meanwhile(part, parts);
      poll();
    }
  }
  complete(route);
  return incoming_.on_device.data();
}

void Messenger::post(const Route& route, const Event& packed) {
  // After this wait, the previous exchange's messages have also been unpacked.
  packed.wait();
  const Profile::Span span = profile_.on_host("send messages");
  const ScopeTimer timer(traffic_.seconds);
  if (!direct_) {
    copies_->copy(outgoing_.pinned.data(), outgoing_.on_device.data(), route.sent_bytes());
    copies_->finish();
  }
  MPI_Datatype unit = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(route.unit_bytes), MPI_BYTE, &unit);
  MPI_Type_commit(&unit);
  const auto start_all = [&](const Route::Messages& messages, const Box& box, auto start) {
    auto* at = static_cast<char*>(for_mpi(box));
    for (const auto& [rank, units] : messages.list()) {
      constexpr int tag = 1;  // p4est shares the communicator, but its tags are far higher.
      start(at, units, unit, rank, tag, mpi::world(), &requests_.emplace_back());
      at += units * route.unit_bytes;
    }
  };
  start_all(route.receives, incoming_, MPI_Irecv);
  start_all(route.sends, outgoing_, MPI_Isend);
  MPI_Type_free(&unit);
  traffic_.messages += std::ssize(route.sends.list());
  traffic_.bytes += static_cast<Index>(route.sent_bytes());
}

void Messenger::poll() {
  const ScopeTimer timer(traffic_.seconds);
  int done = 0;
  MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
}

void Messenger::complete(const Route& route) {
  const Profile::Span span = profile_.on_host("wait for messages");
  const ScopeTimer timer(traffic_.seconds);
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  requests_.clear();
  if (direct_) return;
  copies_->copy(incoming_.on_device.data(), incoming_.pinned.data(), route.received_bytes());
  queue_.wait_for(*copies_->record());
}

}  // namespace hugoniot
