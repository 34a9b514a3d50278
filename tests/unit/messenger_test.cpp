// The way through pinned memory, on a device whose queues do nothing until they must.
#include "device/messenger.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <numeric>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

class LazyQueue : public Queue {
 public:
  void defer(std::function<void()> work) { pending_.push_back(std::move(work)); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    defer([=] { std::memcpy(to, from, bytes); });
  }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    defer([=] { std::memset(memory, byte, bytes); });
  }
  bool is_asynchronous() const override { return true; }
  std::unique_ptr<Event> record() override { return std::make_unique<Mark>(*this); }
  void wait_for(const Event& event) override {
    defer([mark = dynamic_cast<const Mark&>(event)] { mark.wait(); });
  }
  void finish() override { Mark(*this).wait(); }

 private:
  struct Mark : Event {
    explicit Mark(LazyQueue& in) : queue(in), count(in.done_ + in.pending_.size()) {}

    void wait() const override {
      for (; queue.done_ < count; ++queue.done_) {
        queue.pending_.front()();
        queue.pending_.pop_front();
      }
    }

    LazyQueue& queue;
    std::size_t count;
  };

  void start(const KernelHandle& /*kernel*/, Index /*items*/, const void* /*arguments*/) override {}

  std::deque<std::function<void()>> pending_;
  std::size_t done_ = 0;
};

struct LazyDevice : Device {
  explicit LazyDevice(bool open) : open_to_mpi(open) {}

  std::string back_end() const override { return "lazy"; }
  std::string description() const override { return "lazy"; }
  std::string identity() const override { return "lazy"; }
  double available_memory() const override { return 1e9; }
  bool shares_host_memory() const override { return false; }
  bool mpi_reads_memory() const override { return open_to_mpi; }
  Memory acquire(std::size_t bytes) override { return {std::calloc(bytes + 1, 1), std::free}; }
  Memory acquire_pinned(std::size_t bytes) override {
    ++pinned_allocations;
    return allocate(bytes);
  }
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<LazyQueue>(); }
  const Compiler& compiler() const override { throw std::logic_error("it has no kernels"); }
  std::unique_ptr<Module> load(const std::string& /*binary*/) override { return nullptr; }

  bool open_to_mpi;
  int pinned_allocations = 0;
};

class Messages : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(StagedAndDirect, Messages, testing::Bool());

TEST_P(Messages, CarryWhatWasQueuedBeforeAndDoNotWaitForWhatIsQueuedMeanwhile) {
  LazyDevice device(GetParam());
  LazyQueue queue;
  Traffic traffic;
  Profile profile;
  Messenger messenger(device, queue, traffic, profile);
  constexpr int count = 1000;
  Route to_itself{.unit_bytes = sizeof(int), .sends = {}, .receives = {}};
  to_itself.sends.add(mpi::rank(), count);
  to_itself.receives.add(mpi::rank(), count);
  std::vector<int> received(3 * count);
  int enclaves_done = 0;
  for (int round = 0; round < 3; ++round) {
    auto* outgoing = static_cast<int*>(messenger.prepare(to_itself));
    queue.defer([=] { std::iota(outgoing, outgoing + count, round * count); });
    const void* arrived = messenger.exchange(
        to_itself, [&](int /*part*/, int /*parts*/) { queue.defer([&] { ++enclaves_done; }); });
    EXPECT_EQ(enclaves_done, round);
    queue.copy(&received[round * count], arrived, count * sizeof(int));
  }
  queue.finish();
  std::vector<int> expected(received.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(received, expected);
  EXPECT_EQ(device.pinned_allocations, GetParam() ? 0 : 2);
}

}  // namespace
}  // namespace hugoniot
