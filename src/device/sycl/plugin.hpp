// Memory and queues of SYCL's devices. The SYCL compiler builds this at run time.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <list>
#include <mutex>
#include <optional>
#include <sycl/sycl.hpp>

#include "device/library/plugin.hpp"

namespace hugoniot::sycl_back_end {

auto translating_errors(const auto& action) {
  try {
    return action();
  } catch (const sycl::exception& error) {
    throw Error(std::string("SYCL failed: ") + error.what());
  }
}

/// A device, and the queues that may still be using its memory.
struct OpenDevice {
  explicit OpenDevice(const sycl::device& chosen) : device(chosen), context(chosen) {}

  /// Takes ownership of an allocation. Unlike CUDA, SYCL does not wait before it frees, so the
  /// deleter waits for all queues.
  Memory own(void* memory) {
    return {memory, [this](void* freed) {
              const std::scoped_lock turn(mutex);
              for (sycl::queue& queue : queues) queue.wait();
              sycl::free(freed, context);
            }};
  }

  sycl::device device;
  sycl::context context;
  std::mutex mutex;
  std::list<sycl::queue> queues;
};

struct SyclEvent : Event {
  explicit SyclEvent(sycl::event recorded) : event(std::move(recorded)) {}
  void wait() const override {
    translating_errors([this] { event.wait_and_throw(); });
  }

  /// Returns the event's time on the device's clock. The queue must have profiling enabled.
  std::chrono::nanoseconds device_time() const {
    wait();
    return std::chrono::nanoseconds(translating_errors(
        [this] { return event.get_profiling_info<sycl::info::event_profiling::command_end>(); }));
  }

  mutable sycl::event event;
};

class SyclQueue : public Queue {
 public:
  explicit SyclQueue(OpenDevice& open) : open_(open) {
    const std::scoped_lock turn(open.mutex);
    queue_ = open.queues.emplace(open.queues.end(), open.context, open.device, rethrow,
                                 sycl::property_list{sycl::property::queue::in_order()});
  }
  SyclQueue(const SyclQueue&) = delete;
  SyclQueue& operator=(const SyclQueue&) = delete;
  ~SyclQueue() override {
    queue_->wait();
    const std::scoped_lock turn(open_.mutex);
    open_.queues.erase(queue_);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    copy_rows({to, 0}, {from, 0}, bytes, 1);
  }

  void copy_rows(Rows<void> to, Rows<const void> from, std::size_t bytes,
                 std::size_t count) override {
    if (bytes == 0) return;
    for (std::size_t row = 0; row < count; ++row) {
      translating_errors([&] { queue_->memcpy(to[row], from[row], bytes); });
    }
    if (is_ordinary(to.first) || is_ordinary(from.first)) finish();
  }

  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    if (bytes > 0) translating_errors([&] { queue_->memset(memory, byte, bytes); });
  }

  void preload(const KernelHandle& kernel) override {
    start(kernel, 0, nullptr);
    finish();
  }

  bool is_asynchronous() const override { return true; }
  std::unique_ptr<Event> record() override { return std::make_unique<SyclEvent>(mark({})); }
  void wait_for(const Event& event) override { mark({static_cast<const SyclEvent&>(event).event}); }
  Stamp stamp() override {
    const Instant origin = origin_ ? *origin_ : origin_.emplace(start_timing());
    return [origin, event = SyclEvent(mark({}))] { return origin + event.device_time(); };
  }
  void finish() override {
    translating_errors([this] { queue_->wait_and_throw(); });
  }

 private:
  static void rethrow(const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  }

  /// Enables profiling, and returns the host time at which the device's clock began. Profiling
  /// slows every launch, so it waits for the first stamp.
  Instant start_timing() {
    namespace property = sycl::property::queue;
    finish();
    {
      const std::scoped_lock turn(open_.mutex);
      *queue_ = translating_errors([this] {
        return sycl::queue(open_.context, open_.device, rethrow,
                           {property::in_order(), property::enable_profiling()});
      });
    }
    const std::chrono::nanoseconds on_device = SyclEvent(mark({})).device_time();
    return std::chrono::steady_clock::now() - on_device;
  }

  bool is_ordinary(const void* address) const {
    return sycl::get_pointer_type(address, open_.context) == sycl::usm::alloc::unknown;
  }

  /// Standard SYCL has no barrier in a queue, so an empty kernel stands for one.
  sycl::event mark(const std::vector<sycl::event>& after) {
    return translating_errors([&] {
      return queue_->submit([&](sycl::handler& handler) {
        handler.depends_on(after);
        handler.single_task([] {});
      });
    });
  }

  void start(const KernelHandle& kernel, Index items, const void* arguments) override {
    translating_errors([&] { start_from_library(kernel, &*queue_, items, arguments); });
  }

  OpenDevice& open_;
  std::list<sycl::queue>::iterator queue_;
  /// The host time at which the device's clock was at 0.
  std::optional<Instant> origin_;
};

class SyclPlugin : public Plugin {
 public:
  SyclPlugin() {
    for (const sycl::device& device : sycl::device::get_devices()) {
      const std::array needs{sycl::aspect::fp64, sycl::aspect::atomic64,
                             sycl::aspect::usm_device_allocations,
                             sycl::aspect::usm_host_allocations};
      if (std::ranges::all_of(needs, [&](sycl::aspect need) { return device.has(need); })) {
        devices_.push_back(device);
      }
    }
    open_.resize(devices_.size());
  }

  std::vector<Properties> devices() const override {
    namespace info = sycl::info::device;
    const auto bounded = [](std::size_t limit) {
      return static_cast<int>(std::min<std::size_t>(limit, INT_MAX));
    };
    std::vector<Properties> all;
    all.reserve(devices_.size());
    for (const sycl::device& device : devices_) {
      const std::string type = device.is_gpu() ? "gpu" : device.is_cpu() ? "cpu" : "accelerator";
      all.push_back({device.get_info<info::name>(), type,
                     device.get_platform().get_info<sycl::info::platform::name>(),
                     static_cast<double>(device.get_info<info::global_mem_size>()),
                     bounded(device.get_info<info::max_work_group_size>()),
                     bounded(device.get_info<info::local_mem_size>())});
    }
    return all;
  }

  Memory allocate(int place, std::size_t bytes) override {
    OpenDevice& on = open(place);
    return on.own(translating_errors(
        [&] { return sycl::aligned_alloc_device(256, bytes, on.device, on.context); }));
  }
  Memory allocate_pinned(int place, std::size_t bytes) override {
    OpenDevice& on = open(place);
    return on.own(translating_errors([&] { return sycl::malloc_host(bytes, on.context); }));
  }
  std::unique_ptr<Queue> make_queue(int place) override {
    return translating_errors([&] { return std::make_unique<SyclQueue>(open(place)); });
  }

 private:
  OpenDevice& open(int place) {
    const std::scoped_lock turn(mutex_);
    if (!open_[place]) {
      open_[place] =
          translating_errors([&] { return std::make_unique<OpenDevice>(devices_[place]); });
    }
    return *open_[place];
  }

  std::vector<sycl::device> devices_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<OpenDevice>> open_;
};

}  // namespace hugoniot::sycl_back_end

// NOLINTNEXTLINE(misc-definitions-in-headers): this is all of its program
hugoniot::Plugin* hugoniot_plugin() {
  using namespace hugoniot::sycl_back_end;
  // The plugin is never destroyed, since the runtime may be gone by then.
  static auto* const plugin = translating_errors([] { return new SyclPlugin; });
  return plugin;
}
